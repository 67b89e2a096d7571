package dev.gale.flink.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FlinkStorageTest {
  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(strings = {"two words", "100%", "a%20b", "what?#", "a:b"})
  void namesStayText(String name) throws IOException {
    FlinkStorage storage = FlinkStorage.local(directory.resolve(name));

    storage.write("blobs/a%2Fb", new ByteArrayInputStream("old".getBytes(UTF_8)));
    storage.write("blobs/a%2Fb", new ByteArrayInputStream("new".getBytes(UTF_8)));

    assertThat(directory.resolve(name).resolve("blobs/a%2Fb")).hasContent("new");
    assertThat(storage.list("blobs")).containsExactly("a%2Fb");
    storage.delete("blobs");
    assertThat(directory.resolve(name)).isEmptyDirectory();
  }

  @Test
  void fileIsNeverMissingWhileItIsReplaced() throws IOException {
    FlinkStorage storage = FlinkStorage.local(directory);
    storage.write("state", InputStream.nullInputStream());
    FutureTask<Void> writer =
        new FutureTask<>(
            () -> {
              for (int i = 0; i < 2000; i++) {
                storage.write("state", InputStream.nullInputStream());
              }
              return null;
            });
    new Thread(writer).start();

    boolean wasMissed = false;
    while (!writer.isDone()) {
      wasMissed |= !Files.exists(directory.resolve("state"));
    }
    assertThat(writer).succeedsWithin(Duration.ZERO);
    assertThat(wasMissed).isFalse();
  }

  @Test
  void listingMissesNoFileWhileOthersComeAndGo() throws IOException {
    FlinkStorage storage = FlinkStorage.local(directory);
    storage.write("claims/held", InputStream.nullInputStream());
    FutureTask<Void> churn =
        new FutureTask<>(
            () -> {
              for (int i = 0; i < 5000; i++) {
                Files.delete(Files.createFile(directory.resolve("claims/brief")));
              }
              return null;
            });
    new Thread(churn).start();

    do {
      assertThat(storage.list("claims")).contains("held");
    } while (!churn.isDone());
    assertThat(churn).succeedsWithin(Duration.ZERO);
  }

  @Test
  void namedFolderIsCreatedPrivate() throws IOException {
    FlinkStorage.named(directory + "/new", Map.of());

    assertThat(Files.getPosixFilePermissions(directory.resolve("new")))
        .isEqualTo(PosixFilePermissions.fromString("rwx------"));
  }

  @Test
  void relativeFolderIsRefused() {
    assertThatThrownBy(() -> FlinkStorage.named("shared", Map.of()))
        .hasMessageContaining("must be an absolute path or a URI");
  }

  @Test
  void writerThatDiedBetweenItsRenamesLeavesTheOldContent(@TempDir Path root) throws Exception {
    Files.writeString(Files.createDirectory(root.resolve("job")).resolve(".replaced-state"), "old");
    FlinkStorage storage = FlinkStorage.local(root);

    assertThat(storage.read("job/state")).hasContent("old");
    assertThat(storage.list("job")).containsExactly("state");

    storage.delete("job/state");
    assertThat(storage.list("job")).isEmpty();
  }
}
