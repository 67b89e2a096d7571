package dev.gale.flink.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.bridge.ClassPath;
import dev.gale.bridge.Deployment;
import dev.gale.bridge.WorkerSetup;
import dev.gale.flink.control.Launch;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobTranslatorTest {
  @ParameterizedTest
  @CsvSource({"6, 1, 8", "50, 5, 52", "51, 1, 2", "30, 40, 2", "200, 8, 2"})
  void onlyASmallTopologyHasAVertexForEachComponent(int components, int workers, int vertices) {
    List<Deployment.Vertex> pipeline =
        IntStream.range(0, components)
            .mapToObj(
                i -> new Deployment.Vertex("c" + i, i == 0 ? List.of() : List.of("c" + (i - 1))))
            .toList();
    Deployment deployment =
        new Deployment(
            "t-1",
            "t",
            workers,
            pipeline,
            ClassPath.INHERITED,
            WorkerSetup.DEFAULT,
            new byte[0],
            new byte[0]);
    var flink = new StreamExecutionEnvironment();

    JobTranslator.translate(Launch.of(deployment, Map.of(), null), flink);

    assertThat(flink.getStreamGraph().getJobGraph().getNumberOfVertices()).isEqualTo(vertices);
  }
}
