package dev.gale.conformance.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.generated.LocalAssignment;
import org.apache.storm.localizer.AsyncLocalizer;
import org.apache.storm.metric.StormMetricsRegistry;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MissingFilesTest {
  @Test
  void slotIsReleasedBeforeItsFilesHaveCome(@TempDir Path folder) throws Exception {
    MissingFilesAsStormExpects.install();
    Map<String, Object> conf = Utils.readDefaultConfig();
    conf.put(Config.STORM_LOCAL_DIR, folder.toString());
    StormMetricsRegistry metrics = new StormMetricsRegistry();

    AsyncLocalizer localizer = new AsyncLocalizer(conf, metrics);
    try {
      localizer.releaseSlotFor(new LocalAssignment("unfetched-1-1", List.of()), 6700);
    } finally {
      localizer.close();
    }

    String missed = "supervisor:local-resource-file-not-found-when-releasing-slot";
    assertThat(metrics.registerMeter(missed).getCount()).isOne();
  }
}
