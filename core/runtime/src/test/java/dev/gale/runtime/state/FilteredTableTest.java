package dev.gale.runtime.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.bridge.state.StateStore;
import java.nio.ByteBuffer;
import java.util.AbstractMap;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FilteredTableTest {
  private static final byte[] VALUE = {1};

  /** As in RocksDB, a scan does not see later writes. */
  private static final class CountingTable implements StateStore.Table {
    final TreeMap<byte[], byte[]> entries = new TreeMap<>(Arrays::compare);
    int gets;
    int scans;

    @Override
    public byte @Nullable [] get(byte[] key) {
      gets++;
      return entries.get(key);
    }

    @Override
    public void write(List<Map.Entry<byte[], byte @Nullable []>> changes) {
      changes.forEach(change -> entries.compute(change.getKey(), (key, old) -> change.getValue()));
    }

    @Override
    public Iterator<Map.Entry<byte[], byte[]>> scan() {
      scans++;
      return new TreeMap<>(entries).entrySet().iterator();
    }
  }

  private final CountingTable store = new CountingTable();
  private FilteredTable table = new FilteredTable(store, 1 << 20);

  private static byte[] key(int number) {
    return ByteBuffer.allocate(4).putInt(number).array();
  }

  private void restore(int keys) {
    IntStream.range(0, keys).forEach(number -> store.entries.put(key(number), VALUE));
  }

  private void write(int number, byte @Nullable [] value) {
    table.write(
        List.of(new AbstractMap.SimpleEntry<byte[], byte @Nullable []>(key(number), value)));
  }

  private long found(int from, int to) {
    return IntStream.range(from, to).filter(number -> table.get(key(number)) != null).count();
  }

  @Test
  void storeIsSeldomAskedForMissingKeysOnceAllAreKnown() {
    restore(10_000);

    assertThat(found(10_000, 20_000)).isZero();

    assertThat(store.gets).isLessThan(300);
    assertThat(store.scans).isOne();
    assertThat(found(0, 10_000)).isEqualTo(10_000);
  }

  @Test
  void tableThatHasEveryKeyAskedForIsNotScanned() {
    restore(1000);

    assertThat(found(0, 1000)).isEqualTo(1000);
    assertThat(store.scans).isZero();
  }

  @Test
  void noKeyIsLostWhetherWrittenBeforeWhileOrAfterTheKeysAreLearned() {
    restore(20_000);
    Set<Integer> present = new HashSet<>(IntStream.range(0, 20_000).boxed().toList());
    write(-1, VALUE);
    Random random = new Random(1);

    for (int step = 0; step < 400_000; step++) {
      int number = random.nextInt(200_000);
      switch (random.nextInt(4)) {
        case 0 -> assertThat(found(number, number + 1)).isEqualTo(present.contains(number) ? 1 : 0);
        case 1 -> {
          write(number, null);
          present.remove(number);
        }
        default -> {
          write(number, VALUE);
          present.add(number);
        }
      }
    }

    assertThat(found(-1, 200_000)).isEqualTo(present.size() + 1);
  }

  @ParameterizedTest(name = "{0} bytes")
  @CsvSource({"10000000, 2000", "200000, 20000"})
  void storeIsAskedAboutFewNewKeysEvenBeyondTheBudget(long bytes, int mostGets) {
    table = new FilteredTable(store, bytes);

    for (int number = 0; number < 200_000; number++) {
      assertThat(table.get(key(number))).isNull();
      write(number, VALUE);
    }

    assertThat(store.gets).isLessThan(mostGets);
    assertThat(found(0, 200_000)).isEqualTo(200_000);
  }

  @Test
  void restoredTableOverTheBudgetLosesNoKey() {
    table = new FilteredTable(store, 70_000);
    restore(80_000);

    assertThat(found(80_000, 81_000)).isZero();
    assertThat(found(0, 80_000)).isEqualTo(80_000);
  }
}
