package dev.gale.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gale.bridge.RefusedException;
import dev.gale.bridge.client.TopologyCommands;
import dev.gale.config.ConfigFile;
import dev.gale.plan.Shape;
import dev.gale.profile.Formats;
import dev.gale.profile.tune.Bounds;
import dev.gale.profile.tune.LoadFollower;
import dev.gale.profile.tune.Step;
import dev.gale.profile.tune.Tunable;
import dev.gale.profile.tune.TunedFile;
import dev.gale.profile.tune.Tuner;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.apache.storm.thrift.TException;

/** {@code gale tune} at a terminal: it shows the proposal, asks, and tells how each step went. */
record TuneDialog(String name, TopologyCommands.Tuning tuning, InputStream in, PrintStream out)
    implements Tuner.Listener {

  void run(Tunable topology) throws IOException {
    Path file = tuning.overrideFile();
    if (Files.exists(file)) {
      ConfigFile.read(file); // One that cannot be added to is refused before anything changes.
    }
    Bounds bounds =
        new Bounds(
            tuning.allowed(), tuning.minExecutors(), tuning.maxExecutors(), tuning.maxPending());
    try {
      converse(new Tuner(topology, bounds, tuning.window(), this));
    } catch (TException | InterruptedException e) {
      Refusals.run(
          () -> {
            throw e;
          });
    }
  }

  private void converse(Tuner tuner) throws TException, InterruptedException, IOException {
    say("Measuring '%s' for %d s.".formatted(name, tuning.window().toSeconds()));
    Tuner.Proposal proposal = tuner.propose();
    Step step = proposal.step();
    say("It does %s tuples a second.".formatted(Formats.number(step.throughput())));
    Duration calm = tuning.calm();
    if (calm != null) {
      follow(tuner, step, calm);
      return;
    }
    step.notes().forEach(this::say);
    if (step.notes().stream().anyMatch(note -> note.contains(Step.NEEDS_PERMISSION))) {
      say("To allow that, name the components with --allow.");
    }
    if (step.isEmpty()) {
      say("There is nothing to change.");
    } else if (agrees(step, "Try this, and up to %d more steps?".formatted(Tuner.MAX_STEPS - 1))) {
      say(
          tuner.tune(proposal).equals(step.before().shape())
              ? "It runs as before."
              : "It stays so through restarts. For its next submit or upgrade, add --override "
                  + tuning.overrideFile());
    }
  }

  private void follow(Tuner tuner, Step step, Duration calm)
      throws TException, InterruptedException, IOException {
    String question =
        "Follow its load, with %d to %d executors for each component, and ask no more?"
            .formatted(tuning.minExecutors(), tuning.maxExecutors());
    if (agrees(step, question)) {
      say(
          "Following its load until Ctrl-C. Each step that is kept goes to "
              + tuning.overrideFile());
      new LoadFollower(tuner, calm).run();
    }
  }

  private boolean agrees(Step step, String question) throws IOException {
    if (tuning.asksFirst() && !step.isEmpty()) {
      say("Proposed:");
      step.changes().forEach(change -> say("  " + change));
    }
    step.warnings().forEach(this::say);
    if (!tuning.asksFirst()) {
      return true;
    }
    out.print(question + " [y/N] ");
    out.flush();
    String answer = new BufferedReader(new InputStreamReader(in, UTF_8)).readLine();
    if (answer == null) {
      out.println();
      throw new RefusedException("Nobody answered, so nothing was changed. To agree, add --yes.");
    }
    boolean agrees = answer.strip().matches("(?i)y|yes");
    if (!agrees) {
      say("Nothing was changed.");
    }
    return agrees;
  }

  @Override
  public void say(String line) {
    String time = tuning.calm() == null ? "" : Instant.now().truncatedTo(ChronoUnit.SECONDS) + " ";
    out.println(time + line.replaceAll("\\p{Cc}", "?")); // Names may hold escape codes.
  }

  @Override
  public void kept(Shape shape) throws IOException {
    new TunedFile(name, shape).write(tuning.overrideFile());
  }
}
