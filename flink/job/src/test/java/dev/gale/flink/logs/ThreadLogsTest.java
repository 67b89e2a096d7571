package dev.gale.flink.logs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.bridge.ClassPath;
import dev.gale.bridge.Deployment;
import dev.gale.bridge.WorkerSetup;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ThreadLogsTest {

  @Test
  void keepsWholeEntriesOfItsOwnThreadsOnly() {
    List<Deployment.Vertex> vertices = List.of(new Deployment.Vertex("c++", List.of()));
    Deployment words =
        new Deployment(
            "id",
            "words",
            1,
            vertices,
            ClassPath.INHERITED,
            WorkerSetup.DEFAULT,
            new byte[0],
            new byte[0]);
    List<String> log =
        List.of(
            "2027-01-02 10:00:00,001 INFO  [main] flink: Starting words",
            "2027-01-02 10:00:00,002 ERROR [words-c++[2-2]] com.acme.Bolt: failed",
            "\tat com.acme.Bolt.execute",
            "2027-01-02 10:00:00,003 INFO  com.acme.Hook [words-worker-0-start] - started",
            "2027-01-02 10:00:00,004 ERROR [words-2-c++[2-2]] com.acme.Bolt: another topology",
            "\tat com.acme.Bolt.execute");
    List<String> kept = new ArrayList<>();

    log.forEach(new ThreadLogs(words).filter(kept::add));

    assertThat(kept).isEqualTo(log.subList(1, 4));
  }
}
