package dev.gale.examples;

import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.storm.Config;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.utils.TupleUtils;

/** Prints the most frequent words each second. */
final class ReportBolt extends BaseBasicBolt {
  private final Map<String, Long> counts = new HashMap<>();

  @Override
  public void execute(Tuple input, BasicOutputCollector collector) {
    if (!TupleUtils.isTick(input)) {
      counts.put(input.getString(0), input.getLong(1));
    } else if (!counts.isEmpty()) {
      long total = counts.values().stream().mapToLong(Long::longValue).sum();
      System.out.printf("%,12d words   %s%n", total, leaders());
    }
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {}

  @Override
  public Map<String, Object> getComponentConfiguration() {
    return Map.of(Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS, 1);
  }

  private String leaders() {
    return counts.entrySet().stream()
        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
        .limit(3)
        .map(leader -> "%s %,d".formatted(leader.getKey(), leader.getValue()))
        .collect(Collectors.joining("   "));
  }
}
