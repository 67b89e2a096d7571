package dev.gale.bridge;

/** Gale will not run what it was given. The message names the cause and the way out. */
public final class RefusedException extends RuntimeException {

  public RefusedException(String message) {
    super(message);
  }

  public RefusedException(String message, Throwable cause) {
    super(message, cause);
  }
}
