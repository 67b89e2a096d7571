package dev.gale.server;

import org.apache.storm.thrift.transport.TSocket;
import org.apache.storm.thrift.transport.TTransportException;
import org.apache.storm.thrift.transport.layered.TFramedTransport;

/** Storm's default transport, which lets anyone in. */
record OpenTransport(String portKey, int port, int maxFrameBytes) implements Transport {

  @Override
  public boolean authenticates() {
    return false;
  }

  @Override
  public Peer handshake(TSocket socket) throws TTransportException {
    return new Peer(new TFramedTransport(socket, maxFrameBytes), null);
  }
}
