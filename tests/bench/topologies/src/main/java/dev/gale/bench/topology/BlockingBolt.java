package dev.gale.bench.topology;

import org.apache.storm.tuple.Tuple;
import org.apache.storm.utils.Utils;

/** Relays each tuple after blocking, like a bolt that calls a database. */
final class BlockingBolt extends RelayBolt {
  private final int millis;

  BlockingBolt(int millis) {
    this.millis = millis;
  }

  @Override
  public void execute(Tuple input) {
    Utils.sleep(millis);
    super.execute(input);
  }
}
