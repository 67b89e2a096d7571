package dev.gale.cli.command;

import dev.gale.bridge.client.Comparer;
import dev.gale.cli.launcher.GaleDirectory;
import dev.gale.cli.launcher.Logging;
import dev.gale.cli.launcher.UserProgram;
import dev.gale.cli.migrate.Linking;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "compare",
    description = "Replays a sample of a topology's input on real Storm and on Gale.",
    exitCodeOnExecutionException = CompareOptions.NOT_COMPARED,
    footer = {
      "  gale compare app.jar com.acme.Main prod",
      "  gale compare app.jar com.acme.Main --run enrich --storm-home /opt/storm",
      "",
      CompareOptions.EXIT_STATUS
    })
public final class CompareCommand extends RunCommand {
  @Option(
      names = "--topology",
      paramLabel = "NAME",
      description = "Which of those that main submits. Default: the first.")
  @Nullable String topology;

  @Mixin CompareOptions comparison = new CompareOptions();

  @Override
  public Integer call() throws IOException {
    UserProgram given = program();
    given.checkJars();
    Logging.startWithoutTopology(GaleDirectory.required().logFile(), verbose);
    List<Path> jars =
        given.withMoreJars(artifacts.resolve()).jars().stream().map(Path::toAbsolutePath).toList();
    Comparer.Program program =
        new Comparer.Program(
            jars, mainClass, mainArgs, Linking.versionOf(jars, stormVersion), topology);
    return comparison.run(
        this,
        artifacts,
        override,
        (comparer, how, tools) -> comparer.compareJar(program, how, tools));
  }
}
