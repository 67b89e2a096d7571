package com.acme;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.storm.Config;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;

/** Emits 100 numbers, replays those that fail, and says when all are acked. */
final class NumberSpout extends BaseRichSpout {
  private static final int COUNT = 100;

  private final Deque<Object> toEmit = new ArrayDeque<>(IntStream.range(0, COUNT).boxed().toList());
  private final Set<Object> acked = new HashSet<>();
  private transient SpoutOutputCollector collector;
  private transient Object topology;

  @Override
  public void open(
      Map<String, Object> conf, TopologyContext context, SpoutOutputCollector collector) {
    this.collector = collector;
    this.topology = conf.get(Config.TOPOLOGY_NAME);
  }

  @Override
  public void nextTuple() {
    Object number = toEmit.poll();
    if (number != null) {
      collector.emit(new Values(number, new Parcel("n" + number)), number);
    }
  }

  @Override
  public void ack(Object number) {
    if (acked.add(number) && acked.size() == COUNT) {
      System.out.println(topology + ": all acked");
    }
  }

  @Override
  public void fail(Object number) {
    toEmit.add(number);
  }

  @Override
  public void deactivate() {
    System.out.println(topology + ": deactivated");
  }

  @Override
  public void close() {
    System.out.println(topology + ": closed");
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarer.declare(new Fields("number", "parcel"));
  }
}
