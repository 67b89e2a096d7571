package dev.gale.blob;

import static org.apache.storm.blobstore.BlobStoreAclHandler.ADMIN;
import static org.apache.storm.blobstore.BlobStoreAclHandler.READ;
import static org.apache.storm.blobstore.BlobStoreAclHandler.WRITE;

import dev.gale.bridge.RefusedException;
import dev.gale.bridge.Storage;
import dev.gale.store.Leases;
import dev.gale.store.StorageCalls;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.Principal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import javax.security.auth.Subject;
import org.apache.storm.blobstore.BlobStoreAclHandler;
import org.apache.storm.generated.AccessControl;
import org.apache.storm.generated.AuthorizationException;
import org.apache.storm.generated.BeginDownloadResult;
import org.apache.storm.generated.KeyAlreadyExistsException;
import org.apache.storm.generated.KeyNotFoundException;
import org.apache.storm.generated.ListBlobsResult;
import org.apache.storm.generated.ReadableBlobMeta;
import org.apache.storm.generated.SettableBlobMeta;
import org.apache.storm.security.auth.ReqContext;
import org.apache.storm.shade.com.google.common.base.Suppliers;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;
import org.apache.storm.utils.WrappedKeyAlreadyExistsException;
import org.apache.storm.utils.WrappedKeyNotFoundException;
import org.jspecify.annotations.Nullable;

/** Storm's blob calls on a cluster's storage, with Storm's ACLs for the caller. Thread-safe. */
public final class BlobStore implements AutoCloseable {
  /** Gale writes one copy. Whatever the file system makes of that is not known here. */
  private static final int COPIES = 1;

  private static final int CHUNK_BYTES = 256 * 1024;
  private static final long MAX_BYTES = 64L << 30;
  private static final int KEYS_PER_PAGE = 1000;

  /** {@code acl} is null for an update. */
  private record Writing(String key, @Nullable List<AccessControl> acl, Upload upload)
      implements Closeable {
    @Override
    public void close() throws IOException {
      upload.close();
    }
  }

  private final Supplier<Storage> storage;
  private final Leases leases;
  private final Supplier<BlobStoreAclHandler> acls;
  private final Transfers<Writing> uploads;
  private final Transfers<BlobFiles.Opened> downloads;

  public BlobStore(Supplier<Storage> storage, Leases leases, Map<String, Object> conf) {
    this.storage = storage;
    this.leases = leases;
    acls = Suppliers.memoize(() -> new BlobStoreAclHandler(conf));
    Duration idleLimit =
        Duration.ofSeconds(ObjectReader.getInt(conf.get("nimbus.blobstore.expiration.secs"), 600));
    uploads = new Transfers<>("blob upload", idleLimit);
    downloads = new Transfers<>("blob download", idleLimit);
  }

  public String beginCreate(String key, SettableBlobMeta meta)
      throws AuthorizationException, KeyAlreadyExistsException {
    if (!Utils.BLOB_KEY_PATTERN.matcher(key).matches() || key.matches("\\.\\.?")) {
      throw new RefusedException(
          "'%s' cannot be a blob's key. Use letters, digits, spaces and . _ - only."
              .formatted(key));
    }
    List<AccessControl> acl = normalised(key, meta, READ | WRITE | ADMIN);
    if (find(key).isPresent()) {
      throw new WrappedKeyAlreadyExistsException(key);
    }
    return begin(key, acl);
  }

  public String beginUpdate(String key) throws AuthorizationException, KeyNotFoundException {
    require(key, WRITE);
    return begin(key, null);
  }

  private String begin(String key, @Nullable List<AccessControl> acl) {
    return uploads.add(
        new Writing(key, acl, StorageCalls.get("begin an upload", () -> new Upload(MAX_BYTES))));
  }

  public void append(String session, ByteBuffer chunk) {
    StorageCalls.run("keep the upload", () -> uploads.get(session).upload().append(chunk));
  }

  /** Returns the blob's key. */
  public String finish(String session) {
    Writing writing = uploads.remove(session);
    StorageCalls.run(
        "store the blob '" + writing.key() + "'",
        () -> {
          try (writing;
              var lease = lease(writing.key())) {
            files().write(nextVersion(writing), writing.upload().content(), lease);
          }
        });
    return writing.key();
  }

  private Blob nextVersion(Writing writing) throws IOException {
    Blob previous = files().find(writing.key()).orElse(null);
    long now = System.currentTimeMillis();
    long size = writing.upload().size();
    if (previous == null && writing.acl() != null) {
      return new Blob(writing.key(), now, size, writing.acl(), callersName());
    }
    if (previous != null && writing.acl() == null) {
      return new Blob(
          writing.key(),
          Math.max(now, previous.version() + 1),
          size,
          previous.acl(),
          callersName());
    }
    throw new RefusedException(
        "Someone %s the blob '%s' during this upload."
            .formatted(previous == null ? "deleted" : "created", writing.key()));
  }

  public void cancel(String session) {
    StorageCalls.run("drop the upload", () -> uploads.remove(session).close());
  }

  public ReadableBlobMeta meta(String key) throws AuthorizationException, KeyNotFoundException {
    Blob blob = existing(key);
    acls.get().validateUserCanReadMeta(blob.acl(), caller(), key);
    SettableBlobMeta settable = new SettableBlobMeta(new ArrayList<>(blob.acl()));
    settable.set_replication_factor(COPIES);
    return new ReadableBlobMeta(settable, blob.version());
  }

  public void setMeta(String key, SettableBlobMeta meta)
      throws AuthorizationException, KeyNotFoundException {
    try (var lease = lease(key)) {
      Blob blob = require(key, ADMIN);
      Blob changed =
          new Blob(key, blob.version(), blob.size(), normalised(key, meta, ADMIN), blob.writer());
      lease.requireHeld();
      StorageCalls.run("change the blob '" + key + "'", () -> files().writeDescription(changed));
    }
  }

  public int setReplication(String key, int copies)
      throws AuthorizationException, KeyNotFoundException {
    require(key, ADMIN);
    if (copies != COPIES) {
      throw new RefusedException(
          "Gale writes one copy of a blob and cannot set its replication. For more copies, put"
              + " gale.storage.dir on a file system that replicates, such as HDFS.");
    }
    return COPIES;
  }

  public BeginDownloadResult beginDownload(String key)
      throws AuthorizationException, KeyNotFoundException {
    require(key, READ);
    var opened = StorageCalls.get("read the blob '" + key + "'", () -> files().open(key));
    var download = new BeginDownloadResult(opened.blob().version(), downloads.add(opened));
    download.set_data_size(opened.blob().size());
    return download;
  }

  /** An empty chunk ends the download. */
  public ByteBuffer nextChunk(String session) {
    return StorageCalls.get(
        "read the blob",
        () -> {
          byte[] chunk = downloads.get(session).content().readNBytes(CHUNK_BYTES);
          if (chunk.length == 0) {
            downloads.remove(session).close();
          }
          return ByteBuffer.wrap(chunk);
        });
  }

  /** A page's session is its last key, so nothing is kept between pages. An empty one is last. */
  public ListBlobsResult list(@Nullable String session) {
    String after = session == null ? "" : session;
    List<String> page =
        StorageCalls.get("list the blobs", () -> files().keys()).stream()
            .filter(key -> key.compareTo(after) > 0)
            .limit(KEYS_PER_PAGE)
            .toList();
    return new ListBlobsResult(
        new ArrayList<>(page), page.isEmpty() ? after : page.get(page.size() - 1));
  }

  /** Checks nothing. */
  public void delete(String key) {
    try (var unused = lease(key)) {
      StorageCalls.run("delete the blob '" + key + "'", () -> files().delete(key));
    }
  }

  /** The blob, if the caller has all of {@code access} to it. */
  public Blob require(String key, int access) throws AuthorizationException, KeyNotFoundException {
    Blob blob = existing(key);
    acls.get().hasPermissions(blob.acl(), access, caller(), key);
    return blob;
  }

  public Optional<Blob> find(String key) {
    return StorageCalls.get("look up the blob '" + key + "'", () -> files().find(key));
  }

  public void closeIdleTransfers() {
    uploads.closeIdle();
    downloads.closeIdle();
  }

  @Override
  public void close() {
    uploads.close();
    downloads.close();
  }

  private Blob existing(String key) throws KeyNotFoundException {
    return find(key).orElseThrow(() -> new WrappedKeyNotFoundException(key));
  }

  private List<AccessControl> normalised(String key, SettableBlobMeta meta, int callerKeeps)
      throws AuthorizationException {
    SettableBlobMeta copy = meta.deepCopy();
    acls.get().normalizeSettableBlobMeta(key, copy, caller(), callerKeeps);
    BlobStoreAclHandler.validateSettableACLs(key, copy.get_acl());
    return copy.get_acl();
  }

  private Leases.Lease lease(String key) {
    return leases.take("the blob " + key);
  }

  private BlobFiles files() {
    return new BlobFiles(storage.get());
  }

  /** Whether both the caller and the blob's writer have logged in, and as different users. */
  public static boolean isOfAnotherUser(Blob blob) {
    String caller = callersName();
    return caller != null && blob.writer() != null && !caller.equals(blob.writer());
  }

  private static @Nullable String callersName() {
    Principal principal = ReqContext.context().principal();
    return principal == null ? null : principal.getName();
  }

  private static @Nullable Subject caller() {
    return ReqContext.context().subject();
  }
}
