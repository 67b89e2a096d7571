package dev.gale.bridge.client;

import java.io.InputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Storm's {@code blobstore} commands. An ACL entry is written as in {@code u:alice:rwa}. */
public interface BlobCommands {

  /** Lists every blob if {@code keys} is empty. */
  void list(List<String> keys, boolean json);

  InputStream read(String key);

  void create(String key, InputStream content, List<String> acl, @Nullable Integer replication);

  void update(String key, InputStream content);

  void delete(String key);

  /** An empty list keeps the ACL as it is. */
  void setAcl(String key, List<String> acl);

  void printReplication(String key);

  void setReplication(String key, int factor);
}
