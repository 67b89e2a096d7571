package dev.gale.guard;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/**
 * Finds damage and excess in a zip file. The JDK's reader compares no checksum and believes no
 * size, so it hands out a damaged entry as it is. A fault's message is a clause about the file.
 */
public final class ZipCheck {
  private static final int BUFFER_BYTES = 64 * 1024;

  /** Looks at one entry. */
  interface Rule {
    void check(ZipFile zip, ZipEntry entry) throws IOException;
  }

  private ZipCheck() {}

  public static void whole(Path file) throws IOException {
    index(file, (zip, entry) -> {});
    contents(file);
  }

  /** Unpacks nothing, so a file that claims too much is refused at once. */
  static void index(Path file, Rule rule) throws IOException {
    long packed = Files.size(file);
    long[] room = {ArchiveLimits.unpackedBytes(packed)};
    forEachEntry(
        file,
        (zip, entry) -> {
          if (zip.size() > ArchiveLimits.ENTRIES) {
            throw new ZipException(ArchiveLimits.tooManyEntries());
          }
          if (entry.getSize() < 0 || entry.getSize() > room[0]) {
            throw new ZipException(ArchiveLimits.unpacksTooLarge(packed));
          }
          room[0] -= entry.getSize();
          rule.check(zip, entry);
        });
  }

  /** Unpacks no more of an entry than the index claims. */
  static void contents(Path file) throws IOException {
    byte[] buffer = new byte[BUFFER_BYTES];
    forEachEntry(
        file,
        (zip, entry) -> {
          CRC32 checksum = new CRC32();
          long missing = entry.getSize();
          try (InputStream content = zip.getInputStream(entry)) {
            for (int count; missing >= 0 && (count = content.read(buffer)) > 0; missing -= count) {
              checksum.update(buffer, 0, count);
            }
          } catch (IOException e) {
            throw new IOException(entry.getName() + " is damaged: " + e.getMessage(), e);
          }
          if (missing != 0 || checksum.getValue() != entry.getCrc()) {
            throw new ZipException(entry.getName() + " is damaged: its checksum does not match");
          }
        });
  }

  /** Of two entries with one name, the JDK opens the one that it has just listed. */
  private static void forEachEntry(Path file, Rule rule) throws IOException {
    try (ZipFile zip = new ZipFile(file.toFile())) {
      for (Iterator<? extends ZipEntry> all = zip.entries().asIterator(); all.hasNext(); ) {
        rule.check(zip, all.next());
      }
    } catch (RuntimeException | OutOfMemoryError e) {
      // The JDK makes its tables as large as the index says.
      throw new IOException("its index is damaged or too large: " + e, e);
    }
  }
}
