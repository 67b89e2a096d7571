package dev.gale.runtime.state;

import dev.gale.bridge.PrivateField;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Objects;
import java.util.concurrent.locks.Lock;
import org.apache.storm.topology.BaseStatefulBoltExecutor;
import org.apache.storm.topology.IWindowedBolt;
import org.apache.storm.topology.WindowedBoltExecutor;

/** Reaches into the wrappers that Storm puts around the bolts of a stateful topology. */
public final class StatefulWrappers {
  private StatefulWrappers() {}

  /** Cuts take the place of the wrapper's checkpoint stream. Any other component is itself. */
  public static Object unwrap(Object component) {
    return component instanceof BaseStatefulBoltExecutor
        ? Objects.requireNonNull(PrivateField.CHECKPOINTED_BOLT.get(component))
        : component;
  }

  /** A window may fire on a thread of Storm's, and no cut must fall in the middle of that. */
  static void fireUnder(Lock lock, WindowedBoltExecutor executor) {
    Object bolt = PrivateField.WINDOWED_BOLT.get(executor);
    InvocationHandler guarded =
        (proxy, method, args) -> {
          boolean isFiring = method.getName().equals("execute");
          if (isFiring) {
            lock.lock();
          }
          try {
            return method.invoke(bolt, args);
          } catch (InvocationTargetException e) {
            throw e.getTargetException();
          } finally {
            if (isFiring) {
              lock.unlock();
            }
          }
        };
    PrivateField.WINDOWED_BOLT.set(
        executor,
        Proxy.newProxyInstance(
            StatefulWrappers.class.getClassLoader(),
            new Class<?>[] {IWindowedBolt.class},
            guarded));
  }
}
