package dev.gale.nimbus;

import dev.gale.blob.BlobStore;
import dev.gale.nimbus.lifecycle.BlobUse;
import java.nio.ByteBuffer;
import org.apache.storm.generated.AuthorizationException;
import org.apache.storm.generated.BeginDownloadResult;
import org.apache.storm.generated.KeyAlreadyExistsException;
import org.apache.storm.generated.KeyNotFoundException;
import org.apache.storm.generated.ListBlobsResult;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.ReadableBlobMeta;
import org.apache.storm.generated.SettableBlobMeta;
import org.apache.storm.thrift.TException;
import org.jspecify.annotations.Nullable;

/** The Nimbus calls of Storm's blob store. */
public interface BlobCalls extends Nimbus.Iface {

  BlobStore blobs();

  BlobUse blobUse();

  @Override
  default String beginCreateBlob(String key, SettableBlobMeta meta)
      throws AuthorizationException, KeyAlreadyExistsException {
    return blobs().beginCreate(key, meta);
  }

  @Override
  default String beginUpdateBlob(String key) throws AuthorizationException, KeyNotFoundException {
    return blobs().beginUpdate(key);
  }

  @Override
  default void uploadBlobChunk(String session, ByteBuffer chunk) {
    blobs().append(session, chunk);
  }

  @Override
  default void finishBlobUpload(String session) {
    blobUse().announce(blobs().finish(session));
  }

  @Override
  default void cancelBlobUpload(String session) {
    blobs().cancel(session);
  }

  /** Clients call this after each upload, to have other Nimbuses copy it. There are none. */
  @Override
  default void createStateInZookeeper(String key) {}

  @Override
  default ReadableBlobMeta getBlobMeta(String key)
      throws AuthorizationException, KeyNotFoundException {
    try {
      return blobs().meta(key);
    } catch (KeyNotFoundException e) {
      throw blobUse().explain(e);
    }
  }

  @Override
  default void setBlobMeta(String key, SettableBlobMeta meta)
      throws AuthorizationException, KeyNotFoundException {
    blobs().setMeta(key, meta);
  }

  @Override
  default BeginDownloadResult beginBlobDownload(String key)
      throws AuthorizationException, KeyNotFoundException {
    return blobs().beginDownload(key);
  }

  @Override
  default ByteBuffer downloadBlobChunk(String session) {
    return blobs().nextChunk(session);
  }

  @Override
  default void deleteBlob(String key) throws TException {
    blobUse().delete(key);
  }

  @Override
  default ListBlobsResult listBlobs(@Nullable String session) {
    return blobs().list(session);
  }

  @Override
  default boolean isRemoteBlobExists(String key) {
    return blobs().find(key).isPresent();
  }

  @Override
  default int getBlobReplication(String key) throws AuthorizationException, KeyNotFoundException {
    return blobs().meta(key).get_settable().get_replication_factor();
  }

  @Override
  default int updateBlobReplication(String key, int replication)
      throws AuthorizationException, KeyNotFoundException {
    return blobs().setReplication(key, replication);
  }
}
