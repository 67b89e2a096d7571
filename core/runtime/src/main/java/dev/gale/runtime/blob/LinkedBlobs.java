package dev.gale.runtime.blob;

import dev.gale.blob.BlobFiles;
import dev.gale.blob.BlobLink;
import dev.gale.bridge.worker.WorkerHost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.storm.shade.org.apache.commons.io.FileUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A worker's copies of the blobs in {@code topology.blobstore.map}, linked into its working
 * directory. One thread fetches, and another may close at any time.
 */
public final class LinkedBlobs implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(LinkedBlobs.class);

  private record Copy(long version, Path folder) {}

  private final List<BlobLink> wanted;
  private final WorkerHost host;
  private final Path workingDirectory;
  private final Map<String, Copy> copies = new HashMap<>();
  private final Map<String, SharedLink> links = new HashMap<>();
  private boolean isClosed;

  public LinkedBlobs(Map<String, Object> conf, WorkerHost host, Path workingDirectory) {
    wanted = BlobLink.allOf(conf);
    this.host = host;
    this.workingDirectory = workingDirectory;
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
    Path folder = Files.createTempDirectory(host.directory(), "blob-");
    try (BlobFiles.Opened blob = store.open(link.key())) {
      Path file = folder.resolve("content");
      Files.copy(blob.content(), file);
      publish(
          link.localName(),
          link.uncompress() ? Archives.unpack(link.key(), file, folder.resolve("unpacked")) : file);
      LOG.info(
          "{} is version {} of the blob {}", link.localName(), blob.blob().version(), link.key());
      return new Copy(blob.blob().version(), folder);
    } catch (IOException e) {
      FileUtils.deleteQuietly(folder.toFile());
      throw e;
    }
  }

  private synchronized void publish(String localName, Path target) throws IOException {
    if (!isClosed) {
      links
          .computeIfAbsent(localName, name -> new SharedLink(workingDirectory, name))
          .pointAt(target);
    }
  }

  /** The copies go with the worker's own folder. */
  @Override
  public synchronized void close() {
    isClosed = true;
    links.forEach(
        (name, link) -> {
          try {
            link.release();
          } catch (IOException e) {
            LOG.warn("Cannot remove the link {}", name, e);
          }
        });
  }
}
