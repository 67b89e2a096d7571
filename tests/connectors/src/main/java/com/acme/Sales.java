package com.acme;

import org.apache.storm.generated.StormTopology;
import org.apache.storm.kafka.spout.trident.KafkaTridentSpoutConfig;
import org.apache.storm.kafka.spout.trident.KafkaTridentSpoutOpaque;
import org.apache.storm.redis.trident.state.RedisMapState;
import org.apache.storm.topology.FailedException;
import org.apache.storm.trident.TridentTopology;
import org.apache.storm.trident.operation.BaseFilter;
import org.apache.storm.trident.operation.builtin.Sum;
import org.apache.storm.trident.tuple.TridentTuple;
import org.apache.storm.tuple.Fields;

/** A Trident topology that counts each item's orders exactly once, in Redis. */
public final class Sales {
  /** Also the hash of counts, and the stream's id in ZooKeeper. */
  public static final String NAME = "sales";

  private Sales() {}

  /** The set of the orders that failed their batch. */
  public static String refusedKey(Shop shop) {
    return "refused by " + shop.run();
  }

  static StormTopology topology(Shop shop) {
    KafkaTridentSpoutConfig<String, String> orders =
        KafkaTridentSpoutConfig.builder(shop.kafka(), Shop.ORDERS_TOPIC)
            .setRecordTranslator(Shop::order, Shop.ORDER)
            .build();
    TridentTopology topology = new TridentTopology();
    topology
        .newStream(NAME, new KafkaTridentSpoutOpaque<>(orders))
        .parallelismHint(2)
        .shuffle()
        .filter(new RefuseUnfinished(shop))
        .groupBy(new Fields("item"))
        .persistentAggregate(
            RedisMapState.opaque(shop.redis(), RedisMappers.hash(NAME)),
            new Fields("quantity"),
            // Storm's Count casts to Long what its JSON serializer reads back as an Integer.
            new Sum(),
            new Fields("count"))
        .parallelismHint(2);
    return topology.build();
  }

  private static final class RefuseUnfinished extends BaseFilter {
    private final Shop shop;

    RefuseUnfinished(Shop shop) {
      this.shop = shop;
    }

    @Override
    public boolean isKeep(TridentTuple order) {
      int id = order.getIntegerByField("id");
      if (id >= shop.firstUnfinished()) {
        shop.note(refusedKey(shop), id);
        throw new FailedException("Order " + id + " is left for the next run");
      }
      return true;
    }
  }
}
