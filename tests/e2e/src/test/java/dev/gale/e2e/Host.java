package dev.gale.e2e;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;

/** One machine of a cluster: a loopback address and a $GALE_DIR of its own. */
final class Host implements AutoCloseable {
  private final String address;
  private final Shell gale;
  private Shell.Running supervisor;

  Host(String address, Path parent, Path confDir) throws IOException {
    this(address, parent, confDir, Map.of());
  }

  Host(String address, Path parent, Path confDir, Map<String, String> more) throws IOException {
    Map<String, String> environment = new HashMap<>(more);
    environment.put("STORM_CONF_DIR", confDir.toString());
    this.address = address;
    gale = new Shell(Files.createDirectories(parent.resolve(address)), environment);
  }

  /** All but the last number of an address. Ports are fixed, so tests must not share one. */
  static String newNetwork() {
    Random random = new Random();
    return "127.%d.%d.".formatted(1 + random.nextInt(250), random.nextInt(250));
  }

  String address() {
    return address;
  }

  Shell gale() {
    return gale;
  }

  void run() throws IOException {
    supervisor = gale.start("cluster", "run", "--host", address, Gale.QUICK_JVMS);
  }

  JsonNode status() throws Exception {
    return new ObjectMapper().readTree(gale.run("cluster", "status", "--json").out());
  }

  /** By name, without the supervisor. */
  Map<String, ProcessHandle> daemons() throws IOException {
    Map<String, ProcessHandle> daemons = new HashMap<>();
    for (File file : Objects.requireNonNullElse(file("pids").toFile().listFiles(), new File[0])) {
      if (!file.getName().matches("supervisor|\\..*")) {
        ProcessHandle.of(Long.parseLong(Files.readString(file.toPath()).strip()))
            .ifPresent(process -> daemons.put(file.getName(), process));
      }
    }
    return daemons;
  }

  Path file(String path) {
    return gale.sandbox().resolve("gale dir/cluster").resolve(path);
  }

  void killSupervisor() {
    if (supervisor != null) {
      supervisor.close();
    }
  }

  /** As a power cut. */
  @Override
  public void close() throws IOException {
    killSupervisor();
    daemons().values().forEach(ProcessHandle::destroyForcibly);
  }
}
