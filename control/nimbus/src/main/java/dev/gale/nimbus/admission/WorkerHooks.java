package dev.gale.nimbus.admission;

import dev.gale.bridge.RefusedException;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.hooks.BaseWorkerHook;
import org.apache.storm.task.WorkerTopologyContext;
import org.apache.storm.task.WorkerUserContext;
import org.apache.storm.utils.Utils;

/** Refuses a worker hook that was written for an older Storm and would silently never start. */
final class WorkerHooks {
  /** The stream's magic number and version, and the tags of an object and of its class. */
  private static final int BYTES_BEFORE_CLASS_NAME = 6;

  private WorkerHooks() {}

  static void check(StormTopology topology, ClassLoader loader) {
    if (!topology.is_set_worker_hooks()) {
      return;
    }
    for (ByteBuffer hook : topology.get_worker_hooks()) {
      try {
        var bytes =
            new DataInputStream(new ByteArrayInputStream(Utils.toByteArray(hook.duplicate())));
        bytes.skipNBytes(BYTES_BEFORE_CLASS_NAME);
        check(Class.forName(bytes.readUTF(), false, loader));
      } catch (IOException | ReflectiveOperationException | LinkageError notOfThatKind) {
        // It has no old start method, or else the worker will say what is wrong with it.
      }
    }
  }

  private static void check(Class<?> hook) throws NoSuchMethodException {
    var old = hook.getMethod("start", Map.class, WorkerTopologyContext.class);
    Class<?> starter =
        hook.getMethod("start", Map.class, WorkerUserContext.class).getDeclaringClass();
    if (starter.isAssignableFrom(BaseWorkerHook.class)) {
      throw new RefusedException(
          ("The worker hook %s has start(Map, WorkerTopologyContext), which Storm no longer calls."
                  + " Submit it with `gale jar`, which mends that.")
              .formatted(old.getDeclaringClass().getName()));
    }
  }
}
