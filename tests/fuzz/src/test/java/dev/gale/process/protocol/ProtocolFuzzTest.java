package dev.gale.process.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.bridge.ComponentError;
import dev.gale.bridge.state.Notes;
import dev.gale.fuzz.Fuzzer;
import java.io.EOFException;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A worker with damaged memory may send anything, and its TaskManager serves others too. */
class ProtocolFuzzTest {
  private static final int LIMIT = 1 << 20;

  @Test
  void messages(@TempDir Path folder) throws IOException {
    UnixDomainSocketAddress address = UnixDomainSocketAddress.of(folder.resolve("socket"));
    try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      server.bind(address);
      try (Connection worker = new Connection(SocketChannel.open(address), LIMIT)) {
        worker.send(new Message(Kind.FRAME, 7, new byte[] {1, 2, 3}));
        worker.send(new Message(Kind.COMMIT_DONE, 8));
        worker.send(new Message(Kind.EXITING, new BodyWriter().text("why").toBytes()));
      }
      byte[] sample;
      try (SocketChannel sent = server.accept()) {
        sample = Channels.newInputStream(sent).readAllBytes();
      }

      Fuzzer.of(500, sample)
          .refusingWith(Connection.OversizedMessageException.class)
          .refusingWith(IllegalStateException.class)
          .feed(
              bytes -> {
                try (SocketChannel worker = SocketChannel.open(address)) {
                  worker.write(ByteBuffer.wrap(bytes));
                }
                assertThat(bodyBytesUntilTheEnd(server.accept())).isLessThanOrEqualTo(bytes.length);
              });
    }
  }

  private static long bodyBytesUntilTheEnd(SocketChannel channel) throws IOException {
    long bytes = 0;
    try (Connection connection = new Connection(channel, LIMIT)) {
      while (true) {
        Message message = connection.receive(Duration.ofSeconds(1));
        bytes += message == null ? 0 : message.body().length;
      }
    } catch (EOFException end) {
      return bytes;
    }
  }

  /** Any exception ends that worker alone, but running out of heap would harm all. */
  @Test
  void bodies() {
    byte[] sample =
        new BodyWriter()
            .number(1)
            .flag(true)
            .text("tëxt")
            .bytes(null)
            .object(new Notes(new TreeMap<>(Map.of("spout", Map.of("a", "1", "b", "2")))))
            .object(new ComponentError("bolt", "trace", 1, "host", 6700, true))
            .toBytes();

    Fuzzer.of(3000, sample)
        .refusingWith(RuntimeException.class)
        .feed(
            bytes -> {
              BodyReader body = new BodyReader(bytes);
              body.number();
              body.flag();
              assertThat(body.text().length()).isLessThan(bytes.length);
              body.bytesOrNull();
              body.object(Notes.class);
              body.object(ComponentError.class);
            });
  }
}
