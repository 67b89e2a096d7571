package dev.gale.conformance.engine;

import dev.gale.flink.job.FlinkJob;
import dev.gale.flink.rest.RestApi;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;

/** An engine with a Flink that tests can look into. */
public interface FlinkEngine extends Engine {

  RestApi rest();

  /** Where the REST API has the job of the topology with this name. */
  default String jobPath(String topology) {
    for (JsonNode job : rest().get("/jobs/overview").path("jobs")) {
      if (job.path("name").asText().equals(FlinkJob.NAME_PREFIX + topology)) {
        return "/jobs/" + job.path("jid").asText();
      }
    }
    throw new AssertionError("Flink has no job for " + topology);
  }
}
