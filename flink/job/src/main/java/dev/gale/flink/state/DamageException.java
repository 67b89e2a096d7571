package dev.gale.flink.state;

import java.io.IOException;

/** A savepoint or checkpoint is not as it was written. */
final class DamageException extends IOException {

  /** {@code fault} is a clause about it. */
  DamageException(String fault) {
    super(fault + ". Copy it again, or use an earlier savepoint or checkpoint");
  }

  static DamageException missing(Object file) {
    return new DamageException("its file " + file + " is missing");
  }
}
