package dev.gale.nimbus.logs;

import dev.gale.bridge.logs.LogFile;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The files that continue one another: a worker's log with those that have rolled over, or its
 * output.
 *
 * @param key the same in every listing
 * @param files the oldest first
 * @param from where in the first of them reading starts
 */
record WorkerFiles(String key, String worker, List<LogFile> files, long from) {

  static List<WorkerFiles> among(List<LogFile> listed) {
    boolean hasHosts = listed.stream().map(LogFile::host).distinct().count() > 1;
    Map<String, List<LogFile>> byKey = new TreeMap<>();
    for (LogFile file : listed) {
      String key = file.host() + " " + file.name().port() + " " + file.name().isOutput();
      byKey.computeIfAbsent(key, unused -> new ArrayList<>()).add(file);
    }
    List<WorkerFiles> all = new ArrayList<>();
    byKey.forEach(
        (key, files) -> {
          files.sort(Comparator.comparingInt(file -> file.name().order()));
          String host = hasHosts ? files.get(0).host() + ":" : "";
          all.add(new WorkerFiles(key, host + files.get(0).name().port(), files, 0));
        });
    return all;
  }

  WorkerFiles part(List<LogFile> some, long fromByte) {
    return new WorkerFiles(key, worker, some, fromByte);
  }
}
