package dev.gale.cli.command;

import dev.gale.cli.launcher.StormSide;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

@Command(
    name = "classpath",
    description = "Prints the class path that topologies run on.",
    footer = "  javac -cp \"$(gale classpath)\" Main.java")
public final class ClasspathCommand extends ConfiguredCommand {
  /** What a topology's class loader takes from Gale's own. */
  private static final Pattern SHARED =
      Pattern.compile("(gale-(bridge|guards|class-loading)|slf4j|log4j)-.*");

  @Override
  public Integer call() throws IOException {
    List<String> jars = new ArrayList<>(StormSide.platformJars());
    String launcher = System.getProperty("java.class.path");
    try (Stream<Path> own = Files.list(Path.of(launcher).toAbsolutePath().resolveSibling("lib"))) {
      own.filter(jar -> SHARED.matcher(jar.getFileName().toString()).matches())
          .sorted()
          .forEach(jar -> jars.add(jar.toString()));
    }
    System.out.println(String.join(File.pathSeparator, jars));
    return 0;
  }
}
