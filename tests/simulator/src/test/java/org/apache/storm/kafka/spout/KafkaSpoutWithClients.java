package org.apache.storm.kafka.spout;

import org.apache.storm.kafka.spout.internal.ClientFactory;
import org.apache.storm.kafka.spout.subscription.TopicAssigner;

/** Reaches the constructor that Storm keeps for its own tests. */
public abstract class KafkaSpoutWithClients<K, V> extends KafkaSpout<K, V> {
  protected KafkaSpoutWithClients(KafkaSpoutConfig<K, V> config, ClientFactory<K, V> clients) {
    super(config, clients, new TopicAssigner());
  }
}
