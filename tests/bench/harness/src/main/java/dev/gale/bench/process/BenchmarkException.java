package dev.gale.bench.process;

/** A failure whose message tells the user all there is to say, so it needs no stack trace. */
public final class BenchmarkException extends RuntimeException {
  public BenchmarkException(String message) {
    super(message);
  }

  public BenchmarkException(String message, Throwable cause) {
    super(message + ": " + cause, cause);
  }
}
