package dev.gale.e2e;

import static dev.gale.e2e.Gale.FIXTURES;
import static dev.gale.e2e.OldJars.FOR_0_9;
import static dev.gale.e2e.OldJars.FOR_1_2;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code gale check} and {@code gale explain}. */
class MigrationIT {
  private static final Path EXAMPLES =
      Gale.CHECKOUT.resolve("examples/word-count/target/gale-examples.jar");

  private static final String XERCES = "com.sun.org.apache.xerces.internal.impl.dv.util";

  @TempDir Path dir;

  private Shell gale() {
    return new Shell(dir, Map.of());
  }

  private static List<String> texts(JsonNode array) {
    return array.valueStream().map(JsonNode::asText).toList();
  }

  @Test
  void checkJudgesEachJarOfAFolderAndGoesOnAfterACorruptOne() throws Exception {
    Path fleet = Files.createDirectories(dir.resolve("fleet/old"));
    Files.write(fleet.resolve("<b>cut.jar"), Arrays.copyOf(Files.readAllBytes(EXAMPLES), 500));
    Files.copy(FOR_0_9, fleet.resolve("nine.jar"));
    Files.copy(OldJars.starter("0.10.0"), fleet.resolve("starter.JAR"));
    Files.copy(EXAMPLES, dir.resolve("fleet/words.jar"));
    Path page = dir.resolve("report.html");

    Shell.Result result = gale().run("check", dir.resolve("fleet"), "--json", "--html", page);

    assertThat(result.status()).as(result.err()).isEqualTo(1);
    JsonNode audits = new ObjectMapper().readTree(result.out());
    assertThat(
            audits
                .valueStream()
                .map(a -> a.get("verdict").asText() + " " + a.get("storm").asText()))
        .containsExactly("FAILS ", "FAILS 0.9.5", "FAILS 0.10.0", "RUNS 2.x");
    JsonNode nine = audits.get(1);
    assertThat(texts(nine.get("mains")))
        .containsExactly(
            "com.acme.Antique",
            "com.acme.Broken",
            "com.acme.Crasher",
            "com.acme.Heirloom",
            "com.acme.Readers");
    assertThat(texts(nine.get("features"))).contains("Trident", "Nimbus client");
    assertThat(texts(nine.get("connectors"))).containsExactly("storm-kafka (offsets in ZooKeeper)");
    assertThat(nine.get("reachableGaps").toString())
        .contains("startSimulating")
        .doesNotContain("downloadFromMaster");
    assertThat(nine.get("deadGaps").toString()).contains("downloadFromMaster");
    assertThat(
            nine.get("reasons")
                .valueStream()
                .filter(r -> r.get("verdict").asText().equals("FAILS")))
        .singleElement()
        .asString()
        .contains("com.acme.Broken needs");
    JsonNode starter = audits.get(2);
    assertThat(texts(starter.get("interpreters"))).containsExactly("node", "python (2.x)");
    assertThat(texts(starter.get("features")))
        .contains("DRPC", "multilang", "transactional topologies");
    assertThat(starter.get("reasons").get(0).toString()).contains("clj.word_count", "Clojure");
    assertThat(page)
        .content()
        .contains("&lt;b&gt;cut.jar", "com.acme.Broken")
        .doesNotContain("<b>cut");
  }

  /** {@code extra} maps more of the jar's files to their text. */
  private Path jarOf(String name, String helpersBody, Map<String, String> extra)
      throws IOException {
    Path sources = Files.createDirectories(dir.resolve("src").resolve(name));
    Path source =
        Files.writeString(
            sources.resolve("Main.java"),
            """
            package acme;
            public class Main {
              public static void main(String[] args) throws Exception {
                Helper.help();
                org.apache.storm.StormSubmitter.submitTopology("a", null, null);
              }
            }
            class Helper { static void help() { %s } }
            """
                .formatted(helpersBody));
    Path classes = sources.resolve("classes");
    JdkTools.run(
        "javac",
        "-d",
        classes,
        "-cp",
        System.getProperty("java.class.path"),
        "--add-exports=java.xml/" + XERCES + "=ALL-UNNAMED",
        source);
    for (Map.Entry<String, String> file : extra.entrySet()) {
      Files.createDirectories(classes.resolve(file.getKey()).getParent());
      Files.writeString(classes.resolve(file.getKey()), file.getValue());
    }
    Path jar = Files.createDirectories(dir.resolve("odd")).resolve(name + ".jar");
    JdkTools.run("jar", "-cf", jar, "-C", classes, ".");
    return jar;
  }

  @Test
  void checkSeesIntoHelpersAndIsNotMisledByPomsOrFolders() throws Exception {
    String oldPom =
        "<artifactId>storm-core</artifactId><scope>provided</scope><version>1.0.2</version>";
    jarOf("a-internal", XERCES + ".Base64.decode(\"\");", Map.of());
    jarOf("b-thin", "org.assertj.core.api.Assertions.fail(\"\");", Map.of());
    jarOf("c-damaged", "", Map.of("acme/Helper.class", "cut"));
    jarOf("d-old", "", Map.of("META-INF/maven/acme/app/pom.xml", oldPom));
    Path folder =
        jarOf(
                "e-new",
                "",
                Map.of(
                    "META-INF/maven/acme/library/pom.xml",
                    oldPom,
                    "META-INF/maven/org.apache.storm/storm-redis/pom.properties",
                    "version=2.8.3"))
            .getParent();
    jarOf("f-script", "new javax.script.ScriptEngineManager().getEngineByName(\"js\");", Map.of());
    Files.createSymbolicLink(folder.resolve("loop"), folder);

    Shell.Result result =
        gale().run("check", folder, Files.createDirectory(dir.resolve("empty")), "no.jar");

    assertThat(result.out().replaceAll(" +", " "))
        .contains(
            "a-internal.jar fails",
            "Base64 (no longer exported)",
            "b-thin.jar review",
            "c-damaged.jar fails",
            "d-old.jar runs 1.0.2",
            "e-new.jar runs 2.8.3",
            "f-script.jar fails",
            "a JavaScript engine",
            "It does not exist.");
  }

  @Test
  void checkKnowsALibraryThatFailsOnJava17() throws Exception {
    Path lang = OldJars.published("commons-lang3-3.7");
    Path jar =
        jarOf("lang", "org.apache.commons.lang3.SystemUtils.isJavaVersionAtLeast(null);", Map.of());

    assertThat(gale().run("check", jar, "--jars", lang).out())
        .contains("fails", "Commons Lang 3.7 (mended in 3.8)");
  }

  @Test
  void checkFindsAConfigurableTopologyAndNoneOfFluxsOwnFeatures() throws Exception {
    Path jar = jarOf("configurable", "", Map.of());
    Path source =
        Files.writeString(
            dir.resolve("Words.java"),
            """
            public class Words extends org.apache.storm.topology.ConfigurableTopology {
              public static void main(String[] args) { start(new Words(), args); }
              protected int run(String[] args) { return submit("words", conf, null); }
            }
            """);
    JdkTools.run("javac", "-d", dir, "-cp", System.getProperty("java.class.path"), source);
    JdkTools.run("jar", "-uf", jar, "-C", dir, "Words.class");

    JsonNode audit =
        new ObjectMapper()
            .readTree(
                gale()
                    .run(
                        "check",
                        jar,
                        "--json",
                        "--jars",
                        Path.of("target/bundled/flux-core.jar").toAbsolutePath())
                    .out())
            .get(0);

    assertThat(texts(audit.get("mains"))).contains("Words");
    assertThat(texts(audit.get("features"))).containsExactly("Flux");
  }

  @Test
  void aKryoDecoratorOfALaterStormGetsTheConfig() throws Exception {
    Path later =
        Files.writeString(
            dir.resolve("IKryoDecorator.java"),
            """
            package org.apache.storm.serialization;
            public interface IKryoDecorator {
              default void decorate(com.esotericsoftware.kryo.Kryo kryo, java.util.Map<String, Object> conf) {}
            }
            """);
    Path source =
        Files.writeString(
            dir.resolve("Later.java"),
            """
            import org.apache.storm.serialization.*;
            public class Later implements IKryoDecorator {
              public void decorate(com.esotericsoftware.kryo.Kryo kryo, java.util.Map<String, Object> conf) {
                System.out.println("decorated for " + conf.get("acme.region"));
              }
              public static void main(String[] args) {
                var conf = org.apache.storm.utils.Utils.readStormConfig();
                conf.put("topology.kryo.decorators", java.util.List.of("Later"));
                SerializationFactory.getKryo(conf);
              }
            }
            """);
    JdkTools.run("javac", "-d", dir, "-cp", System.getProperty("java.class.path"), later, source);
    Path jar = dir.resolve("later.jar");
    JdkTools.run("jar", "-cf", jar, "-C", dir, "Later.class");

    Shell.Result result = gale().run("explain", jar, "Later", "-c", "acme.region=west");

    assertThat(result.err()).contains("decorated for west").doesNotContain("may need");
  }

  @Test
  void checkPrintsATableAndSucceedsWhenEveryJarRuns() throws Exception {
    assertThat(gale().ok("check", EXAMPLES, "--storm-version", "2.4"))
        .containsPattern("gale-examples.jar +runs +2.4.x +1")
        .contains("Jars that run: 1. To review: 0. That fail: 0.");
  }

  @Test
  void explainPrintsPlansAndRisksAndStartsNothing() throws Exception {
    String plans =
        gale()
            .ok(
                "explain",
                FOR_1_2,
                "com.acme.Readers",
                "zk:2181",
                "orders",
                "kafka:9092",
                "LATEST",
                "-c",
                "topology.workers=2",
                "-c",
                "topology.producer.batch.size=100");

    assertThat(plans)
        .contains(
            "Topology 'plain'\nFlink slots: 2. Executors: 4. Tasks: 4.",
            "spout plain (org.apache.storm.kafka.KafkaSpout): 2 executors, 2 tasks (ids 4-5)",
            "<- client (shuffle)",
            "At least once",
            "'client' commits its own to Kafka, for the group 'one'.",
            "'client' starts at LATEST, so under a new topology id it skips",
            "topology.producer.batch.size",
            "Topology 'trident'",
            "Exactly once",
            "Its batches would start from the beginning.",
            "if it sets forceFromStart or ignoreZkOffsets.\n")
        .doesNotContain("read ");
  }

  @Test
  void explainSpeaksOfNoUploadAndListsWhatItWarnsOf() throws Exception {
    Shell.Result result =
        gale()
            .run(
                "explain",
                FIXTURES,
                "com.acme.Numbers",
                "bar",
                "--target",
                "yarn",
                "-c",
                "topology.classpath.beginning=/a");

    assertThat(result.out() + result.err()).doesNotContain("upload", "[==", "Finished submitting");
    assertThat(result.err()).contains("main goes on", "topology.classpath.beginning: no effect");
    assertThat(result.out())
        .contains(
            "(com.acme.NumberSpout): 1 executor, 1 task (id 2)",
            "Settings with no effect\n  topology.classpath.beginning: no effect");
  }

  @Test
  void explainDrawsWhatALocalClusterGetsAndRefusesWhatTheTargetWould() throws Exception {
    assertThat(gale().ok("explain", "--dot", FOR_1_2, "com.acme.Vintage"))
        .startsWith("digraph \"vintage\" {")
        .contains("\"words\" -> \"count\" [label=\"custom\"];");
    assertThat(
            gale().fails(1, "explain", FIXTURES, "com.acme.Batches", "clicks", "--target", "yarn"))
        .contains("storm.zookeeper.servers");
  }
}
