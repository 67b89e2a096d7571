package dev.gale.conformance.kit;

import static dev.gale.conformance.kit.Waiting.eventually;
import static dev.gale.conformance.kit.Waiting.settle;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;
import org.apache.storm.utils.Utils;

/**
 * An append-only list that a test shares with the tasks of its topology: the only way in which they
 * talk. It is a file, so it works across processes and outlives them.
 */
public final class Probe<T> implements Serializable {
  private final String id;

  public Probe() {
    this(ProbeFile.create());
  }

  /** Finds a probe again, in a plug-in that Storm makes by name and that has only the config. */
  public Probe(String id) {
    this.id = id;
  }

  /** For a task that makes a probe: its own working directory ends with its worker. */
  public <U> Probe<U> newBeside() {
    return new Probe<>(ProbeFile.createIn(Path.of(id).getParent()).toString());
  }

  public String id() {
    return id;
  }

  public void add(T value) {
    new ProbeFile(id).append(Utils.javaSerialize(value));
  }

  public int size() {
    return entries().size();
  }

  /** What has been added so far, in order. */
  @SuppressWarnings("unchecked") // Only add(T) stores entries.
  public List<T> values() {
    return entries().stream().map(bytes -> (T) Utils.javaDeserialize(bytes, Object.class)).toList();
  }

  /** Waits until there are at least so many values, and returns all. */
  public List<T> await(int count) {
    eventually(
        () ->
            assertThat(size())
                .withFailMessage(() -> "Expected " + count + " values but have " + describe())
                .isGreaterThanOrEqualTo(count));
    return values();
  }

  /** As {@link #await}, but leaves time for values that should not come. */
  public List<T> awaitSettled(int count) throws InterruptedException {
    await(count);
    settle();
    return values();
  }

  public T awaitFirst() {
    return await(1).get(0);
  }

  public void awaitValue(T value) {
    eventually(() -> assertThat(values()).contains(value));
  }

  /** Waits until a whole second adds nothing, and returns the last value. */
  public T awaitStandstill() {
    await(1);
    eventually(
        () -> {
          int before = size();
          settle();
          assertThat(size()).isEqualTo(before);
        });
    List<T> values = values();
    return values.get(values.size() - 1);
  }

  private String describe() {
    int size = size();
    return size <= 50 ? values().toString() : String.valueOf(size);
  }

  private List<byte[]> entries() {
    return new ProbeFile(id).entries();
  }
}
