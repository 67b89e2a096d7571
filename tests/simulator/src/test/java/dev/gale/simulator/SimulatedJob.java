package dev.gale.simulator;

import dev.gale.control.Control;
import dev.gale.flink.control.Launch;
import dev.gale.flink.control.Messages;
import dev.gale.flink.coordinator.TopologyCoordinator;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.flink.api.common.JobID;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.operators.coordination.OperatorCoordinator;

/** Stands in for Flink's scheduler: holds the real coordinator, and restarts the job's tasks. */
final class SimulatedJob {
  interface Call {
    void on(TopologyCoordinator coordinator) throws Exception;
  }

  final SimulatedCheckpoints checkpoints;

  private final Simulation simulation;
  private final Launch launch;
  private final List<Subtask.Slot> slots = new ArrayList<>();
  private final EventLoop.Line mainThread;

  /** Null while no JobManager leads. */
  private TopologyCoordinator coordinator;

  private Control control;
  private Attempt attempt;
  private int attempts;

  SimulatedJob(Simulation simulation, Control first) {
    this.simulation = simulation;
    control = first;
    launch = Launch.of(simulation.scenario.deployment, Map.of(), null);
    mainThread = simulation.loop.new Line();
    checkpoints = new SimulatedCheckpoints(simulation, this);
    for (int i = 0; i < launch.deployment().workers(); i++) {
      slots.add(new Subtask.Slot());
    }
    restart(Attempt.Failure.OF_THE_JOB_MANAGER);
  }

  Attempt attempt() {
    return attempt;
  }

  void forEachWorker(Consumer<SimulatedWorker> action) {
    for (Subtask.Slot slot : slots) {
      if (slot.worker != null) {
        action.accept(slot.worker);
      }
    }
  }

  void call(Call call) {
    try {
      if (coordinator != null) {
        call.on(coordinator);
      }
    } catch (Exception e) {
      throw new AssertionError("The coordinator threw " + e, e);
    }
  }

  /** For what Flink's other threads have to tell the coordinator. It ends with its JobManager. */
  void onMainThread(Call call) {
    TopologyCoordinator meant = coordinator;
    mainThread.send(
        () -> {
          if (coordinator == meant) {
            call(call);
          }
        });
  }

  void setControl(Control latest) {
    simulation.trace.note("control", latest.active(), latest.handover());
    control = latest;
    call(
        leader ->
            leader.handleCoordinationRequest(new Messages.SetControl(latest.toBytes())).get());
  }

  void loseJobManager() {
    call(TopologyCoordinator::close);
    coordinator = null;
    checkpoints.abortAll();
  }

  void restart(Attempt.Failure failure) {
    checkpoints.abortAll();
    long restored = checkpoints.latestId();
    simulation.trace.note("restart from", restored);
    if (failure == Attempt.Failure.OF_THE_JOB_MANAGER) {
      coordinator = newCoordinator();
    }
    if (failure == Attempt.Failure.OF_A_TASK) {
      for (int subtask = 0; subtask < slots.size(); subtask++) {
        coordinator.subtaskReset(subtask, restored);
      }
    } else {
      call(leader -> leader.resetToCheckpoint(restored, checkpoints.latestManifest()));
    }
    if (failure == Attempt.Failure.OF_THE_JOB_MANAGER) {
      call(TopologyCoordinator::start);
      setControl(control); // It has no storage to read that from.
    }
    if (simulation.scenario.workersMayChangeSubtask()) {
      Collections.shuffle(slots, simulation.loop.random);
    }
    attempt = new Attempt(simulation, this, attempts++, slots);
  }

  private TopologyCoordinator newCoordinator() {
    Map<String, Object> answers =
        Map.of("getJobID", new JobID(1, 1), "currentParallelism", slots.size());
    Object context =
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {OperatorCoordinator.Context.class},
            (proxy, method, arguments) -> answers.get(method.getName()));
    try {
      return (TopologyCoordinator)
          TopologyCoordinator.provider(new OperatorID(1, 1), launch)
              .create((OperatorCoordinator.Context) context);
    } catch (Exception e) {
      throw new AssertionError(e);
    }
  }
}
