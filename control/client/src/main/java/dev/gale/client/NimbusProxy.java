package dev.gale.client;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import org.apache.storm.generated.Nimbus;
import org.jspecify.annotations.Nullable;

/** Puts one piece of code around all of the Nimbus API's sixty calls. */
final class NimbusProxy {

  /** One call, which has yet to be made. */
  @SuppressWarnings("ArrayRecordComponent") // Passed through as reflection gave it.
  record Call(Method method, Object[] args) {
    @Nullable Object on(Nimbus.Iface nimbus) throws Throwable {
      try {
        return method.invoke(nimbus, args);
      } catch (InvocationTargetException e) {
        throw e.getTargetException();
      }
    }
  }

  interface Handler {
    @Nullable Object handle(Call call) throws Throwable;
  }

  private NimbusProxy() {}

  static Nimbus.Iface of(Handler handler) {
    return (Nimbus.Iface)
        Proxy.newProxyInstance(
            NimbusProxy.class.getClassLoader(),
            new Class<?>[] {Nimbus.Iface.class},
            (proxy, method, args) ->
                method.getDeclaringClass() == Object.class
                    ? method.invoke(handler, args)
                    : handler.handle(new Call(method, args == null ? new Object[0] : args)));
  }
}
