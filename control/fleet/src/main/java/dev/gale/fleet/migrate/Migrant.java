package dev.gale.fleet.migrate;

import dev.gale.bridge.ClusterException;
import dev.gale.fleet.Batch;
import dev.gale.fleet.Failures;
import dev.gale.fleet.storm.Listed;
import dev.gale.fleet.storm.Phase;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * One saved topology on its way between Storm and Gale. It goes on from whatever phase it is in.
 */
record Migrant(Side storm, Side gale, @Nullable Integer drainSeconds) {

  /** If Gale does not run it well, it is back on Storm by the time this throws. */
  void moveToGale() throws Exception {
    Handover handover = new Handover(storm, gale, drainSeconds);
    if (phase() == Phase.LEAVING_GALE) {
      moveToStorm();
    }
    if (phase() == Phase.STAGING_ON_STORM) {
      new Handover(gale, storm, drainSeconds).unstage();
    } else if (phase() == Phase.ON_STORM || phase() == Phase.STAGING_ON_GALE) {
      stageOrStay(handover, Phase.STAGING_ON_GALE, Phase.ON_STORM);
    }
    try {
      handover.switchOver(Phase.LEAVING_STORM);
      gale.awaitHealthy();
    } catch (Exception failure) {
      if (storm.status().isEmpty()) {
        throw goBack(failure);
      }
      if (wasSpared()) {
        moveToStorm();
        throw new ClusterException("It stays on Storm. " + Failures.describe(failure), failure);
      }
      throw failure;
    }
    Phase.ON_GALE.noteIn(gale.saved().folder());
  }

  private ClusterException goBack(Exception failure) throws IOException {
    String why = Failures.describe(failure).lines().findFirst().orElse("");
    Batch.print(gale.saved().name(), "going back. " + why);
    Phase.STAGING_ON_STORM.noteIn(gale.saved().folder());
    try {
      moveToStorm();
      return new ClusterException("It did not run well on Gale, and is back on Storm.", failure);
    } catch (Exception e) {
      if (phase() == Phase.ON_GALE) {
        Phase.LEAVING_STORM.noteIn(gale.saved().folder());
      }
      return new ClusterException(
          "It does not run well on Gale, and could not go back. " + Failures.describe(e), e);
    }
  }

  void moveToStorm() throws Exception {
    Handover forth = new Handover(storm, gale, drainSeconds);
    if (phase() == Phase.STAGING_ON_GALE || (phase() == Phase.LEAVING_STORM && wasSpared())) {
      forth.unstage();
    } else if (phase() != Phase.ON_STORM) {
      Handover back = new Handover(gale, storm, drainSeconds);
      if (phase() == Phase.LEAVING_STORM) {
        forth.switchOver(Phase.LEAVING_STORM); // Storm may still be draining it.
      }
      if (phase() != Phase.LEAVING_GALE) {
        stageOrStay(back, Phase.STAGING_ON_STORM, Phase.ON_GALE);
      }
      back.switchOver(Phase.LEAVING_GALE);
      storm.awaitHealthy();
    }
    Phase.ON_STORM.noteIn(gale.saved().folder());
  }

  /** Whether Storm has refused the kill, or never got it. */
  private boolean wasSpared() throws Exception {
    return storm.status().filter(status -> !status.equals(Listed.KILLED)).isPresent();
  }

  private void stageOrStay(Handover handover, Phase staging, Phase staying) throws Exception {
    try {
      handover.stage(staging);
    } catch (Exception e) {
      handover.unstage();
      staying.noteIn(gale.saved().folder());
      throw new ClusterException(
          "It stays on %s. %s".formatted(handover.from(), Failures.describe(e)), e);
    }
  }

  private Phase phase() throws IOException {
    return Phase.in(gale.saved().folder()).orElseThrow();
  }
}
