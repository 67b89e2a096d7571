package dev.gale.server;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;

/**
 * Loads gale-web. Of the Storm side it sees only Gale, Storm and logging, since in an embedded run
 * the user's jar is there too, and may have its own Jetty or Kafka.
 */
final class UiLoader extends URLClassLoader {
  private static final List<String> SHARED =
      List.of("dev.gale.", "org.apache.storm.", "org.slf4j.");

  /** The manifest of {@code jar} names its libraries. */
  UiLoader(Path jar) throws IOException {
    super(new URL[] {jar.toUri().toURL()}, getPlatformClassLoader());
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    boolean isShared =
        SHARED.stream().anyMatch(name::startsWith) && !name.startsWith("dev.gale.web.");
    return isShared ? UiLoader.class.getClassLoader().loadClass(name) : super.findClass(name);
  }
}
