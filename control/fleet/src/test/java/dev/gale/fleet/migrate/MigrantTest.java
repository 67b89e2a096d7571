package dev.gale.fleet.migrate;

import static dev.gale.plan.Fixtures.wordCount;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.bridge.RefusedException;
import dev.gale.bridge.StormVersion;
import dev.gale.fleet.storm.Listed;
import dev.gale.fleet.storm.Phase;
import dev.gale.fleet.storm.SavedTopology;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.apache.storm.generated.KillOptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MigrantTest {
  @TempDir Path folder;

  private final FakeSide storm = new FakeSide();
  private final FakeSide gale = new FakeSide();
  private final Migrant migrant = new Migrant(storm, gale, 0);
  private int callsLeft;

  /** The end of the process, which no code of a move gets to handle. */
  private static final class Killed extends Error {}

  private final class FakeSide implements Side {
    String status;
    boolean refusesIt;
    boolean crashesIt;

    private void call() {
      if (callsLeft-- == 0) {
        throw new Killed();
      }
    }

    @Override
    public SavedTopology saved() {
      return new SavedTopology(
          folder, "a", "a-1-1", StormVersion.anyOf(2), 0, Map.of(), Map.of(), wordCount());
    }

    /** A killed topology is listed once more. */
    @Override
    public Optional<String> status() {
      call();
      Optional<String> listed = Optional.ofNullable(status);
      status = Listed.KILLED.equals(status) ? null : status;
      return listed;
    }

    @Override
    public void stage() {
      call();
      if (refusesIt) {
        throw new RefusedException("No room.");
      }
      assertThat(status).isNull();
      status = Listed.INACTIVE;
    }

    @Override
    public void awaitWorkers() {
      call();
    }

    @Override
    public void activate() {
      call();
      assertThat((equals(storm) ? gale : storm).status).as("on the other cluster").isNull();
      assertThat(status).isIn(Listed.INACTIVE, Listed.ACTIVE);
      status = Listed.ACTIVE;
    }

    @Override
    public void awaitHealthy() {
      call();
      if (crashesIt) {
        throw new RefusedException("It is crash-looping.");
      }
    }

    @Override
    public void kill(KillOptions options) {
      call();
      status = Listed.KILLED;
    }

    @Override
    public void awaitLastCommit() {
      call();
    }
  }

  @BeforeEach
  void runOnStorm() throws IOException {
    callsLeft = -1;
    storm.status = Listed.ACTIVE;
    gale.status = null;
    Phase.ON_STORM.noteIn(folder);
  }

  private void move(String to) throws Exception {
    if (to.equals("gale")) {
      migrant.moveToGale();
    } else {
      migrant.moveToStorm();
    }
  }

  private void assertRunsOnlyOn(String where) throws IOException {
    boolean isGale = where.equals("gale");
    assertThat((isGale ? gale : storm).status).isEqualTo(Listed.ACTIVE);
    assertThat((isGale ? storm : gale).status).isNull();
    assertThat(Phase.in(folder)).contains(isGale ? Phase.ON_GALE : Phase.ON_STORM);
  }

  @ParameterizedTest
  @CsvSource({"gale, gale", "gale, storm", "storm, storm", "storm, gale"})
  void aMoveThatIsKilledAtAnyCallCanBeFinishedOrTurnedBack(String first, String second)
      throws Exception {
    int calls = 0;
    for (boolean wasKilled = true; wasKilled; calls++) {
      runOnStorm();
      if (first.equals("storm")) {
        move("gale");
      }
      callsLeft = calls;
      try {
        move(first);
        wasKilled = false;
      } catch (Killed expected) {
        callsLeft = -1;
        move(second);
        assertRunsOnlyOn(second);
      }
    }
    assertThat(calls).isGreaterThan(10);
  }

  @Test
  void oneThatGaleRefusesNeverStops() throws IOException {
    gale.refusesIt = true;

    assertThatThrownBy(migrant::moveToGale).hasMessageContainingAll("It stays on", "No room.");

    assertRunsOnlyOn("storm");
  }

  @Test
  void oneThatIsNotHealthyGoesBack() throws IOException {
    gale.crashesIt = true;

    assertThatThrownBy(migrant::moveToGale).hasMessageContaining("is back on Storm");

    assertRunsOnlyOn("storm");
  }
}
