package dev.gale.compare.replay;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.Map;
import org.apache.storm.generated.Bolt;
import org.apache.storm.generated.ComponentObject;
import org.apache.storm.generated.SpoutSpec;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.spout.ISpout;
import org.apache.storm.spout.ShellSpout;
import org.apache.storm.topology.BasicBoltExecutor;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.trident.spout.ITridentSpout;
import org.apache.storm.tuple.Tuple;

/** Puts recording, replaying or idle components in the place of a topology's own. */
record StandIns(Trial trial) {
  void putInto(StormTopology topology) throws IOException, ClassNotFoundException {
    for (Map.Entry<String, SpoutSpec> spout : topology.get_spouts().entrySet()) {
      String id = spout.getKey();
      ComponentObject own = spout.getValue().get_spout_object();
      if (trial.idle().contains(id) || (trial.spouts().contains(id) && !trial.isRecording())) {
        spout.getValue().set_spout_object(pack(new ReplayingSpout(trial)));
      } else if (trial.spouts().contains(id)) {
        spout.getValue().set_spout_object(pack(new RecordingSpout(trial, (ISpout) unpack(own))));
      } else if (trial.batchComponents().contains(id)) {
        spout.getValue().set_spout_object(pack(unpack(own)));
      }
    }
    for (Map.Entry<String, Bolt> bolt : topology.get_bolts().entrySet()) {
      if (trial.idle().contains(bolt.getKey())) {
        bolt.getValue().set_bolt_object(pack(new BasicBoltExecutor(new IdleBolt())));
      } else if (trial.batchComponents().contains(bolt.getKey())) {
        bolt.getValue().set_bolt_object(pack(unpack(bolt.getValue().get_bolt_object())));
      }
    }
  }

  /** Trident's spouts lie deep in its own components, and are swapped as they are read. */
  private Object unpack(ComponentObject packed) throws IOException, ClassNotFoundException {
    if (packed.is_set_shell()) {
      return new ShellSpout(packed.get_shell());
    }
    try (var in =
        new ObjectInputStream(new ByteArrayInputStream(packed.get_serialized_java())) {
          {
            enableResolveObject(true);
          }

          @Override
          protected Object resolveObject(Object read) {
            if (trial.isRecording()) {
              KafkaReaders.makeHarmless(read);
            }
            if (read instanceof ITridentSpout<?> spout) {
              return trial.isRecording()
                  ? new RecordingBatches(trial, spout)
                  : new ReplayingBatches(trial, spout.getOutputFields());
            }
            return read;
          }
        }) {
      return in.readObject();
    }
  }

  private static ComponentObject pack(Object component) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(component);
    }
    return ComponentObject.serialized_java(bytes.toByteArray());
  }

  /** The topology has its streams, as it has those of the other stand-ins. */
  private static final class IdleBolt extends BaseBasicBolt {
    @Override
    public void execute(Tuple input, BasicOutputCollector collector) {}

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}
  }
}
