package dev.gale.web.actions;

import dev.gale.secrets.Secrets;
import dev.gale.web.http.Failure;
import dev.gale.web.http.Fields;
import java.util.Locale;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One submit, savepoint or profile, under way or ended. Thread-safe. */
final class Action {
  enum Kind {
    SUBMIT,
    SAVEPOINT,
    PROFILE;

    String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  interface Work {
    /** Gives the result, with an {@code error} if it failed. It may ignore {@code stop}. */
    Fields run(CompletableFuture<Void> stop) throws Exception;
  }

  final String id = UUID.randomUUID().toString();
  final Kind kind;

  /** A topology's id, or for a submit the main class. */
  final String subject;

  private final long startedAt = System.currentTimeMillis();
  private final CompletableFuture<Void> stop = new CompletableFuture<>();
  private volatile @Nullable Fields outcome;

  Action(Kind kind, String subject) {
    this.kind = kind;
    this.subject = subject;
  }

  void run(Work work) {
    Fields result;
    try {
      result = work.run(stop);
    } catch (Exception | Error e) { // Or it would be under way for ever.
      String why = Failure.of(e, "A " + kind.label()).message();
      result = new Fields().with("error", Secrets.UNKNOWN.hideIn(why));
    }
    outcome = result.with("endedAt", System.currentTimeMillis());
  }

  void stop() {
    stop.complete(null);
  }

  boolean isUnderWay() {
    return outcome == null;
  }

  Fields toJson() {
    Fields ended = outcome;
    return new Fields()
        .with("id", id)
        .with("kind", kind.label())
        .with("subject", subject)
        .with("startedAt", startedAt)
        .with(ended == null ? new Fields() : ended);
  }
}
