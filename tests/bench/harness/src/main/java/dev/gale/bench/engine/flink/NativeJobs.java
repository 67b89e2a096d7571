package dev.gale.bench.engine.flink;

import dev.gale.bench.probe.Probe;
import dev.gale.bench.probe.ProbeFiles;
import dev.gale.bench.probe.SourceAccount;
import dev.gale.bench.probe.Tally;
import dev.gale.bench.probe.TaskReport;
import dev.gale.bench.probe.WordCounts;
import dev.gale.bench.topology.Case;
import dev.gale.bench.topology.Sentences;
import dev.gale.bench.topology.SubmitCase;
import java.util.Map;
import org.HdrHistogram.Histogram;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.legacy.RichSinkFunction;
import org.apache.flink.streaming.api.functions.source.legacy.RichParallelSourceFunction;

/** The relay and the word count as one would write them for Flink: chained, with objects reused. */
@SuppressWarnings({"deprecation", "NullAway.Init"}) // The old source API is the faster one.
public final class NativeJobs {
  private NativeJobs() {}

  /** Takes the arguments of {@link SubmitCase}. */
  public static void main(String[] args) throws Exception {
    Map<String, Object> conf = Map.of(ProbeFiles.DIRECTORY_SETTING, args[2]);
    Configuration loopback =
        new Configuration()
            .set(RestOptions.BIND_ADDRESS, "127.0.0.1")
            .set(JobManagerOptions.BIND_HOST, "127.0.0.1")
            .set(TaskManagerOptions.BIND_HOST, "127.0.0.1");
    var env = StreamExecutionEnvironment.createLocalEnvironment(1, loopback);
    env.getConfig().enableObjectReuse();
    var numbers = env.addSource(new Numbers(conf));
    if (Case.valueOf(args[1]) == Case.CHAINED_RELAY_UNACKED) {
      var pair = Types.<Tuple2<String, Long>>TUPLE(Types.STRING, Types.LONG);
      numbers
          .map(number -> Tuple2.of("key", number), pair)
          .map(in -> Tuple2.of(in.f0, in.f1), pair)
          .addSink(new Sum(conf));
    } else {
      numbers
          .setParallelism(2)
          .map(Sentences::at, Types.STRING)
          .setParallelism(2)
          .flatMap(
              (sentence, out) -> {
                for (String word : sentence.split(" ", -1)) {
                  out.collect(word);
                }
              },
              Types.STRING)
          .setParallelism(2)
          .keyBy(word -> word, Types.STRING)
          .addSink(new Counts(conf))
          .setParallelism(2);
    }
    env.execute(args[0]);
  }

  private static final class Numbers extends RichParallelSourceFunction<Long> {
    private final Map<String, Object> conf;

    Numbers(Map<String, Object> conf) {
      this.conf = conf;
    }

    @Override
    public void run(SourceContext<Long> out) throws InterruptedException {
      SourceAccount account =
          new SourceAccount(conf, getRuntimeContext().getTaskInfo().getIndexOfThisSubtask());
      for (long number = 0; account.mayEmit(); number++) {
        account.emitted.add(number);
        out.collect(number);
      }
      Thread.sleep(Long.MAX_VALUE); // The job must last until its output has been checked.
    }

    @Override
    public void cancel() {}
  }

  private static final class Sum extends RichSinkFunction<Tuple2<String, Long>> {
    private final Map<String, Object> conf;
    private transient Tally received;

    Sum(Map<String, Object> conf) {
      this.conf = conf;
    }

    @Override
    public void open(OpenContext context) {
      received = new Tally();
      Probe.attach(conf, "sink", () -> new TaskReport.Numbers(received.total(), new Histogram(1)));
    }

    @Override
    public void invoke(Tuple2<String, Long> pair, Context context) {
      received.add(pair.f1);
    }
  }

  /** It counts as the Storm bolt does, which is faster than in Flink's keyed state. */
  private static final class Counts extends RichSinkFunction<String> {
    private final Map<String, Object> conf;
    private transient WordCounts counts;

    Counts(Map<String, Object> conf) {
      this.conf = conf;
    }

    @Override
    public void open(OpenContext context) {
      counts = new WordCounts();
      Probe.attach(
          conf,
          "count-" + getRuntimeContext().getTaskInfo().getIndexOfThisSubtask(),
          counts::report);
    }

    @Override
    public void invoke(String word, Context context) {
      counts.add(word);
    }
  }
}
