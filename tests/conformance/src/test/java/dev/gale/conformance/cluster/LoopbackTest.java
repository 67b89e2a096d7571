package dev.gale.conformance.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.conformance.engine.Engine;
import dev.gale.conformance.engine.LocalClusterEngine;
import dev.gale.conformance.kit.ConformanceTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@NeedsProcesses
@Tag(Engine.NOT_ON_GALE_SESSION)
@EnabledOnOs(value = OS.LINUX, disabledReason = "It reads the kernel's socket tables in /proc")
class LoopbackTest extends ConformanceTest {
  private static final String LISTENING = "0A";

  /** 127.0.0.1 as the tables write it, also when it is mapped into IPv6. */
  private static final String LOOPBACK = "(0{16}FFFF0000)?0100007F:.*";

  @Test
  void everyPortIsBoundToLoopback() throws IOException {
    Set<String> open = new HashSet<>();
    for (long pid : ((LocalClusterEngine) engine()).gale().pids().values()) {
      addOpenFiles(pid, open);
    }

    List<String> addresses = new ArrayList<>();
    for (Path table :
        Stream.of("/proc/net/tcp", "/proc/net/tcp6").map(Path::of).filter(Files::exists).toList()) {
      for (String line : Files.readAllLines(table)) {
        String[] columns = line.strip().split("\\s+", -1);
        if (columns[3].equals(LISTENING) && open.contains("socket:[" + columns[9] + "]")) {
          addresses.add(columns[1]);
        }
      }
    }

    assertThat(addresses).hasSizeGreaterThan(5).allMatch(address -> address.matches(LOOPBACK));
  }

  private static void addOpenFiles(long pid, Set<String> open) throws IOException {
    try (var descriptors = Files.newDirectoryStream(Path.of("/proc/" + pid + "/fd"))) {
      for (Path descriptor : descriptors) {
        try {
          open.add(Files.readSymbolicLink(descriptor).toString());
        } catch (NoSuchFileException closedMeanwhile) {
          // A listening socket stays open.
        }
      }
    }
  }
}
