package dev.gale.blob;

import dev.gale.bridge.Storage;
import dev.gale.store.Damage;
import dev.gale.store.Document;
import dev.gale.store.FileNames;
import dev.gale.store.Leases;
import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Blobs as they lie in the storage. Each version has a file of its own, and the description is
 * written last, so a reader never pairs one version's number with another's content.
 */
public record BlobFiles(Storage storage) {
  private static final String ROOT = "blobs";
  private static final String DESCRIPTION = "blob.json";

  /** One version, open for reading. */
  public record Opened(Blob blob, InputStream content) implements Closeable {
    @Override
    public void close() throws IOException {
      content.close();
    }
  }

  public Optional<Blob> find(String key) throws IOException {
    return Document.read(storage, folderOf(key) + "/" + DESCRIPTION).map(Blob::of);
  }

  public Opened open(String key) throws IOException {
    long missing = -1;
    while (true) {
      Blob blob =
          find(key).orElseThrow(() -> new FileNotFoundException("There is no blob '" + key + "'"));
      try {
        return new Opened(blob, storage.read(contentOf(blob)));
      } catch (FileNotFoundException replacedMeanwhile) {
        if (blob.version() == missing) {
          throw replacedMeanwhile;
        }
        missing = blob.version();
      }
    }
  }

  List<String> keys() throws IOException {
    List<String> keys = new ArrayList<>();
    for (String folder : storage.list(ROOT)) {
      Damage.skipping(storage, ROOT + "/" + folder + "/" + DESCRIPTION, Blob::of)
          .ifPresent(blob -> keys.add(blob.key()));
    }
    keys.sort(null);
    return keys;
  }

  void write(Blob blob, InputStream content, Leases.Lease lease) throws IOException {
    storage.write(contentOf(blob), content);
    lease.requireHeld();
    writeDescription(blob);
    String folder = folderOf(blob.key());
    for (String file : storage.list(folder)) {
      String path = folder + "/" + file;
      if (!file.equals(DESCRIPTION) && !path.equals(contentOf(blob))) {
        storage.delete(path);
      }
    }
  }

  void writeDescription(Blob blob) throws IOException {
    Document.write(storage, folderOf(blob.key()) + "/" + DESCRIPTION, blob.toFields());
  }

  public void delete(String key) throws IOException {
    storage.delete(folderOf(key) + "/" + DESCRIPTION);
    storage.delete(folderOf(key));
  }

  private static String contentOf(Blob blob) {
    return folderOf(blob.key()) + "/" + blob.version();
  }

  private static String folderOf(String key) {
    return ROOT + "/" + FileNames.of(key);
  }
}
