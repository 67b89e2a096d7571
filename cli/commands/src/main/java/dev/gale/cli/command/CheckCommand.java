package dev.gale.cli.command;

import dev.gale.bridge.RefusedException;
import dev.gale.bridge.StormVersion;
import dev.gale.cli.launcher.GaleDirectory;
import dev.gale.cli.launcher.UserProgram;
import dev.gale.cli.migrate.AuditReport;
import dev.gale.cli.migrate.Linking;
import dev.gale.cli.migrate.MigrationReport;
import dev.gale.guard.JarCheck;
import dev.gale.link.check.Audit;
import dev.gale.link.check.Auditor;
import dev.gale.link.program.LinkTarget;
import java.io.IOException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.FileVisitor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "check",
    description = "Says what would break if jars, or a Storm cluster's topologies, moved to Gale.",
    footer = {
      "  gale check app.jar",
      "  gale check /srv/topologies --html report.html",
      "  gale check --nimbus nimbus.example.com --target yarn",
      "",
      "It runs none of the jars' code. The exit status is 1 if one would fail."
    })
public final class CheckCommand extends ConfiguredCommand {
  @Parameters(paramLabel = "JAR_OR_DIR", description = "Jars, and folders to search for them.")
  List<Path> paths = new ArrayList<>();

  @Mixin ReportOptions report = new ReportOptions();

  @Option(
      names = "--jars",
      split = ",",
      paramLabel = "JAR",
      description = "Jars that each is given at run time.")
  List<Path> shared = new ArrayList<>();

  @Option(
      names = "--storm-version",
      paramLabel = "VERSION",
      converter = Linking.VersionConverter.class,
      description = "The Storm that the jars were built for. Default: detected.")
  @Nullable StormVersion stormVersion;

  @Option(
      names = "--nimbus",
      paramLabel = "HOST[:PORT]",
      description = "Explain the topologies that run on this Storm cluster.")
  @Nullable String nimbus;

  @Override
  public Integer call() throws IOException {
    if (nimbus == null) {
      return checkJars();
    }
    if (!paths.isEmpty() || report.json || report.html != null) {
      throw usage("--nimbus takes no jars, --json or --html.");
    }
    return checkCluster(nimbus);
  }

  private int checkJars() throws IOException {
    if (paths.isEmpty()) {
      throw usage("Name jars, folders, or a cluster with --nimbus.");
    }
    List<Path> jars = new ArrayList<>();
    for (Path path : paths) {
      jars.addAll(jarsIn(path));
    }
    if (jars.isEmpty()) {
      throw new RefusedException("There is no jar in " + paths + ".");
    }
    new UserProgram(shared, "", List.of()).checkJars();
    shared.forEach(jar -> JarCheck.requireWhole(jar, jar.toString()));
    List<Audit> audits = new ArrayList<>();
    try (LinkTarget linkTarget = Linking.linkTarget()) {
      for (Path jar : jars) {
        if (jars.size() > 1) {
          System.err.printf("gale: Checking %d of %d: %s%n", audits.size() + 1, jars.size(), jar);
        }
        audits.add(
            Auditor.audit(
                Stream.concat(Stream.of(jar), shared.stream()).toList(), linkTarget, stormVersion));
      }
    }
    return report.show(new AuditReport(audits));
  }

  private static List<Path> jarsIn(Path path) throws IOException {
    if (!Files.isDirectory(path)) {
      return List.of(path);
    }
    List<Path> jars = new ArrayList<>();
    FileVisitor<Path> collector =
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            if (file.toString().toLowerCase(Locale.ROOT).endsWith(".jar")) {
              jars.add(file);
            }
            return FileVisitResult.CONTINUE;
          }

          /** What cannot be searched gets a row of its own, as a jar that cannot be read does. */
          @Override
          public FileVisitResult visitFileFailed(Path file, IOException error) {
            if (!(error instanceof FileSystemLoopException)) {
              jars.add(file);
            }
            return FileVisitResult.CONTINUE;
          }
        };
    Files.walkFileTree(path, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, collector);
    return jars.stream().sorted().toList();
  }

  private int checkCluster(String address) throws IOException {
    Path stormYaml = stormYaml(GaleDirectory.required()).find(config);
    MigrationReport plans =
        MigrationReport.of(destination(), NimbusOptions.addressOf(address, stormYaml), List.of());
    System.out.print(plans.asExplanations());
    return plans.hasFailures() ? 1 : 0;
  }
}
