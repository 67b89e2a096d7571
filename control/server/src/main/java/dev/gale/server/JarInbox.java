package dev.gale.server;

import dev.gale.blob.Transfers;
import dev.gale.blob.Upload;
import dev.gale.guard.ArchiveLimits;
import dev.gale.store.StorageCalls;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import org.apache.storm.utils.ObjectReader;

/** Uploaded jars, by locations that are not paths. One jar may serve several submits. */
final class JarInbox implements AutoCloseable {
  /**
   * Clients upload anew for each submit, so a jar that has been submitted is seldom asked for
   * again.
   */
  private static final int MAX_SERVED = 8;

  private final Deque<String> served = new ArrayDeque<>();
  private final Transfers<Upload> arriving;
  private final Transfers<Upload> complete;

  JarInbox(Map<String, Object> conf) {
    arriving = new Transfers<>("jar upload", seconds(conf, "nimbus.file.copy.expiration.secs"));
    complete = new Transfers<>("uploaded jar", seconds(conf, "nimbus.inbox.jar.expiration.secs"));
  }

  String begin() {
    return arriving.add(
        StorageCalls.get("begin an upload", () -> new Upload(ArchiveLimits.JAR_BYTES)));
  }

  void append(String location, ByteBuffer chunk) {
    StorageCalls.run("keep the upload", () -> arriving.get(location).append(chunk));
  }

  void finish(String location) {
    complete.put(location, arriving.remove(location));
  }

  synchronized Upload jarAt(String location) {
    served.remove(location);
    return complete.get(location);
  }

  synchronized void hasServed(String location) {
    served.add(location);
    if (served.size() > MAX_SERVED) {
      complete.drop(served.remove());
    }
  }

  void closeIdle() {
    arriving.closeIdle();
    complete.closeIdle();
  }

  @Override
  public void close() {
    arriving.close();
    complete.close();
  }

  private static Duration seconds(Map<String, Object> conf, String key) {
    return Duration.ofSeconds(ObjectReader.getInt(conf.get(key)));
  }
}
