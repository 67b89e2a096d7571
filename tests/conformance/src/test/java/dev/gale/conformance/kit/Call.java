package dev.gale.conformance.kit;

import static dev.gale.conformance.kit.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.Serializable;
import java.util.List;

/**
 * A call that the engine made into a spout or bolt.
 *
 * @param thread tells apart the threads of all workers
 */
public record Call(String method, int task, String thread) implements Serializable {

  public static Call of(String method, int task) {
    return new Call(
        method, task, ProcessHandle.current().pid() + "/" + Thread.currentThread().getId());
  }

  public static List<String> methods(Probe<Call> calls) {
    return calls.values().stream().map(Call::method).toList();
  }

  public static void await(Probe<Call> calls, String... methodsInOrder) {
    eventually(() -> assertThat(methods(calls)).containsSubsequence(methodsInOrder));
  }
}
