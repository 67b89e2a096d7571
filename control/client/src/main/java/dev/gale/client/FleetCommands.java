package dev.gale.client;

import dev.gale.bridge.client.Fleet;
import dev.gale.bridge.client.StormTopologyFacts;
import dev.gale.fleet.GaleCluster;
import dev.gale.fleet.apply.Apply;
import dev.gale.fleet.apply.FleetFile;
import dev.gale.fleet.migrate.Migration;
import dev.gale.fleet.storm.Phase;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;

/** The commands for many topologies, with their failures worded as the others' are. */
record FleetCommands(GaleCluster gale) implements Fleet {
  @Override
  public boolean apply(Path file, boolean isDryRun, boolean prunes, boolean adopts) {
    return Refusals.get(() -> new Apply(gale, FleetFile.read(file), adopts).run(isDryRun, prunes));
  }

  @Override
  public boolean moveFromStorm(
      Move move, Function<StormTopologyFacts, Optional<String>> objection) {
    return Refusals.get(() -> new Migration(gale, move).toGale(objection));
  }

  @Override
  public boolean moveBack(Move move) {
    return Refusals.get(() -> new Migration(gale, move).back());
  }

  @Override
  public void writeFileOfMoved(Path folder, Path file) {
    Refusals.run(() -> FleetFile.write(Migration.savedIn(folder, Phase.ON_GALE::equals), file));
  }
}
