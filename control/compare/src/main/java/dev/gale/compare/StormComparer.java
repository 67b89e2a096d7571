package dev.gale.compare;

import dev.gale.bridge.RefusedException;
import dev.gale.bridge.client.Comparer;
import dev.gale.bridge.client.Comparison;
import dev.gale.bridge.client.StormAddress;
import dev.gale.compare.replay.Outcome;
import dev.gale.compare.replay.Submitted;
import dev.gale.config.ConfigFile;
import dev.gale.fleet.storm.Listed;
import dev.gale.fleet.storm.SavedTopology;
import dev.gale.fleet.storm.StormNimbus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.utils.Utils;

/** Registered as a service. */
public final class StormComparer implements Comparer {
  @Override
  public Comparison compareJar(Program program, Request request, Tools tools) throws IOException {
    RealStorm storm = new RealStorm(program.storm(), program.jars(), request, tools);
    request.progress().accept("Running %s on %s".formatted(program.mainClass(), storm));
    Submitted submitted = storm.runMain(program);
    Map<String, Object> conf = new HashMap<>(submitted.conf());
    conf.putAll(Utils.readCommandLineOpts());
    SavedTopology topology =
        new SavedTopology(
            request.folder(),
            submitted.name(),
            submitted.name() + "-1-0",
            program.storm(),
            0,
            Map.of(),
            conf,
            Utils.thriftDeserialize(StormTopology.class, submitted.topology()));
    return compare(topology, program.jars(), storm, request, tools);
  }

  @Override
  public Comparison compareRunning(StormAddress address, String name, Request request, Tools tools)
      throws IOException {
    StormNimbus nimbus = new StormNimbus(address).unlessGale();
    Listed listed =
        nimbus
            .find(name)
            .orElseThrow(() -> new RefusedException("Storm runs no topology '" + name + "'."));
    SavedTopology saved =
        SavedTopology.download(
            nimbus,
            listed,
            nimbus.executorsOf(listed.id()),
            Files.createDirectory(request.folder().resolve("topology")));
    RealStorm storm = new RealStorm(saved.storm(), saved.jars(), request, tools);
    return compare(saved, saved.jars(), storm, request, tools);
  }

  private static Comparison compare(
      SavedTopology saved, List<Path> jars, RealStorm storm, Request request, Tools tools)
      throws IOException {
    Roles roles = new Roles(saved.topology(), request, tools.waysOutOf(jars, saved.storm()));
    Trials trials = new Trials(saved, roles, request);
    Map<String, Object> overrides =
        request.override() == null
            ? Map.of()
            : Trials.cutOff(ConfigFile.read(request.override()).values());
    EmbeddedGale gale = new EmbeddedGale(saved.storm(), jars, overrides, request, tools);
    // A bolt that writes elsewhere must not do so a million times.
    Duration load = roles.runsBoltsThatMayWrite() ? Duration.ZERO : request.load();

    Outcome recording =
        trials.record(new EmbeddedGale(saved.storm(), jars, Map.of(), request, tools));
    // With Gale's run between Storm's, a clock that differs there differs between those too.
    Outcome first = trials.replay(storm, load);
    Outcome onGale = trials.replay(gale, load);
    Outcome second = trials.replay(storm, Duration.ZERO);
    return new Comparison(
        saved.name(),
        storm.toString(),
        recording.recorded(),
        roles.notRun(),
        new Judge(saved.topology(), roles, first.events(), second.events(), onGale.events())
            .findings(),
        Stream.of(first, onGale).anyMatch(it -> Double.isNaN(it.microsPerTuple()))
            ? null
            : new Comparison.Cost(
                first.microsPerTuple(),
                onGale.microsPerTuple(),
                first.heapBytes() >> 20,
                onGale.heapBytes() >> 20));
  }
}
