package dev.gale.secrets;

import dev.gale.plan.Submission;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.storm.shade.com.google.common.base.Suppliers;
import org.apache.storm.shade.com.google.common.base.Throwables;

/** Takes a topology's secrets out of its errors, before they are logged or kept. Thread-safe. */
public final class ErrorMask {
  private final Supplier<Secrets> inConfig;
  private volatile Collection<String> credentials = List.of();

  public ErrorMask(Submission submission) {
    inConfig = Suppliers.memoize(() -> Secrets.of(submission));
  }

  public void follow(Map<String, String> latestCredentials) {
    credentials = latestCredentials.values();
  }

  /** The error itself if it holds no secret, and else one that prints as it would without. */
  public Throwable on(Throwable error) {
    Secrets secrets = inConfig.get().and(credentials);
    List<String> trace = Throwables.getStackTraceAsString(error).lines().toList();
    // A password such as "postgres" in a frame's name is no leak, until it is masked there.
    List<String> hidden =
        trace.stream().map(line -> line.startsWith("\tat ") ? line : secrets.hideIn(line)).toList();
    return hidden.equals(trace) ? error : new Masked(String.join("\n", hidden));
  }

  private static final class Masked extends RuntimeException {
    private final String trace;

    Masked(String trace) {
      super(trace, null, /* enableSuppression= */ false, /* writableStackTrace= */ false);
      this.trace = trace;
    }

    @Override
    @SuppressWarnings("OverrideThrowableToString") // The trace names the real error's class.
    public String toString() {
      return trace;
    }
  }
}
