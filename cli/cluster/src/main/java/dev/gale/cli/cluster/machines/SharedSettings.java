package dev.gale.cli.cluster.machines;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What the storm.yaml that all machines share has set. Storm's defaults do not count. */
public record SharedSettings(Map<String, String> values) {

  Optional<String> text(String key) {
    return Optional.ofNullable(values.get(key))
        .filter(value -> !value.isBlank() && !value.equals("null"));
  }

  List<String> hosts(String key) {
    return text(key).stream().flatMap(list -> Stream.of(list.split(" +", -1))).distinct().toList();
  }

  /** Storm turns a port off with a number below 1. */
  Optional<Integer> port(String key) {
    return text(key).filter(value -> value.matches("[1-9]\\d{0,4}")).map(Integer::valueOf);
  }
}
