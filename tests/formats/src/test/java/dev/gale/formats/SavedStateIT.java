package dev.gale.formats;

import static dev.gale.formats.Gale.eventually;
import static dev.gale.formats.Topology.ENDED;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SavedStateIT {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "savepoints/savepoint-3df565-f499b18441d2",
        "gale/checkpoints/ended/3df56579ee9b7611a8976ebd485f5620/chk-5"
      })
  void topologyGoesOnWithItsIdCountsAndWindow(String saved) throws Exception {
    try (Fixture fixture = Fixture.unpack();
        Gale gale =
            Gale.start(
                "local",
                "words.jar",
                "com.acme.Words",
                "stateful",
                "ended",
                "-c",
                "mood=anew",
                "--from-savepoint",
                saved)) {
      eventually(() -> assertThat(!gale.process().isAlive() || !ENDED.notes().isEmpty()).isTrue());
      assertThat(gale.process().isAlive()).as(gale.err()).isTrue();

      ENDED.awaitOpen("anew");
      ENDED.assertGoesOnWithItsState();
    }
  }
}
