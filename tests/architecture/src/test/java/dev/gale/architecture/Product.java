package dev.gale.architecture;

import static dev.gale.architecture.Sources.CHECKOUT;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The product's modules and classes. They are found by folder, so a new module is checked too. */
final class Product {
  static final List<Path> MODULES =
      Stream.of("core", "control", "flink", "old-jars", "cli", "libraries")
          .flatMap(folder -> modulesIn(CHECKOUT.resolve(folder)).stream())
          .toList();

  static final JavaClasses CLASSES =
      new ClassFileImporter().importPaths(MODULES.stream().map(Product::classesOf).toList());

  private Product() {}

  /** Matches the classes of the modules in or under these folders of the checkout. */
  static DescribedPredicate<JavaClass> inFolders(String... folders) {
    List<Path> paths = Stream.of(folders).map(CHECKOUT::resolve).toList();
    assertThat(paths).allSatisfy(path -> assertThat(path).isDirectory());
    return DescribedPredicate.describe(
        "are in " + String.join(", ", folders),
        type ->
            type.getSource()
                .filter(source -> "file".equals(source.getUri().getScheme()))
                .map(source -> Path.of(source.getUri()))
                .filter(file -> paths.stream().anyMatch(file::startsWith))
                .isPresent());
  }

  private static List<Path> modulesIn(Path folder) {
    try (Stream<Path> children = Files.list(folder)) {
      return children.filter(child -> Files.isDirectory(child.resolve("src/main/java"))).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Path classesOf(Path module) {
    Path classes = module.resolve("target/classes");
    assertThat(classes).as("Add %s to tests/architecture/pom.xml", module).isDirectory();
    return classes;
  }
}
