package dev.gale.formats;

import static dev.gale.formats.Fixture.CLUSTER;
import static dev.gale.formats.Fixture.filesIn;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ClusterStopIT {
  @Test
  void statusNamesTheWaitingTopologiesAndStopDropsThem() throws Exception {
    try (Fixture fixture = Fixture.unpack()) {
      Gale.Result status = Gale.run("cluster", "status");
      assertThat(status.out()).as(status.err()).contains("counts, dying, moving, paused");
      assertThat(status.status()).isEqualTo(3);

      assertThat(Gale.ok("cluster", "stop")).contains("Dropped", "counts, dying, moving, paused");
      assertThat(filesIn(CLUSTER.resolve("storage")))
          .hasSize(2)
          .allSatisfy(file -> assertThat(file.toString()).contains("/blobs/greeting-"));
    }
  }
}
