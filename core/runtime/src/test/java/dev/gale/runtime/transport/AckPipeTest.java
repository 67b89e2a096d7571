package dev.gale.runtime.transport;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class AckPipeTest {
  private final AckPipe pipe = new AckPipe();

  @Test
  void millionAcksOfOneTreeTakeOneEntry() {
    long all = 0;
    for (long edge = 1; edge <= 1_000_000; edge++) {
      pipe.write(7, edge, true);
      all ^= edge;
    }

    List<Long> read = new ArrayList<>();
    pipe.readUpTo(pipe.mark(), (report, edges) -> read.add(edges));
    assertThat(read).containsExactly(all);
  }

  @Test
  void readerThatRacesTheWriterMissesNoMergedAck() {
    long[] written = new long[5];
    long[] read = new long[5];
    CompletableFuture<Void> writer =
        CompletableFuture.runAsync(
            () -> {
              Random random = new Random(1);
              int tree = 1;
              for (int i = 0; i < 3_000_000; i++) {
                tree = random.nextInt(8) == 0 ? 1 + random.nextInt(4) : tree;
                long edges = random.nextLong();
                written[tree] ^= edges;
                pipe.write(tree, edges, true);
              }
            });
    boolean isLastRead;
    do {
      isLastRead = writer.isDone();
      pipe.readUpTo(pipe.mark(), (report, edges) -> read[(int) report] ^= edges);
    } while (!isLastRead);
    writer.join();

    assertThat(read).isEqualTo(written);
  }
}
