package dev.gale.yarn;

import dev.gale.application.Application;
import dev.gale.application.ClientOptions;
import dev.gale.application.Failures;
import dev.gale.application.Scheduler;
import dev.gale.flink.Target;
import dev.gale.flink.control.Launch;
import dev.gale.flink.storage.FlinkStorage;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.apache.flink.configuration.Configuration;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.hadoop.yarn.client.api.YarnClient;

/** Finds Gale's applications among YARN's by their tags. */
record YarnScheduler(Hadoop hadoop, YarnClient yarn, FlinkStorage storage, Target.Settings settings)
    implements Scheduler {
  static final String TAG = "gale";
  static final String LAUNCH_TAG = "gale-launch:";

  private static final EnumSet<YarnApplicationState> LIVE =
      EnumSet.range(YarnApplicationState.NEW, YarnApplicationState.RUNNING);

  static YarnScheduler connect(Hadoop hadoop, Target.Settings settings) {
    YarnClient yarn = YarnClient.createYarnClient();
    yarn.init(hadoop.config());
    yarn.start();
    try {
      Failures.attempt(noAnswer(hadoop), yarn::getYarnClusterMetrics);
      return new YarnScheduler(hadoop, yarn, hadoop.openStorage(settings.storageRoot()), settings);
    } catch (RuntimeException e) {
      yarn.stop();
      throw e;
    }
  }

  private static String noAnswer(Hadoop hadoop) {
    return "Cannot use the YARN ResourceManager at " + hadoop.resourceManagerName();
  }

  <T> T ask(Callable<T> request) {
    return Failures.attempt(noAnswer(hadoop), request);
  }

  @Override
  public ClientOptions clientOptions() {
    return YarnOptions.OF_CLIENT;
  }

  @Override
  public void check(Map<String, String> flinkOptions) {
    hadoop().requireLastingLogin(Configuration.fromMap(flinkOptions));
  }

  @Override
  public Set<String> liveLaunches() {
    return ask(() -> yarn.getApplications(null, LIVE, Set.of(TAG))).stream()
        .flatMap(report -> report.getApplicationTags().stream())
        .filter(tag -> tag.startsWith(LAUNCH_TAG))
        .map(tag -> tag.substring(LAUNCH_TAG.length()))
        .collect(Collectors.toSet());
  }

  List<ApplicationReport> tagged(Launch launch) {
    var anyState = EnumSet.allOf(YarnApplicationState.class);
    return ask(() -> yarn.getApplications(null, anyState, Set.of(LAUNCH_TAG + launch.id())));
  }

  @Override
  public Application applicationOf(Launch launch) {
    return new YarnApplication(this, launch);
  }

  @Override
  public void close() {
    yarn.stop();
  }
}
