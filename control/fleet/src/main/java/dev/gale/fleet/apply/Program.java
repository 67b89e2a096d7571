package dev.gale.fleet.apply;

import dev.gale.fleet.storm.GaleSubmission;
import dev.gale.fleet.storm.SavedTopology;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What submits a topology.
 *
 * @param jars the topology's own first
 * @param saved null unless it has come from Storm with no main
 */
public record Program(
    List<Path> jars,
    String main,
    List<String> args,
    @Nullable String stormVersion,
    @Nullable SavedTopology saved) {

  public static Program of(SavedTopology saved) {
    return new Program(
        saved.jars(),
        GaleSubmission.class.getName(),
        List.of(saved.folder().toString()),
        saved.storm().toString(),
        saved);
  }
}
