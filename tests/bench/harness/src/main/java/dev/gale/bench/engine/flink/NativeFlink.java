package dev.gale.bench.engine.flink;

import dev.gale.bench.engine.Checkout;
import dev.gale.bench.engine.Contender;
import dev.gale.bench.engine.Engine;
import dev.gale.bench.engine.Submission;
import dev.gale.bench.process.ChildProcess;
import dev.gale.bench.topology.Case;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs {@link NativeJobs} in place of the topologies that they match, on Gale's own collector. */
public record NativeFlink(Checkout checkout, List<String> javaOptions) implements Engine {
  public static final Set<Case> CASES = Set.of(Case.CHAINED_RELAY_UNACKED, Case.WORD_COUNT_UNACKED);

  @Override
  public List<Contender> contenders() {
    return List.of(Contender.NATIVE_FLINK);
  }

  @Override
  public RunningTopology submit(Submission submission, Map<String, Object> settings, Path directory)
      throws IOException {
    List<String> command =
        new ArrayList<>(List.of(ChildProcess.JAVA, "-Djava.io.tmpdir=" + directory));
    command.addAll(Contender.COLLECTOR);
    command.addAll(javaOptions);
    String jars =
        Stream.of(
                checkout.root().resolve("cli/commands/target/lib/*"),
                checkout.harnessJar(),
                submission.jar(),
                checkout.stormJars().resolve("*"))
            .map(Path::toString)
            .collect(Collectors.joining(File.pathSeparator));
    command.addAll(List.of("-cp", jars, "dev.gale.bench.engine.flink.NativeJobs"));
    command.addAll(submission.commandLine().subList(1, submission.commandLine().size()));
    return RunningTopology.in(ChildProcess.start("flink", new ProcessBuilder(command), directory));
  }

  /** Its sources take the place of the spout and the bolts after that. */
  @Override
  public int addedTasks(Case benchmarkCase) {
    return -1;
  }

  @Override
  public void close() {}
}
