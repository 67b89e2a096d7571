package dev.gale.cli.launcher;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The folders in which Gale looks for storm.yaml, in that order. The first file that it finds is
 * the only one that it reads.
 *
 * @param confDir {@code $STORM_CONF_DIR}
 * @param userDir {@code ~/.storm}
 * @param installed the installation's {@code conf}
 */
public record StormYaml(
    @Nullable Path confDir, Path galeDir, @Nullable Path userDir, @Nullable Path installed) {
  private static final Path NAME = Path.of("storm.yaml");

  public static StormYaml ofClient(GaleDirectory directory) {
    Path home =
        variable("HOME")
            .orElseGet(() -> Path.of(System.getProperty("user.home")))
            .resolve(".storm");
    return of(directory, home);
  }

  /** Storm's daemons do not read {@code ~/.storm}, which is there to lead a client to them. */
  public static StormYaml ofDaemon(GaleDirectory directory) {
    return of(directory, null);
  }

  private static StormYaml of(GaleDirectory directory, @Nullable Path userDir) {
    String installation = System.getProperty("gale.home");
    return new StormYaml(
        variable("STORM_CONF_DIR").orElse(null),
        directory.root(),
        userDir,
        installation == null ? null : Path.of(installation, "conf"));
  }

  private static Optional<Path> variable(String name) {
    return Optional.ofNullable(System.getenv(name)).filter(text -> !text.isEmpty()).map(Path::of);
  }

  /** The file given as {@code config}, or else the usual one if it exists. */
  public @Nullable Path find(@Nullable Path config) {
    if (config == null) {
      return inFolders(NAME).orElse(null);
    }
    // Storm finds a bare name in its conf folder too.
    return Files.exists(config) ? config : inFolders(config).orElse(config);
  }

  /** Whether the usual file is the one in {@code ~/.storm}, and nothing has pointed there. */
  public boolean findsUsersFile() {
    return userDir != null && !userDir.equals(confDir) && userDir.resolve(NAME).equals(find(null));
  }

  /** For where Storm would choose another file than the usual one. */
  public Optional<String> warning() {
    if (userDir == null
        || confDir == null
        || !Files.exists(userDir.resolve(NAME))
        || !Files.exists(confDir.resolve(NAME))
        || userDir.equals(confDir)) {
      return Optional.empty();
    }
    return Optional.of(
        "Gale reads %s, where Storm reads %s. Choose with --config."
            .formatted(confDir.resolve(NAME), userDir.resolve(NAME)));
  }

  private Optional<Path> inFolders(Path name) {
    return Stream.of(confDir, galeDir, userDir, installed)
        .filter(Objects::nonNull)
        .map(folder -> folder.resolve(name))
        .filter(Files::exists)
        .findFirst();
  }
}
