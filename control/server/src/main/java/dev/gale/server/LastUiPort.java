package dev.gale.server;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.apache.storm.Config;
import org.slf4j.LoggerFactory;

/** The free port that a server's UI has taken, where open dashboards expect it after a restart. */
record LastUiPort(Path file) {
  private static final int NIMBUS_PORT = 6627;

  /** Servers that share a token's folder are told apart by their ports for Nimbus. */
  static LastUiPort of(Map<String, Object> settings, UiToken token) {
    int server = ServerHost.portIn(settings, Config.NIMBUS_THRIFT_PORT, NIMBUS_PORT);
    return new LastUiPort(token.file().resolveSibling("ui-ports").resolve("" + server));
  }

  Optional<Integer> read() {
    try {
      return Optional.of(Integer.valueOf(Files.readString(file).strip()))
          .filter(port -> port > 0 && port <= Character.MAX_VALUE);
    } catch (IOException | NumberFormatException none) {
      return Optional.empty();
    }
  }

  /** A full disk must not keep a server from starting. */
  void write(int port) {
    try {
      Files.createDirectories(file.toAbsolutePath().getParent());
      Files.writeString(file, port + "\n");
    } catch (IOException e) {
      LoggerFactory.getLogger(LastUiPort.class).warn("Cannot note the UI's port in {}", file, e);
    }
  }
}
