package dev.gale.conformance.kit;

import java.io.Serializable;

/**
 * User code as a lambda. It is serialized with its component, so each task gets its own copy of
 * what it captures, and it must not capture the test.
 */
@FunctionalInterface
public interface Script<T> extends Serializable {
  void run(T task) throws Exception;

  /** A script that is also given a tuple, a message id or a number. */
  @FunctionalInterface
  interface With<T, A> extends Serializable {
    void run(T task, A argument) throws Exception;
  }
}
