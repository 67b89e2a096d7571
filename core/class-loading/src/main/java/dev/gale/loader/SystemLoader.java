package dev.gale.loader;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.util.Enumeration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for the system class loader in a topology's classes. Under {@code storm jar} that is
 * the loader of the topology's jar, and the real one here holds Flink.
 */
public final class SystemLoader {
  private static final StackWalker STACK =
      StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

  private SystemLoader() {}

  public static ClassLoader get() {
    return STACK.walk(
        frames ->
            frames
                .map(frame -> frame.getDeclaringClass().getClassLoader())
                .filter(TopologyClassLoader.class::isInstance)
                .findFirst()
                // A method reference may be called with none of the topology's code on the stack.
                .orElseGet(
                    () ->
                        Objects.requireNonNullElse(
                            Thread.currentThread().getContextClassLoader(),
                            ClassLoader.getSystemClassLoader())));
  }

  public static @Nullable URL resource(String name) {
    return get().getResource(name);
  }

  public static Enumeration<URL> resources(String name) throws IOException {
    return get().getResources(name);
  }

  public static @Nullable InputStream stream(String name) {
    return get().getResourceAsStream(name);
  }
}
