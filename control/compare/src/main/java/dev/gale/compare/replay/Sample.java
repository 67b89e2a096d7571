package dev.gale.compare.replay;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.esotericsoftware.kryo.kryo5.Kryo;
import com.esotericsoftware.kryo.kryo5.KryoException;
import com.esotericsoftware.kryo.kryo5.io.Input;
import com.esotericsoftware.kryo.kryo5.io.Output;
import com.esotericsoftware.kryo.kryo5.objenesis.strategy.StdInstantiatorStrategy;
import com.esotericsoftware.kryo.kryo5.util.DefaultInstantiatorStrategy;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.lang.reflect.InaccessibleObjectException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.tuple.Values;
import org.jspecify.annotations.Nullable;

/** The tuples of one spout task. Values are kept as bytes, since bolts may change them. */
final class Sample {
  /**
   * One tuple.
   *
   * @param directTask null unless it was emitted directly
   * @param batch Trident's transaction
   */
  @SuppressWarnings("ArrayRecordComponent") // It is only passed on.
  record Emit(
      String stream, @Nullable Integer directTask, boolean isTracked, long batch, byte[] values)
      implements Serializable {}

  final String component;
  private final Path file;
  private final int limit;
  private final List<Emit> emits = new ArrayList<>();
  private final Kryo kryo = new Kryo();

  private Sample(Trial trial, String component, int index) {
    this.component = component;
    file = trial.samples().toPath().resolve(URLEncoder.encode(component, UTF_8) + "-" + index);
    limit = trial.limits().tuples();
    kryo.setRegistrationRequired(false);
    kryo.setReferences(true);
    kryo.setInstantiatorStrategy(new DefaultInstantiatorStrategy(new StdInstantiatorStrategy()));
  }

  static Sample toRecord(Trial trial, TopologyContext task) {
    Sample sample = new Sample(trial, task.getThisComponentId(), task.getThisTaskIndex());
    Progress.OF_PROCESS.samples.add(sample);
    return sample;
  }

  static Sample toReplay(Trial trial, TopologyContext task) {
    Sample sample = new Sample(trial, task.getThisComponentId(), task.getThisTaskIndex());
    try {
      if (Files.exists(sample.file)) { // Else the spout had not opened when the recording ended.
        sample.emits.addAll(List.of(Exchange.read(sample.file, Emit[].class)));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Progress.OF_PROCESS.toReplay.add(sample.emits.size());
    return sample;
  }

  synchronized void add(
      String stream, @Nullable Integer task, boolean isTracked, long batch, List<Object> values) {
    try (Output bytes = new Output(256, -1)) {
      kryo.writeObject(bytes, values.toArray(new Object[0]));
      emits.add(new Emit(stream, task, isTracked, batch, bytes.toBytes()));
      Progress.OF_PROCESS.spoutTuples.increment();
    } catch (KryoException | InaccessibleObjectException e) {
      Progress.OF_PROCESS.fail("A value of '" + component + "' cannot be recorded: " + e);
    }
  }

  synchronized boolean isFull() {
    return emits.size() >= limit;
  }

  /** Returns how many tuples it has. */
  synchronized int save() throws IOException {
    Exchange.write(file, emits.toArray(new Emit[0]));
    return emits.size();
  }

  List<Emit> emits() {
    return emits;
  }

  /** New objects each time, which count as a spout's tuple. */
  List<Object> take(Emit emit) {
    Progress.OF_PROCESS.spoutTuples.increment();
    return new Values(kryo.readObject(new Input(emit.values()), Object[].class));
  }
}
