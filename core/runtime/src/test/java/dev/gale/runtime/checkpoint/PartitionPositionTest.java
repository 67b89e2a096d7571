package dev.gale.runtime.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class PartitionPositionTest {
  @Test
  void replaysOnlyWhatWasOpenAtTheCut() {
    PartitionPosition position = PartitionPosition.startingAt(10);
    LongStream.of(10, 11, 12, 15, 16).forEach(position::emitted);
    position.failed(11);
    position.marked();
    position.emitted(17);

    PartitionPosition restored = PartitionPosition.fromNote(position.toNote(List.of(15L, 17L)));

    assertThat(restored.resumeAt()).isEqualTo(11);
    assertThat(LongStream.of(11, 12, 15, 16, 17).filter(restored::isRestored))
        .containsExactly(12L, 16L);
  }

  @Test
  void openOffsetsStayOpenUntilTheyAreEmittedAgainOrGivenUp() {
    PartitionPosition position = PartitionPosition.startingAt(0);
    position.emitted(9);
    position.marked();
    PartitionPosition restored = PartitionPosition.fromNote(position.toNote(List.of(2L, 5L, 7L)));

    restored.committed(3);
    restored.emitted(7);
    restored.marked();

    PartitionPosition again = PartitionPosition.fromNote(restored.toNote(List.of()));
    assertThat(again.resumeAt()).isEqualTo(5);
    assertThat(again.isRestored(7)).isTrue();
  }

  @Test
  void skipsNothingOfATopicThatWasMadeAnew() {
    PartitionPosition position = PartitionPosition.startingAt(0);
    position.emitted(9);
    position.marked();
    PartitionPosition restored = PartitionPosition.fromNote(position.toNote(List.of(5L)));

    for (long offset = 0; offset < 8; offset++) {
      assertThat(restored.isRestored(offset)).isFalse();
      restored.emitted(offset);
    }
    restored.marked();

    assertThat(restored.toNote(List.of())).isEqualTo("8");
  }

  @Test
  void readsTheStoredForm() {
    assertThat(PartitionPosition.fromNote("42").resumeAt()).isEqualTo(42);
    PartitionPosition open = PartitionPosition.fromNote("42 H4sIAAAAAAACAzO20DECAFUGRBgEAAAA");
    assertThat(LongStream.range(38, 43).filter(open::isRestored)).containsExactly(39L, 41L);
  }
}
