package dev.gale.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.awaitility.core.ConditionFactory;

/** The sending end of {@code com.acme.FileQueue}. */
final class Inbox {
  private final Path folder;
  private final List<String> sent = new ArrayList<>();

  Inbox(Path folder) throws IOException {
    this.folder = folder;
    Files.createDirectories(folder.resolve("in"));
  }

  Path folder() {
    return folder;
  }

  void send() throws IOException {
    for (int i = 0; i < 10; i++) {
      String name = "message-" + sent.size();
      sent.add(name);
      Files.createFile(folder.resolve("in").resolve(name));
    }
  }

  /** An acked message is never sent again, so only a checkpoint can have brought it back. */
  void sendAndAwaitAcks(ConditionFactory wait) throws IOException {
    send();
    wait.untilAsserted(() -> assertThat(folder.resolve("in")).isEmptyDirectory());
    for (String report : List.of("held-0", "held-1")) {
      assertThat(Files.readAllLines(folder.resolve(report)))
          .containsExactlyInAnyOrderElementsOf(
              sent.stream().map(name -> name + " /opt/acme/bin").toList());
    }
  }
}
