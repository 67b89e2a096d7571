package dev.gale.compare.replay;

import org.apache.storm.trident.spout.ICommitterTridentSpout;
import org.apache.storm.trident.topology.TransactionAttempt;

/** Tells no source that a batch is done. It may stand for an emitter that takes commits. */
@SuppressWarnings("unchecked") // Storm's interface extends a raw type.
abstract class SilentEmitter implements ICommitterTridentSpout.Emitter {
  @Override
  public void commit(TransactionAttempt batch) {}

  @Override
  public void success(TransactionAttempt batch) {}

  @Override
  public void close() {}
}
