package dev.gale.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.bridge.client.TopologyCommands;
import dev.gale.plan.Shape;
import dev.gale.profile.Load;
import dev.gale.profile.Loads;
import dev.gale.profile.tune.Tunable;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TuneDialogTest {
  private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
  @TempDir Path dir;
  private Shape shape = new Shape(new TreeMap<>(Map.of("idle", new Shape.Size(8, 8, 0, null))));

  /** A bolt with nothing to do. */
  private final class Idle implements Tunable {
    @Override
    public Loads measure(Duration length) {
      Load.Growth growth = new Load.Growth("", "", "", 100);
      Load load = new Load("idle", List.of(), 0, 0, 0, 0, 0, false, false, growth, null);
      return new Loads(shape, 1, 8, List.of(load));
    }

    @Override
    public void resize(Shape from, Shape to, boolean mustDrain) {
      shape = to;
    }

    @Override
    public Instant now() {
      return Instant.EPOCH;
    }

    @Override
    public void sleep(Duration length) {}
  }

  private void tune(String typed, boolean asksFirst) throws IOException {
    var tuning =
        new TopologyCommands.Tuning(
            Set.of(), 2, 64, 100, Duration.ofSeconds(1), null, asksFirst, dir.resolve("a.yaml"));
    var in = new ByteArrayInputStream(typed.getBytes(UTF_8));
    new TuneDialog("a", tuning, in, new PrintStream(printed, true, UTF_8)).run(new Idle());
  }

  @ParameterizedTest
  @CsvSource({"y, true, 2", "YES, true, 2", "n, true, 8", "'', true, 8", "n, false, 2"})
  void changesOnlyWhatWasAgreedTo(String answer, boolean asksFirst, int executors)
      throws IOException {
    tune(answer + "\n", asksFirst);

    assertThat(printed.toString(UTF_8)).contains("idle: executors 8 -> 2");
    assertThat(shape.sizeOf("idle").executors()).isEqualTo(executors);
    assertThat(Files.exists(dir.resolve("a.yaml"))).isEqualTo(executors == 2);
  }

  @Test
  void scriptThatCannotAnswerFails() {
    assertThatThrownBy(() -> tune("", true)).hasMessageContaining("add --yes");
    assertThat(shape.sizeOf("idle").executors()).isEqualTo(8);
  }

  @Test
  void fileKeepsItsOtherSettings() throws IOException {
    Path file = Files.writeString(dir.resolve("a.yaml"), "region: east\n");

    tune("", false);

    assertThat(file).content().contains("region: east", "a/idle:", "executors: 2", "tasks: 8");
  }

  @Test
  void fileThatCannotBeAddedToIsRefusedBeforeAnyChange() throws IOException {
    Files.writeString(dir.resolve("a.yaml"), "[not settings");

    assertThatThrownBy(() -> tune("", false)).hasMessageContaining("a.yaml");
    assertThat(shape.sizeOf("idle").executors()).isEqualTo(8);
  }
}
