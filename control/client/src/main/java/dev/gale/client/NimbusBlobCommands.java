package dev.gale.client;

import dev.gale.bridge.RefusedException;
import dev.gale.bridge.client.BlobCommands;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.storm.blobstore.AtomicOutputStream;
import org.apache.storm.blobstore.BlobStoreAclHandler;
import org.apache.storm.blobstore.ClientBlobStore;
import org.apache.storm.generated.AccessControl;
import org.apache.storm.generated.AuthorizationException;
import org.apache.storm.generated.KeyNotFoundException;
import org.apache.storm.generated.ReadableBlobMeta;
import org.apache.storm.generated.SettableBlobMeta;
import org.jspecify.annotations.Nullable;

/** Storm's blob commands. What they print is worded as Storm's is, for scripts that read it. */
record NimbusBlobCommands(ClientBlobStore store, PrintStream out) implements BlobCommands {
  private static final int CHUNK_BYTES = 1 << 16;

  @Override
  public void list(List<String> keys, boolean json) {
    List<String> wanted = new ArrayList<>(keys);
    if (keys.isEmpty()) {
      Refusals.run(() -> store.listKeys().forEachRemaining(wanted::add));
    }
    List<Map<String, Object>> blobs = new ArrayList<>();
    for (String key : wanted) {
      ReadableBlobMeta meta = Refusals.get(() -> metaIfReadable(key, !keys.isEmpty())).orElse(null);
      if (meta != null) {
        Map<String, Object> blob = new LinkedHashMap<>();
        blob.put("key", key);
        blob.put("version", meta.get_version());
        blob.put("acl", describe(meta.get_settable().get_acl()));
        blobs.add(blob);
      }
    }
    if (json) {
      out.println(Json.of(blobs));
    } else {
      blobs.forEach(blob -> out.printf("%s %s %s%n", blob.values().toArray()));
    }
  }

  @Override
  public InputStream read(String key) {
    return Refusals.get(() -> store.getBlob(key));
  }

  @Override
  public void create(
      String key, InputStream content, List<String> acl, @Nullable Integer replication) {
    SettableBlobMeta meta = new SettableBlobMeta(parse(acl));
    if (replication != null) {
      meta.set_replication_factor(replication);
    }
    Refusals.run(() -> upload(content, store.createBlob(key, meta)));
    out.println("Successfully created " + key);
  }

  @Override
  public void update(String key, InputStream content) {
    Refusals.run(() -> upload(content, store.updateBlob(key)));
    out.println("Successfully updated " + key);
  }

  @Override
  public void delete(String key) {
    Refusals.run(() -> store.deleteBlob(key));
    out.println("deleted " + key);
  }

  @Override
  public void setAcl(String key, List<String> acl) {
    SettableBlobMeta meta = Refusals.get(() -> store.getBlobMeta(key)).get_settable();
    if (!acl.isEmpty()) {
      meta.set_acl(parse(acl));
    }
    Refusals.run(() -> store.setBlobMeta(key, meta));
    out.println("Setting ACL for " + key + " to " + describe(meta.get_acl()));
  }

  @Override
  public void printReplication(String key) {
    out.println("Current replication factor " + Refusals.get(() -> store.getBlobReplication(key)));
  }

  @Override
  public void setReplication(String key, int factor) {
    int now = Refusals.get(() -> store.updateBlobReplication(key, factor));
    out.println("Replication factor is set to " + now);
  }

  /** As on Storm, a blob that cannot be listed does not fail the listing. */
  private Optional<ReadableBlobMeta> metaIfReadable(String key, boolean askedFor) {
    try {
      return Optional.of(store.getBlobMeta(key));
    } catch (KeyNotFoundException | AuthorizationException e) {
      if (askedFor) {
        Progress.CONSOLE.error(
            e instanceof KeyNotFoundException ? "{} NOT FOUND" : "ACCESS DENIED to key: {}", key);
      }
      return Optional.empty();
    }
  }

  /** Closing commits the blob, so a failed upload is cancelled instead. */
  private static void upload(InputStream content, AtomicOutputStream blob) throws IOException {
    try {
      // Each write is a round trip.
      OutputStream chunks = new BufferedOutputStream(blob, CHUNK_BYTES);
      content.transferTo(chunks);
      chunks.flush();
    } catch (IOException e) {
      blob.cancel();
      throw e;
    }
    blob.close();
  }

  private static List<AccessControl> parse(List<String> acl) {
    List<AccessControl> entries = new ArrayList<>();
    for (String entry : acl) {
      try {
        entries.add(BlobStoreAclHandler.parseAccessControl(entry));
      } catch (IllegalArgumentException e) {
        throw new RefusedException(
            "'" + entry + "' is not an ACL entry. Write one as u:alice:rwa or o::r.", e);
      }
    }
    return entries;
  }

  private static List<String> describe(List<AccessControl> acl) {
    return acl.stream().map(BlobStoreAclHandler::accessControlToString).toList();
  }
}
