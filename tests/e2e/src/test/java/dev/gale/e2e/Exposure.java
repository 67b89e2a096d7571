package dev.gale.e2e;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** What a process that the test has started shows to the rest of a Linux machine. */
record Exposure(long pid) {
  private static final String LISTENING = "0A";
  private static final String LOOPBACK = "((0{16}FFFF0000)?0100007F|0{24}01000000):.*";

  String commandLine() throws IOException {
    return Files.readString(proc().resolve("cmdline"));
  }

  List<Path> filesOpenForWriting() throws IOException {
    return descriptors("l.w.*").stream()
        .filter(target -> target.startsWith("/") && !target.startsWith("/dev/"))
        .map(Path::of)
        .toList();
  }

  /** Fails unless each is on loopback. */
  List<Integer> loopbackPorts() throws IOException {
    assertThat(portsOffLoopback()).as(commandLine()).isEmpty();
    return ports(address -> true);
  }

  /** Other loopback addresses than 127.0.0.1 stand for machines. */
  List<Integer> portsOffLoopback() throws IOException {
    return ports(address -> !address.matches(LOOPBACK));
  }

  private List<Integer> ports(Predicate<String> which) throws IOException {
    List<String> open = descriptors("l.*");
    List<Integer> ports = new ArrayList<>();
    for (String table : List.of("net/tcp", "net/tcp6")) {
      Path file = proc().resolve(table);
      for (String line : Files.exists(file) ? Files.readAllLines(file) : List.<String>of()) {
        String[] columns = line.strip().split(" +", -1);
        if (columns[3].equals(LISTENING)
            && open.contains("socket:[" + columns[9] + "]")
            && which.test(columns[1])) {
          ports.add(Integer.parseInt(columns[1].split(":", -1)[1], 16));
        }
      }
    }
    return ports;
  }

  /** Sends what a browser would for a form on another site, and returns all of the answer. */
  static String postFromAnotherSite(int port, byte[] body) throws IOException {
    String head =
        """
        POST /jars/upload HTTP/1.1\r
        Host: 127.0.0.1:%d\r
        Origin: http://example.test\r
        Content-Type: text/plain\r
        Content-Length: %d\r
        Connection: close\r
        \r
        """
            .formatted(port, body.length);
    return exchange(port, head + new String(body, ISO_8859_1));
  }

  /** Nothing, if the port hangs up. */
  static String exchange(int port, String request) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      socket.setSoTimeout(Gale.DEADLINE_SECONDS * 1000);
      try {
        socket.getOutputStream().write(request.getBytes(ISO_8859_1));
        return new String(socket.getInputStream().readAllBytes(), ISO_8859_1);
      } catch (SocketException reset) {
        return "";
      }
    }
  }

  private Path proc() {
    return Path.of("/proc/" + pid);
  }

  /** What the descriptors with this mode point to. Unlike Files, ls bears one closing meanwhile. */
  private List<String> descriptors(String mode) throws IOException {
    Process ls = new ProcessBuilder("ls", "-l", proc() + "/fd/").start();
    return ls.inputReader()
        .lines()
        .filter(line -> line.matches(mode + " -> .*"))
        .map(line -> line.split(" -> ", 2)[1])
        .toList();
  }
}
