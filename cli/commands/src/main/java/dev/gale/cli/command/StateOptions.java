package dev.gale.cli.command;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;

/** The flags that start a topology from saved state. They reach Nimbus as settings. */
final class StateOptions {
  @Option(
      names = "--from-savepoint",
      paramLabel = "PATH",
      converter = Location.class,
      description = "Start from this savepoint or checkpoint.")
  @Nullable String savepoint;

  @Option(
      names = "--drop-state",
      split = ",",
      paramLabel = "COMPONENT",
      description = "Start these without their saved state.")
  List<String> dropped = new ArrayList<>();

  @Option(
      names = "--start-empty",
      description = "On a cluster, do not go on from the state of this name's last run.")
  boolean startsEmpty;

  /** Flink's processes have other working directories. */
  static final class Location implements ITypeConverter<String> {
    @Override
    public String convert(String given) {
      return given.matches("[\\w+.-]+:/.*")
          ? given
          : "file://" + Path.of(given).toAbsolutePath().normalize();
    }
  }

  List<String> settings() {
    List<String> settings = new ArrayList<>();
    if (savepoint != null) {
      settings.add("gale.from.savepoint=" + json(savepoint));
    }
    if (!dropped.isEmpty()) {
      settings.add("gale.drop.state=" + json(dropped));
    }
    if (startsEmpty) {
      settings.add("gale.start.empty=true");
    }
    return settings;
  }

  static String json(Object value) {
    return new ObjectMapper().valueToTree(value).toString();
  }
}
