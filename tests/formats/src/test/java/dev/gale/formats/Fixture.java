package dev.gale.formats;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;

/** What the first release stored, unpacked where it was written, since it has absolute paths. */
final class Fixture implements AutoCloseable {
  static final Path ROOT = Path.of("/tmp/gale-formats");
  static final Path GALE_DIR = ROOT.resolve("gale");
  static final Path CLUSTER = GALE_DIR.resolve("cluster");

  private static final Path ARCHIVE = Path.of("src/test/fixtures/format-1/stored.tar.gz");
  private static final Path LIBRARIES = Path.of("target/format-1-libraries");
  private static final int BLOCK_HEADER = 5;
  private static final Pattern ASM_ENTRY =
      Pattern.compile("(?s)PK\\x03\\x04.{26}(org/objectweb/asm/[\\w/$]+\\.class)");

  private final FileChannel lock;

  private Fixture(FileChannel lock) {
    this.lock = lock;
  }

  /** Waits while a build in another checkout has the folder. */
  static Fixture unpack() throws IOException, InterruptedException {
    FileChannel lock = FileChannel.open(Path.of(ROOT + ".lock"), CREATE, WRITE);
    try {
      lock.lock();
      remove(); // A build that was killed leaves its cluster running.
      Files.createDirectory(
          ROOT, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      Files.createDirectory(Topology.DESK);
      ProcessBuilder tar =
          new ProcessBuilder("tar", "xzf", ARCHIVE.toString(), "-C", ROOT.toString());
      assertThat(tar.inheritIO().start().waitFor()).as("tar's status").isZero();
      putBackLibraries();
      putBackAsm();
      return new Fixture(lock);
    } catch (Throwable e) {
      lock.close();
      throw e;
    }
  }

  private static void putBackLibraries() throws IOException {
    Path platform = CLUSTER.resolve("lib/11112185511245478861/platform");
    for (String entry : Files.readString(platform.resolve("classpath")).split(":", -1)) {
      Path jar = platform.resolve(entry);
      if (!Files.exists(jar)) {
        Files.copy(LIBRARIES.resolve(jar.getFileName()), jar);
      }
    }
  }

  private static void putBackAsm() throws IOException {
    try (FileSystem asm = FileSystems.newFileSystem(LIBRARIES.resolve("asm-9.9.1.jar"))) {
      for (Path file : filesIn(CLUSTER.resolve("recovery"))) {
        if (file.getFileName().toString().startsWith("blob_p-")) {
          Files.write(file, withAsm(Files.readAllBytes(file), asm));
        }
      }
    }
  }

  /**
   * Flink checks a job jar's hash, so this fills in the zeroed classes and moves no byte. They are
   * deflated at level 0, into plain blocks.
   */
  private static byte[] withAsm(byte[] jobJar, FileSystem asm) throws IOException {
    ByteBuffer zip = ByteBuffer.wrap(jobJar).order(LITTLE_ENDIAN);
    Matcher header = ASM_ENTRY.matcher(new String(jobJar, ISO_8859_1));
    while (header.find()) {
      ByteBuffer content = ByteBuffer.wrap(Files.readAllBytes(asm.getPath(header.group(1))));
      int at = header.end() + zip.getChar(header.start() + ZipEntry.LOCEXT);
      while (content.hasRemaining()) {
        int size = zip.getChar(at + 1);
        content.get(jobJar, at + BLOCK_HEADER, size);
        at += BLOCK_HEADER + size;
      }
    }
    return jobJar;
  }

  static List<Path> filesIn(Path folder) throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths.filter(Files::isRegularFile).toList();
    }
  }

  private static void remove() throws IOException {
    if (!Files.exists(ROOT)) {
      return;
    }
    // Each start writes a log, and the archive has none.
    if (Files.exists(CLUSTER.resolve("logs/supervisor.out"))) {
      Gale.run("cluster", "stop");
    }
    try (Stream<Path> paths = Files.walk(ROOT)) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
  }

  @Override
  public void close() throws IOException {
    try (lock) {
      remove();
    }
  }
}
