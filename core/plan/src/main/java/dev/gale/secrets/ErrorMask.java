package dev.gale.secrets;

import dev.gale.guard.LogSecrets;
import dev.gale.guard.SecretValues;
import dev.gale.plan.Submission;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.storm.shade.com.google.common.base.Suppliers;

/** Takes a topology's secrets out of its errors, before they are logged or kept. Thread-safe. */
public final class ErrorMask {
  private final Supplier<SecretValues> inConfig;
  private volatile Collection<String> credentials = List.of();

  public ErrorMask(Submission submission) {
    inConfig = Suppliers.memoize(() -> Secrets.of(submission).values());
  }

  /** Keeps them out of the log too. */
  public void follow(Map<String, String> latestCredentials) {
    credentials = latestCredentials.values();
    LogSecrets.addCredentials(credentials);
  }

  /** The error itself if it holds no secret, and else one that prints as it would without. */
  public Throwable on(Throwable error) {
    return inConfig.get().and(credentials).hideIn(error);
  }
}
