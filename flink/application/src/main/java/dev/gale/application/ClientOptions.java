package dev.gale.application;

import dev.gale.bridge.ClusterException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;

/**
 * A scheduler's Flink options that are about the machine that deploys. A topology may be deployed
 * again from another folder or machine.
 *
 * @param access say how to reach the scheduler, which each client knows for itself
 * @param files each name a file that is read or shipped
 * @param fileLists each name several
 */
public record ClientOptions(
    List<ConfigOption<String>> access,
    List<ConfigOption<String>> files,
    List<ConfigOption<List<String>>> fileLists) {

  /** With absolute paths, which mean the same to a later command. */
  Map<String, String> anchored(Map<String, String> options) {
    Configuration all = Configuration.fromMap(options);
    for (ConfigOption<String> option : files) {
      // One that falls back on another key goes on doing so, unless it must change.
      all.getOptional(option)
          .filter(file -> !file.equals(absolute(file)))
          .ifPresent(file -> all.set(option, absolute(file)));
    }
    for (ConfigOption<List<String>> option : fileLists) {
      all.getOptional(option)
          .ifPresent(list -> all.set(option, list.stream().map(ClientOptions::absolute).toList()));
    }
    return all.toMap();
  }

  /** An earlier launch's options, with this client's way to the scheduler. */
  Map<String, String> withAccessOf(Map<String, String> client, Map<String, String> earlier) {
    Configuration own = Configuration.fromMap(client);
    Configuration all = Configuration.fromMap(earlier);
    for (ConfigOption<String> option : access) {
      all.removeConfig(option);
      own.getOptional(option).ifPresent(value -> all.set(option, value));
    }
    return all.toMap();
  }

  void requireFiles(String topology, Map<String, String> options) {
    Configuration all = Configuration.fromMap(options);
    files.forEach(
        option -> all.getOptional(option).ifPresent(file -> require(topology, option, file)));
    fileLists.forEach(
        option ->
            all.getOptional(option)
                .orElse(List.of())
                .forEach(file -> require(topology, option, file)));
  }

  private static void require(String topology, ConfigOption<?> option, String file) {
    if (isLocal(file) && !Files.exists(Path.of(file))) {
      throw new ClusterException(
          "%s needs %s, which is not on this machine. Put it there, or say where it is with -D %s."
              .formatted(topology, file, option.key()),
          null);
    }
  }

  private static String absolute(String file) {
    return isLocal(file) ? Path.of(file).toAbsolutePath().toString() : file;
  }

  private static boolean isLocal(String file) {
    return !file.isBlank() && !file.matches("[\\w+.-]+:/.*");
  }
}
