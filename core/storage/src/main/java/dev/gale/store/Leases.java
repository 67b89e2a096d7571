package dev.gale.store;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.Deadline;
import dev.gale.bridge.Storage;
import dev.gale.loader.UserThreads;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Locks that hold between all processes that share a storage. Each writes a file and then looks for
 * another's, so of two at least one sees the other and gives way. The lease of a process that died
 * runs out. Thread-safe, and not reentrant.
 */
public final class Leases {
  private static final Logger LOG = LoggerFactory.getLogger(Leases.class);
  private static final String FOLDER = "claims";
  private static final Duration TERM = Duration.ofSeconds(20);
  private static final Duration RENEWAL = Duration.ofSeconds(4);

  /** No lease is held for longer than one deployment takes. */
  private static final Duration MAX_WAIT = Duration.ofMinutes(5);

  private final Supplier<Storage> storage;
  private final Set<String> heldHere = ConcurrentHashMap.newKeySet();

  public Leases(Supplier<Storage> storage) {
    this.storage = storage;
  }

  /**
   * Waits for the lease. If the storage fails it holds in this process only, so that a topology can
   * still be killed.
   *
   * @param subject what is leased, in words that fit a message
   */
  public Lease take(String subject) {
    for (Deadline deadline = Deadline.after(MAX_WAIT, subject); ; deadline.pause()) {
      Optional<Lease> lease = tryTake(subject);
      if (lease.isPresent()) {
        return lease.get();
      }
      if (deadline.hasPassed()) {
        throw new ClusterException("Another command is still at work on " + subject + ".", null);
      }
    }
  }

  /** Empty if another holds the lease, or asks for it at the same moment. */
  public Optional<Lease> tryTake(String subject) {
    if (!heldHere.add(subject)) {
      return Optional.empty();
    }
    Lease lease = new Lease(subject);
    boolean isAcquired = false;
    try {
      isAcquired = lease.tryAcquire();
    } finally {
      if (isAcquired) {
        lease.renewer.start();
      } else {
        lease.close();
      }
    }
    return isAcquired ? Optional.of(lease) : Optional.empty();
  }

  /** Held until it is closed. */
  public final class Lease implements AutoCloseable {
    private final String subject;
    private final String prefix;
    private final String path;
    private final Thread renewer =
        UserThreads.newThread("gale-lease", Leases.class.getClassLoader(), this::renew);
    private boolean isReleased;

    private Lease(String subject) {
      this.subject = subject;
      prefix = FileNames.of(subject) + ".";
      path = FOLDER + "/" + prefix + UUID.randomUUID();
    }

    private boolean tryAcquire() {
      try {
        write();
        for (String file : storage.get().list(FOLDER)) {
          String other = FOLDER + "/" + file;
          if (file.startsWith(prefix) && !other.equals(path) && isLive(other)) {
            return false;
          }
        }
      } catch (IOException e) {
        LOG.warn("Cannot record the lease on {} in the storage", subject, e);
      }
      return true;
    }

    private boolean isLive(String other) throws IOException {
      Optional<Document> stored = Document.read(storage.get(), other);
      if (stored.isPresent() && stored.get().number("expiresAt") < System.currentTimeMillis()) {
        storage.get().delete(other);
        return false;
      }
      return true; // One that has just gone may be in the middle of its renewal.
    }

    private void write() throws IOException {
      long expiresAt = Instant.now().plus(TERM).toEpochMilli();
      Document.write(storage.get(), path, Map.of("expiresAt", expiresAt));
    }

    private synchronized void renew() {
      while (!isReleased) {
        try {
          TimeUnit.MILLISECONDS.timedWait(this, RENEWAL.toMillis());
          if (!isReleased) {
            write();
          }
        } catch (IOException e) {
          LOG.warn("Cannot renew the lease on {}", subject, e);
        } catch (InterruptedException e) {
          return;
        }
      }
    }

    @Override
    public synchronized void close() {
      isReleased = true;
      notifyAll();
      try {
        storage.get().delete(path);
      } catch (IOException e) {
        LOG.warn("Cannot release the lease on {}, which will run out", subject, e);
      } finally {
        heldHere.remove(subject);
      }
    }
  }
}
