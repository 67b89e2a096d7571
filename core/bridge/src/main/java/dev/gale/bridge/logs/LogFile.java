package dev.gale.bridge.logs;

import java.io.IOException;
import java.io.InputStream;

/**
 * One file of a worker's log, as it was when it was listed.
 *
 * @param isLocal whether a reader can skip a part at no cost
 */
public record LogFile(
    String host, LogName name, long bytes, long modifiedMillis, boolean isLocal, Content content) {

  /** Opens the file at its start. It may have grown since. */
  public interface Content {
    InputStream open() throws IOException;
  }
}
