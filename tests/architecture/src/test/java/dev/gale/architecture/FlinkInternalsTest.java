package dev.gale.architecture;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Flink may change its internals in any release, so an upgrade must know where to look. */
class FlinkInternalsTest {
  private static final DescribedPredicate<JavaClass> INTERNAL =
      resideInAnyPackage(
          "org.apache.flink.runtime..",
          "org.apache.flink.streaming.runtime..",
          "org.apache.flink.streaming.api.graph..");

  private static final Set<String> USERS =
      Set.of(
          // Single calls, for everyone else.
          "dev.gale.flink.internal.FlinkInternals",
          // Starting and watching clusters and jobs.
          "dev.gale.application.JobManagerLink",
          "dev.gale.cli.cluster.DaemonCommands",
          "dev.gale.cli.cluster.FlinkSetup",
          "dev.gale.flink.EmbeddedCluster",
          "dev.gale.flink.job.JobWatch",
          "dev.gale.flink.rest.RestApi",
          "dev.gale.flink.session.ElectedLeader",
          "dev.gale.yarn.Hadoop",
          // Handlers on Flink's REST port.
          "dev.gale.flink.guard.CrossSiteFilter",
          "dev.gale.flink.guard.RestGuard",
          // The coordinator and its messages.
          "dev.gale.flink.control.Messages",
          "dev.gale.flink.coordinator.TopologyCoordinator",
          // State backends, and the files of savepoints.
          "dev.gale.flink.state.KeyedStore",
          "dev.gale.flink.state.SavedFiles",
          // Operators.
          "dev.gale.flink.task.HeadOperator",
          "dev.gale.flink.task.HostedWorker",
          "dev.gale.flink.task.PortFactory",
          "dev.gale.flink.task.PortOperator",
          "dev.gale.flink.task.RestoreMeter",
          "dev.gale.flink.task.StateOperator",
          "dev.gale.flink.task.TaskResources",
          "dev.gale.flink.task.TrafficMetrics",
          "dev.gale.datastream.bolt.BoltStreamOperator",
          "dev.gale.datastream.output.OutputOperator",
          "dev.gale.datastream.output.OutputQueue",
          "dev.gale.datastream.topology.TopologyOutput");

  @Test
  void onlyTheNamedClassesUseFlinksInternals() {
    noClasses()
        .that(DescribedPredicate.describe("this test does not name", type -> !isNamed(type)))
        .should()
        .dependOnClassesThat(INTERNAL)
        .because("a call belongs in FlinkInternals, or else its class in this test's list")
        .check(Product.CLASSES);
  }

  private static boolean isNamed(JavaClass type) {
    return USERS.contains(type.getName().replaceFirst("\\$.*", ""));
  }
}
