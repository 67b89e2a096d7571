package dev.gale.cli.migrate;

import dev.gale.bridge.RefusedException;
import dev.gale.bridge.StormVersion;
import dev.gale.bridge.client.Comparer;
import dev.gale.link.BackPort;
import dev.gale.link.check.WaysOut;
import dev.gale.link.program.LinkTarget;
import dev.gale.link.program.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a real Storm for {@code gale compare}, and reads jars for it. */
public final class CompareTools implements Comparer.Tools, AutoCloseable {
  /** For a version that is known only in part. */
  private static final Map<String, String> RELEASES =
      Map.of(
          "0.x", "0.10.2",
          "0.9.x", "0.9.7",
          "0.10.x", "0.10.2",
          "1.x", "1.2.4",
          "1.0.x", "1.0.7",
          "1.1.x", "1.1.3",
          "1.2.x", "1.2.4",
          "2.x", "2.8.3");

  /** Fetches an artifact with all that it needs. */
  public interface Maven {
    List<Path> resolve(List<String> artifacts) throws IOException;
  }

  private final List<Path> ownJars;
  private final @Nullable Path stormHome;
  private final Maven maven;
  private final LinkTarget linkTarget = Linking.linkTarget();
  private final List<Program> open = new ArrayList<>();

  public CompareTools(List<Path> ownJars, @Nullable Path stormHome, Maven maven)
      throws IOException {
    this.ownJars = ownJars;
    this.stormHome = stormHome;
    this.maven = maven;
  }

  @Override
  public List<Path> ownJars() {
    return ownJars;
  }

  @Override
  public Comparer.Storm realStorm(StormVersion version) throws IOException {
    if (stormHome != null) {
      return installedIn(stormHome.toAbsolutePath().resolve("lib"));
    }
    String release =
        RELEASES.getOrDefault(version.toString(), version.toString().replace(".x", ".0"));
    // Only Storm's UI needs ring-cors, which Maven Central lacks.
    String artifact =
        version.major() < 2
            ? "storm-core:" + release + "^ring-cors:ring-cors"
            : "storm-server:" + release;
    try {
      return new Comparer.Storm(
          "Storm " + release, maven.resolve(List.of("org.apache.storm:" + artifact)));
    } catch (RefusedException e) {
      throw new RefusedException(
          "%s%nName an unpacked Storm with --storm-home, or another release with --storm-version."
              .formatted(String.valueOf(e.getMessage()).replace("--artifacts", "Storm " + release)),
          e);
    }
  }

  private static Comparer.Storm installedIn(Path lib) throws IOException {
    Pattern core = Pattern.compile("storm-(?:core|server)-?(\\d.*|)\\.jar");
    try (Stream<Path> files = Files.isDirectory(lib) ? Files.list(lib) : Stream.empty()) {
      List<Path> jars = files.filter(file -> file.toString().endsWith(".jar")).sorted().toList();
      return jars.stream()
          .flatMap(jar -> core.matcher(jar.getFileName().toString()).results())
          .findFirst()
          .map(found -> new Comparer.Storm(("Storm " + found.group(1)).strip(), jars))
          .orElseThrow(() -> new RefusedException(lib + " has no storm-core or storm-server jar."));
    }
  }

  @Override
  public void fit(Path jar, Path copy, StormVersion version, Map<String, String> renamed)
      throws IOException {
    BackPort.copy(jar, copy, version, renamed);
  }

  @Override
  public Function<List<String>, Optional<String>> waysOutOf(List<Path> jars, StormVersion version)
      throws IOException {
    Program program = new Program(jars, linkTarget, version);
    open.add(program);
    return new WaysOut(program)::of;
  }

  @Override
  public void close() {
    open.forEach(Program::close);
    linkTarget.close();
  }
}
