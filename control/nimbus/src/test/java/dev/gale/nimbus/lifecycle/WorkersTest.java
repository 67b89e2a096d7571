package dev.gale.nimbus.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.bridge.ClassPath;
import dev.gale.bridge.Deployment;
import dev.gale.bridge.WorkerSetup;
import dev.gale.bridge.cluster.Job;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class WorkersTest {
  private static final byte[] NONE = {};

  private long minutes;

  @Test
  void openingHasNoLimitWhileBoltsGoThroughTheirState() {
    var deployment =
        new Deployment(
            "id", "name", 1, List.of(), ClassPath.INHERITED, WorkerSetup.DEFAULT, NONE, NONE);
    InvocationHandler readsForTenMinutesAndHangs =
        (proxy, method, arguments) ->
            switch (method.getName()) {
              case "deployment" -> deployment;
              case "scannedEntries" -> Math.min(++minutes, 10);
              default -> List.of();
            };
    Job job =
        (Job)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Job.class},
                readsForTenMinutesAndHangs);

    assertThatThrownBy(() -> Workers.awaitOpening(job, () -> Instant.ofEpochSecond(60 * minutes)))
        .hasMessageContaining("did not all open in 120 s");
    assertThat(minutes).isEqualTo(13);
  }
}
