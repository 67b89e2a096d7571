package dev.gale.nimbus.logs;

import dev.gale.bridge.logs.LogFile;
import dev.gale.bridge.logs.LogName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Remembers how far each worker's log has been read, while its files grow and roll over. */
public final class LogFollower {
  /** A file keeps these when it is renamed. */
  private record Rolled(String worker, long bytes, long modifiedMillis) {}

  private final Set<Rolled> rolled = new HashSet<>();
  private final Map<String, Long> readOfPresent = new HashMap<>();

  /** What this listing has that the earlier ones had not. */
  public Log newIn(Log listing) {
    return listing.only(listing.workers().stream().map(this::newIn).toList());
  }

  /** The first of the files that are not known yet is the one that was present the last time. */
  private WorkerFiles newIn(WorkerFiles worker) {
    List<LogFile> files = new ArrayList<>();
    long present = 0;
    for (LogFile file : worker.files()) {
      if (file.name().order() == LogName.PRESENT) {
        present = file.bytes();
        files.add(file);
      } else if (rolled.add(new Rolled(worker.key(), file.bytes(), file.modifiedMillis()))) {
        files.add(file);
      }
    }
    if (files.isEmpty()) {
      return worker.part(files, 0);
    }
    long read = readOfPresent.getOrDefault(worker.key(), 0L);
    readOfPresent.put(worker.key(), present);
    boolean wasEmptied = files.get(0).bytes() < read;
    return worker.part(files, wasEmptied ? 0 : read);
  }
}
