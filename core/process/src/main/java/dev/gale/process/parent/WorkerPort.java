package dev.gale.process.parent;

import dev.gale.bridge.worker.WorkerHost;
import java.io.Closeable;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.channels.DatagramChannel;

/**
 * The number by which Storm tells a machine's workers apart, and from which topologies derive ports
 * of their own, as in {@code 1%ID%}. It is held as a UDP port on loopback that nobody reads: the
 * kernel keeps that unique among all TaskManagers, and frees it when one dies.
 */
record WorkerPort(int number, DatagramChannel holder) implements Closeable {
  /** So that a digit in front still makes a port. */
  private static final int LAST = 9999;

  static WorkerPort reserve() throws IOException {
    for (int number = WorkerHost.FIRST_PORT; number <= LAST; number++) {
      DatagramChannel holder = DatagramChannel.open();
      try {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        holder.bind(new InetSocketAddress(loopback, number));
        // A Storm worker on this machine has the TCP port, and so the ports derived from it.
        new ServerSocket(number, 1, loopback).close();
        return new WorkerPort(number, holder);
      } catch (BindException taken) {
        holder.close();
      }
    }
    throw new IOException(
        "Every worker port from " + WorkerHost.FIRST_PORT + " to " + LAST + " is taken");
  }

  @Override
  public void close() throws IOException {
    holder.close();
  }
}
