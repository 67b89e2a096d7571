package dev.gale.migration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.acme.Reader;
import dev.gale.support.Build;
import dev.gale.support.Kafka;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** {@code gale apply} on a {@code gale cluster}. */
class ApplyIT {
  private static final String ENTRY =
      """
      - name: %s
        jar: %s
        main: com.acme.Reader
        args: ["%s", "%s", %s]
      """;

  @Test
  void theClusterFollowsTheFile() throws Exception {
    Path folder = Build.scratch("apply");
    try (Kafka kafka = Kafka.startWithZooKeeper(folder);
        Feed unused = new Feed(kafka, Reader.TOPIC);
        Gale gale = new Gale(folder)) {
      gale.startCluster();
      Path file = folder.resolve("fleet.yaml");
      String head = "fleet: shop\noverrides: {acme.region: west}\ntopologies:\n";
      String first = ENTRY.formatted("010", Build.jar("reader"), kafka.address(), folder, "010");
      String second = ENTRY.formatted("no", Build.jar("reader"), kafka.address(), folder, "no");
      String misnamed =
          ENTRY.formatted("this", Build.jar("reader"), kafka.address(), folder, "that");

      Files.writeString(file, head + first + second + misnamed);
      assertThat(gale.expect(1, "apply", file))
          .contains(
              "010: runs as listed",
              "no: runs as listed",
              "this: FAILED",
              "lists this main as 'this'");
      assertThat(Notes.in(folder.resolve("010")).last().given()).isEqualTo("west");

      Files.writeString(
          file,
          head
              + first
              + "  executors: {note: 3}\n"
              + second
              + "  overrides: {acme.region: east}\n");
      assertThat(gale.expect(0, "apply", file))
          .contains(
              "010: rebalance (executors of 'note' from 1 to 3)", "no: upgrade (other overrides)");
      await()
          .atMost(Build.DEADLINE)
          .until(() -> Notes.in(folder.resolve("no")).last().given().equals("east"));
      assertThat(gale.expect(0, "apply", file)).contains("To change: 0. As listed: 2.");

      Files.writeString(file, "fleet: other\ntopologies: []\n");
      assertThat(gale.expect(0, "apply", file, "--prune")).contains("To change: 0.");
      Files.writeString(file, "fleet: other\ntopologies:\n" + first);
      assertThat(gale.expect(1, "apply", file)).contains("belongs to the fleet 'shop'");
      Files.writeString(file, head + first);
      assertThat(gale.expect(0, "apply", file)).contains("no: is no longer listed, and stays");
      assertThat(gale.expect(0, "apply", file, "--prune", "--dry-run")).contains("no: kill");
      assertThat(gale.expect(0, "apply", file, "--prune")).contains("no: killed");
      assertThat(gale.expect(0, "list"))
          .containsPattern("010 +ACTIVE")
          .doesNotContainPattern("no +[A-Z]");
    }
  }
}
