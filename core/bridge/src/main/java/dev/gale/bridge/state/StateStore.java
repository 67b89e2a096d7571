package dev.gale.bridge.state;

import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One worker's part of Flink's keyed state. Thread-safe; calls may wait for the disk. */
public interface StateStore {
  /** Part of the stored format, and the most workers that a checkpointed topology can have. */
  int KEY_GROUPS = 1024;

  /** One of a task's maps. */
  interface Table {
    byte @Nullable [] get(byte[] key);

    /** A null value deletes its key. */
    void write(List<Map.Entry<byte[], byte @Nullable []>> changes);

    /** It may or may not see later writes. */
    Iterator<Map.Entry<byte[], byte[]>> scan();
  }

  /**
   * Creates the table if it is new.
   *
   * @param task the task's place in its component, which outlasts a shift of task ids
   * @param keyGroup must be one of this worker's
   */
  Table open(String component, int task, String name, int keyGroup);

  /** Flink's own rule. */
  static int workerOf(int keyGroup, int workers) {
    return keyGroup * workers / KEY_GROUPS;
  }
}
