package dev.gale.process.parent;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A folder that stands in for the root of Linux's file system. */
record KernelFiles(Path root) {
  void write(String path, Object content) throws IOException {
    Path file = root.resolve(path);
    Files.createDirectories(file.getParent());
    Files.writeString(file, content + "\n");
  }

  void machine(long totalMb, long availableMb) throws IOException {
    write(
        "proc/meminfo",
        "MemTotal:   %d kB\nMemFree:  1024 kB\nMemAvailable:   %d kB"
            .formatted(totalMb << 10, availableMb << 10));
    write("proc/self/cgroup", "0::/");
  }
}
