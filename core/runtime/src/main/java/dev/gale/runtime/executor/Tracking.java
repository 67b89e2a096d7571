package dev.gale.runtime.executor;

import dev.gale.runtime.routing.Route;
import dev.gale.runtime.routing.Target;
import java.util.List;

/**
 * Sends the copies of an emit and enters them in their tuple trees. Called under the outbox's lock.
 *
 * @param <T> what the trees are known from: a message id, or anchors
 */
interface Tracking<T> {

  void sendCopies(Task task, Route route, Target[] targets, List<Object> values, T origin);
}
