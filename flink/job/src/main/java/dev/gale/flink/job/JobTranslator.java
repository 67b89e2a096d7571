package dev.gale.flink.job;

import dev.gale.bridge.Deployment;
import dev.gale.bridge.state.Checkpointing;
import dev.gale.bridge.state.StateStore;
import dev.gale.flink.control.JobShape;
import dev.gale.flink.control.Launch;
import dev.gale.flink.control.VertexName;
import dev.gale.flink.state.CheckpointFolder;
import dev.gale.flink.state.CheckpointOptions;
import dev.gale.flink.task.PortFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamUtils;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.operators.OneInputStreamOperatorFactory;

/**
 * Turns a deployment into a Flink job: a vertex for each component unless it is large, two of
 * Gale's own for the feedback channel, and one for managed state. Every vertex has one subtask in
 * each worker's slot. The head also feeds the components that have no input, with barriers only,
 * which makes the job one failover region.
 */
public final class JobTranslator {
  private static final String CO_LOCATION_GROUP = "workers";

  private final Launch launch;
  private final List<SingleOutputStreamOperator<Tuple2<Integer, byte[]>>> ports = new ArrayList<>();

  /** Sets a topology's names apart from the others in its job. Empty if the job is its own. */
  private final String scope;

  private JobTranslator(Launch launch, String scope) {
    this.launch = launch;
    this.scope = scope;
  }

  /** The user's Flink options beat Gale's defaults. */
  public static void translate(Launch launch, StreamExecutionEnvironment flink) {
    flink.configure(optionsOf(launch));
    flink.setParallelism(launch.deployment().workers());
    new JobTranslator(launch, "").addVertices(flink);
  }

  /**
   * Adds a topology to someone else's job, whose options it leaves alone.
   *
   * @param border gets barriers and no records, and has a subtask in each worker's slot
   */
  public static <T> SingleOutputStreamOperator<T> embed(
      Launch launch,
      StreamExecutionEnvironment flink,
      TypeInformation<T> type,
      OneInputStreamOperatorFactory<Tuple2<Integer, byte[]>, T> border) {
    JobTranslator translator = new JobTranslator(launch, launch.deployment().name() + "/");
    translator.addVertices(flink);
    // The Table API leaves out of its job whatever its input does not depend on.
    DataStream<Tuple2<Integer, byte[]>> barriers =
        translator.ports.stream()
            .map(port -> port.getSideOutput(VertexName.BORDER.tag()).forward())
            .reduce((left, right) -> left.union(right))
            .orElseThrow();
    var operator = barriers.transform("rows", type, border);
    translator.pin(operator, VertexName.BORDER.uid());
    return operator;
  }

  private static Configuration optionsOf(Launch launch) {
    Checkpointing checkpointing = launch.deployment().checkpointing();
    Configuration config = jobDefaults();
    if (checkpointing != null) {
      config.addAll(CheckpointOptions.defaults(checkpointing));
    }
    config.addAll(Configuration.fromMap(launch.flinkOptions()));
    if (checkpointing != null) {
      config.addAll(
          CheckpointOptions.required(checkpointing, CheckpointFolder.of(launch).orElseThrow()));
    }
    config.set(PipelineOptions.NAME, FlinkJob.NAME_PREFIX + launch.deployment().name());
    return config;
  }

  private static Configuration jobDefaults() {
    Configuration config = new Configuration();
    // Storm restarts without limit; Flink without checkpoints would not restart at all.
    config.set(RestartStrategyOptions.RESTART_STRATEGY, "exponential-delay");
    // By Flink's defaults, a few failures in an hour would make each restart wait for a minute.
    config.set(
        RestartStrategyOptions.RESTART_STRATEGY_EXPONENTIAL_DELAY_INITIAL_BACKOFF,
        Duration.ofMillis(250));
    config.set(
        RestartStrategyOptions.RESTART_STRATEGY_EXPONENTIAL_DELAY_MAX_BACKOFF,
        Duration.ofSeconds(10));
    config.set(
        RestartStrategyOptions.RESTART_STRATEGY_EXPONENTIAL_DELAY_RESET_BACKOFF_THRESHOLD,
        Duration.ofSeconds(10));
    // Ports flush for themselves, which saves Flink's timer thread on every edge.
    config.set(ExecutionOptions.BUFFER_TIMEOUT_ENABLED, false);
    config.set(PipelineOptions.AUTO_WATERMARK_INTERVAL, Duration.ZERO);
    return config;
  }

  private void addVertices(StreamExecutionEnvironment flink) {
    SingleOutputStreamOperator<Tuple2<Integer, byte[]>> source =
        flink.fromSource(
            new IdleSource<>(), WatermarkStrategy.noWatermarks(), "Gale", VertexName.RECORD_TYPE);
    pin(source, "gale:__source");
    var head =
        source.transform(
            "workers", VertexName.RECORD_TYPE, PortFactory.head(launch, scope.isEmpty()));
    pin(head, VertexName.HEAD.uid());
    vertex(edge(head, VertexName.FEEDBACK), VertexName.FEEDBACK, "Gale acks, credits and loops");

    Checkpointing checkpointing = launch.deployment().checkpointing();
    if (checkpointing != null && checkpointing.hasState()) {
      var barriers =
          DataStreamUtils.reinterpretAsKeyedStream(
              head.getSideOutput(VertexName.STATE.tag()), record -> record.f0, Types.INT);
      var state =
          barriers
              .transform(
                  "Gale managed state",
                  VertexName.RECORD_TYPE,
                  PortFactory.state(launch, checkpointing.restore()))
              .setMaxParallelism(StateStore.KEY_GROUPS);
      pin(state, VertexName.STATE.uid());
      ports.add(state);
    }

    Map<String, SingleOutputStreamOperator<Tuple2<Integer, byte[]>>> vertices = new HashMap<>();
    for (Deployment.Vertex component : new JobShape(launch.deployment()).componentVertices()) {
      VertexName port = new VertexName(component.component());
      DataStream<Tuple2<Integer, byte[]>> input =
          component.inputs().stream()
              .map(from -> edge(Objects.requireNonNull(vertices.get(from)), port))
              .reduce((left, right) -> left.union(right))
              .orElseGet(() -> head.getSideOutput(port.tag()).forward());
      vertices.put(port.name(), vertex(input, port, port.name()));
    }
  }

  private static DataStream<Tuple2<Integer, byte[]>> edge(
      SingleOutputStreamOperator<Tuple2<Integer, byte[]>> from, VertexName to) {
    return from.getSideOutput(to.tag())
        .partitionCustom((Integer worker, int workers) -> worker, record -> record.f0);
  }

  private SingleOutputStreamOperator<Tuple2<Integer, byte[]>> vertex(
      DataStream<Tuple2<Integer, byte[]>> input, VertexName port, String name) {
    var vertex = input.transform(name, VertexName.RECORD_TYPE, new PortFactory(port, launch));
    pin(vertex, port.uid());
    ports.add(vertex);
    return vertex;
  }

  private void pin(SingleOutputStreamOperator<?> operator, String uid) {
    operator.uid(scope + uid).setParallelism(launch.deployment().workers());
    if (!scope.isEmpty()) {
      operator.name(scope + operator.getName());
    }
    operator.getTransformation().setCoLocationGroupKey(scope + CO_LOCATION_GROUP);
  }
}
