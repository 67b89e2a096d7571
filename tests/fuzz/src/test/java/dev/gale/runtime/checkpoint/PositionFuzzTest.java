package dev.gale.runtime.checkpoint;

import dev.gale.fuzz.Fuzzer;
import java.util.List;
import org.junit.jupiter.api.Test;

class PositionFuzzTest {
  /** The manifest's checksum finds damage first, so any exception will do. */
  @Test
  void notes() {
    PartitionPosition position = PartitionPosition.startingAt(100);

    Fuzzer.ofText(1000, position.toNote(List.of()), position.toNote(List.of(3L, 40L, 41L)))
        .refusingWith(RuntimeException.class)
        .feedText(PartitionPosition::fromNote);
  }
}
