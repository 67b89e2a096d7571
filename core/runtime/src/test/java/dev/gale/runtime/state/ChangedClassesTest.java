package dev.gale.runtime.state;

import static dev.gale.runtime.state.StoredTask.contentOf;
import static dev.gale.runtime.state.StoredTask.stateOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.IntFunction;
import javax.tools.ToolProvider;
import org.apache.storm.state.KeyValueState;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** State that is restored by a jar in which its classes have changed. */
class ChangedClassesTest {
  private static final int KEYS = 5000;
  private static final long BUDGET = 20_000;

  private final ClassLoader own = Thread.currentThread().getContextClassLoader();
  private final StoredTask stored = new StoredTask();
  private @TempDir Path folder;
  private IntFunction<?> keys;

  @AfterEach
  void leaveTheJar() {
    Thread.currentThread().setContextClassLoader(own);
  }

  /** {@code keyOfN} is an expression in {@code n}. */
  private void deploy(String classes, String keyOfN) throws Exception {
    Path jar = Files.createTempDirectory(folder, "jar");
    Path source =
        Files.writeString(
            jar.resolve("App.java"),
            "public class App implements java.util.function.IntFunction<Object> { %s public Object apply(int n) { return %s; } }"
                .formatted(classes, keyOfN));
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", "-cp", jar.toString(), source.toString()))
        .isZero();
    ClassLoader loader = new URLClassLoader(new URL[] {jar.toUri().toURL()}, own);
    Thread.currentThread().setContextClassLoader(loader);
    keys = (IntFunction<?>) loader.loadClass("App").getConstructor().newInstance();
  }

  private static String keyClass(String otherFields) {
    return """
        static class Key {
          int user; %s
          Key(int user) { this.user = user; }
          public boolean equals(Object o) { return o instanceof Key k && k.user == user; }
          public int hashCode() { return user; }
        }"""
        .formatted(otherFields);
  }

  private void fill() {
    TaskState task = stored.start(new Object(), BUDGET, Map.of());
    for (int n = 0; n < KEYS; n++) {
      stateOf(task).put(keys.apply(n), n);
      task.betweenTuples();
    }
    stored.save(task);
  }

  private void assertHasEveryKeyOnce() {
    KeyValueState<Object, Integer> state = stored.restored();
    for (int n = 0; n < KEYS; n++) {
      assertThat(state.get(keys.apply(n))).isEqualTo(n);
    }
    assertThat(contentOf(state)).hasSize(KEYS);
    assertThat(stored.entries).hasSize(KEYS);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void keysOutliveAFieldThatComesAndGoesThoughMostAreOfAnotherClass(boolean isOfFirstRelease)
      throws Exception {
    // The lists sort first, so no sample has an outdated key.
    String mostlyLists =
        "n % 10 > 0 ? new java.util.ArrayList<>(java.util.List.of(n)) : java.util.Optional.of(new Key(n))";
    deploy(keyClass(""), mostlyLists);
    fill();
    stored.note = isOfFirstRelease ? null : stored.note;

    for (String fields : new String[] {"String region;", ""}) {
      deploy(keyClass(fields), mostlyLists);
      TaskState task = stored.start(new Object(), BUDGET, Map.of());
      task.open("");
      stored.save(task);
      assertHasEveryKeyOnce();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "tags(n)",
        "withA(new java.util.HashSet<>(n % 2 == 0 ? 16 : 512), n)",
        "java.util.Set.of(\"a\", \"d\", n)",
        "java.util.Map.of(\"a\", withA(new java.util.HashSet<>(), n), \"d\", n)"
      })
  void keysThatHoldSetsOrMapsAreFoundAfterARestore(String key) throws Exception {
    deploy(
        "static Object withA(java.util.Set<Object> s, int n) { s.add(\"a\"); s.add(\"d\"); s.add(n); return s; }"
            + "static Object tags(int n) { var m = new java.util.HashMap<>(); m.put(\"a\", n); m.put(\"d\", n); return m; }",
        key);
    fill();

    assertHasEveryKeyOnce();
  }

  @Test
  void restoreWithTheSameClassesDoesNotReadEveryKey() throws Exception {
    deploy(keyClass(""), "new Key(n)");
    fill();
    deploy(keyClass(""), "new Key(n)");
    stored.scanned = 0;

    stored.restored();

    assertThat(stored.scanned).isLessThan(KEYS / 2);
  }

  @Test
  void keyThatAnEarlierReleaseStoredInBothFormsKeepsItsNewerValue() throws Exception {
    deploy(keyClass(""), "new Key(n)");
    fill();
    deploy(keyClass("String region;"), "new Key(n)");
    StoredTask newer = new StoredTask();
    TaskState task = newer.start(new Object(), BUDGET, Map.of());
    stateOf(task).put(keys.apply(1), -1);
    newer.save(task);
    stored.entries.putAll(newer.entries);
    stored.note = null;

    Map<Object, Integer> content = contentOf(stored.restored());

    assertThat(content).hasSize(KEYS).containsEntry(keys.apply(1), -1);
  }

  @Test
  void keysThatWouldBecomeOneAreRefused() throws Exception {
    deploy(
        "static class Key { int user; int region; Key(int n) { user = n / 2; region = n; } }",
        "new Key(n)");
    fill();
    deploy(keyClass(""), "new Key(n)");

    assertThatThrownBy(stored::restored)
        .hasMessageContainingAll(
            "two of its keys have become one", "App$Key", "--drop-state count");
  }

  @Test
  void keyThatWouldTakeThePlaceOfAStoredOneIsRefused() throws Exception {
    deploy(keyClass(""), "new Key(n)");
    fill();
    deploy(keyClass("String region;"), "new Key(n)");
    StoredTask other = new StoredTask();
    TaskState task = other.start(new Object(), BUDGET, Map.of());
    stateOf(task).put(keys.apply(1), -1);
    other.save(task);
    stored.entries.putAll(other.entries);

    assertThatThrownBy(stored::restored).hasMessageContaining("two of its keys have become one");
  }

  @Test
  void enumMayGrowAtItsEndButNotBeReordered() throws Exception {
    String key = "new java.util.ArrayList<>(java.util.List.of(n, Kind.CLICK))";
    deploy("enum Kind { CLICK, VIEW }", key);
    fill();

    deploy("enum Kind { CLICK, VIEW, SALE }", key);
    assertHasEveryKeyOnce();

    deploy("enum Kind { SALE, CLICK, VIEW }", key);
    assertThatThrownBy(stored::restored)
        .hasMessageContainingAll("enum App$Kind", "[CLICK, VIEW]", "[SALE, CLICK, VIEW]");

    deploy("enum Kind { CLICK }", key);
    assertThatThrownBy(stored::restored).hasMessageContaining("[CLICK, VIEW] and are [CLICK]");
  }

  @Test
  void newFieldHasItsFirstValueAndOneOfAnotherTypeIsAnError() throws Exception {
    String cart = "static class Cart { %s public String toString() { return \"\" + %s; } }";
    String items = "java.util.List<String> items = new java.util.ArrayList<>();";
    deploy(cart.formatted(items, "items"), "new Cart()");
    TaskState task = stored.start(new Object(), BUDGET, Map.of());
    stateOf(task).put("cart", keys.apply(1));
    stored.save(task);

    deploy(cart.formatted(items + "String coin = \"EUR\";", "items + coin"), "n");
    assertThat(stored.restored().get("cart")).hasToString("[]EUR");

    deploy(cart.formatted("java.util.Set<String> items;", "items"), "n");
    assertThatThrownBy(() -> stored.restored().get("cart"))
        .hasMessageContainingAll("Cannot read the saved state", "ArrayList", "App$Cart");
  }

  @Test
  void recordThatWouldBeMisreadIsRefusedInAValueToo() throws Exception {
    deploy("public record Sum(int count, int total) {}", "new Sum(n, 9)");
    TaskState task = stored.start(new Object(), BUDGET, Map.of());
    stateOf(task).put("sum", keys.apply(1));
    stored.save(task);

    deploy("public record Sum(int total) {}", "new Sum(n)");

    assertThatThrownBy(stored::restored)
        .hasMessageContainingAll("record App$Sum", "[count int, total int]", "[total int]");
  }
}
