package dev.gale.e2e.kubelet;

import java.nio.file.Path;

/** A folder of this machine, and where a container sees it. */
record Mount(Path from, String to, boolean isWritable) {

  /** As container.sh reads it. */
  String line() {
    return String.join("\t", isWritable ? "rw" : "ro", from.toString(), to);
  }
}
