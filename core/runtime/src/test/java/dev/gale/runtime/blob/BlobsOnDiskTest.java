package dev.gale.runtime.blob;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.plan.Fixtures;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BlobsOnDiskTest {
  @TempDir Path own;
  @TempDir Path working;

  @Test
  void zipIsUnpackedButNotOutsideItsFolder() throws Exception {
    assertThat(unzip("a/b", "good").resolve("a/b")).hasContent("hi");
    assertThatThrownBy(() -> unzip("../escaped", "bad")).hasMessageContaining("outside its folder");
    assertThat(own.resolve("escaped")).doesNotExist();
  }

  @Test
  void tarIsUnpackedAndDamageIsNamed() throws Exception {
    Files.writeString(working.resolve("a"), "hi");
    Path file = own.resolve("content");
    Process tar =
        new ProcessBuilder("tar", "-czf", file.toString(), "a").directory(working.toFile()).start();
    assertThat(tar.waitFor()).isZero();
    assertThat(Archives.unpack("k.tar.gz", file, own.resolve("good")).resolve("a"))
        .hasContent("hi");

    Files.writeString(file, "no archive ".repeat(100));
    assertThatThrownBy(() -> Archives.unpack("k.tgz", file, own.resolve("bad")))
        .hasMessageContaining("Cannot unpack the blob 'k.tgz'");
    assertThat(Archives.unpack("k.txt", file, own.resolve("plain"))).isEqualTo(file);
  }

  private Path unzip(String entry, String folder) throws Exception {
    Path file = Files.write(own.resolve("content"), Fixtures.zipOf(entry, "hi".getBytes(UTF_8)));
    return Archives.unpack("k.zip", file, own.resolve(folder));
  }
}
