package dev.gale.cli.launcher;

import dev.gale.bridge.ClassPath;
import dev.gale.bridge.client.ConfigSources;
import dev.gale.bridge.client.StormClient;
import dev.gale.loader.TopologyClassLoader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Storm's classes and the user's, in a loader apart from Flink's.
 *
 * @param loader never closed: the user's shutdown hooks still load classes from it
 */
public record StormSide(ClassLoader loader, StormClient client) {

  /** Makes the loader this thread's context loader, through which Storm finds its files. */
  public static StormSide load(List<Path> userJars, ConfigSources config, Path scratch)
      throws IOException {
    ClassPath classPath = new ClassPath(platformJars(), absolute(userJars.stream()));
    ClassLoader loader = new TopologyClassLoader(classPath, StormSide.class.getClassLoader());
    Thread.currentThread().setContextClassLoader(loader);
    StormClient.Factory factory =
        ServiceLoader.load(StormClient.Factory.class, loader).iterator().next();
    return new StormSide(loader, factory.configure(classPath, config, scratch));
  }

  /** Puts the context loader back afterwards, since Flink looks for its own parts there. */
  public static <T> T ask(ConfigSources config, Function<StormClient, T> question)
      throws IOException {
    ClassLoader before = Thread.currentThread().getContextClassLoader();
    try {
      return question.apply(load(List.of(), config, GaleDirectory.required().scratch()).client());
    } finally {
      Thread.currentThread().setContextClassLoader(before);
    }
  }

  /** See {@link StormClient#serveUi}. */
  public Optional<StormClient.Server> serveUi(GaleDirectory directory, boolean isEmbedded)
      throws IOException {
    return client.serveUi(webJar(), directory.root().resolve("ui-token"), isEmbedded);
  }

  public static Path webJar() {
    return Path.of(System.getProperty("gale.web"));
  }

  /** gale.platform names a file that holds a class path, relative to that file. */
  public static List<String> platformJars() throws IOException {
    Path list = Path.of(System.getProperty("gale.platform"));
    String[] jars = Files.readString(list).strip().split(File.pathSeparator, -1);
    return absolute(Arrays.stream(jars).map(list::resolveSibling));
  }

  private static List<String> absolute(Stream<Path> files) {
    return files.map(file -> file.toAbsolutePath().toString()).toList();
  }
}
