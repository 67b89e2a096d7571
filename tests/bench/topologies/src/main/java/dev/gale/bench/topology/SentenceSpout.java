package dev.gale.bench.topology;

import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;

/** Emits {@link Sentences} from the first on, whenever the engine asks. */
final class SentenceSpout extends SourceSpout {
  private long position;

  SentenceSpout(boolean tracked) {
    super(tracked);
  }

  @Override
  void emitNext() {
    emit(new Values(Sentences.at(position)), position);
    position++;
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarer.declare(new Fields("sentence"));
  }
}
