package dev.gale.conformance.engine;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Map;
import org.apache.storm.daemon.supervisor.AdvancedFSOps;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.utils.ConfigUtils;

/**
 * A slot that loses its assignment during the download reads the topology's files to release their
 * blobs. {@code AsyncLocalizer.releaseSlotFor} allows for their absence by catching {@link
 * FileNotFoundException}, but Commons IO throws {@link NoSuchFileException}, for which the slot
 * halts the JVM.
 */
final class MissingFilesAsStormExpects extends ConfigUtils {
  static void install() {
    setInstance(new MissingFilesAsStormExpects());
  }

  @Override
  public Map<String, Object> readSupervisorStormConfImpl(Map<String, Object> conf, String id)
      throws IOException {
    try {
      return super.readSupervisorStormConfImpl(conf, id);
    } catch (NoSuchFileException e) {
      throw notFound(e);
    }
  }

  @Override
  public StormTopology readSupervisorTopologyImpl(
      Map<String, Object> conf, String id, AdvancedFSOps files) throws IOException {
    try {
      return super.readSupervisorTopologyImpl(conf, id, files);
    } catch (NoSuchFileException e) {
      throw notFound(e);
    }
  }

  private static IOException notFound(NoSuchFileException cause) {
    IOException expected = new FileNotFoundException(cause.getFile());
    expected.initCause(cause);
    return expected;
  }
}
