package dev.gale.server;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import org.apache.storm.thrift.TApplicationException;
import org.apache.storm.thrift.TException;
import org.apache.storm.thrift.protocol.TBinaryProtocol;
import org.apache.storm.thrift.protocol.TMessage;
import org.apache.storm.thrift.protocol.TMessageType;
import org.apache.storm.thrift.protocol.TProtocol;
import org.apache.storm.thrift.protocol.TProtocolUtil;
import org.apache.storm.thrift.transport.TSocket;
import org.apache.storm.thrift.transport.TTransport;
import org.apache.storm.thrift.transport.TTransportException;

/**
 * A client's socket, which holds each call to the limits. Left alone, Thrift allocates whatever a
 * call declares, and waits for the rest of it for ever. For the connection's own thread.
 */
final class Connection extends TSocket {
  /** Twice the largest Kerberos ticket. */
  private static final int HANDSHAKE_BYTES = 128 * 1024;

  private static final int MAX_ITEMS = 100_000;
  private static final int MAX_DEPTH = 64;
  private static final int SILENCE_MILLIS = 30_000;

  /** A client reads its refusal only once it has sent all of its call. */
  private static final long MAX_DISCARDED_BYTES = 256 << 20;

  static {
    // Storm's structures do not contain themselves, so only unknown fields can nest deeply.
    TProtocolUtil.setMaxSkipDepth(MAX_DEPTH);
  }

  private final Socket client;
  private final InputStream input;
  private final Transport transport;
  private final Connections connections;
  private long allowedBytes = HANDSHAKE_BYTES;
  private boolean isReading;

  Connection(Socket client, Transport transport, Connections connections)
      throws IOException, TTransportException {
    super(client);
    this.client = client;
    this.transport = transport;
    this.connections = connections;
    input = inputStream_;
    client.setKeepAlive(true);
    client.setSoTimeout(SILENCE_MILLIS);
    getConfiguration().setMaxMessageSize(HANDSHAKE_BYTES);
  }

  /** {@code calls} is what the handshake has put on top of this socket. */
  TProtocol protocolOver(TTransport calls) {
    return new TBinaryProtocol(calls, /* stringLengthLimit= */ -1, MAX_ITEMS) {
      @Override
      public void readMessageEnd() {
        isReading = false;
        connections.workFor(client);
        // What is left of a faulty call's frame is not the start of the next.
        calls.consumeBuffer(Math.max(0, calls.getBytesRemainingInBuffer()));
      }

      @Override
      public void writeMessageBegin(TMessage message) throws TException {
        connections.waitFor(client);
        super.writeMessageBegin(message);
      }
    };
  }

  /** Waits for as long as the client likes. False if it hangs up. */
  boolean awaitCall(TTransport calls) throws IOException, TTransportException {
    connections.release(client);
    client.setSoTimeout(0);
    input.mark(Integer.BYTES);
    if (input.read() < 0) {
      return false;
    }
    input.reset();
    client.setSoTimeout(SILENCE_MILLIS);
    connections.waitFor(client);
    isReading = true;
    int size = transport.isFramed() ? admitFrame() : transport.maxCallBytes();
    allowedBytes = (long) Integer.BYTES + size;
    // Thrift compares every length that the call declares with this.
    getConfiguration().setMaxMessageSize(size);
    calls.updateKnownMessageSize(0);
    return true;
  }

  private int admitFrame() throws IOException, TTransportException {
    long size = Integer.toUnsignedLong(new DataInputStream(input).readInt());
    input.reset();
    if (size > transport.maxCallBytes()) {
      throw new TTransportException(
          "It has %d bytes, and the limit is %d. %s"
              .formatted(size, transport.maxCallBytes(), transport.adviceOnLargeCalls()));
    }
    reserve(size);
    return (int) size;
  }

  /** Thrift asks before it allocates. */
  @Override
  public void checkReadBytesAvailable(long bytes) throws TTransportException {
    super.checkReadBytesAvailable(bytes);
    if (!transport.isFramed() && bytes > 0) {
      reserve(bytes);
    }
  }

  private void reserve(long bytes) throws TTransportException {
    if (!connections.reserve(client, bytes)) {
      throw new TTransportException("Other calls take all the room for now. Try again.");
    }
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws TTransportException {
    if (allowedBytes == 0) {
      throw new TTransportException("It does not end within " + getMaxMessageSize() + " bytes.");
    }
    int count = super.read(buffer, offset, (int) Math.min(length, allowedBytes));
    allowedBytes -= count;
    return count;
  }

  /** Tells the client why its call was not read, if that is what failed. No call may follow. */
  void refuse(TProtocol protocol, Exception why) {
    if (!isReading) {
      return;
    }
    connections.release(client);
    String fault = why.getMessage() == null ? "It is cut short." : why.getMessage();
    try {
      protocol.writeMessageBegin(new TMessage("", TMessageType.EXCEPTION, 0));
      new TApplicationException(
              TApplicationException.PROTOCOL_ERROR,
              "The Gale server cannot take this call. " + fault)
          .write(protocol);
      protocol.getTransport().flush();
      client.shutdownOutput();
      input.skipNBytes(MAX_DISCARDED_BYTES);
    } catch (IOException | TException gone) {
      // It has hung up, with or without reading that.
    }
  }
}
