package dev.gale.client;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.RefusedException;
import dev.gale.config.SettingSources;
import dev.gale.config.Settings;
import java.util.Optional;
import org.apache.storm.StormSubmitter;
import org.apache.storm.generated.AlreadyAliveException;
import org.apache.storm.generated.AuthorizationException;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.KeyAlreadyExistsException;
import org.apache.storm.generated.KeyNotFoundException;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.NotAliveException;
import org.apache.storm.shade.com.google.common.base.Throwables;
import org.apache.storm.thrift.TApplicationException;

/** Turns the exceptions by which Storm's API says no into messages for the user. */
final class Refusals {
  private static final String NO_BLOB =
      "topology.blobstore.map names a blob that 'gale blobstore' lacks: ";

  interface Query<T> {
    T get() throws Exception;
  }

  interface Action {
    void run() throws Exception;
  }

  private Refusals() {}

  /** Adds the client's files to the refusals of a server, which knows only its own. */
  static Nimbus.Iface withSources(Nimbus.Iface server, SettingSources sources) {
    return NimbusProxy.of(
        call -> {
          try {
            return call.on(server);
          } catch (InvalidTopologyException e) {
            if (call.method().getName().startsWith("submitTopology")) {
              e.set_msg(sources.addToServers(e.get_msg(), (String) call.args()[2]));
            }
            throw e;
          }
        });
  }

  /** Throws {@link RefusedException} or {@link ClusterException} for whatever goes wrong. */
  static <T> T get(Query<T> query) {
    try {
      return query.get();
    } catch (Exception e) {
      for (Throwable cause : Throwables.getCausalChain(e)) {
        if (cause instanceof ClusterException || cause instanceof RefusedException) {
          throw (RuntimeException) cause;
        }
        Optional<String> message = explain(cause);
        if (message.isPresent()) {
          throw new RefusedException(message.get(), e);
        }
      }
      Throwable root = Throwables.getRootCause(e);
      boolean worded = root instanceof IllegalArgumentException && root.getMessage() != null;
      throw new ClusterException(worded ? String.valueOf(root.getMessage()) : root.toString(), e);
    }
  }

  static void run(Action action) {
    get(
        () -> {
          action.run();
          return true;
        });
  }

  /**
   * Nimbus names the files of the settings that it refuses. StormSubmitter's own check does not.
   */
  static Optional<String> explain(Throwable error, SettingSources sources) {
    return explain(error).map(text -> text.startsWith(NO_BLOB) ? sources.addTo(text) : text);
  }

  static Optional<String> explain(Throwable error) {
    if (error instanceof InvalidTopologyException invalid) {
      return Optional.of(reworded(invalid.get_msg()));
    }
    if (error instanceof AlreadyAliveException alive) {
      return Optional.of("Topology " + alive.get_msg() + ". Give each topology its own name.");
    }
    if (error instanceof NotAliveException absent) {
      return Optional.of("Topology " + absent.get_msg() + ". 'gale list' shows those that are.");
    }
    if (error instanceof KeyNotFoundException absent) {
      return Optional.of("There is no blob " + absent.get_msg() + ". See 'gale blobstore list'.");
    }
    if (error instanceof KeyAlreadyExistsException taken) {
      return Optional.of("The blob " + taken.get_msg() + " exists. Use 'gale blobstore update'.");
    }
    if (error instanceof org.apache.storm.generated.IllegalStateException inUse) {
      return Optional.of(inUse.get_msg());
    }
    if (error instanceof AuthorizationException denied) {
      return Optional.of(denied.get_msg());
    }
    if (error instanceof TApplicationException
        || (error instanceof UnsupportedOperationException && thrownBy("dev.gale.", error))
        || (thrownBy(StormSubmitter.class.getName(), error) && error.getCause() == null)) {
      return Optional.ofNullable(error.getMessage()).map(Refusals::reworded);
    }
    return Settings.explainSubmitterCheck(error);
  }

  /**
   * Two of StormSubmitter's own checks do not say how to fix the fault. It has already found the
   * name valid.
   */
  private static String reworded(String message) {
    return message
        .replaceFirst(
            "is either not allowed or it already exists on the cluster$",
            "already exists on the cluster. Kill it first, or choose another name.")
        .replaceFirst("^Key not found: ", NO_BLOB);
  }

  private static boolean thrownBy(String classPrefix, Throwable error) {
    StackTraceElement[] stack = error.getStackTrace();
    return stack.length > 0 && stack[0].getClassName().startsWith(classPrefix);
  }
}
