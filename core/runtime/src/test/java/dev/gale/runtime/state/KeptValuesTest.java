package dev.gale.runtime.state;

import static dev.gale.runtime.state.StoredTask.stateOf;
import static org.assertj.core.api.Assertions.assertThat;

import com.acme.UsersJar;
import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.KryoSerializable;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.storm.state.KeyValueState;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Values that a bolt keeps and changes in place, with no further get or put. */
class KeptValuesTest {
  private static final long SMALL = 20_000;
  private static final long LARGE = 100_000_000;
  private static final int KEYS_PER_TUPLE = 3000;

  private final StoredTask stored = new StoredTask();

  /** The bolt's fields. */
  private final Map<String, Object> fields = new HashMap<>();

  private TaskState task;
  private KeyValueState<Object, Object> state;
  private int keys;

  private void start(long budget) {
    task = stored.start(fields, budget, Map.of());
    state = stateOf(task);
  }

  /** Enough to fill a small cache, and to make a search pay in a large one. */
  private void passOtherTuplesAndCuts() {
    for (int i = 0; i < KEYS_PER_TUPLE; i++) {
      state.put(keys++, new long[1]);
      task.betweenTuples();
    }
    for (int cut = 0; cut < 3; cut++) {
      stored.save(task);
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {0, SMALL, LARGE})
  void lastChangeIsSavedThoughTheBoltThenLetsGo(long budget) {
    start(budget);
    fields.put("bucket", new long[1]);
    state.put("bucket", fields.get("bucket"));
    passOtherTuplesAndCuts();

    ((long[]) fields.remove("bucket"))[0] = 7;
    System.gc();
    stored.save(task);

    assertThat(stored.restored().get("bucket")).isEqualTo(new long[] {7});
  }

  @ParameterizedTest
  @ValueSource(longs = {SMALL, LARGE})
  void partOfAValueMayBeKept(long budget) {
    start(budget);
    fields.put("part", new long[1]);
    state.put("whole", new ArrayList<>(List.of(fields.get("part"))));
    passOtherTuplesAndCuts();
    System.gc();

    ((long[]) fields.get("part"))[0] = 7;
    stored.save(task);

    assertThat((List<?>) stored.restored().get("whole")).singleElement().isEqualTo(new long[] {7});
  }

  @Test
  void listBehindAWrapperMayBeKept() {
    start(SMALL);
    List<Integer> list = new ArrayList<>();
    fields.put("list", list);
    state.put("wrapped", Collections.synchronizedList(list));
    passOtherTuplesAndCuts();
    System.gc();

    list.add(7);
    stored.save(task);

    assertThat(stored.restored().get("wrapped")).isEqualTo(List.of(7));
  }

  @ParameterizedTest
  @ValueSource(longs = {SMALL, LARGE})
  void valueMayBeKeptInAStaticFieldOfAnUnrelatedClass(long budget) throws Exception {
    Class.forName(UsersJar.NeverUsed.class.getName(), false, getClass().getClassLoader());
    fields.put("bolt", new UsersJar.Bolt());
    start(budget);
    UsersJar.Registry.bucket = new long[1];
    state.put("bucket", UsersJar.Registry.bucket);
    passOtherTuplesAndCuts();
    passOtherTuplesAndCuts();

    UsersJar.Registry.bucket[0] = 7;
    UsersJar.Registry.bucket = null;
    System.gc();
    stored.save(task);

    assertThat(stored.restored().get("bucket")).isEqualTo(new long[] {7});
    assertThat(UsersJar.hasRunAnInitializer).isFalse();
  }

  @Test
  void valueMayBeKeptInAThreadLocal() {
    ThreadLocal<long[]> local = ThreadLocal.withInitial(() -> new long[1]);
    start(SMALL);
    state.put("local", local.get());
    passOtherTuplesAndCuts();

    local.get()[0] = 7;
    local.remove();
    System.gc();
    stored.save(task);

    assertThat(stored.restored().get("local")).isEqualTo(new long[] {7});
  }

  @ParameterizedTest
  @ValueSource(longs = {SMALL, LARGE})
  void valueThatNoSearchFindsIsStillTheSameObjectAndIsSaved(long budget) {
    start(budget);
    long[] asked = new long[1];
    long[] unasked = new long[1];
    state.put("asked", asked);
    state.put("unasked", unasked);
    passOtherTuplesAndCuts();

    unasked[0] = 1;
    assertThat(state.get("asked")).isSameAs(asked);
    passOtherTuplesAndCuts();
    assertThat(stored.restored().get("unasked")).isEqualTo(new long[] {1});

    asked[0] = 2;
    unasked[0] = 2;
    stored.save(task);
    assertThat(stored.restored().get("asked")).isEqualTo(asked);
    assertThat(stored.restored().get("unasked")).isEqualTo(unasked);
  }

  @Test
  void keptValueDoesNotComeBackOnceItIsReplacedOrDeleted() {
    start(SMALL);
    long[] replaced = new long[1];
    long[] deleted = new long[1];
    state.put("replaced", replaced);
    state.put("deleted", deleted);
    passOtherTuplesAndCuts();

    state.put("replaced", "new");
    assertThat(state.delete("deleted")).isSameAs(deleted);
    replaced[0]++;
    deleted[0]++;
    passOtherTuplesAndCuts();

    assertThat(stored.restored().get("replaced")).isEqualTo("new");
    assertThat(stored.restored().get("deleted")).isNull();
  }

  @Test
  void callThatGoesThroughManyCachesMayChangeWhatItGot() {
    start(SMALL);
    passOtherTuplesAndCuts();
    state.put("total", new long[1]);
    task.betweenTuples();

    long[] total = (long[]) state.get("total");
    List<long[]> all = new ArrayList<>();
    for (int key = 0; key < keys; key++) {
      all.add((long[]) state.get(key));
      total[0]++;
    }
    all.forEach(value -> value[0] = 7);
    task.betweenTuples();
    assertThat(all).hasSize(keys);
    all.clear();
    System.gc();
    stored.save(task);

    KeyValueState<Object, long[]> restored = stored.restored();
    assertThat(restored.get("total")).containsExactly(keys);
    for (int key = 0; key < keys; key++) {
      assertThat(restored.get(key)).containsExactly(7);
    }
  }

  @Test
  void constantThatAllValuesShareDoesNotKeepThemInTheCache() {
    start(SMALL);
    fields.put("constant", new int[1]);

    for (int key = 0; key < KEYS_PER_TUPLE; key++) {
      state.put(key, new ArrayList<>(List.of(fields.get("constant"))));
      task.betweenTuples();
    }

    assertThat(task.bytes).isLessThan(2 * SMALL);
  }

  public static final class Counted implements KryoSerializable {
    static final AtomicLong WRITTEN = new AtomicLong();

    @Override
    public void write(Kryo kryo, Output out) {
      WRITTEN.incrementAndGet();
    }

    @Override
    public void read(Kryo kryo, Input in) {}
  }

  @Test
  void quietCutComparesFewValuesAndWritesNone() {
    start(LARGE);
    for (int key = 0; key < 50_000; key++) {
      state.put(key, new Counted());
    }
    stored.save(task);
    stored.save(task);
    Counted.WRITTEN.set(0);

    stored.save(task);

    assertThat(Counted.WRITTEN.get()).isBetween(1L, 2500L);
    assertThat(stored.writes).isEqualTo(50_000);
  }
}
