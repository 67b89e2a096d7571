package dev.gale.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Folders that other users can write to or read. */
class SharedFoldersIT {
  @TempDir Path dir;

  @Test
  void galeDirThatOthersCanChangeIsRefused() throws Exception {
    Path open = folder("open", "rwxrwxrwx");
    for (Path galeDir : new Path[] {open, open.resolve("mine/gale")}) {
      assertThat(new Shell(dir, Map.of("GALE_DIR", galeDir.toString())).fails(1, "version"))
          .contains("Other users can change " + open.toRealPath() + ",", "chmod go-w");
    }
    Path mine = folder("mine", "rwxr-xr-x");
    Path plugins = folder("mine/plugins", "rwxrwxrwx");
    assertThat(new Shell(dir, Map.of("GALE_DIR", mine.toString())).fails(1, "version"))
        .contains("Other users can change " + plugins.toRealPath() + ",");
    new Shell(dir, Map.of("GALE_DIR", open.toString(), "GALE_DIR_TRUSTED", "true")).ok("version");
  }

  @Test
  void whatGaleKeepsInAReadableGaleDirIsPrivate() throws Exception {
    Path readable = folder("readable", "rwxr-xr-x");
    folder("readable/logs", "rwxr-xr-x");

    new Shell(dir, Map.of("GALE_DIR", readable.toString())).ok("version");

    assertThat(Stream.of("logs", "run", "checkpoints", "linked", "zookeeper"))
        .allSatisfy(
            name ->
                assertThat(Files.getPosixFilePermissions(readable.resolve(name)))
                    .isEqualTo(PosixFilePermissions.fromString("rwx------")));
  }

  /** Puts the files that Storm and Flink look for into a working directory. Each is broken. */
  static void plantIn(Path workingDirectory) throws IOException {
    Path plugin = Files.createDirectories(workingDirectory.resolve("plugins/files"));
    try (var jar = new JarOutputStream(Files.newOutputStream(plugin.resolve("files.jar")))) {
      jar.putNextEntry(
          new ZipEntry("META-INF/services/org.apache.flink.core.fs.FileSystemFactory"));
      jar.write("acme.Planted".getBytes(UTF_8));
    }
    for (String name : new String[] {"storm.yaml", "defaults.yaml", "config.yaml", "log4j2.xml"}) {
      Files.writeString(workingDirectory.resolve(name), "Planted: [");
    }
  }

  private Path folder(String name, String mode) throws IOException {
    return Files.setPosixFilePermissions(
        Files.createDirectory(dir.resolve(name)), PosixFilePermissions.fromString(mode));
  }
}
