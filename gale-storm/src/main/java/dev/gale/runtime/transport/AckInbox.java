package dev.gale.runtime.transport;

import dev.gale.runtime.acking.AckSink;
import dev.gale.runtime.sync.Doorbell;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;

/** The reports on their way to one spout executor. */
public final class AckInbox {
  private record Source(AckPipe pipe, int placeInFlow) {}

  final Doorbell bell;
  private final Queue<byte[]> frames = new ConcurrentLinkedQueue<>();
  private volatile List<Source> sources = List.of();
  private long[] marks = new long[0];

  AckInbox(Doorbell bell) {
    this.bell = bell;
  }

  synchronized void connect(AckPipe pipe, int placeInFlow) {
    sources =
        Stream.concat(sources.stream(), Stream.of(new Source(pipe, placeInFlow)))
            .sorted(Comparator.comparingInt(Source::placeInFlow))
            .toList();
  }

  void accept(byte[] frame) {
    frames.add(frame);
    bell.ring();
  }

  /**
   * Reads all that has been written. For the executor's thread.
   *
   * <p>Within a worker, an ack comes before those of the tuples emitted after it, as through
   * Storm's one acker queue. Bolts that ack twice, or emit after they ack, depend on that. So pipes
   * are marked from the end of the flow back, and read from its start.
   */
  public void drainTo(AckSink sink) {
    List<Source> pipes;
    do {
      pipes = sources;
      if (marks.length < pipes.size()) {
        marks = new long[pipes.size()];
      }
      for (int i = pipes.size() - 1; i >= 0; i--) {
        marks[i] = pipes.get(i).pipe().mark();
      }
    } while (pipes.size() != sources.size());
    for (int i = 0; i < pipes.size(); i++) {
      pipes.get(i).pipe().readUpTo(marks[i], sink);
    }
    for (byte[] frame = frames.poll(); frame != null; frame = frames.poll()) {
      Frames.readAcks(frame, sink);
    }
  }
}
