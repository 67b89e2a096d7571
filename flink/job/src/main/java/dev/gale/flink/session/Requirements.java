package dev.gale.flink.session;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.Deadline;
import dev.gale.flink.rest.FlinkCalls;
import dev.gale.flink.rest.RestApi;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;

/** What a session cluster must offer. Checked before anything is sent to it. */
public final class Requirements {
  private static final int FLINK_MAJOR = 2;
  private static final int OLDEST_JAVA = 17;

  private static final Pattern FLINK_VERSION = Pattern.compile("(\\d{1,4})\\..*");

  /** As in "OpenJDK 64-Bit Server VM - Debian - 17/17.0.21+9". */
  private static final Pattern JAVA_VERSION = Pattern.compile(" - ((\\d{1,4})[\\d.]*)/");

  private static final String TAKES_NO_JARS =
      "takes no jars over REST. It must be a session cluster, with web.submit.enable: true";

  /** The slots of a topology that was just killed come free a moment later. */
  private static final Duration SLOT_WAIT = Duration.ofSeconds(3);

  /**
   * A topology's need of slots.
   *
   * @param held those that its present job will give up
   */
  record Demand(String name, int workers, int held) {}

  private Requirements() {}

  /** What keeps a cluster with these options from running topologies, as in "It has ...". */
  public static Optional<String> obstacleIn(Map<String, String> clusterOptions) {
    if ("adaptive".equalsIgnoreCase(clusterOptions.get("jobmanager.scheduler"))) {
      return Optional.of(
          "has jobmanager.scheduler: adaptive, which may run fewer workers than a topology is laid"
              + " out for. Use a cluster with the default scheduler");
    }
    return "false".equalsIgnoreCase(clusterOptions.get("web.submit.enable"))
        ? Optional.of(TAKES_NO_JARS)
        : Optional.empty();
  }

  static void checkAnswers(RestApi flink) {
    if (!flink.get("/config").has("flink-version")) {
      throw refusal(flink, "does not look like Flink's REST API");
    }
  }

  static void check(RestApi flink, Demand demand) {
    JsonNode dashboard = flink.get("/config");
    checkFlink(flink, dashboard.path("flink-version").asText());
    checkJava(flink, flink.get("/jobmanager/environment").at("/jvm/version").asText());
    if (!dashboard.at("/features/web-submit").asBoolean()) {
      throw refusal(flink, TAKES_NO_JARS);
    }
    Map<String, String> options = optionsOf(flink);
    Optional<String> obstacle = obstacleIn(options);
    if (obstacle.isPresent()) {
      throw refusal(flink, obstacle.get());
    }
    if (!options.getOrDefault("execution.target", "").matches("(yarn|kubernetes)-session")) {
      checkSlots(flink, demand);
    }
  }

  static Map<String, String> optionsOf(RestApi flink) {
    Map<String, String> options = new HashMap<>();
    flink
        .get("/jobmanager/config")
        .forEach(option -> options.put(option.path("key").asText(), option.path("value").asText()));
    return options;
  }

  private static void checkFlink(RestApi flink, String version) {
    Matcher parts = FLINK_VERSION.matcher(version);
    if (parts.matches() && Integer.parseInt(parts.group(1)) != FLINK_MAJOR) {
      throw refusal(flink, "is version %s. Gale needs Flink %d.x".formatted(version, FLINK_MAJOR));
    }
  }

  private static void checkJava(RestApi flink, String jvm) {
    Matcher version = JAVA_VERSION.matcher(jvm);
    if (version.find() && Integer.parseInt(version.group(2)) < OLDEST_JAVA) {
      throw refusal(
          flink,
          "runs on Java %s. Gale and Storm's client need Java %d or later"
              .formatted(version.group(1), OLDEST_JAVA));
    }
  }

  private static void checkSlots(RestApi flink, Demand demand) {
    for (Deadline deadline = FlinkCalls.deadline(SLOT_WAIT); ; deadline.pause()) {
      JsonNode overview = flink.get("/overview");
      int free = overview.path("slots-available").asInt();
      int total = overview.path("slots-total").asInt();
      if (Math.min(total, free + demand.held()) >= demand.workers()) {
        return;
      }
      if (deadline.hasPassed()) {
        String held = demand.held() == 0 ? "" : " and holds only " + demand.held();
        throw refusal(
            flink,
            "has %d of its %d slots free, but %s needs %d%s. Lower topology.workers, or add TaskManagers"
                .formatted(free, total, demand.name(), demand.workers(), held));
      }
    }
  }

  private static ClusterException refusal(RestApi flink, String why) {
    return new ClusterException("The cluster at " + flink.address() + " " + why + ".", null);
  }
}
