package dev.gale.application;

import dev.gale.flink.control.Launch;
import dev.gale.flink.storage.FlinkStorage;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectStreamException;
import java.io.UTFDataFormatException;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.apache.flink.util.InstantiationUtil;
import org.slf4j.LoggerFactory;

/**
 * A copy of each launch in the storage. It describes a topology whose JobManager is down, and it
 * vouches for an application: anyone may label theirs as Gale's, and a client deserializes what a
 * JobManager answers.
 */
final class LaunchRecords {
  private static final Pattern ID = Pattern.compile("[0-9a-f]+");

  private final FlinkStorage storage;
  private final Set<String> reported = ConcurrentHashMap.newKeySet();

  LaunchRecords(FlinkStorage storage) {
    this.storage = storage;
  }

  String root() {
    return storage.root();
  }

  void write(Launch launch) throws IOException {
    byte[] record = InstantiationUtil.serializeObject(launch);
    storage.write(file(launch.id()), new ByteArrayInputStream(record));
  }

  Optional<Launch> read(String id) {
    if (!ID.matcher(id).matches()) {
      return Optional.empty();
    }
    return Failures.attempt(
        "Cannot read " + root() + "/" + file(id),
        () -> {
          try (InputStream record = storage.read(file(id))) {
            Launch launch =
                InstantiationUtil.deserializeObject(record, Launch.class.getClassLoader());
            return Optional.of(launch);
          } catch (FileNotFoundException keptElsewhere) {
            return Optional.empty();
          } catch (EOFException | ObjectStreamException | UTFDataFormatException damage) {
            if (reported.add(id)) {
              LoggerFactory.getLogger("dev.gale.console")
                  .warn(
                      "{}/{} is damaged, so its topology is not listed. End that application with the scheduler's own tools, and submit it again.",
                      root(),
                      file(id),
                      damage);
            }
            return Optional.empty();
          }
        });
  }

  /** Deletes all that the storage holds of a launch. */
  void delete(Launch launch) {
    Failures.attempt(
        "Cannot delete " + root() + "/" + launch.folder(),
        () -> {
          storage.delete(launch.folder());
          return launch;
        });
  }

  private static String file(String id) {
    return Launch.folderOf(id) + "/launch";
  }
}
