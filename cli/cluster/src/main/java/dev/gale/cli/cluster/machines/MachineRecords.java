package dev.gale.cli.cluster.machines;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gale.bridge.RefusedException;
import dev.gale.bridge.Storage;
import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonProcessingException;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.DeserializationFeature;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.jspecify.annotations.Nullable;

/** What machines tell each other, in the storage's folder {@code machines}. Thread-safe. */
public record MachineRecords(Storage storage) {
  /** Each machine reports this often, and counts as silent after several times as long. */
  public static final Duration REPORT_PERIOD = Duration.ofSeconds(10);

  private static final Duration SILENCE = Duration.ofSeconds(45);
  private static final String CLUSTER_ID = "cluster-id";
  private static final String ZOOKEEPER = "zookeeper-servers";
  private static final String ROOT = "machines";
  private static final String REPORT = "report.json";
  private static final String DRAINED = "drained";
  private static final String REQUEST = "restart-request";
  private static final String ANSWER = "restart-answer.json";
  private static final ObjectMapper JSON =
      new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

  /**
   * A supervisor's word on its machine.
   *
   * @param isDrained whether it has learned that, and its TaskManagers have ended
   * @param taskManagers by Flink's ids; those that should run
   * @param faults such as "server is down"
   */
  public record Report(
      long atMillis, boolean isDrained, List<String> taskManagers, List<String> faults) {}

  /** {@code report} is null if the machine is silent or has stopped. */
  public record Member(String host, boolean isDrained, @Nullable Report report) {}

  /** How the restart went that {@code request} asked for. */
  public record Answer(String request, boolean succeeded, String output) {}

  public void requireNoClaimButBy(@Nullable String clusterId) throws IOException {
    if (read(CLUSTER_ID).filter(id -> !id.equals(clusterId)).isPresent()) {
      throw new RefusedException(
          "gale.storage.dir belongs to a cluster of several machines, with other keys than are beside storm.yaml. Copy that cluster's 'keys' folder there, or name another storage.");
    }
  }

  public void claim(String clusterId) throws IOException {
    write(CLUSTER_ID, clusterId);
  }

  /** A folder that is not mounted would look like an empty storage. */
  public void requireClaimBy(String clusterId) throws IOException {
    if (read(CLUSTER_ID).filter(clusterId::equals).isEmpty()) {
      throw new RefusedException(
          "gale.storage.dir is not the storage that 'gale cluster init' set up for these keys. Every machine must see the same one. Is it mounted here?");
    }
  }

  /** ZooKeeper is the record of what runs, so with another one every topology would be gone. */
  public void moveToZooKeeper(List<String> servers) throws IOException {
    List<String> before = read(ZOOKEEPER).map(text -> text.lines().toList()).orElse(servers);
    long kept = servers.stream().filter(before::contains).count();
    if (2 * kept <= Math.max(before.size(), servers.size())
        && !storage.list("topologies").isEmpty()) {
      throw new RefusedException(
          "The topologies are on record in the ZooKeeper at %s, and would be lost with %s. Keep most of its machines, or kill the topologies first. If these are the same under other names, delete '%s' in gale.storage.dir."
              .formatted(String.join(", ", before), String.join(", ", servers), ZOOKEEPER));
    }
    write(ZOOKEEPER, String.join("\n", servers));
  }

  /** Those that have reported or are drained, after the {@code required} ones. */
  public List<Member> members(List<String> required, Instant now) throws IOException {
    Set<String> hosts = new LinkedHashSet<>(required);
    hosts.addAll(storage.list(ROOT));
    List<Member> members = new ArrayList<>();
    for (String host : hosts) {
      Optional<Report> report = readJson(fileOf(host, REPORT), Report.class);
      boolean isDrained = isDrained(host);
      if (report.isPresent() || isDrained || required.contains(host)) {
        long since = now.minus(SILENCE).toEpochMilli();
        members.add(
            new Member(host, isDrained, report.filter(it -> it.atMillis() >= since).orElse(null)));
      }
    }
    return members;
  }

  public void report(String host, Report report) throws IOException {
    write(fileOf(host, REPORT), JSON.writeValueAsString(report));
  }

  /** A machine that was stopped on purpose is not missed. */
  public void leave(String host) throws IOException {
    storage.delete(fileOf(host, REPORT));
  }

  public boolean isDrained(String host) throws IOException {
    return read(fileOf(host, DRAINED)).isPresent();
  }

  public void setDrained(String host, boolean isDrained) throws IOException {
    if (isDrained) {
      write(fileOf(host, DRAINED), "");
    } else {
      storage.delete(fileOf(host, DRAINED));
    }
  }

  /** Returns what the {@link Answer} will name. */
  public String requestRestart(String host) throws IOException {
    String request = UUID.randomUUID().toString();
    write(fileOf(host, REQUEST), request);
    return request;
  }

  /** Removes it too, so that it is carried out once at most. */
  public Optional<String> takeRestartRequest(String host) throws IOException {
    Optional<String> request = read(fileOf(host, REQUEST));
    if (request.isPresent()) {
      storage.delete(fileOf(host, REQUEST));
    }
    return request;
  }

  public void answer(String host, Answer answer) throws IOException {
    write(fileOf(host, ANSWER), JSON.writeValueAsString(answer));
  }

  public Optional<Answer> answerTo(String host, String request) throws IOException {
    return readJson(fileOf(host, ANSWER), Answer.class).filter(it -> it.request().equals(request));
  }

  private static String fileOf(String host, String name) {
    return ROOT + "/" + host + "/" + name;
  }

  private <T> Optional<T> readJson(String path, Class<T> type) throws IOException {
    Optional<String> text = read(path);
    try {
      return text.isEmpty() ? Optional.empty() : Optional.of(JSON.readValue(text.get(), type));
    } catch (JsonProcessingException damaged) {
      return Optional.empty();
    }
  }

  private Optional<String> read(String path) throws IOException {
    try (InputStream content = storage.read(path)) {
      return Optional.of(new String(content.readAllBytes(), UTF_8));
    } catch (FileNotFoundException absent) {
      return Optional.empty();
    }
  }

  private void write(String path, String text) throws IOException {
    storage.write(path, new ByteArrayInputStream(text.getBytes(UTF_8)));
  }
}
