package dev.gale.cli.migrate;

import dev.gale.bridge.StormVersion;
import dev.gale.bridge.client.JarLinker;
import dev.gale.cli.launcher.GaleDirectory;
import dev.gale.cli.launcher.Logging;
import dev.gale.cli.launcher.StormSide;
import dev.gale.cli.launcher.UserProgram;
import dev.gale.link.Linked;
import dev.gale.link.Linker;
import dev.gale.link.program.LinkTarget;
import dev.gale.link.program.Program;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/**
 * A program whose jars fit today's Storm.
 *
 * @param settings ask for the behaviour of the Storm that it was built for, as {@code -c} would
 */
public record Linking(UserProgram program, List<String> settings) {
  private static final int GAPS_SHOWN = 5;

  /** Reads {@code --storm-version}. */
  public static final class VersionConverter implements ITypeConverter<StormVersion> {
    @Override
    public StormVersion convert(String text) {
      return StormVersion.parse(text)
          .orElseThrow(
              () ->
                  new TypeConversionException(
                      "expected a Storm from 0.9 to 3.x, such as 1.2.2 or 1.x"));
    }
  }

  /** Logging must have started. */
  public static Linking of(
      UserProgram given, @Nullable StormVersion version, GaleDirectory directory)
      throws IOException {
    Linked linked = linker(directory).link(given.jars(), given.mainClass(), version);
    if (!linked.gaps().isEmpty()) {
      Logging.console()
          .warn(
              "{} may need what Storm or the JDK no longer has. 'gale check' says more.\n  {}",
              given.mainClass(),
              String.join("\n  ", linked.gaps().stream().limit(GAPS_SHOWN).toList()));
    }
    if (!linked.unreadableClasses().isEmpty()) {
      Logging.console()
          .warn(
              "These classes are malformed, so they are not linked against today's Storm. If the topology uses one, build it again.\n  {}",
              String.join("\n  ", linked.unreadableClasses().stream().limit(GAPS_SHOWN).toList()));
    }
    StormVersion builtFor = linked.detectedVersion().version();
    return new Linking(
        new UserProgram(linked.jars(), linked.mainClass(), given.args(), given),
        builtFor.needsSetting()
            ? List.of(StormVersion.SETTING + "=\"" + builtFor + '"')
            : List.of());
  }

  /** The Storm that the jars were built for, unless the user has named it. */
  public static StormVersion versionOf(List<Path> jars, @Nullable StormVersion given)
      throws IOException {
    try (LinkTarget linkTarget = linkTarget();
        Program program = new Program(jars, linkTarget, given)) {
      return program.detectedVersion().version();
    }
  }

  /** For the jars that older clients upload. They take turns, as each takes much memory. */
  public static JarLinker forServer(GaleDirectory directory) throws IOException {
    Linker linker = linker(directory);
    return (jars, builtFor) -> {
      synchronized (linker) {
        return linker.link(jars, "", builtFor).jars();
      }
    };
  }

  private static Linker linker(GaleDirectory directory) throws IOException {
    return new Linker(
        platform(), legacy(), directory.linkedJars(), line -> Logging.console().info("{}", line));
  }

  public static LinkTarget linkTarget() throws IOException {
    return new LinkTarget(platform(), legacy());
  }

  private static List<Path> platform() throws IOException {
    return StormSide.platformJars().stream().map(Path::of).toList();
  }

  private static Path legacy() {
    return Path.of(System.getProperty("gale.legacy"));
  }
}
