package dev.gale.web.actions;

import dev.gale.secrets.Secrets;
import dev.gale.web.http.Failure;
import dev.gale.web.http.Fields;
import java.util.Locale;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/** One submit, savepoint, profile or tuning, under way or ended. Thread-safe. */
final class Action {
  enum Kind {
    SUBMIT,
    SAVEPOINT,
    PROFILE,
    MEASUREMENT,
    TUNING;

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
  private final CompletableFuture<Fields> outcome = new CompletableFuture<>();

  Action(Kind kind, String subject) {
    this.kind = kind;
    this.subject = subject;
  }

  /** Others than its caller read the error, so that is without {@code secrets}. */
  void run(Work work, Secrets secrets) {
    Fields result;
    try {
      result = work.run(stop);
    } catch (Exception | Error e) { // Or it would be under way for ever.
      String why = Failure.of(e, "A " + kind.label()).message();
      result = new Fields().with("error", secrets.hideIn(why));
    }
    outcome.complete(result.with("endedAt", System.currentTimeMillis()));
  }

  /** The result completes when it has ended. */
  CompletableFuture<?> stop() {
    stop.complete(null);
    return outcome.copy();
  }

  boolean isUnderWay() {
    return !outcome.isDone();
  }

  Fields toJson() {
    return new Fields()
        .with("id", id)
        .with("kind", kind.label())
        .with("subject", subject)
        .with("startedAt", startedAt)
        .with(outcome.getNow(new Fields()));
  }
}
