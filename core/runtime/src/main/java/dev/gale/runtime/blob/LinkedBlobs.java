package dev.gale.runtime.blob;

import dev.gale.blob.BlobFiles;
import dev.gale.blob.BlobLink;
import dev.gale.bridge.worker.WorkerHost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.storm.shade.org.apache.commons.io.FileUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A worker's copies of the blobs in {@code topology.blobstore.map}, linked into its working
 * directory. For one thread.
 */
public final class LinkedBlobs {
  private static final Logger LOG = LoggerFactory.getLogger(LinkedBlobs.class);

  private record Copy(long version, Path folder) {}

  private final List<BlobLink> wanted;
  private final WorkerHost host;
  private final Map<String, Copy> copies = new HashMap<>();

  public LinkedBlobs(Map<String, Object> conf, WorkerHost host) {
    wanted = BlobLink.allOf(conf);
    this.host = host;
  }

  /** Fetches the blobs that are missing, and those older than the versions {@code announced}. */
  public void update(Map<String, Long> announced) throws IOException {
    for (BlobLink link : wanted) {
      Copy old = copies.get(link.key());
      if (old != null && old.version() >= announced.getOrDefault(link.key(), 0L)) {
        continue;
      }
      if (old != null && link.restartsWorker()) {
        host.failOver(
            new IllegalStateException(
                "The blob '"
                    + link.key()
                    + "' has changed, and it is set to restart the workers."));
        return;
      }
      copies.put(link.key(), fetch(link));
      if (old != null) {
        FileUtils.deleteQuietly(old.folder().toFile());
      }
    }
  }

  private Copy fetch(BlobLink link) throws IOException {
    BlobFiles store =
        new BlobFiles(
            host.storage()
                .orElseThrow(
                    () ->
                        new IOException(
                            "Workers cannot reach the blob store. Set gale.storage.dir to a file"
                                + " system that they share.")));
    Path folder = Files.createTempDirectory(host.directory(), ".blob-");
    try (BlobFiles.Opened blob = store.open(link.key())) {
      Path file = folder.resolve("content");
      Files.copy(blob.content(), file);
      publish(
          link.localName(),
          folder,
          link.uncompress() ? Archives.unpack(link.key(), file, folder.resolve("unpacked")) : file);
      LOG.info(
          "{} is version {} of the blob {}", link.localName(), blob.blob().version(), link.key());
      return new Copy(blob.blob().version(), folder);
    } catch (IOException e) {
      FileUtils.deleteQuietly(folder.toFile());
      throw e;
    }
  }

  /** Readers find the old target or the new, never none. */
  private void publish(String localName, Path scratch, Path target) throws IOException {
    Path link = host.directory().resolve(localName);
    if (Files.exists(link, LinkOption.NOFOLLOW_LINKS) && !Files.isSymbolicLink(link)) {
      throw new IOException(
          link + " exists and is not a blob. Choose another localname in topology.blobstore.map.");
    }
    Path next = Files.createSymbolicLink(scratch.resolve("link"), target.toAbsolutePath());
    Files.move(next, link, StandardCopyOption.ATOMIC_MOVE);
  }
}
