package dev.gale.application;

import dev.gale.flink.control.Launch;
import dev.gale.flink.storage.FlinkStorage;
import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.flink.util.InstantiationUtil;

/**
 * A copy of each launch in the storage. It describes a topology whose JobManager is down, and it
 * vouches for an application: anyone may label theirs as Gale's, and a client deserializes what a
 * JobManager answers.
 */
record LaunchRecords(FlinkStorage storage) {
  private static final Pattern ID = Pattern.compile("[0-9a-f]+");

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
