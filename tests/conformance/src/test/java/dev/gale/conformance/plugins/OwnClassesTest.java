package dev.gale.conformance.plugins;

import static dev.gale.conformance.kit.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.esotericsoftware.kryo.Kryo;
import dev.gale.conformance.kit.ConformanceTest;
import dev.gale.conformance.kit.Gate;
import dev.gale.conformance.kit.Probe;
import dev.gale.conformance.kit.RunningTopology;
import dev.gale.conformance.kit.ScriptedBolt;
import dev.gale.conformance.kit.Spouts;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.ISubmitterHook;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.generated.TopologyInfo;
import org.apache.storm.policy.IWaitStrategy;
import org.apache.storm.serialization.DefaultKryoFactory;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.Test;

/** Classes of the user's that settings put in place of Storm's. */
public class OwnClassesTest extends ConformanceTest {
  private static final String PROBE = "test.probe";

  private static Probe<String> probeOf(Map<String, Object> conf) {
    return new Probe<>((String) conf.get(PROBE));
  }

  /** Says once that it has had to wait three times in a row. */
  public static final class Waiter implements IWaitStrategy {
    private Probe<String> waits;
    private WaitSituation situation;

    @Override
    public void prepare(Map<String, Object> conf, WaitSituation situation) {
      waits = probeOf(conf);
      this.situation = situation;
    }

    @Override
    public int idle(int count) throws InterruptedException {
      if (count == 2 && situation != null) {
        waits.add(situation.name());
        situation = null;
      }
      Thread.sleep(5);
      return count + 1;
    }
  }

  @Test
  void waitStrategiesAreCalledForSpoutsBoltsAndBackPressure() throws Exception {
    Probe<String> waits = new Probe<>();
    Gate release = new Gate();
    conf.put(PROBE, waits.id());
    conf.setNumWorkers(1);
    conf.setNumAckers(0);
    conf.put(Config.TOPOLOGY_EXECUTOR_RECEIVE_BUFFER_SIZE, 64);
    conf.put(Config.TOPOLOGY_SPOUT_WAIT_STRATEGY, Waiter.class.getName());
    conf.put(Config.TOPOLOGY_BOLT_WAIT_STRATEGY, Waiter.class.getName());
    conf.put(Config.TOPOLOGY_BACKPRESSURE_WAIT_STRATEGY, Waiter.class.getName());
    builder.setSpout("spout", Spouts.untracked(1000));
    builder
        .setBolt("bolt", new ScriptedBolt((task, input) -> release.pass()))
        .shuffleGrouping("spout");
    submit();

    waits.awaitValue("BACK_PRESSURE_WAIT");
    release.open();
    eventually(() -> assertThat(waits.values()).contains("SPOUT_WAIT", "BOLT_WAIT"));
  }

  /** Neither registered nor serializable. */
  static final class Parcel {
    String content;
  }

  public static final class Lenient extends DefaultKryoFactory {
    @Override
    public Kryo getKryo(Map<String, Object> conf) {
      Kryo kryo = super.getKryo(conf);
      kryo.setRegistrationRequired(false);
      return kryo;
    }

    @Override
    public void postRegister(Kryo kryo, Map<String, Object> conf) {}
  }

  public static final class Announcer implements ISubmitterHook {
    @Override
    public void notify(TopologyInfo info, Map<String, Object> conf, StormTopology topology) {
      probeOf(conf).add("submitted " + info.get_id() + " " + topology.get_spouts().keySet());
    }
  }

  @Test
  void kryoFactoryCarriesValuesAndSubmitterHookLearnsTheId() throws Exception {
    Probe<String> news = new Probe<>();
    Probe<String> contents = new Probe<>();
    conf.put(PROBE, news.id());
    conf.setNumWorkers(2);
    conf.setNumAckers(0);
    conf.setKryoFactory(Lenient.class);
    conf.put(Config.STORM_TOPOLOGY_SUBMISSION_NOTIFIER_PLUGIN, Announcer.class.getName());
    builder.setSpout(
        "spout",
        Spouts.idle()
            .once(
                task -> {
                  Parcel parcel = new Parcel();
                  parcel.content = "tea";
                  task.out().emit(new Values(parcel));
                }));
    builder
        .setBolt(
            "bolt",
            new ScriptedBolt((task, in) -> contents.add(((Parcel) in.getValue(0)).content)),
            2)
        .allGrouping("spout");
    RunningTopology topology = submit();

    assertThat(news.values()).containsOnly("submitted " + topology.id() + " [spout]");
    assertThat(contents.await(2)).containsExactly("tea", "tea");
  }
}
