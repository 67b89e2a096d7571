package com.acme;

import java.util.List;
import org.apache.storm.redis.common.mapper.RedisDataTypeDescription;
import org.apache.storm.redis.common.mapper.RedisDataTypeDescription.RedisDataType;
import org.apache.storm.redis.common.mapper.RedisLookupMapper;
import org.apache.storm.redis.common.mapper.RedisStoreMapper;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.ITuple;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;

/** What storm-redis's bolts read and write. */
final class RedisMappers {
  private RedisMappers() {}

  static RedisDataTypeDescription hash(String key) {
    return new RedisDataTypeDescription(RedisDataType.HASH, key);
  }

  static final class Naming implements RedisLookupMapper {
    @Override
    public RedisDataTypeDescription getDataTypeDescription() {
      return hash(Billing.CATALOGUE);
    }

    @Override
    public String getKeyFromTuple(ITuple order) {
      return order.getStringByField("item");
    }

    @Override
    public String getValueFromTuple(ITuple order) {
      throw new UnsupportedOperationException("A lookup stores nothing");
    }

    @Override
    public List<Values> toTuple(ITuple order, Object name) {
      return List.of(new Values(order.getValueByField("run"), order.getValueByField("id"), name));
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("run", "id", "name"));
    }
  }

  static final class Bills implements RedisStoreMapper {
    @Override
    public RedisDataTypeDescription getDataTypeDescription() {
      return new RedisDataTypeDescription(RedisDataType.LIST);
    }

    @Override
    public String getKeyFromTuple(ITuple bill) {
      return Billing.BILLS;
    }

    @Override
    public String getValueFromTuple(ITuple bill) {
      return bill.getStringByField("bill");
    }
  }

  /** Stores a count under "RUN COMPONENT". */
  record Remembered(Shop shop) implements RedisStoreMapper {
    @Override
    public RedisDataTypeDescription getDataTypeDescription() {
      return hash(Billing.REMEMBERED);
    }

    @Override
    public String getKeyFromTuple(ITuple count) {
      return shop.run() + " " + ((Tuple) count).getSourceComponent();
    }

    @Override
    public String getValueFromTuple(ITuple count) {
      return count.getValueByField("count").toString();
    }
  }
}
