package dev.gale.cli.run;

import dev.gale.bridge.client.Connection;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** One run of a user's main that submits to a cluster, whose topologies outlive it. */
public record ClusterRun(UserProgram program, StormSide storm) {
  /** Long enough for a thread that main left behind to finish a deployment. */
  private static final Duration LATE_SUBMISSION = Duration.ofMinutes(5);

  /** Returns main's exit status. StormSubmitter must already lead to {@code connection}. */
  public int run(Connection connection) throws IOException, InterruptedException {
    CompletableFuture<Integer> status = new CompletableFuture<>();
    MainFailure failure = new MainFailure(program.mainClass(), storm.client());
    UserMain user = new UserMain(() -> status.complete(0), status::complete, failure);
    user.start(program.findMain(storm.loader()), program.args(), storm.loader());
    if (status.join() == 0 && !connection.hasSubmitted()) {
      user.awaitLeftoverThreads(LATE_SUBMISSION);
      if (!connection.hasSubmitted()) {
        Logging.console().info("{} submitted no topology.", program.mainClass());
      }
    }
    return status.join();
  }
}
