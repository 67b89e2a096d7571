package dev.gale.e2e;

import static dev.gale.e2e.OldJars.FOR_0_9;
import static dev.gale.e2e.OldJars.published;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An old jar finds its own Storm's defaults, its own libraries and ~/.storm wherever it runs. */
class OldSurroundingsIT {
  private static final String LIBRARIES =
      published("bcprov-jdk15on-1.54") + "," + published("metrics-core-3.0.2");

  @TempDir Path dir;
  private Path notes;

  @BeforeEach
  void writeUsersFile() throws IOException {
    notes = Files.createFile(dir.resolve("notes"));
    Files.writeString(
        Files.createDirectory(dir.resolve(".storm")).resolve("storm.yaml"), "shop.name: corner");
  }

  @Test
  void embedded() throws Exception {
    try (Gale gale =
        Gale.start(dir, "local", FOR_0_9, "com.acme.Heirloom", notes, "--jars", LIBRARIES)) {
      awaitNotes("null", 1000);
      assertThat(gale.log()).contains("clerk reported an error", "one look-up failed");
      assertThat(gale.console()).doesNotContain("crashed", "may need", "no effect");
    }
  }

  @Test
  void inWorkersOfTheirOwn() throws Exception {
    Path servers =
        Files.writeString(
            dir.resolve("server.yaml"),
            "shop.owner: ann\ntopology.state.checkpoint.interval.ms: 4321");
    Shell gale = new Shell(dir, Map.of());
    gale.ok(
        "cluster", "start", Gale.QUICK_JVMS, "--port", 0, "--flink-port", 0, "--config", servers);
    try {
      gale.ok("jar", FOR_0_9, "com.acme.Heirloom", notes, "--jars", LIBRARIES);
      awaitNotes("ann", 4321);
      await()
          .atMost(Gale.DEADLINE_SECONDS, SECONDS)
          .until(() -> gale.ok("get-errors", "heirloom").contains("one look-up failed"));
    } finally {
      gale.ok("cluster", "stop");
    }
  }

  /** A library that joins the platform would shadow a jar's own, unless OwnLibraries knows it. */
  @Test
  void everyLibraryOfThePlatformIsAccountedFor() throws Exception {
    String inEveryStormOrJava8 =
        "gale|storm|kryo|minlog|objenesis|reflectasm|log4j|slf4j|jakarta.activation|javax.annotation";
    String inOwnLibraries =
        "bc(prov|pkix|util)|amqp-client|jakarta.xml.bind-api|metrics-(core|graphite|jvm|jmx)";
    assertThat(Gale.CHECKOUT.resolve("cli/platform/target/lib").toFile().list())
        .isNotEmpty()
        .allMatch(jar -> jar.matches("(" + inEveryStormOrJava8 + "|" + inOwnLibraries + ")-.*"));
  }

  /** The arguments are what the cluster's storm.yaml says. */
  private void awaitNotes(String owner, int interval) {
    String libraries =
        ": BouncyCastle Security Provider v1.54, 256 bits, PEM parser false, median 5.0";
    String settings = ": fall back true, buffer 8, shop corner, owner ";
    List<String> expected =
        new ArrayList<>(List.of("main" + settings + "null", "main" + libraries));
    for (String clerk : List.of("clerk 0", "clerk 1")) {
      expected.add(clerk + settings + owner);
      expected.add(clerk + libraries);
      expected.add(clerk + ": interval " + interval);
      expected.add(clerk + ": Parcel[number=1] makes 1");
      expected.add(clerk + ": Parcel[number=2] makes 2");
    }
    await()
        .atMost(Gale.DEADLINE_SECONDS, SECONDS)
        .untilAsserted(
            () ->
                assertThat(Files.readAllLines(notes))
                    .containsExactlyInAnyOrderElementsOf(expected));
  }
}
