package dev.gale.bench.topology;

import org.apache.storm.tuple.Tuple;
import org.apache.storm.utils.Utils;

/** Relays each tuple after blocking for 1 ms, like a bolt that calls a database. */
final class BlockingBolt extends RelayBolt {
  @Override
  public void execute(Tuple input) {
    Utils.sleep(1);
    super.execute(input);
  }
}
