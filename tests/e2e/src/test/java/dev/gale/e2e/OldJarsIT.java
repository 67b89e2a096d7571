package dev.gale.e2e;

import static dev.gale.e2e.OldJars.FOR_0_9;
import static dev.gale.e2e.OldJars.FOR_1_2;
import static dev.gale.e2e.OldJars.published;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.ObjectStreamClass;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OldJarsIT {
  private static final String SCHEME = "com/acme/Antique$Shouting.class";

  @TempDir Path dir;

  private static URLClassLoader loaderOf(Path... jars) throws IOException {
    List<URL> urls = new ArrayList<>();
    for (Path jar : jars) {
      urls.add(jar.toUri().toURL());
    }
    return new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
  }

  /** Bundles its Storm and Kryo, has one class only as a release's version, and is signed. */
  private Path awkwardJar() throws Exception {
    Path jar = dir.resolve("my app.jar");
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest.getMainAttributes().put(Attributes.Name.MULTI_RELEASE, "true");
    Set<String> written = new HashSet<>(Set.of(JarFile.MANIFEST_NAME));
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest)) {
      for (Path part : List.of(FOR_0_9, published("storm-core-0.9.5"), published("kryo-2.21"))) {
        try (JarFile in = new JarFile(part.toFile())) {
          for (JarEntry entry : Collections.list(in.entries())) {
            String name = entry.getName();
            if (!name.matches("(scala|kafka)/.*") && written.add(name)) {
              out.putNextEntry(
                  new JarEntry(name.equals(SCHEME) ? "META-INF/versions/11/" + name : name));
              in.getInputStream(entry).transferTo(out);
            }
          }
        }
      }
    }
    String store = "-keystore " + dir.resolve("keys") + " -storepass secret";
    runTool("keytool", "-genkeypair -keyalg EC -alias me -dname CN=me " + store);
    runTool("jarsigner", store, jar.toString(), "me");
    return jar;
  }

  private static void runTool(String tool, String options, String... more) throws Exception {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", tool).toString());
    command.addAll(List.of(options.split(" ", -1)));
    command.addAll(List.of(more));
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    byte[] output = process.getInputStream().readAllBytes();
    assertThat(process.waitFor()).as(new String(output, UTF_8)).isZero();
  }

  @Test
  void storm09JarRunsAsItDidIsLeftAloneAndIsLinkedOnlyOnce() throws Exception {
    Path jar = awkwardJar();
    byte[] before = Files.readAllBytes(jar);
    long serialId;
    try (URLClassLoader asBuilt = loaderOf(FOR_0_9, published("storm-core-0.9.5"))) {
      serialId =
          ObjectStreamClass.lookup(asBuilt.loadClass("com.acme.Antique$Shouting"))
              .getSerialVersionUID();
    }
    Path stormYaml =
        Files.writeString(
            dir.resolve("storm.yaml"),
            """
            topology.kryo.factory: backtype.storm.serialization.DefaultKryoFactory
            topology.spout.wait.strategy: backtype.storm.spout.SleepSpoutWaitStrategy
            topology.disruptor.wait.strategy: com.lmax.disruptor.BlockingWaitStrategy
            """);
    Object[] args = {"local", jar, "com.acme.Antique", "--config", stormYaml};

    try (Gale gale = Gale.start(dir, args)) {
      gale.awaitConsole(
          "Linking my app.jar, built for Storm 0.9.5",
          "till 0 got [tea!, Note[text=hot], 2.5] from spout",
          "till 1 got [tea!, Note[text=hot], 2.5] from spout",
          "sizes 7 timeout 30 workers 2",
          "waited three times",
          "listed antique",
          "copied text",
          "json [1] hex 0A",
          "serial id " + serialId);
      assertThat(gale.console()).doesNotContain("crashed", "may need");
    }
    try (Gale again = Gale.start(dir, args)) {
      again.awaitConsole("listed antique");
      assertThat(again.console()).doesNotContain("Linking");
    }
    assertThat(jar).hasBinaryContent(before);
  }

  @Test
  void storm1JarHasItsCallbacksCalledAndEncodesStateAsItDid() throws Exception {
    Object state;
    try (URLClassLoader asBuilt =
        loaderOf(
            FOR_1_2,
            published("storm-core-1.2.2"),
            published("kryo-shaded-3.0.3"),
            published("minlog-1.3.0"),
            published("objenesis-2.1"))) {
      state = asBuilt.loadClass("com.acme.Vintage").getMethod("encodedState").invoke(null);
    }

    try (Gale gale = Gale.start(dir, "local", FOR_1_2, "com.acme.Vintage")) {
      gale.awaitConsole(
          "state " + state + "\n",
          "hook started, debug false",
          "chose a task with little load: true");
      assertThat(gale.console())
          .contains("Storm 1.2.2 (from its pom.xml)")
          .doesNotContain("crashed");
    }
  }

  @Test
  void oldFluxFindsTheClassesThatItsFileNames() throws Exception {
    Path yaml =
        Files.writeString(
            dir.resolve("words.yaml"),
            """
            name: words
            spouts:
              - id: words
                className: backtype.storm.testing.TestWordSpout
            bolts:
              - id: print
                className: storm.starter.bolt.PrinterBolt
            streams:
              - from: words
                to: print
                grouping:
                  type: SHUFFLE
            """);
    Object[] args = {
      "local",
      published("flux-core-0.10.0"),
      "org.apache.storm.flux.Flux",
      "--remote",
      yaml,
      "--jars",
      OldJars.starter("0.10.0")
    };
    try (Gale gale = Gale.start(dir, args)) {
      gale.awaitConsole("source: words:");
    }
  }

  @Test
  void whatCannotBeMendedIsNamedBeforeItFails() throws Exception {
    try (Gale gale = Gale.start(dir, "local", FOR_0_9, "com.acme.Broken")) {
      assertThat(gale.exitStatus()).isEqualTo(1);
      assertThat(gale.console())
          .contains("org.apache.storm.utils.Time.startSimulating(), in com.acme.Broken")
          .doesNotContain("downloadFromMaster");
    }
  }
}
