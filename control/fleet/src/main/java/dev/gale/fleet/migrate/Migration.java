package dev.gale.fleet.migrate;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.RefusedException;
import dev.gale.bridge.client.Fleet;
import dev.gale.bridge.client.StormTopologyFacts;
import dev.gale.bridge.cluster.Hosting;
import dev.gale.fleet.Batch;
import dev.gale.fleet.Failures;
import dev.gale.fleet.GaleCluster;
import dev.gale.fleet.storm.Executor;
import dev.gale.fleet.storm.Listed;
import dev.gale.fleet.storm.Phase;
import dev.gale.fleet.storm.SavedTopology;
import dev.gale.fleet.storm.StormNimbus;
import dev.gale.nimbus.views.ShownConf;
import dev.gale.store.FileNames;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.storm.shade.org.apache.commons.io.FileUtils;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.Utils;

/** {@code gale migrate move} and {@code back}: which topologies move, and where they are kept. */
public final class Migration {
  private final GaleCluster gale;
  private final StormNimbus storm;
  private final Fleet.Move move;
  private volatile boolean hasStranded;

  public Migration(GaleCluster gale, Fleet.Move move) {
    this.gale = gale;
    this.move = move;
    storm = new StormNimbus(move.storm()).unlessGale();
  }

  public boolean toGale(Function<StormTopologyFacts, Optional<String>> objection)
      throws IOException, TException {
    Map<String, Object> galeConf = Utils.parseJson(gale.nimbus().getNimbusConf());
    Survey survey =
        new Survey(
            storm, galeConf, Hosting.valueOf(String.valueOf(galeConf.get(ShownConf.HOSTING))));
    // Those that a killed command has left halfway come first, as they may be standing still.
    Stream<String> halfway =
        savedIn(move.folder(), phase -> phase != Phase.ON_STORM && phase != Phase.ON_GALE).stream()
            .map(SavedTopology::name);
    Stream<String> running =
        storm.list().stream()
            .filter(it -> !it.status().equals(Listed.KILLED))
            .map(Listed::name)
            .sorted();
    return each(Stream.concat(halfway, running), name -> toGale(name, survey, objection));
  }

  private String toGale(
      String name, Survey survey, Function<StormTopologyFacts, Optional<String>> objection)
      throws Exception {
    Path folder = folderOf(name);
    Phase phase = Phase.in(folder).orElse(Phase.ON_STORM);
    Optional<Listed> listed = storm.find(name);
    if (phase == Phase.ON_GALE && listed.isEmpty()) {
      return "has moved already.";
    }
    if (phase == Phase.LEAVING_STORM || phase == Phase.STAGING_ON_STORM) {
      migrant(SavedTopology.read(folder)).moveToGale();
      return "runs on Gale.";
    }
    if (phase != Phase.ON_STORM && phase != Phase.ON_GALE) {
      // It is saved anew, as Storm may have changed it, or have given it another id.
      migrant(SavedTopology.read(folder)).moveToStorm();
      listed = storm.find(name);
    }
    Listed current = listed.orElseThrow(() -> new RefusedException("Storm runs no such topology."));
    if (!Set.of(Listed.ACTIVE, Listed.INACTIVE).contains(current.status())) {
      throw new RefusedException(
          "It is " + current.status() + " on Storm. Wait until that is over.");
    }
    if (gale.find(name).isPresent()) {
      throw new RefusedException("Storm and Gale both run a topology of that name. Kill one.");
    }
    List<Executor> executors = storm.executorsOf(current.id());
    SavedTopology saved = save(current, executors, folder);
    StormTopologyFacts facts = survey.factsOf(saved, current, executors);
    Optional<String> obstacle =
        Optional.ofNullable(facts.refusal()).or(() -> objection.apply(facts));
    if (obstacle.isPresent()) {
      throw new RefusedException("It stays on Storm. " + obstacle.get());
    }
    migrant(saved).moveToGale();
    return "runs on Gale.";
  }

  /** It holds code and secrets. */
  private SavedTopology save(Listed listed, List<Executor> executors, Path folder)
      throws IOException {
    FileUtils.deleteDirectory(folder.toFile());
    Files.createDirectory(
        folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    SavedTopology saved = SavedTopology.download(storm, listed, executors, folder);
    // Once it is killed on Storm, these files are all that is left of it.
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.toList()) {
        try (FileChannel channel = FileChannel.open(file, WRITE)) {
          channel.force(true);
        }
      }
    }
    Phase.ON_STORM.noteIn(folder);
    return saved;
  }

  public boolean back() throws IOException {
    return each(
        savedIn(move.folder(), phase -> phase != Phase.ON_STORM).stream().map(SavedTopology::name),
        name -> {
          Phase phase =
              Phase.in(folderOf(name))
                  .orElseThrow(
                      () ->
                          new RefusedException(
                              "It has not moved from this Nimbus, or else not with this --folder."));
          if (phase == Phase.ON_STORM) {
            return "is on Storm already.";
          }
          SavedTopology saved = SavedTopology.read(folderOf(name));
          if (phase == Phase.ON_GALE) {
            if (storm.find(name).isPresent()) {
              throw new RefusedException("Storm already runs a topology of that name.");
            }
            if (move.names().isEmpty() && gale.find(name).isEmpty()) {
              return "has been killed on Gale. Name it to submit it to Storm all the same.";
            }
            GaleSide onGale = galeSide(saved);
            onGale.requireSavedCode();
            saved.noteStatus(onGale.status().orElse(Listed.ACTIVE));
          }
          migrant(saved).moveToStorm();
          return "runs on Storm.";
        });
  }

  private boolean each(Stream<String> all, Batch.Work work) throws IOException {
    List<String> names = (move.names().isEmpty() ? all : move.names().stream()).distinct().toList();
    if (names.isEmpty()) {
      System.out.println("There is no topology to move.");
    }
    Files.createDirectories(move.folder());
    return Batch.run(
        names,
        gale.manner().parallel(),
        name -> {
          try (FileChannel lock =
              FileChannel.open(
                  move.folder().resolve(FileNames.of(name) + ".lock"), CREATE, WRITE)) {
            if (lock.tryLock() == null) {
              throw new RefusedException("Another 'gale migrate' is moving it.");
            }
            return guarded(name, work);
          }
        });
  }

  private String guarded(String name, Batch.Work work) throws Exception {
    if (hasStranded && !isStranded(name)) {
      throw new RefusedException("It was left alone, as another move has broken off halfway.");
    }
    try {
      return work.on(name);
    } catch (Exception e) {
      if (!isStranded(name)) {
        throw e;
      }
      hasStranded = true;
      throw new ClusterException(
          "%s%nIt may be reading nothing. Run this again, with --folder %s"
              .formatted(Failures.describe(e), move.folder()),
          e);
    }
  }

  private boolean isStranded(String name) throws IOException {
    return Phase.in(folderOf(name))
        .filter(Set.of(Phase.LEAVING_STORM, Phase.LEAVING_GALE)::contains)
        .isPresent();
  }

  private Migrant migrant(SavedTopology saved) {
    return new Migrant(
        new StormSide(storm, saved, gale.manner().healthLimit()),
        galeSide(saved),
        move.drainSeconds());
  }

  private GaleSide galeSide(SavedTopology saved) {
    return new GaleSide(gale, saved, /* demandsTuples= */ !move.isForced());
  }

  private Path folderOf(String name) {
    return move.folder().resolve(FileNames.of(name));
  }

  /** By name. */
  public static List<SavedTopology> savedIn(Path parent, Predicate<Phase> isWanted)
      throws IOException {
    List<SavedTopology> saved = new ArrayList<>();
    try (Stream<Path> folders = Files.exists(parent) ? Files.list(parent) : Stream.empty()) {
      for (Path folder : folders.filter(Files::isDirectory).toList()) {
        if (Phase.in(folder).filter(isWanted).isPresent()) {
          saved.add(SavedTopology.read(folder));
        }
      }
    }
    saved.sort(Comparator.comparing(SavedTopology::name));
    return saved;
  }
}
