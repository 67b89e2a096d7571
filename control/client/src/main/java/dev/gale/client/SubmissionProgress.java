package dev.gale.client;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.RefusedException;
import dev.gale.client.NimbusProxy.Call;
import dev.gale.nimbus.admission.StateRequest;
import dev.gale.nimbus.calls.StartingState;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.thrift.TException;
import org.jspecify.annotations.Nullable;

/** Shows uploads and deployments as they pass, since StormSubmitter is the user's to call. */
final class SubmissionProgress {

  private record Upload(AtomicLong bytes, Progress progress) {
    static Upload start() {
      AtomicLong bytes = new AtomicLong();
      return new Upload(
          bytes, new Progress(() -> "Uploading: " + Progress.megabytes(bytes.get()) + " so far"));
    }
  }

  private final Nimbus.Iface target;
  private final Nimbus.Iface watched;
  private final Map<Object, Upload> uploadsBySession = new ConcurrentHashMap<>();
  private final boolean isUpgrade;
  private volatile boolean submitted;

  /** {@code isUpgrade} says that the name which is submitted is meant to be taken. */
  SubmissionProgress(Nimbus.Iface target, boolean isUpgrade) {
    this.isUpgrade = isUpgrade;
    this.target = target;
    this.watched = NimbusProxy.of(this::watch);
  }

  Nimbus.Iface nimbus() {
    return watched;
  }

  boolean hasSubmitted() {
    return submitted;
  }

  private @Nullable Object watch(Call call) throws Throwable {
    switch (call.method().getName()) {
      case "submitTopology", "submitTopologyWithOpts" -> {
        return submit(call);
      }
      case "uploadChunk", "uploadBlobChunk" ->
          uploadsBySession
              .computeIfAbsent(call.args()[0], session -> Upload.start())
              .bytes()
              .addAndGet(((ByteBuffer) call.args()[1]).remaining());
      case "finishFileUpload", "finishBlobUpload", "cancelBlobUpload" -> {
        Upload upload = uploadsBySession.remove(call.args()[0]);
        if (upload != null) {
          upload.progress().close();
        }
      }
      case "isTopologyNameAllowed" -> {
        if (isUpgrade) {
          return true;
        }
      }
      default -> {}
    }
    return call.on(target);
  }

  private @Nullable Object submit(Call call) throws Throwable {
    String name = (String) call.args()[0];
    Optional<StartingState> before = isUpgrade ? stateOf(name) : Optional.empty();
    try (Progress deploying =
        Progress.of((isUpgrade ? "Upgrading '" : "Deploying '") + name + "'")) {
      call.on(target);
    }
    submitted = true;
    before.ifPresent(state -> showState(name, state, (String) call.args()[2]));
    System.out.println("Finished submitting topology: " + name); // Scripts look for Storm's words.
    return null;
  }

  private void showState(String name, StartingState before, String jsonConf) {
    Set<String> dropped = StateRequest.in(Map.of(), jsonConf).dropped();
    stateOf(name)
        .map(after -> after.afterUpgradeOf(before, dropped))
        .orElse(List.of("Nimbus did not say what state it has started from."))
        .forEach(line -> Progress.CONSOLE.info("{}: {}", name, line));
  }

  /** Whatever keeps this from being known is for the submit itself to report. */
  private Optional<StartingState> stateOf(String name) {
    try {
      return Optional.of(StartingState.ask(target, name));
    } catch (TException | ClusterException | RefusedException e) {
      return Optional.empty();
    }
  }
}
