package dev.gale.web.actions;

import dev.gale.bridge.RefusedException;
import dev.gale.secrets.Secrets;
import dev.gale.web.http.Routes;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** Runs actions, and remembers the latest until the server ends. Thread-safe. */
final class Actions {
  /** Each is a JVM on the server's machine. */
  private static final int MAX_SUBMITS_AT_ONCE = 8;

  private static final int KEPT_SUBMITS = 10;
  private static final int KEPT_IN_ALL = 1000;
  private static final int STOP_SECONDS = 5;

  private final List<Action> newestFirst = new ArrayList<>();

  /** A topology has one action of each other kind at a time, and each replaces the last. */
  synchronized Action start(Action.Kind kind, String subject, Secrets secrets, Action.Work work) {
    boolean isSubmit = kind == Action.Kind.SUBMIT;
    List<Action> alike = find(a -> a.kind == kind && (isSubmit || a.subject.equals(subject)));
    long underWay = alike.stream().filter(Action::isUnderWay).count();
    if (underWay >= (isSubmit ? MAX_SUBMITS_AT_ONCE : 1)) {
      throw new RefusedException(
          isSubmit
              ? underWay + " submits are under way. Try again when one has ended."
              : "A " + kind.label() + " of this topology is under way already.");
    }
    forgetEnded(alike, isSubmit ? KEPT_SUBMITS - 1 : 0);
    forgetEnded(newestFirst, KEPT_IN_ALL - 1);

    Action action = new Action(kind, subject);
    Thread thread = new Thread(() -> action.run(work, secrets), "gale-ui-" + kind.label());
    thread.setContextClassLoader(Routes.STORM_SIDE);
    thread.setDaemon(true);
    thread.start();
    newestFirst.add(0, action);
    return action;
  }

  /** Newest first. */
  synchronized List<Action> find(Predicate<Action> which) {
    return newestFirst.stream().filter(which).toList();
  }

  /** Waits some seconds for their end. */
  void stop(Predicate<Action> which) {
    CompletableFuture.allOf(
            find(which).stream().map(Action::stop).toArray(CompletableFuture<?>[]::new))
        .completeOnTimeout(null, STOP_SECONDS, TimeUnit.SECONDS)
        .join();
  }

  private void forgetEnded(List<Action> among, int kept) {
    newestFirst.removeAll(among.stream().skip(kept).filter(a -> !a.isUnderWay()).toList());
  }
}
