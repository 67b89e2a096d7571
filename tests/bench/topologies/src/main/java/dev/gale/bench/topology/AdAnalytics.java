package dev.gale.bench.topology;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.gale.bench.probe.Tally;
import dev.gale.bench.probe.TaskReport;
import dev.gale.bench.probe.Total;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.shade.com.google.common.cache.CacheBuilder;
import org.apache.storm.shade.com.google.common.cache.CacheLoader;
import org.apache.storm.shade.com.google.common.cache.LoadingCache;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import redis.clients.jedis.Jedis;

/**
 * Parses ad events, keeps the views, looks up their campaigns in Redis and counts them by window.
 */
final class AdAnalytics {
  private static final String HOST = "127.0.0.1";
  private static final int ADS = 1000;
  private static final int ADS_PER_CAMPAIGN = 10;
  private static final long WINDOW_MILLIS = 10_000;
  private static final List<String> KINDS = List.of("view", "click", "purchase");

  private AdAnalytics() {}

  /** One each millisecond. */
  static String event(long number) {
    return "{\"user\":\"u"
        + number % 9973
        + "\",\"page\":\"p"
        + number % 101
        + "\",\"ad\":\"ad-"
        + number % ADS
        + "\",\"format\":\"banner\",\"kind\":\""
        + kindOf(number)
        + "\",\"time\":"
        + number
        + "}";
  }

  private static String kindOf(long number) {
    return KINDS.get((int) (number % KINDS.size()));
  }

  static void storeCampaigns(int redisPort) {
    try (Jedis redis = new Jedis(HOST, redisPort)) {
      IntStream.range(0, ADS)
          .forEach(ad -> redis.set("ad-" + ad, Integer.toString(ad / ADS_PER_CAMPAIGN)));
    }
  }

  /** One number for a campaign's window. */
  private static long cellOf(long campaign, long time) {
    return time / WINDOW_MILLIS * ADS + campaign;
  }

  static StormTopology topology(String broker, int redisPort) {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("events", new Events(broker), 1);
    builder.setBolt("parse", new Parse(), 2).shuffleGrouping("events");
    builder.setBolt("views", new Views(), 2).shuffleGrouping("parse");
    builder.setBolt("campaign", new LookUp(redisPort), 2).shuffleGrouping("views");
    builder
        .setBolt("count", new WindowCounts(), 2)
        .fieldsGrouping("campaign", new Fields("campaign"));
    return builder.createTopology();
  }

  private static final class Events extends TopicSpout {
    Events(String broker) {
      super(Topic.AD_EVENTS, broker, record -> new Values(record.value()), new Fields("json"));
    }

    @Override
    void expect(Tally tally, long number) {
      if (kindOf(number).equals("view")) {
        tally.add(cellOf(number % ADS / ADS_PER_CAMPAIGN, number));
      }
    }
  }

  private static final class Parse extends ReportingBolt {
    private static final ObjectMapper JSON = new ObjectMapper();

    Parse() {
      super("user", "page", "ad", "kind", "time");
    }

    @Override
    public void execute(Tuple input, BasicOutputCollector collector) {
      try {
        JsonNode event = JSON.readTree(input.getString(0));
        collector.emit(
            new Values(
                event.path("user").asText(),
                event.path("page").asText(),
                event.path("ad").asText(),
                event.path("kind").asText(),
                event.path("time").asLong()));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private static final class Views extends ReportingBolt {
    Views() {
      super("ad", "time");
    }

    @Override
    public void execute(Tuple input, BasicOutputCollector collector) {
      if (input.getStringByField("kind").equals("view")) {
        collector.emit(new Values(input.getValueByField("ad"), input.getValueByField("time")));
      }
    }
  }

  /** It keeps what it has looked up for a second. */
  @SuppressWarnings("NullAway.Init") // Set in prepare.
  private static final class LookUp extends ReportingBolt {
    private final int redisPort;
    private transient LoadingCache<String, Long> campaigns;

    LookUp(int redisPort) {
      super("campaign", "time");
      this.redisPort = redisPort;
    }

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context) {
      super.prepare(conf, context);
      Jedis redis = new Jedis(HOST, redisPort);
      campaigns =
          CacheBuilder.newBuilder()
              .expireAfterWrite(1, TimeUnit.SECONDS)
              .build(CacheLoader.from(ad -> Long.valueOf(redis.get(ad))));
    }

    @Override
    public void execute(Tuple input, BasicOutputCollector collector) {
      collector.emit(
          new Values(
              campaigns.getUnchecked(input.getStringByField("ad")), input.getValueByField("time")));
    }
  }

  private static final class WindowCounts extends ReportingBolt {
    private final Map<Long, Long> countByCell = new ConcurrentHashMap<>();

    @Override
    public void execute(Tuple input, BasicOutputCollector collector) {
      countByCell.merge(
          cellOf(input.getLongByField("campaign"), input.getLongByField("time")), 1L, Long::sum);
    }

    @Override
    TaskReport report() {
      Total total =
          countByCell.entrySet().stream()
              .map(cell -> Tally.of(cell.getKey(), cell.getValue()))
              .reduce(Total.NONE, Total::plus);
      return new TaskReport.Numbers(total, new Histogram(1));
    }
  }
}
