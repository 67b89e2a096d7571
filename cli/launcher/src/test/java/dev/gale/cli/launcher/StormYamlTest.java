package dev.gale.cli.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StormYamlTest {
  @TempDir Path dir;

  @ParameterizedTest
  @CsvSource({
    "installed, installed, false",
    "user installed, user, false",
    "gale user installed, gale, false",
    "conf gale installed, conf, false",
    "conf user, conf, true"
  })
  void firstFileWinsAndWarnsWhereStormWouldChooseAnother(
      String folders, String chosen, boolean warns) throws IOException {
    for (String folder : folders.split(" ", -1)) {
      write(folder, "storm.yaml");
    }
    assertThat(search().find(null)).isEqualTo(dir.resolve(chosen).resolve("storm.yaml"));
    assertThat(search().findsUsersFile()).isEqualTo(chosen.equals("user"));
    assertThat(search().warning().isPresent()).isEqualTo(warns);
  }

  @Test
  void bareNameIsFoundInTheUsersFolderToo() throws IOException {
    Path file = write("user", "staging.yaml");
    assertThat(search().find(Path.of("staging.yaml"))).isEqualTo(file);
    assertThat(search().find(null)).isNull();
  }

  private StormYaml search() {
    return new StormYaml(
        dir.resolve("conf"), dir.resolve("gale"), dir.resolve("user"), dir.resolve("installed"));
  }

  private Path write(String folder, String name) throws IOException {
    return Files.createFile(Files.createDirectories(dir.resolve(folder)).resolve(name));
  }
}
