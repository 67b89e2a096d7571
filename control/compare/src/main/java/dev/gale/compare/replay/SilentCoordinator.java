package dev.gale.compare.replay;

import org.apache.storm.trident.spout.ITridentSpout;

/** Tells no source that a batch is done. */
abstract class SilentCoordinator implements ITridentSpout.BatchCoordinator<Object> {
  @Override
  public void success(long batch) {}

  @Override
  public void close() {}
}
