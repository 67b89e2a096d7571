package dev.gale.runtime.checkpoint;

import java.util.Map;
import java.util.concurrent.locks.Lock;
import org.apache.storm.task.IBolt;

/** A bolt task that keeps something in checkpoints. For the executor's thread. */
public interface ManagedTask extends IBolt {
  /** Hold this from {@link #prepareCut} to {@link #save}. */
  Lock firing();

  /** Comes before the markers, as the bolt may emit and ack in it. */
  void prepareCut(long cut);

  /** Comes after the markers, so that the store has the effect of every ack before them. */
  void save(long cut, Map<String, String> notes);

  /** A completed checkpoint holds this cut and all before it. The spouts are acked afterwards. */
  void commitUpTo(long cut);
}
