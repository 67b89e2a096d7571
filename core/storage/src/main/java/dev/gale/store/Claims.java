package dev.gale.store;

import dev.gale.bridge.ClusterException;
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
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Locks that hold between all processes that share a storage. A claimant writes a file and then
 * looks for a rival's, so of two at least one sees the other and steps back. The claim of a process
 * that died runs out. Thread-safe, and not reentrant.
 */
public final class Claims {
  private static final Logger LOG = LoggerFactory.getLogger(Claims.class);
  private static final String FOLDER = "claims";
  private static final Duration LEASE = Duration.ofSeconds(20);
  private static final Duration RENEWAL = Duration.ofSeconds(4);

  /** The longest that anything is held is for one deployment. */
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  private final Supplier<Storage> storage;
  private final Set<String> heldHere = ConcurrentHashMap.newKeySet();

  public Claims(Supplier<Storage> storage) {
    this.storage = storage;
  }

  /**
   * Waits for the claim. If the storage fails it holds in this process only, so that a topology can
   * still be killed.
   *
   * @param subject what is claimed, in words that fit a message
   */
  public Claim take(String subject) {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (true) {
      Optional<Claim> claim = tryTake(subject);
      if (claim.isPresent()) {
        return claim.get();
      }
      if (Instant.now().isAfter(deadline)) {
        throw new ClusterException("Another command is still at work on " + subject + ".", null);
      }
      try {
        Thread.sleep(ThreadLocalRandom.current().nextLong(10, 100));
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new ClusterException("Interrupted while waiting for " + subject + ".", e);
      }
    }
  }

  /** Empty if another holds the claim, or asks for it at the same moment. */
  public Optional<Claim> tryTake(String subject) {
    if (!heldHere.add(subject)) {
      return Optional.empty();
    }
    Claim claim = new Claim(subject);
    boolean isWon = false;
    try {
      isWon = claim.contest();
    } finally {
      if (isWon) {
        claim.renewer.start();
      } else {
        claim.close();
      }
    }
    return isWon ? Optional.of(claim) : Optional.empty();
  }

  /** Held until it is closed. */
  public final class Claim implements AutoCloseable {
    private final String subject;
    private final String prefix;
    private final String path;
    private final Thread renewer =
        UserThreads.newThread("gale-claim", Claims.class.getClassLoader(), this::renew);
    private boolean isReleased;

    private Claim(String subject) {
      this.subject = subject;
      prefix = FileNames.of(subject) + ".";
      path = FOLDER + "/" + prefix + UUID.randomUUID();
    }

    private boolean contest() {
      try {
        write();
        for (String file : storage.get().list(FOLDER)) {
          String other = FOLDER + "/" + file;
          if (file.startsWith(prefix) && !other.equals(path) && isLive(other)) {
            return false;
          }
        }
      } catch (IOException e) {
        LOG.warn("Cannot record the claim on {} in the storage", subject, e);
      }
      return true;
    }

    private boolean isLive(String other) throws IOException {
      Optional<Document> rival = Document.read(storage.get(), other);
      if (rival.isPresent() && rival.get().number("expiresAt") < System.currentTimeMillis()) {
        storage.get().delete(other);
        return false;
      }
      return true; // One that has just gone may be in the middle of its renewal.
    }

    private void write() throws IOException {
      long expiresAt = Instant.now().plus(LEASE).toEpochMilli();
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
          LOG.warn("Cannot renew the claim on {}", subject, e);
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
        LOG.warn("Cannot release the claim on {}, which will run out", subject, e);
      } finally {
        heldHere.remove(subject);
      }
    }
  }
}
