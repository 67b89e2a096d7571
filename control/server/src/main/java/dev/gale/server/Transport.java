package dev.gale.server;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import org.apache.storm.thrift.transport.TSocket;
import org.apache.storm.thrift.transport.TTransport;
import org.apache.storm.thrift.transport.TTransportException;
import org.jspecify.annotations.Nullable;

/** The server's side of one of Storm's transports. Storm's own cannot be bound to one address. */
interface Transport {

  /** A connection after its handshake, and who is at the other end if that is known. */
  record Peer(TTransport transport, @Nullable String principal) {}

  String portKey();

  int port();

  /** Whether no one gets through without proving who they are. */
  boolean authenticates();

  /** Whether each call comes in one piece, after its length. */
  default boolean isFramed() {
    return true;
  }

  /** Storm's setting holds only for the plain transport. */
  default int maxCallBytes() {
    return 32 << 20;
  }

  default String adviceOnLargeCalls() {
    return "Put large data in the jar or in a blob.";
  }

  Peer handshake(TSocket socket) throws IOException, TTransportException;

  default ServerSocket bind(InetAddress address) throws IOException {
    ServerSocket socket = new ServerSocket();
    try {
      socket.setReuseAddress(true); // A server that was killed can start again at once.
      socket.bind(new InetSocketAddress(address, port()));
      return socket;
    } catch (IOException e) {
      socket.close();
      throw e;
    }
  }
}
