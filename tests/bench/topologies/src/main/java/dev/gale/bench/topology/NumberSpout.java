package dev.gale.bench.topology;

import java.util.stream.IntStream;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;

/** A spout of numbers, each under the next of a fixed set of keys. */
abstract class NumberSpout extends SourceSpout {
  static final String KEY = "key";
  static final Fields FIELDS = new Fields(KEY, "number");

  private static final int KEY_COUNT = 1024;
  private static final String[] KEYS =
      IntStream.range(0, KEY_COUNT).mapToObj(i -> "key-" + i).toArray(String[]::new);

  private int nextKey;

  NumberSpout(boolean tracked) {
    super(tracked);
  }

  final void emitNumber(long number) {
    emit(withNextKey(number), number);
  }

  final Values withNextKey(long number) {
    nextKey = (nextKey + 1) % KEY_COUNT;
    return new Values(key(KEYS[nextKey], number), number);
  }

  /** What a tuple carries in place of its usual key. */
  Object key(String usual, long number) {
    return usual;
  }

  @Override
  public final void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarer.declare(FIELDS);
  }
}
