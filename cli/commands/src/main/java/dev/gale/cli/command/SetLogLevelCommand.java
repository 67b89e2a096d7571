package dev.gale.cli.command;

import dev.gale.bridge.client.Connection;
import dev.gale.bridge.client.TopologyCommands.LoggerLevel;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "set_log_level",
    description = "Changes the log levels of a running topology.",
    footer = {
      "  gale set_log_level clicks -l com.acme=DEBUG:60 -l ROOT=WARN",
      "  gale set_log_level clicks -r ROOT"
    })
public final class SetLogLevelCommand extends RemoteCommand {
  private static final String LEVELS = "ALL|TRACE|DEBUG|INFO|WARN|ERROR|FATAL|OFF";
  private static final Pattern SETTING =
      Pattern.compile("([^=]+)=(" + LEVELS + ")(?::(\\d{1,9}))?", Pattern.CASE_INSENSITIVE);

  @Parameters(paramLabel = "NAME", description = "The topology.")
  String name;

  @Option(
      names = {"-l", "--log-setting"},
      paramLabel = "LOGGER=LEVEL[:SECONDS]",
      description = "Sets a level, for good or for a time.")
  List<String> settings = new ArrayList<>();

  @Option(
      names = {"-r", "--remove-log-setting"},
      paramLabel = "LOGGER",
      description = "Gives a logger its first level back.")
  List<String> resets = new ArrayList<>();

  private final List<LoggerLevel> levels = new ArrayList<>();

  @Override
  void validate() {
    if (settings.isEmpty() && resets.isEmpty()) {
      throw usage("Give -l or -r.");
    }
    for (String setting : settings) {
      Matcher parts = SETTING.matcher(setting);
      if (!parts.matches()) {
        throw usage("-l %s: expected LOGGER=LEVEL[:SECONDS], with %s.".formatted(setting, LEVELS));
      }
      int seconds = parts.group(3) == null ? 0 : Integer.parseInt(parts.group(3));
      levels.add(new LoggerLevel(parts.group(1), parts.group(2).toUpperCase(Locale.ROOT), seconds));
    }
  }

  @Override
  void run(Connection cluster) {
    cluster.topologies().setLogLevels(name, levels, resets);
  }
}
