package dev.gale.guard;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.bridge.RefusedException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JarCheckTest {
  private static final String INDEX_ENTRY = "PK\1\2";
  private static final int SIZE_IN_INDEX_ENTRY = 24;

  @TempDir Path dir;

  @Test
  void oddButHarmlessJarPasses() throws IOException {
    byte[] twins = replaced(jarOf("one", "two", "../up", "/root", "resources/a..b"), "two", "one");
    assertThatCode(() -> check(twins)).doesNotThrowAnyException();
  }

  @Test
  void truncatedOrAlteredJarIsRefused() throws IOException {
    byte[] jar = jarOf("app.conf");
    assertRefused(Arrays.copyOf(jar, jar.length - 30), "app.jar is not a readable jar");
    assertRefused(replaced(jar, "limit=0", "limit=9"), "app.conf is damaged");
  }

  @Test
  void resourceOutsideItsFolderIsRefused() throws IOException {
    assertRefused(jarOf("resources/a/../../x"), "resources/a/../../x points outside its folder");
  }

  @Test
  void entriesThatInflateHugelyAreRefusedWhateverTheyClaim() throws IOException {
    assertRefused(claiming(jarOf("data"), Integer.MAX_VALUE), "unpacks to over 1024 MB");
    assertRefused(claiming(jarOf("Big.class"), 33 << 20), "Big.class is over 32 MB");
    assertRefused(claiming(jarOf("data"), 1), "data is damaged");
  }

  @Test
  void oversizedJarIsRefused() throws IOException {
    Path jar = dir.resolve("sparse.jar");
    try (RandomAccessFile file = new RandomAccessFile(jar.toFile(), "rw")) {
      file.setLength(ArchiveLimits.JAR_BYTES + 1);
    }
    assertThatThrownBy(() -> JarCheck.requireIndex(jar, "It")).hasMessageContaining("over 2 GB");
  }

  private static byte[] jarOf(String... names) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      zip.setLevel(Deflater.NO_COMPRESSION);
      for (int i = 0; i < names.length; i++) {
        zip.putNextEntry(new ZipEntry(names[i]));
        zip.write(("limit=" + i).getBytes(ISO_8859_1));
      }
    }
    return bytes.toByteArray();
  }

  private static byte[] replaced(byte[] jar, String text, String by) {
    return new String(jar, ISO_8859_1).replace(text, by).getBytes(ISO_8859_1);
  }

  private static byte[] claiming(byte[] jar, int size) {
    int at = new String(jar, ISO_8859_1).indexOf(INDEX_ENTRY) + SIZE_IN_INDEX_ENTRY;
    return ByteBuffer.wrap(jar).order(ByteOrder.LITTLE_ENDIAN).putInt(at, size).array();
  }

  private void check(byte[] jar) throws IOException {
    JarCheck.requireWhole(Files.write(dir.resolve("app.jar"), jar), "app.jar");
  }

  private void assertRefused(byte[] jar, String fault) {
    assertThatThrownBy(() -> check(jar))
        .isInstanceOf(RefusedException.class)
        .hasMessageContainingAll(fault, "Build or copy it again");
  }
}
