package dev.gale.store;

import dev.gale.bridge.ClusterException;
import java.io.IOException;

/** Words a failure to read or write files for the user. */
public final class StorageCalls {

  /** Something that reads or writes. */
  public interface Call<T> {
    T call() throws IOException;
  }

  /** The same, with no result. */
  public interface Action {
    void run() throws IOException;
  }

  private StorageCalls() {}

  public static <T> T get(String purpose, Call<T> call) {
    try {
      return call.call();
    } catch (IOException e) {
      throw failure(purpose, e);
    }
  }

  public static void run(String purpose, Action action) {
    try {
      action.run();
    } catch (IOException e) {
      throw failure(purpose, e);
    }
  }

  private static ClusterException failure(String purpose, IOException cause) {
    return new ClusterException("Cannot " + purpose + ": " + cause, cause);
  }
}
