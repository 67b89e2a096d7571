package dev.gale.e2e;

import static dev.gale.e2e.Gale.FIXTURES;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConfigurationIT {
  @TempDir Path dir;

  @Test
  void eachLayerBeatsThoseBelowItEvenUnderThePosixLocale() throws Exception {
    Path conf = Files.createDirectory(dir.resolve("storm conf"));
    Files.writeString(
        conf.resolve("storm.yaml"),
        "\uFEFFlayer.yaml: Zürich\r\nlayer.submitted: yaml\r\nlayer.option: yaml\r\n");
    Path override = Files.writeString(dir.resolve("my ops.yaml"), "layer.override: \"a, ü\"");
    Map<String, String> environment = Map.of("STORM_CONF_DIR", conf.toString(), "LC_ALL", "C");

    try (Gale gale =
        new Gale(
            dir,
            environment,
            "local",
            "-c",
            "layer.option=option",
            FIXTURES,
            "com.acme.Layers",
            "-c",
            "layer.component=option",
            "-c",
            "layer.override=option",
            "--override",
            override)) {
      gale.awaitConsole("numbers: all acked");
      assertThat(gale.console().lines())
          .contains(
              "bolt sees topology.message.timeout.secs=30",
              "bolt sees layer.yaml=Zürich",
              "bolt sees layer.submitted=submitted",
              "bolt sees layer.option=option",
              "bolt sees layer.component=component",
              "bolt sees layer.override=a, ü",
              "client sees topology.message.timeout.secs=30",
              "client sees layer.yaml=Zürich",
              "client sees layer.option=option",
              "client sees layer.override=a, ü");
    }
  }
}
