package dev.gale.server;

import org.apache.storm.Config;
import org.apache.storm.thrift.transport.TSocket;
import org.apache.storm.thrift.transport.TTransportException;
import org.apache.storm.thrift.transport.layered.TFramedTransport;

/** Storm's default transport, which lets anyone in. */
record OpenTransport(String portKey, int port, int maxCallBytes) implements Transport {

  @Override
  public boolean authenticates() {
    return false;
  }

  @Override
  public String adviceOnLargeCalls() {
    String key =
        portKey.equals(Config.NIMBUS_THRIFT_PORT)
            ? Config.NIMBUS_THRIFT_MAX_BUFFER_SIZE
            : Config.DRPC_MAX_BUFFER_SIZE;
    return "Raise " + key + " for the server and the client.";
  }

  @Override
  public Peer handshake(TSocket socket) throws TTransportException {
    return new Peer(new TFramedTransport(socket, maxCallBytes), null);
  }
}
