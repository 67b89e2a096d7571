package dev.gale.process.parent;

/** Why a worker's JVM cannot start or go on. It has no stack, as the fault is not in this JVM. */
final class WorkerFailure extends RuntimeException {
  WorkerFailure(String message) {
    super(message, null, false, false);
  }
}
