package dev.gale.simulator;

import dev.gale.bridge.worker.CheckpointParticipant;
import dev.gale.flink.control.Messages;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.flink.runtime.operators.coordination.OperatorEvent;

/** Stands in for the Flink tasks of one slot, for one attempt. */
final class Subtask {
  /** A place in a TaskManager, where a worker may outlive its tasks. */
  static final class Slot {
    SimulatedWorker worker;
  }

  private record Way(String wire, int worker) {}

  final int index;
  final MemoryStore store;

  private final Simulation simulation;
  private final EventLoop loop;
  private final Attempt attempt;
  private final Slot slot;
  private final EventLoop.Line fromCoordinator;
  private final EventLoop.Line toCoordinator;
  private final EventLoop.Line stateTask;
  private final Map<Way, EventLoop.Line> wires = new HashMap<>();
  private List<Integer> subtaskByWorker;
  private SimulatedWorker hosted;
  private String brokenWire;
  private boolean isClosed;

  Subtask(Simulation simulation, Attempt attempt, int index, Slot slot, MemoryStore store) {
    this.simulation = simulation;
    this.attempt = attempt;
    this.index = index;
    this.slot = slot;
    this.store = store;
    loop = simulation.loop;
    fromCoordinator = loop.new Line();
    toCoordinator = loop.new Line();
    stateTask = loop.new Line();
    later(stateTask, this::open);
  }

  private void later(EventLoop.Line line, Runnable action) {
    line.send(
        () -> {
          if (!isClosed) {
            action.run();
          }
        });
  }

  private void open() {
    attempt.opened(this);
    if (!simulation.scenario.workersMayChangeSubtask()) {
      host(new Messages.Assigned(IntStream.range(0, attempt.size()).boxed().toList(), true));
    } else if (slot.worker == null) {
      tell(Messages.Arrived.EMPTY);
    } else {
      tell(new Messages.Arrived(slot.worker.index, slot.worker.id));
    }
  }

  private void host(Messages.Assigned assigned) {
    subtaskByWorker = assigned.subtaskByWorker();
    if (slot.worker != null && assigned.keepsWorker() && slot.worker.rejoin()) {
      simulation.trace.note("rejoin", slot.worker.id);
    } else {
      if (slot.worker != null) {
        slot.worker.close();
      }
      slot.worker = new SimulatedWorker(simulation, subtaskByWorker.indexOf(index));
      simulation.trace.note("new worker", slot.worker.id);
    }
    hosted = slot.worker;
    hosted.attach(this);
    tell(new Messages.Ready(hosted.id));
  }

  void tell(Messages.Event event) {
    toCoordinator.send(() -> attempt.eventFrom(this, event));
  }

  void deliver(OperatorEvent event) {
    later(fromCoordinator, () -> take(event));
  }

  private void take(OperatorEvent event) {
    simulation.trace.note("event to subtask", index, event);
    if (event instanceof Messages.Assigned assigned) {
      host(assigned);
      return;
    }
    CheckpointParticipant cuts = hosted.core.cuts();
    if (event instanceof Messages.SetControl set) {
      hosted.core.control(set.control(), Duration.ofNanos(loop.delay()));
    } else if (event instanceof Messages.Restored restored) {
      cuts.restore(restored.notes(), restored.isRecovery());
    } else if (event instanceof Messages.Cut cut) {
      cuts.cut(cut.id());
    } else if (event instanceof Messages.Commit commit) {
      cuts.commit(commit.id());
    } else {
      cuts.release(((Messages.Release) event).id());
    }
  }

  /** The barrier follows the events that were sent before it, and reaches the state later. */
  void barrier(long id, Runnable onArrival, Consumer<MemoryStore> onSnapshot) {
    Runnable saved =
        () -> {
          hosted.core.cuts().saved(id);
          tell(new Messages.Saved(id));
        };
    Runnable snapshot =
        () -> {
          simulation.trace.note("snapshot", id, index);
          MemoryStore copy = store.copy();
          loop.soon(() -> onSnapshot.accept(copy));
          later(stateTask, saved);
        };
    later(
        fromCoordinator,
        () -> {
          toCoordinator.send(onArrival);
          later(stateTask, snapshot);
        });
  }

  void send(String wire, int worker, byte[] frame) {
    if (wire.equals(brokenWire)) {
      simulation.trace.note("lost frame", wire);
      return;
    }
    Subtask target = attempt.subtask(subtaskByWorker.get(worker));
    EventLoop.Line line = wires.computeIfAbsent(new Way(wire, worker), way -> loop.new Line());
    target.later(line, () -> target.hosted.core.receive(frame));
  }

  /** It loses every frame from now on, and Flink takes a while to notice. */
  void breakAWire() {
    if (brokenWire == null && !wires.isEmpty()) {
      brokenWire = loop.anyOf(wires.keySet().stream().map(Way::wire).sorted().toList());
      loop.after(8 * loop.delay(), this::failSoon);
    }
  }

  void failSoon() {
    later(
        toCoordinator,
        () -> {
          close();
          loop.soon(() -> attempt.fail(Attempt.Failure.OF_A_TASK));
        });
  }

  void loseWorker() {
    if (!isClosed && slot.worker != null) {
      slot.worker.kill();
      slot.worker = null;
      hosted = null;
      close();
      loop.after(8 * loop.delay(), () -> attempt.fail(Attempt.Failure.OF_A_TASK));
    }
  }

  void close() {
    if (isClosed) {
      return;
    }
    isClosed = true;
    simulation.trace.note("subtask closes", index);
    if (hosted != null && !hosted.detach()) {
      hosted.close();
      slot.worker = null;
    }
    store.close();
  }
}
