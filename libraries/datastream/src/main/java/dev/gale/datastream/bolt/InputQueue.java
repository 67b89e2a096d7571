package dev.gale.datastream.bolt;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The records that an operator has taken and its spout has yet to emit, for the first time or after
 * a failure. Thread-safe.
 */
final class InputQueue<T> {
  private static final int CAPACITY = 1024;

  /** One record, and the message id of its tuple. */
  record Message<T>(long number, T record, Supplier<List<Object>> values) {}

  private final Deque<Message<T>> waiting = new ArrayDeque<>();
  private final Deque<Message<T>> failed = new ArrayDeque<>();
  private @Nullable Message<T> inHand;
  private List<T> openAtCut = List.of();
  private long added;
  private long acked;

  synchronized boolean isFull() {
    return waiting.size() >= CAPACITY;
  }

  synchronized void add(T record, Supplier<List<Object>> values) {
    waiting.add(new Message<>(added++, record, values));
  }

  /** It counts as waiting until it is {@link #emitted}. */
  synchronized @Nullable Message<T> next() {
    inHand = failed.isEmpty() ? waiting.poll() : failed.remove();
    return inHand;
  }

  synchronized void emitted() {
    inHand = null;
  }

  synchronized void failed(Object message) {
    failed.add(cast(message));
  }

  synchronized void acked() {
    acked++;
  }

  synchronized boolean hasHadAcks() {
    return acked > 0;
  }

  synchronized long unacked() {
    return added - acked;
  }

  /** Notes the records that a cut does not hold: these messages, and all that wait here. */
  synchronized void cut(List<Object> open) {
    Map<Long, T> byNumber = new TreeMap<>();
    Stream.of(
            open.stream().map(this::cast),
            failed.stream(),
            Stream.ofNullable(inHand),
            waiting.stream())
        .flatMap(messages -> messages)
        .forEach(message -> byNumber.put(message.number(), message.record()));
    openAtCut = new ArrayList<>(byNumber.values());
  }

  /** In the order in which they came. */
  synchronized List<T> openAtCut() {
    return openAtCut;
  }

  @SuppressWarnings("unchecked") // Its spout has no other ids.
  private Message<T> cast(Object message) {
    return (Message<T>) message;
  }
}
