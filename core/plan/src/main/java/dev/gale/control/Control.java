package dev.gale.control;

import dev.gale.store.Document;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What Nimbus can change about a running topology. Workers always get the whole of it.
 *
 * @param logLevels by the logger's name
 * @param blobVersions by key; a worker that has an older version fetches the blob again
 * @param eventPercents how many emits in a hundred go to the event loggers, by component or for
 *     {@link #ALL_COMPONENTS}
 * @param killAt set once the topology is killed, to when its job is to be cancelled
 * @param notice what its operator should know, such as why the last rebalance was undone
 * @param resumedAt when it was submitted, if it has the id of an earlier run
 */
@RecordBuilder
public record Control(
    boolean active,
    Map<String, String> credentials,
    Map<String, LoggerSetting> logLevels,
    Map<String, Long> blobVersions,
    Map<String, Double> eventPercents,
    @Nullable Instant killAt,
    @Nullable String notice,
    Handover handover,
    List<SamplingRequest> samplingRequests,
    @Nullable Instant resumedAt)
    implements ControlBuilder.With {
  /** While one job takes over from another, nothing that either does is committed. */
  public enum Handover {
    NONE,
    /** The old job's last savepoint is being taken. */
    SAVING,
    /** The new job opens its components, although it is inactive. */
    TRIAL,
    /** The new job waits until it is certain to be the topology's only one. */
    STANDBY
  }

  public static final String ALL_COMPONENTS = "";

  public Control {
    samplingRequests = List.copyOf(samplingRequests);
    eventPercents = Map.copyOf(eventPercents);
    credentials = Map.copyOf(credentials);
    logLevels = Map.copyOf(logLevels);
    blobVersions = Map.copyOf(blobVersions);
  }

  public Control(boolean active, Map<String, String> credentials) {
    this(
        active,
        credentials,
        Map.of(),
        Map.of(),
        Map.of(),
        null,
        null,
        Handover.NONE,
        List.of(),
        null);
  }

  public Control withEventPercent(String component, double percent) {
    Map<String, Double> percents = new HashMap<>(eventPercents);
    percents.put(component, percent);
    return withEventPercents(percents);
  }

  public double eventPercentOf(String component) {
    return eventPercents.getOrDefault(component, eventPercents.getOrDefault(ALL_COMPONENTS, 0.0));
  }

  /** Whether spouts and bolts that have not opened yet should. */
  public boolean opensComponents() {
    return active || handover == Handover.TRIAL;
  }

  /** Whether the process that deployed the job has yet to let it run. */
  public boolean isUnconfirmed() {
    return handover == Handover.TRIAL || handover == Handover.STANDBY;
  }

  /** A second kill can bring the end nearer, but not put it off. */
  public Control killedAt(Instant deadline) {
    Instant earliest = killAt != null && killAt.isBefore(deadline) ? killAt : deadline;
    return withActive(false).withKillAt(earliest);
  }

  public byte[] toBytes() {
    Map<String, Object> levels = new HashMap<>();
    logLevels.forEach((logger, setting) -> levels.put(logger, setting.toFields()));
    Map<String, Object> fields = new HashMap<>();
    fields.put("active", active);
    fields.put("credentials", credentials);
    fields.put("logLevels", levels);
    fields.put("blobVersions", blobVersions);
    fields.put("eventPercents", eventPercents);
    if (!samplingRequests.isEmpty()) {
      fields.put("watches", samplingRequests.stream().map(SamplingRequest::toFields).toList());
    }
    if (killAt != null) {
      fields.put("killAt", killAt.toEpochMilli());
    }
    if (resumedAt != null) {
      fields.put("resumedAt", resumedAt.toEpochMilli());
    }
    if (notice != null) {
      fields.put("notice", notice);
    }
    if (handover != Handover.NONE) {
      fields.put("handover", handover.name());
    }
    return Document.encode(fields);
  }

  public static Control fromBytes(byte[] bytes) {
    Document stored = Document.decode("A topology's control state", bytes);
    return new Control(
        stored.flag("active"),
        stored.entries("credentials", Document::text),
        stored.entries("logLevels", (levels, logger) -> LoggerSetting.of(levels.child(logger))),
        stored.entries("blobVersions", Document::number),
        stored.entries("eventPercents", Document::fraction),
        stored.has("killAt") ? Instant.ofEpochMilli(stored.number("killAt")) : null,
        stored.has("notice") ? stored.text("notice") : null,
        stored.has("handover") ? stored.constant("handover", Handover.class) : Handover.NONE,
        stored.has("watches")
            ? stored.children("watches").stream().map(SamplingRequest::of).toList()
            : List.of(),
        stored.has("resumedAt") ? Instant.ofEpochMilli(stored.number("resumedAt")) : null);
  }

  @Override
  public String toString() {
    return "Control[active=" + active + ", credentials for " + credentials.keySet() + "]";
  }
}
