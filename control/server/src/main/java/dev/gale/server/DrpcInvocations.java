package dev.gale.server;

import dev.gale.drpc.DrpcService;
import dev.gale.drpc.fetch.WaitingFetch;
import java.util.concurrent.Semaphore;
import org.apache.storm.generated.AuthorizationException;
import org.apache.storm.generated.DistributedRPCInvocations;
import org.apache.storm.thrift.TException;
import org.apache.storm.thrift.TProcessor;
import org.apache.storm.thrift.protocol.TMessage;
import org.apache.storm.thrift.protocol.TProtocol;
import org.apache.storm.thrift.protocol.TProtocolDecorator;

/** Serves topologies Storm's calls, and the {@link WaitingFetch} of Gale's own workers. */
final class DrpcInvocations implements TProcessor {
  private final DrpcService drpc;
  private final TProcessor storms;

  /** A connection that waits cannot be dropped to make room. A worker that is refused polls. */
  private final Semaphore waits = new Semaphore(Connections.MAX / 2);

  DrpcInvocations(DrpcService drpc) {
    this.drpc = drpc;
    storms = new DistributedRPCInvocations.Processor<>(drpc);
  }

  @Override
  public void process(TProtocol in, TProtocol out) throws TException {
    TMessage message = in.readMessageBegin();
    if (message.name.equals(WaitingFetch.METHOD)) {
      answer(WaitingFetch.readFrom(in), out);
      return;
    }
    storms.process(
        new TProtocolDecorator(in) {
          @Override
          public TMessage readMessageBegin() {
            return message;
          }
        },
        out);
  }

  private void answer(WaitingFetch fetch, TProtocol out) throws TException {
    try {
      if (fetch.limit() <= 0) {
        WaitingFetch.reply(out, drpc.fetch(fetch));
      } else if (waits.tryAcquire()) {
        try {
          WaitingFetch.reply(out, drpc.fetch(fetch));
        } finally {
          waits.release();
        }
      } else {
        WaitingFetch.refuse(out, "Too many spouts wait already.");
      }
    } catch (AuthorizationException e) {
      WaitingFetch.refuse(out, e.get_msg());
    }
  }
}
