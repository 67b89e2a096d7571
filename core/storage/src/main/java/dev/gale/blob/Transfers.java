package dev.gale.blob;

import dev.gale.bridge.RefusedException;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.UUID;
import org.apache.storm.shade.com.google.common.cache.Cache;
import org.apache.storm.shade.com.google.common.cache.CacheBuilder;
import org.apache.storm.shade.com.google.common.cache.RemovalCause;
import org.slf4j.LoggerFactory;

/** Uploads or downloads, by ids that cannot be guessed. Idle ones are closed. Thread-safe. */
public final class Transfers<T extends Closeable> implements AutoCloseable {
  /** Each holds a file open. Beyond this, the one that has gone unused longest is closed. */
  private static final int MAX_OPEN = 256;

  private final String kind;
  private final Duration idleLimit;
  private final Cache<String, T> open;

  public Transfers(String kind, Duration idleLimit) {
    this.kind = kind;
    this.idleLimit = idleLimit;
    open =
        CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumSize(MAX_OPEN)
            .expireAfterAccess(idleLimit)
            .<String, T>removalListener(
                removal -> {
                  if (removal.getCause() != RemovalCause.EXPLICIT) {
                    discard(removal.getValue());
                  }
                })
            .build();
  }

  public String add(T transfer) {
    String id = UUID.randomUUID().toString();
    put(id, transfer);
    return id;
  }

  public void put(String id, T transfer) {
    open.put(id, transfer);
  }

  public T get(String id) {
    T transfer = open.getIfPresent(id);
    if (transfer == null) {
      throw unknown();
    }
    return transfer;
  }

  /** The caller closes it. */
  public T remove(String id) {
    T transfer = get(id);
    if (!open.asMap().remove(id, transfer)) {
      throw unknown();
    }
    return transfer;
  }

  public void drop(String id) {
    T transfer = open.asMap().remove(id);
    if (transfer != null) {
      discard(transfer);
    }
  }

  public void closeIdle() {
    open.cleanUp();
  }

  @Override
  public void close() {
    open.cleanUp();
    open.asMap().values().forEach(this::discard);
    open.invalidateAll();
  }

  private RefusedException unknown() {
    return new RefusedException(
        "There is no such %s. It is dropped after %d s without use, for the sake of newer ones, and when the server restarts."
            .formatted(kind, idleLimit.toSeconds()));
  }

  private void discard(T transfer) {
    try {
      transfer.close();
    } catch (IOException e) {
      LoggerFactory.getLogger(Transfers.class).warn("Cannot close a {}", kind, e);
    }
  }
}
