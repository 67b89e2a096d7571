package dev.gale.link;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.bridge.RefusedException;
import dev.gale.fuzz.Fuzzer;
import dev.gale.guard.JarCheck;
import dev.gale.link.check.Auditor;
import dev.gale.link.classes.ClassBytes;
import dev.gale.link.program.LinkTarget;
import dev.gale.plan.Fixtures;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.commons.io.file.PathUtils;
import org.apache.storm.Config;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JarsFuzzTest {
  private static final String ENTRY = "com/acme/Antique.class";
  private static final Path LEGACY = Path.of("../../old-jars/libraries/target/lib");
  private static final List<Path> PLATFORM =
      List.of(
          Path.of(
              URI.create(
                  Config.class.getProtectionDomain().getCodeSource().getLocation().toString())));

  @TempDir Path dir;
  private byte[] oldClass;

  @BeforeEach
  void readSample() throws IOException {
    oldClass = Files.readAllBytes(Path.of("../old-jars/storm-0.9/target/classes", ENTRY));
  }

  @Test
  void jarThatPassesHasTheContentThatItHad() throws IOException {
    byte[] content = {1, 2, 3, 1, 2, 3, 1, 2, 3};

    Fuzzer.of(1000, Fixtures.zipOf("resources/a", content))
        .refusingWith(RefusedException.class)
        .feed(
            bytes -> {
              Path jar = write(bytes);
              JarCheck.requireWhole(jar, "It");
              try (ZipFile zip = new ZipFile(jar.toFile())) {
                for (ZipEntry entry : zip.stream().toList()) {
                  assertThat(zip.getInputStream(entry)).hasBinaryContent(content);
                }
              }
            });
  }

  @Test
  void damagedClassCountsAsAbsent() {
    Fuzzer.of(1500, oldClass).feed(ClassBytes::whole);
  }

  @Test
  void auditAlwaysHasAVerdict() throws IOException {
    try (LinkTarget linkTarget = new LinkTarget(PLATFORM, LEGACY)) {
      Fuzzer.of(25, oldClass)
          .feed(
              bytes ->
                  Auditor.audit(List.of(write(Fixtures.zipOf(ENTRY, bytes))), linkTarget, null));
    }
  }

  @Test
  void linking() {
    Fuzzer.of(5, oldClass)
        .refusingWith(RefusedException.class)
        .feed(
            bytes -> {
              link(write(Fixtures.zipOf(ENTRY, bytes)));
              PathUtils.deleteDirectory(dir.resolve("cache"));
            });
  }

  @Test
  void damagedCacheIsMadeAgainAndHidesNoDamageToTheJar() throws IOException {
    byte[] bytes = Fixtures.zipOf(ENTRY, oldClass);
    Path jar = write(bytes);
    Path copy = link(jar).jars().get(0);
    assertThat(copy).isNotEqualTo(jar);

    Files.write(copy, new byte[10]);
    JarCheck.requireWhole(link(jar).jars().get(0), "The new copy");
    PathUtils.deleteDirectory(copy.getParent());
    assertThat(link(jar).jars().get(0)).isEqualTo(copy).exists();

    bytes[bytes.length / 2] ^= 1;
    assertThatThrownBy(() -> link(write(bytes))).hasMessageContaining(ENTRY + " is damaged");
  }

  @Test
  void classThatCannotBeLinkedIsNamedByTheSubmitAndByTheAudit() throws IOException {
    for (int length : new int[] {oldClass.length / 4, oldClass.length - 20}) {
      Path jar = write(Fixtures.zipOf(ENTRY, Arrays.copyOf(oldClass, length)));

      assertThat(link(jar).unreadableClasses()).containsExactly("com.acme.Antique");
      try (LinkTarget linkTarget = new LinkTarget(PLATFORM, LEGACY)) {
        assertThat(Auditor.audit(List.of(jar), linkTarget, null).reasons())
            .anyMatch(reason -> reason.problem().endsWith("or linked: com.acme.Antique."));
      }
    }
  }

  @Test
  void classOfAJavaNewerThanAsmIsLinked() throws IOException {
    oldClass[7] = 120;
    Linked linked = link(write(Fixtures.zipOf(ENTRY, oldClass)));

    assertThat(linked.unreadableClasses()).isEmpty();
    try (ZipFile copy = new ZipFile(linked.jars().get(0).toFile())) {
      byte[] rewritten = copy.getInputStream(copy.getEntry(ENTRY)).readAllBytes();
      assertThat(new String(rewritten, ISO_8859_1)).doesNotContain("backtype/");
      assertThat(rewritten[7]).isEqualTo((byte) 120);
    }
  }

  private Linked link(Path jar) throws IOException {
    return new Linker(PLATFORM, LEGACY, dir.resolve("cache"), line -> {})
        .link(List.of(jar), "com.acme.Antique", null);
  }

  private Path write(byte[] jar) throws IOException {
    return Files.write(dir.resolve("app.jar"), jar);
  }
}
