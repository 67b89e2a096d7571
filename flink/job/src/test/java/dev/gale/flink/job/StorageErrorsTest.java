package dev.gale.flink.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.bridge.Deadline;
import dev.gale.flink.control.Launch;
import dev.gale.flink.control.Messages;
import dev.gale.flink.coordinator.TopologyCoordinator;
import dev.gale.flink.internal.FlinkInternals;
import dev.gale.process.parent.TaskManagerSetup.Place;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.flink.api.common.JobID;
import org.apache.flink.client.program.ClusterClient;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.FileSystemFactory;
import org.apache.flink.core.fs.local.LocalFileSystem;
import org.apache.flink.core.plugin.PluginManager;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.operators.coordination.OperatorCoordinator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A JobManager outlasts the errors of its storage. */
class StorageErrorsTest {
  @TempDir Path root;
  private final AtomicInteger errorsToCome = new AtomicInteger();
  private Launch launch;
  private Path controlFile;

  @BeforeEach
  void useAFlakyStorage() {
    FileSystem.initialize(
        new Configuration(),
        new PluginManager() {
          @Override
          public <P> Iterator<P> load(Class<P> service) {
            return List.of(service.cast(new Flaky())).iterator();
          }
        });
    launch = Launch.of(WorkersStartTest.deployment(null), Map.of(), "flaky://" + root);
    controlFile = root.resolve(launch.folder()).resolve("gale-control.v1");
  }

  @AfterEach
  void forgetIt() {
    FileSystem.initialize(new Configuration(), null);
  }

  @ParameterizedTest
  @EnumSource(names = {"CONTAINER", "POD"})
  void newJobManagerFindsItsCheckpoint(Place place) throws Exception {
    Path checkpoint = root.resolve("checkpoints/name/" + launch.id() + "/chk-7");
    Files.writeString(Files.createDirectories(checkpoint).resolve("_metadata"), "whole");
    errorsToCome.set(3);
    StreamExecutionEnvironment flink = new StreamExecutionEnvironment();

    JobMain.resumeOwnCheckpoint(launch, place, flink);

    assertThat(flink.getConfiguration().get(StateRecoveryOptions.SAVEPOINT_PATH))
        .endsWith(checkpoint.toString());
    assertThat(errorsToCome.get()).isNegative();
  }

  @Test
  void checkpointThatFlinkCannotReadIsToldFromOtherFailures() throws Exception {
    Files.writeString(root.resolve("_metadata"), "cut short");
    Configuration options = new Configuration();
    options.set(RestOptions.BIND_ADDRESS, "127.0.0.1");
    options.set(StateRecoveryOptions.SAVEPOINT_PATH, root.toUri().toString());
    var flink = StreamExecutionEnvironment.createLocalEnvironment(1, options);
    assertThatThrownBy(flink::executeAsync)
        .as("A job with no operator")
        .matches(failure -> !FlinkInternals.isFailureToSetUpJob(failure));

    flink.fromSequence(0, 1).sinkTo(new DiscardingSink<>());

    assertThatThrownBy(flink::executeAsync).matches(FlinkInternals::isFailureToSetUpJob);
  }

  @Test
  void newJobManagerFindsItsControlState() throws Exception {
    Files.createDirectories(controlFile.getParent());
    Files.writeString(controlFile, "inactive");
    errorsToCome.set(3);

    assertThat(ask(started(), new Messages.GetStatus()).control()).asString().isEqualTo("inactive");
  }

  @Test
  void damagedControlStateIsReported() throws Exception {
    Files.createDirectories(controlFile.getParent());
    Files.write(controlFile, new byte[9]);

    Messages.Status status = ask(started(), new Messages.GetStatus());

    assertThat(status.control()).isEqualTo(launch.deployment().control());
    assertThat(status.errors().get(0).stackTrace()).contains("gale-control.v1 is damaged");
  }

  @Test
  void commandThatCannotBeStoredTakesEffectAndIsStoredLater() throws Exception {
    OperatorCoordinator coordinator = started();
    Path obstacle = Files.createFile(root.resolve("jobs"));

    Messages.Status status = ask(coordinator, new Messages.SetControl("killed".getBytes(UTF_8)));
    assertThat(status.control()).asString().isEqualTo("killed");
    assertThat(status.errors().get(0).stackTrace()).contains("cannot be stored");

    Files.delete(obstacle);
    assertThat(Deadline.after(Duration.ofMinutes(1), "it").await(() -> Files.exists(controlFile)))
        .isTrue();
    assertThat(controlFile).hasContent("killed");
  }

  @Test
  void reserveIsFreedBeforeFlinkIsAskedToCancel() {
    DiskReserve.setAside(launch);
    Path reserve = controlFile.resolveSibling("reserve");
    assertThat(reserve).isNotEmptyFile();
    CompletableFuture<Object> end = new CompletableFuture<>();
    List<Boolean> wasHeld = new ArrayList<>();
    InvocationHandler flink =
        (proxy, method, arguments) -> {
          if (method.getName().equals("cancel")) {
            wasHeld.add(Files.exists(reserve));
            end.cancel(false);
          }
          return method.getName().equals("requestJobResult")
              ? end
              : CompletableFuture.completedFuture(launch);
        };
    Class<?>[] type = {ClusterClient.class};
    var client =
        (ClusterClient<?>) Proxy.newProxyInstance(getClass().getClassLoader(), type, flink);

    FlinkJob.attach(client, new JobID()).cancel();

    assertThat(wasHeld).containsExactly(false);
  }

  private OperatorCoordinator started() throws Exception {
    Map<String, Object> answers = Map.of("getJobID", new JobID(), "currentParallelism", 2);
    Class<?>[] type = {OperatorCoordinator.Context.class};
    Object context =
        Proxy.newProxyInstance(
            getClass().getClassLoader(), type, (proxy, call, args) -> answers.get(call.getName()));
    OperatorCoordinator coordinator =
        TopologyCoordinator.provider(new OperatorID(), launch)
            .create((OperatorCoordinator.Context) context);
    coordinator.start();
    return coordinator;
  }

  private static Messages.Status ask(OperatorCoordinator coordinator, Messages.Request request) {
    return (Messages.Status)
        ((TopologyCoordinator) coordinator).handleCoordinationRequest(request).join();
  }

  /** The local file system, under a scheme whose next few uses fail. */
  private final class Flaky implements FileSystemFactory {
    @Override
    public String getScheme() {
      return "flaky";
    }

    @Override
    public FileSystem create(URI uri) throws IOException {
      if (errorsToCome.decrementAndGet() >= 0) {
        throw new IOException("The storage is away");
      }
      return new LocalFileSystem();
    }
  }
}
