package dev.gale.store;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.Deadline;
import dev.gale.bridge.RefusedException;
import dev.gale.bridge.Storage;
import dev.gale.loader.UserThreads;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Locks that hold between all processes that share a storage. Each writes a file and then looks for
 * another's, so of two at least one sees the other and gives way. The file of a process that died
 * or stands still runs out, and the next one deletes it. No file is written twice, so its owner
 * cannot miss that. Thread-safe, and not reentrant.
 */
public final class Leases {
  private static final Logger LOG = LoggerFactory.getLogger(Leases.class);
  private static final String FOLDER = "claims";
  private static final Duration TERM = Duration.ofSeconds(20);
  private static final Duration RENEWAL = Duration.ofSeconds(4);

  /** Only a long restore holds a lease for longer. */
  private static final Duration MAX_WAIT = Duration.ofMinutes(5);

  private final Supplier<Storage> storage;
  private final InstantSource clock;
  private final Set<String> heldHere = ConcurrentHashMap.newKeySet();

  public Leases(Supplier<Storage> storage) {
    this(storage, InstantSource.system());
  }

  public Leases(Supplier<Storage> storage, InstantSource clock) {
    this.storage = storage;
    this.clock = clock;
  }

  /**
   * Waits for the lease. If the storage fails it holds in this process only, so that a topology can
   * still be killed.
   *
   * @param subject what is leased, in words that fit a message
   */
  public Lease take(String subject) {
    return takeUnless(subject, () -> false).orElseThrow();
  }

  /** Like {@link #take}, but empty once {@code isNeedless}, which it asks while it waits. */
  public Optional<Lease> takeUnless(String subject, BooleanSupplier isNeedless) {
    Deadline deadline = Deadline.after(MAX_WAIT, subject);
    return tryUntil(
        subject,
        deadline,
        () -> {
          if (deadline.hasPassed()) {
            throw new ClusterException(
                "Another command is still at work on " + subject + ".", null);
          }
          return isNeedless.getAsBoolean();
        });
  }

  /** Empty if another holds the lease for all of {@code wait}. */
  public Optional<Lease> tryTake(String subject, Duration wait) {
    Deadline deadline = Deadline.after(wait, subject);
    return tryUntil(subject, deadline, deadline::hasPassed);
  }

  private Optional<Lease> tryUntil(String subject, Deadline pace, BooleanSupplier givesUp) {
    for (; ; pace.pause()) {
      Optional<Lease> lease = tryTake(subject);
      if (lease.isPresent() || givesUp.getAsBoolean()) {
        return lease;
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

  /** Held until it is closed, unless another process finds that it has run out. */
  public final class Lease implements AutoCloseable {
    private final String subject;
    private final String prefix;

    /** Starts the names of this lease's files. */
    private final String own;

    private final Thread renewer =
        UserThreads.newThread("gale-lease", Leases.class.getClassLoader(), this::keepRenewing);

    /** Null while the storage has taken none. */
    private @Nullable String claim;

    private long claims;
    private long expiresAt;
    private boolean isLost;
    private boolean isReleased;

    private Lease(String subject) {
      this.subject = subject;
      prefix = FileNames.of(subject) + ".";
      own = prefix + UUID.randomUUID() + "-";
    }

    /**
     * Call it just before each step that another holder must not meet.
     *
     * @throws ClusterException if another process has, or may have, taken the lease since
     */
    public void requireHeld() {
      if (!isHeld()) {
        throw new ClusterException(
            "This process was held up for too long, and has lost its lock on " + subject + ".",
            null);
      }
    }

    /** Asks the storage. Once false, always false. */
    public synchronized boolean isHeld() {
      try {
        if (claim == null || hasRunOut()) {
          renew();
        } else if (!exists(claim)) {
          isLost = true;
        }
      } catch (IOException e) {
        LOG.warn("Cannot check the lease on {}", subject, e);
        isLost |= claim != null && hasRunOut();
      }
      return !isLost;
    }

    private synchronized boolean tryAcquire() {
      try {
        renew();
      } catch (IOException e) {
        LOG.warn("Cannot record the lease on {} in the storage", subject, e);
        try {
          return !hasRival(); // A full disk can still be read.
        } catch (IOException unreadable) {
          return true;
        }
      }
      return !isLost;
    }

    /** Writes the next file, and then makes sure that nobody came between it and the last. */
    private void renew() throws IOException {
      if (isLost) {
        return;
      }
      String next = FOLDER + "/" + own + claims++;
      long until = clock.millis() + TERM.toMillis();
      Document.write(storage.get(), next, Map.of("expiresAt", until));
      String spare = next;
      try {
        // In this order: a rival that has come and gone has deleted the last file.
        isLost = (hasRunOut() && hasRival()) || (claim != null && !exists(claim));
        if (!isLost) {
          spare = claim;
          claim = next;
          expiresAt = until;
        }
      } finally {
        if (spare != null) {
          storage.get().delete(spare);
        }
      }
    }

    private boolean hasRunOut() {
      return clock.millis() >= expiresAt;
    }

    private boolean exists(String path) throws IOException {
      return Document.read(storage.get(), path).isPresent();
    }

    private boolean hasRival() throws IOException {
      for (String file : storage.get().list(FOLDER)) {
        if (file.startsWith(prefix) && !file.startsWith(own) && isLive(FOLDER + "/" + file)) {
          return true;
        }
      }
      return false;
    }

    private boolean isLive(String other) throws IOException {
      try {
        // One that has just gone may have been renewed.
        if (Document.read(storage.get(), other)
            .map(stored -> stored.number("expiresAt") >= clock.millis())
            .orElse(true)) {
          return true;
        }
      } catch (RefusedException damaged) {
        // A live process writes whole files, so a power cut has left this one.
        LOG.warn("Deleting {}", other, damaged);
      }
      storage.get().delete(other);
      return false;
    }

    private synchronized void keepRenewing() {
      while (!isReleased && !isLost) {
        try {
          TimeUnit.MILLISECONDS.timedWait(this, RENEWAL.toMillis());
          if (!isReleased) {
            renew();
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
      if (isReleased) {
        return;
      }
      isReleased = true;
      notifyAll();
      try {
        if (claim != null) {
          storage.get().delete(claim);
        }
      } catch (IOException e) {
        LOG.warn("Cannot release the lease on {}, which will run out", subject, e);
      } finally {
        heldHere.remove(subject);
      }
    }
  }
}
