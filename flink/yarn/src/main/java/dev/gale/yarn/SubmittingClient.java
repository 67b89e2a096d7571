package dev.gale.yarn;

import dev.gale.bridge.ClusterException;
import java.io.IOException;
import java.util.function.Consumer;
import org.apache.flink.client.deployment.ClusterSpecification;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.yarn.configuration.YarnConfigOptions;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.client.api.YarnClientApplication;
import org.apache.hadoop.yarn.client.api.impl.YarnClientImpl;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.jspecify.annotations.Nullable;

/**
 * The client that Flink deploys one application through. Flink offers no other hook into those
 * steps.
 */
final class SubmittingClient extends YarnClientImpl {
  private final Configuration options;
  private final ClusterSpecification sizes;
  private final Consumer<ApplicationReport> whileWaiting;
  private volatile @Nullable ApplicationId applicationId;
  private volatile boolean isSubmitted;

  /** Flink's wait for the JobManager ends if {@code whileWaiting} throws. */
  SubmittingClient(
      Configuration options, ClusterSpecification sizes, Consumer<ApplicationReport> whileWaiting) {
    this.options = options;
    this.sizes = sizes;
    this.whileWaiting = whileWaiting;
  }

  @Nullable ApplicationId applicationId() {
    return applicationId;
  }

  @Override
  public YarnClientApplication createApplication() throws YarnException, IOException {
    YarnClientApplication created = super.createApplication();
    applicationId = created.getNewApplicationResponse().getApplicationId();
    Resource most = created.getNewApplicationResponse().getMaximumResourceCapability();
    check("The JobManager", sizes.getMasterMemoryMB(), most.getMemorySize(), "MB", "-yjm");
    check(
        "Each worker",
        sizes.getTaskManagerMemoryMB(),
        most.getMemorySize(),
        "MB",
        "the worker's heap or -ytm");
    check(
        "Each worker",
        options.get(YarnConfigOptions.VCORES),
        most.getVirtualCores(),
        "vcores",
        "the topology's CPU hints or " + YarnConfigOptions.VCORES.key());
    return created;
  }

  private static void check(String who, long needed, long most, String unit, String setting) {
    if (needed > most) {
      throw new ClusterException(
          "%s needs a container of %d %s, but YARN allows at most %d. Lower %s, or raise yarn.scheduler.maximum-allocation-%s."
              .formatted(who, needed, unit, most, setting, unit.equals("MB") ? "mb" : unit),
          null);
    }
  }

  @Override
  public ApplicationId submitApplication(ApplicationSubmissionContext application)
      throws YarnException, IOException {
    // Without high availability Flink would count lost JobManagers over the topology's whole life.
    application.setAttemptFailuresValidityInterval(
        options.get(YarnConfigOptions.APPLICATION_ATTEMPT_FAILURE_VALIDITY_INTERVAL));
    ApplicationId id = super.submitApplication(application);
    isSubmitted = true;
    return id;
  }

  @Override
  public ApplicationReport getApplicationReport(ApplicationId id)
      throws YarnException, IOException {
    ApplicationReport report = super.getApplicationReport(id);
    if (isSubmitted) {
      whileWaiting.accept(report);
    }
    return report;
  }
}
