package dev.gale.kubernetes;

import io.fabric8.mockwebserver.http.Response;
import io.fabric8.mockwebserver.http.WebSocket;
import io.fabric8.mockwebserver.http.WebSocketListener;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Arrays;
import org.apache.flink.util.IOUtils;

/** The far end of one port forward. The first byte of a message is its channel: 0 for data. */
final class ForwardedPort extends WebSocketListener {
  private static final int NORMAL_CLOSURE = 1000;

  private final InetSocketAddress target;
  private final Socket socket = new Socket();

  ForwardedPort(InetSocketAddress target) {
    this.target = target;
  }

  @Override
  public void onOpen(WebSocket client, Response response) {
    for (byte channel = 0; channel < 2; channel++) {
      client.send(new byte[] {channel, (byte) target.getPort(), (byte) (target.getPort() >> 8)});
    }
    try {
      socket.setTcpNoDelay(true);
      socket.connect(target);
    } catch (IOException notListening) {
      client.close(NORMAL_CLOSURE, "");
      return;
    }
    Thread thread = new Thread(() -> passOnAnswers(client), "forwarded-port");
    thread.setDaemon(true);
    thread.start();
  }

  private void passOnAnswers(WebSocket client) {
    byte[] message = new byte[16 * 1024];
    try (InputStream answers = socket.getInputStream()) {
      for (int count = answers.read(message, 1, message.length - 1);
          count >= 0;
          count = answers.read(message, 1, message.length - 1)) {
        client.send(Arrays.copyOf(message, count + 1));
      }
    } catch (IOException ended) {
      // The close below tells the client.
    }
    client.close(NORMAL_CLOSURE, "");
  }

  @Override
  public void onMessage(WebSocket client, byte[] message) {
    try {
      socket.getOutputStream().write(message, 1, message.length - 1);
    } catch (IOException ended) {
      IOUtils.closeQuietly(socket);
    }
  }

  @Override
  public void onClosed(WebSocket client, int code, String reason) {
    IOUtils.closeQuietly(socket);
  }
}
