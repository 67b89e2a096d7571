package dev.gale.runtime.blob;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.plan.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.storm.shade.org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Python writes the tars, as it will put anything in one. */
class ArchivesTest {
  private static final String TAR_WRITER =
      """
      import io, sys, tarfile
      outside = sys.argv[2]
      with tarfile.open(sys.argv[1], 'w') as tar:
        def add(name, type=tarfile.REGTYPE, to=''):
          entry = tarfile.TarInfo(name)
          entry.type, entry.linkname, entry.size = type, to, 0 if to else 3
          tar.addfile(entry, io.BytesIO(b'bad'))
        def link(name, to): add(name, tarfile.SYMTYPE, to)
        def hard(name, to): add(name, tarfile.LNKTYPE, to)
        exec(sys.argv[3])
      """;

  @TempDir Path dir;
  private Path outside;
  private Path blob;

  @BeforeEach
  void putAFileNextDoor() throws IOException {
    outside = Files.createDirectory(dir.resolve("outside"));
    Files.writeString(outside.resolve("file"), "good");
    blob = dir.resolve("content");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "add('../outside/file')",
        "link('door', outside); add('door/file')",
        "link('door', '../outside'); add('door/new')",
        "hard('twin', outside + '/file'); add('twin')",
      })
  void tarThatWouldWriteOutsideItsFolderIsRefused(String entries) throws Exception {
    run("python3", "-c", TAR_WRITER, blob.toString(), outside.toString(), entries);

    assertThatThrownBy(() -> unpack("k.tar")).hasMessageContainingAll("blob 'k.tar'", "tar: ");
    assertOutsideIsUntouched();
  }

  /** A packed virtualenv links to the system's interpreter. */
  @Test
  void linkThatLeadsOutsideIsKeptButNeverFollowed() throws Exception {
    String entries = "link('lib', outside); add(outside + '/file')";
    run("python3", "-c", TAR_WRITER, blob.toString(), outside.toString(), entries);

    Path folder = unpack("k.tar");
    assertThat(folder.resolve("lib")).isSymbolicLink();
    FileUtils.deleteQuietly(folder.toFile());
    assertOutsideIsUntouched();
  }

  @Test
  void tarThatInflatesHugelyIsRefusedBeforeAnythingIsWritten() throws Exception {
    run("python3", "-c", "open('hole', 'w').truncate(1 << 40)");
    run("tar", "-cSf", "content", "hole");

    assertThatThrownBy(() -> unpack("k.tar")).hasMessageContaining("unpacks to over 1024 MB");
    assertThat(dir.resolve("unpacked")).isEmptyDirectory();
  }

  @Test
  void alteredZipIsRefused() throws Exception {
    byte[] zip = Fixtures.zipOf("a", "text".getBytes(UTF_8));
    zip[32] ^= 8; // Within the content, which follows a header of 30 bytes and the name.
    Files.write(blob, zip);

    assertThatThrownBy(() -> unpack("k.zip")).hasMessageContainingAll("'k.zip'", "a is damaged");
  }

  private Path unpack(String key) throws IOException {
    return Archives.unpack(key, blob, dir.resolve("unpacked"));
  }

  private void assertOutsideIsUntouched() {
    assertThat(outside.toFile().list()).containsExactly("file");
    assertThat(outside.resolve("file")).hasContent("good");
  }

  private void run(String... command) throws Exception {
    Process process =
        new ProcessBuilder(command).directory(dir.toFile()).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
  }
}
