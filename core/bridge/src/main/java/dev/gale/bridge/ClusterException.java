package dev.gale.bridge;

import org.jspecify.annotations.Nullable;

/** Flink could not do what was asked. The message is written for the user. */
public final class ClusterException extends RuntimeException {

  public ClusterException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
