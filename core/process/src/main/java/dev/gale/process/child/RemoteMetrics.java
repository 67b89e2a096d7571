package dev.gale.process.child;

import dev.gale.bridge.worker.WorkerHost.Metric;
import dev.gale.process.protocol.BodyWriter;
import dev.gale.process.protocol.Kind;
import dev.gale.process.protocol.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Keeps the TaskManager's copies of a worker's metrics current. Thread-safe. */
final class RemoteMetrics {
  private final Consumer<Message> sender;
  private final List<Metric> metrics = new ArrayList<>();
  private final List<Number> sent = new ArrayList<>();

  RemoteMetrics(Consumer<Message> sender) {
    this.sender = sender;
  }

  synchronized void add(Metric metric) {
    metrics.add(metric);
  }

  synchronized void wereRead() {
    metrics.forEach(metric -> metric.onRead().run());
  }

  /** A metric is known by its place in the list, and named only the first time. */
  synchronized void sendChanges() {
    BodyWriter body = new BodyWriter();
    for (int i = 0; i < metrics.size(); i++) {
      Metric metric = metrics.get(i);
      Number value = metric.value().get();
      if (i == sent.size()) {
        sent.add(value);
        write(value, body.number(i))
            .text(metric.component())
            .number(metric.task())
            .text(metric.name());
      } else if (!sent.set(i, value).equals(value)) {
        write(value, body.number(i));
      }
    }
    if (body.size() > 0) {
      sender.accept(new Message(Kind.METRICS, body.toBytes()));
    }
  }

  private static BodyWriter write(Number value, BodyWriter body) {
    return value instanceof Double fraction
        ? body.flag(true).number(Double.doubleToLongBits(fraction))
        : body.flag(false).number(value.longValue());
  }
}
