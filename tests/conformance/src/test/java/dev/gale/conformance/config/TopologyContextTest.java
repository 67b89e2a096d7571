package dev.gale.conformance.config;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.gale.conformance.kit.Bolts;
import dev.gale.conformance.kit.ConformanceTest;
import dev.gale.conformance.kit.Probe;
import dev.gale.conformance.kit.RunningTopology;
import dev.gale.conformance.kit.Spouts;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.generated.Grouping;
import org.apache.storm.generated.NullStruct;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.tuple.Fields;
import org.junit.jupiter.api.Test;

class TopologyContextTest extends ConformanceTest {

  @Test
  void contextDescribesTheTaskAndTheUsersTopology() throws Exception {
    Probe<Map<String, Object>> facts = new Probe<>();
    conf.setNumAckers(1);
    builder.setSpout("spout", Spouts.idle().fields("a", "b"));
    builder
        .setBolt(
            "middle",
            Bolts.acking().stream("side", "x", "y")
                .onPrepare(
                    task -> {
                      if (task.index() == 1) {
                        facts.add(factsOf(task.context()));
                      }
                    }),
            2)
        .fieldsGrouping("spout", new Fields("b"));
    builder.setBolt("sink", Bolts.acking()).allGrouping("middle", "side");
    RunningTopology topology = submit();

    assertThat(facts.awaitFirst())
        .containsOnly(
            entry("id", topology.id()),
            entry("component", "middle"),
            entry("task", 3),
            entry("tasks", List.of(2, 3)),
            entry("component of 1", "__acker"),
            entry("components", Set.of("spout", "middle", "sink")),
            entry(
                "sources",
                Map.of(new GlobalStreamId("spout", "default"), Grouping.fields(List.of("b")))),
            entry("targets", Map.of("side", Map.of("sink", Grouping.all(new NullStruct())))),
            entry("streams", Set.of("default", "side")),
            entry("side fields", List.of("x", "y")),
            entry("spout fields", List.of("a", "b")),
            entry("timeout", 600),
            entry("task in JSON", 3),
            entry("pid directory exists", true));
  }

  private static Map<String, Object> factsOf(TopologyContext context) {
    Map<String, Object> facts = new HashMap<>();
    facts.put("id", context.getStormId());
    facts.put("component", context.getThisComponentId());
    facts.put("task", context.getThisTaskId());
    facts.put("tasks", List.copyOf(context.getComponentTasks("middle")));
    facts.put("component of 1", context.getComponentId(1));
    facts.put("components", Set.copyOf(context.getComponentIds()));
    facts.put("sources", Map.copyOf(context.getThisSources()));
    facts.put("targets", Map.copyOf(context.getThisTargets()));
    facts.put("streams", Set.copyOf(context.getThisStreams()));
    facts.put("side fields", context.getThisOutputFields("side").toList());
    facts.put("spout fields", context.getComponentOutputFields("spout", "default").toList());
    facts.put("timeout", context.maxTopologyMessageTimeout());
    facts.put("task in JSON", ((Map<?, ?>) JSONValue.parse(context.toJSONString())).get("taskid"));
    facts.put("pid directory exists", Files.isDirectory(Path.of(context.getPIDDir())));
    return facts;
  }

  @Test
  void executorDataIsSharedByItsTasksAndTaskDataIsNot() throws Exception {
    Probe<String> seen = new Probe<>();
    builder.setSpout("spout", Spouts.idle());
    builder
        .setBolt(
            "bolt",
            Bolts.acking()
                .onPrepare(
                    task -> {
                      TopologyContext context = task.context();
                      seen.add(
                          task.index()
                              + " "
                              + context.getExecutorData("k")
                              + " "
                              + context.getTaskData("k"));
                      context.setExecutorData("k", task.index());
                      context.setTaskData("k", task.index());
                    }),
            2)
        .setNumTasks(3);
    submit();

    assertThat(seen.await(3)).containsExactlyInAnyOrder("0 null null", "1 0 null", "2 null null");
  }

  private record Place(int task, int port, List<Integer> neighbours) implements Serializable {}

  @Test
  void tasksOfAWorkerAgreeOnItsPortAndItsTasks() throws Exception {
    Probe<Place> places = new Probe<>();
    conf.setNumWorkers(3);
    conf.setNumAckers(0);
    builder.setSpout(
        "spout",
        Spouts.idle()
            .onOpen(
                task ->
                    places.add(
                        new Place(
                            task.id(),
                            task.context().getThisWorkerPort(),
                            List.copyOf(task.context().getThisWorkerTasks())))),
        6);
    submit();

    Map<Integer, List<Integer>> tasksByPort =
        places.await(6).stream().collect(groupingBy(Place::port, mapping(Place::task, toList())));
    assertThat(tasksByPort).hasSize(3);
    assertThat(places.values())
        .allSatisfy(
            p ->
                assertThat(p.neighbours())
                    .as("the worker's tasks, and its system task")
                    .containsAll(tasksByPort.get(p.port()))
                    .contains(-1)
                    .hasSize(tasksByPort.get(p.port()).size() + 1));
  }
}
