package dev.gale.conformance.plugins;

import static dev.gale.conformance.kit.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.conformance.kit.Bolts;
import dev.gale.conformance.kit.ConformanceTest;
import dev.gale.conformance.kit.Delivery;
import dev.gale.conformance.kit.Probe;
import dev.gale.conformance.kit.RunningTopology;
import dev.gale.conformance.kit.Spouts;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.metric.IEventLogger;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.Test;

public class EventLoggerTest extends ConformanceTest {
  public static final class Logger implements IEventLogger {
    private Probe<String> events;

    @Override
    public void prepare(
        Map<String, Object> conf, Map<String, Object> own, TopologyContext context) {
      events = new Probe<>((String) own.get("probe"));
    }

    @Override
    public void log(EventInfo event) {
      if (!event.getComponent().equals("__acker")) {
        events.add(event.getComponent() + " " + event.getMessageId() + " " + event.getValues());
      }
    }

    @Override
    public void close() {}
  }

  @Test
  void loggerGetsEmitsOnlyOfTheComponentsThatNimbusSamples() throws Exception {
    Probe<String> events = new Probe<>();
    Probe<Delivery> deliveries = new Probe<>();
    conf.setNumEventLoggers(1);
    conf.setMaxSpoutPending(1);
    conf.put(
        Config.TOPOLOGY_EVENT_LOGGER_REGISTER,
        List.of(
            Map.of("class", Logger.class.getName(), "arguments", Map.of("probe", events.id()))));
    builder.setSpout(
        "spout",
        Spouts.idle()
            .forever(
                (task, n) -> {
                  Thread.sleep(50);
                  task.out().emit(new Values(7), "id");
                }));
    builder.setBolt("relay", Bolts.relaying()).shuffleGrouping("spout");
    builder.setBolt("sink", Bolts.recording(deliveries)).shuffleGrouping("relay");
    RunningTopology topology = submit();

    deliveries.await(10);
    assertThat(events.values()).isEmpty();

    nimbus().debug(topology.name(), "relay", true, 100);
    assertThat(events.await(5)).containsOnly("relay null [7]");

    nimbus().debug(topology.name(), "", true, 100);
    events.awaitValue("spout id [7]");

    nimbus().debug(topology.name(), "relay", false, 0);
    eventually(
        () -> {
          List<String> all = events.values();
          assertThat(all.subList(all.size() - 5, all.size())).containsOnly("spout id [7]");
        });
  }
}
