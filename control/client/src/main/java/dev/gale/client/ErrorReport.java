package dev.gale.client;

import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.storm.generated.ErrorInfo;
import org.apache.storm.generated.GetInfoOptions;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.NotAliveException;
import org.apache.storm.generated.NumErrorsChoice;
import org.apache.storm.thrift.TException;
import org.jspecify.annotations.Nullable;

/**
 * What {@code get-errors} prints. As on Storm, a topology that is not running is part of the
 * report, and not a failure.
 *
 * @param latest by component; null if the topology is not running
 */
record ErrorReport(String name, @Nullable Map<String, ErrorInfo> latest) {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss z", Locale.ROOT);

  static ErrorReport ask(Nimbus.Iface nimbus, String name) throws TException {
    GetInfoOptions latestOnly = new GetInfoOptions();
    latestOnly.set_num_err_choice(NumErrorsChoice.ONE);
    Map<String, List<ErrorInfo>> all;
    try {
      all = nimbus.getTopologyInfoByNameWithOpts(name, latestOnly).get_errors();
    } catch (NotAliveException e) {
      return new ErrorReport(name, null);
    }
    Map<String, ErrorInfo> latest = new TreeMap<>();
    all.forEach((id, errors) -> errors.forEach(error -> latest.putIfAbsent(id, error)));
    return new ErrorReport(name, latest);
  }

  /** Storm's own, which scripts parse. */
  String toJson() {
    if (latest == null) {
      return Json.of(Map.of("Failure", "No topologies running with name " + name));
    }
    Map<String, String> texts = new TreeMap<>();
    latest.forEach((id, error) -> texts.put(id, error.get_error()));
    Map<String, Object> report = new LinkedHashMap<>();
    report.put("Topology Name", name);
    report.put("Comp-Errors", texts);
    return Json.of(report);
  }

  String toText(ZoneId zone) {
    if (latest == null) {
      return "Topology '%s' is not running. 'gale list' shows those that are.".formatted(name);
    }
    if (latest.isEmpty()) {
      return "Topology '%s' has reported no errors.".formatted(name);
    }
    return latest.entrySet().stream()
        .map(entry -> describe(entry.getKey(), entry.getValue(), zone))
        .collect(Collectors.joining("\n\n"))
        .replaceAll("[\\p{Cc}&&[^\\n\\t]]", "?"); // A topology's text must not steer the terminal.
  }

  private static String describe(String component, ErrorInfo error, ZoneId zone) {
    String time = TIME.format(Instant.ofEpochSecond(error.get_error_time_secs()).atZone(zone));
    String worker = error.is_set_host() ? ", on " + error.get_host() + ":" + error.get_port() : "";
    return "%s, at %s%s\n%s"
        .formatted(component, time, worker, error.get_error().indent(2).stripTrailing());
  }
}
