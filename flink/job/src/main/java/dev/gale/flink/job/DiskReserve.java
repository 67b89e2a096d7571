package dev.gale.flink.job;

import dev.gale.flink.control.Launch;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Random;
import org.slf4j.LoggerFactory;

/**
 * Room that a job holds until it is cancelled. A JobManager that cannot write down a job's end
 * exits, so on a full disk one kill would otherwise stop every topology.
 */
public final class DiskReserve {
  private static final int BYTES = 1 << 20;

  private DiskReserve() {}

  /** For a cluster whose storage is on its JobManager's disk. */
  public static void setAside(Launch launch) {
    byte[] filler = new byte[BYTES];
    new Random().nextBytes(filler); // Some file systems compress.
    try {
      launch.storage().orElseThrow().write(pathOf(launch), new ByteArrayInputStream(filler));
    } catch (IOException e) {
      LoggerFactory.getLogger(DiskReserve.class).warn("Cannot write {}", pathOf(launch), e);
    }
  }

  static void release(Launch launch) {
    try {
      if (launch.storage().isPresent()) {
        launch.storage().get().delete(pathOf(launch));
      }
    } catch (IOException e) {
      LoggerFactory.getLogger(DiskReserve.class).warn("Cannot delete {}", pathOf(launch), e);
    }
  }

  private static String pathOf(Launch launch) {
    return launch.folder() + "/reserve";
  }
}
