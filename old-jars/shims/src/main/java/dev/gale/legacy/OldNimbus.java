package dev.gale.legacy;

import java.io.ByteArrayOutputStream;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.thrift.TException;
import org.apache.storm.thrift.protocol.TBinaryProtocol;
import org.apache.storm.thrift.transport.TIOStreamTransport;
import org.apache.storm.thrift.transport.TMemoryInputTransport;
import org.apache.storm.thrift.transport.TTransportException;
import org.apache.storm.utils.NimbusClient;

/** Old code wants Thrift's client class, where Gale's Nimbus may be a plain object. */
public final class OldNimbus {
  private OldNimbus() {}

  /** The old form of {@link NimbusClient.WithNimbus}. */
  public interface Task {
    void run(Nimbus.Client client) throws Exception;
  }

  @Replaces(in = NimbusClient.class, until = "1.x")
  public static Nimbus.Client getClient(NimbusClient client) throws TException {
    return asClient(client.getClient());
  }

  @Bridges(in = NimbusClient.WithNimbus.class, until = "1.x")
  public static void run(Task task, Nimbus.Iface nimbus) throws Exception {
    task.run(asClient(nimbus));
  }

  private static Nimbus.Client asClient(Nimbus.Iface nimbus) throws TException {
    if (nimbus instanceof Nimbus.Client client) {
      return client;
    }
    Nimbus.Processor<Nimbus.Iface> server = new Nimbus.Processor<>(nimbus);
    ByteArrayOutputStream request = new ByteArrayOutputStream();
    TMemoryInputTransport replies = new TMemoryInputTransport();
    TIOStreamTransport requests =
        new TIOStreamTransport(request) {
          @Override
          public void flush() throws TTransportException {
            ByteArrayOutputStream reply = new ByteArrayOutputStream();
            try {
              server.process(
                  new TBinaryProtocol(new TMemoryInputTransport(request.toByteArray())),
                  new TBinaryProtocol(new TIOStreamTransport(reply)));
            } catch (TException e) {
              throw new TTransportException(e);
            } finally {
              request.reset();
            }
            replies.reset(reply.toByteArray());
          }
        };
    return new Nimbus.Client(new TBinaryProtocol(replies), new TBinaryProtocol(requests));
  }
}
