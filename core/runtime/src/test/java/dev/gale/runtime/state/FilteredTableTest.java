package dev.gale.runtime.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.apache.storm.shade.com.google.common.primitives.Ints;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FilteredTableTest {
  private static final int KEYS = 200_000;

  @ParameterizedTest(name = "{0} bytes")
  @CsvSource({"10000000, 0.01", "200000, 0.1"})
  void asksAboutFewNewKeysEvenBeyondItsCapacityAndMissesNoStoredOne(long bytes, double asked) {
    StoredTask stored = new StoredTask();
    FilteredTable table = new FilteredTable(stored, bytes);

    for (int n = 0; n < KEYS; n++) {
      byte[] key = Ints.toByteArray(n);
      assertThat(table.get(key)).isNull();
      table.write(List.of(Map.entry(key, key)));
    }

    assertThat(stored.gets).isLessThan((long) (asked * KEYS));
    for (int n = 0; n < KEYS; n++) {
      assertThat(table.get(Ints.toByteArray(n))).isNotNull();
    }
  }
}
