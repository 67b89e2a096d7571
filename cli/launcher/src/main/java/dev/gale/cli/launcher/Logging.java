package dev.gale.cli.launcher;

import dev.gale.bridge.logs.LogFolder;
import dev.gale.bridge.logs.LogLayout;
import dev.gale.guard.LogSecrets;
import dev.gale.guard.SecretText;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.Appender;
import org.apache.logging.log4j.core.Filter;
import org.apache.logging.log4j.core.config.Configuration;
import org.apache.logging.log4j.core.config.Configurator;
import org.apache.logging.log4j.core.config.builder.api.AppenderRefComponentBuilder;
import org.apache.logging.log4j.core.config.builder.api.ConfigurationBuilder;
import org.apache.logging.log4j.core.config.builder.api.ConfigurationBuilderFactory;
import org.apache.logging.log4j.core.config.builder.api.LayoutComponentBuilder;
import org.apache.logging.log4j.core.config.builder.api.LoggerComponentBuilder;
import org.apache.logging.log4j.core.config.builder.impl.BuiltConfiguration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends everything to a rolling file, and only the user's own loggers and Gale's to the console.
 */
public final class Logging {
  /** What Gale has to say to the user. */
  private static final String CONSOLE = "dev.gale.console";

  /** A fat jar does not tell the user's classes from a library's, so names have to. */
  private static final List<String> LIBRARIES =
      List.of(
          ("dev.gale org.apache akka kafka io.netty io.grpc io.confluent io.dropwizard io.lettuce"
                  + " com.amazonaws software.amazon com.azure com.codahale com.datastax"
                  + " com.esotericsoftware com.fasterxml com.google com.mongodb org.mongodb"
                  + " com.rabbitmq com.zaxxer org.eclipse org.elasticsearch org.hibernate io.javalin"
                  + " org.springframework redis.clients reactor")
              .split(" ", -1));

  /** Storm logs what a child process asks it to under these names. */
  private static final List<String> SHELLS =
      List.of("org.apache.storm.task.ShellBolt", "org.apache.storm.spout.ShellSpout");

  static final String FILE_SIZE = "20MB";
  static final String ROLLED_FILES = "4";

  private static final String TO_FILE = "file";
  private static final String AS_USER = "user";
  private static final String AS_GALE = "gale";

  private final ConfigurationBuilder<BuiltConfiguration> config =
      ConfigurationBuilderFactory.newConfigurationBuilder();

  private Logging() {}

  /** Must come before the first use of a logger. */
  public static void start(Path file, String mainClass, boolean verbose) {
    start(file, mainClass, verbose, "SYSTEM_OUT");
  }

  /** For a command that runs none of the user's code, whose stdout no logger may disturb. */
  public static void startWithoutTopology(Path file, boolean verbose) {
    start(file, "", verbose, "SYSTEM_ERR");
  }

  /** From now on Gale tells the user only of what is wrong. */
  public static void quieten() {
    Configurator.setLevel(CONSOLE, Level.WARN);
  }

  /** Says things to the user, on stderr. */
  public static Logger console() {
    return LoggerFactory.getLogger(CONSOLE);
  }

  private static void start(Path file, String mainClass, boolean verbose, String userConsole) {
    // One context for every class loader, so that no bundled log4j2.xml gets one of its own.
    System.setProperty(
        "log4j2.contextSelector", "org.apache.logging.log4j.core.selector.BasicContextSelector");
    System.setProperty("log4j2.shutdownHookEnabled", "false");
    System.setProperty(LogSecrets.PROPERTY, LogSecrets.MASKING_EVENTS);
    Logging logging = new Logging();
    logging.addAppenders(file, verbose, userConsole);
    logging.addLoggers(mainClass, verbose);
    Configuration started = Configurator.initialize(logging.config.build(false)).getConfiguration();
    Appender toFile = started.getAppender(TO_FILE);
    EmbeddedLogs.addTo(started, LogFolder.ofEmbeddedRuns(file), toFile.getLayout());
  }

  private void addAppenders(Path file, boolean verbose, String userConsole) {
    config.add(
        config
            .newAppender(TO_FILE, "RollingFile")
            .addAttribute("fileName", file.toString())
            .addAttribute("createOnDemand", true)
            .addAttribute("filePattern", rolledNames(file.toString()))
            .add(layout(LogLayout.PATTERN))
            .addComponent(
                config.newComponent("SizeBasedTriggeringPolicy").addAttribute("size", FILE_SIZE))
            .addComponent(
                config.newComponent("DefaultRolloverStrategy").addAttribute("max", ROLLED_FILES)));
    addConsole(AS_USER, userConsole, "%d{HH:mm:ss.SSS} %-5p %c{1}: %m%n");
    addConsole(AS_GALE, "SYSTEM_ERR", verbose ? "gale: %m%n" : "gale: %m%n%ex{none}");
  }

  static String rolledNames(String file) {
    return file.replace("%", "%%") + ".%i";
  }

  private void addConsole(String name, String target, String pattern) {
    config.add(
        config.newAppender(name, "Console").addAttribute("target", target).add(layout(pattern)));
  }

  private LayoutComponentBuilder layout(String pattern) {
    return config
        .newLayout("PatternLayout")
        .addAttribute("pattern", pattern)
        .addComponent(
            config
                .newComponent("replace")
                .addAttribute("regex", SecretText.REGEX)
                .addAttribute("replacement", SecretText.REPLACEMENT));
  }

  private void addLoggers(String mainClass, boolean verbose) {
    config.add(
        config
            .newRootLogger(Level.INFO)
            .add(config.newAppenderRef(TO_FILE))
            .add(config.newAppenderRef(AS_USER)));
    for (String library : LIBRARIES) {
      Level shown = library.equals("dev.gale") ? Level.INFO : Level.WARN;
      route(library, Level.INFO, AS_USER, verbose ? shown : Level.OFF);
    }
    String own = ownPackage(mainClass);
    if (!own.isEmpty() && !LIBRARIES.contains(own) && !own.equals("org.apache.storm")) {
      route(own, Level.INFO, AS_USER, Level.INFO);
    }
    SHELLS.forEach(name -> routeShell(name, verbose));
    route(CONSOLE, Level.INFO, AS_GALE, Level.INFO);
    // At INFO it logs the whole config, and a ZooKeeper secret.
    route("org.apache.storm.StormSubmitter", Level.WARN, AS_USER, verbose ? Level.WARN : Level.OFF);
  }

  /** The user's code may live among a library's, as org.apache.storm.starter does. */
  private static String ownPackage(String mainClass) {
    String[] names = mainClass.split("\\.", -1);
    return Arrays.stream(names)
        .limit(Math.min(4, names.length - 1))
        .collect(Collectors.joining("."));
  }

  private void routeShell(String name, boolean verbose) {
    AppenderRefComponentBuilder console = config.newAppenderRef(AS_USER);
    if (!verbose) {
      console.add(
          config
              .newFilter("StringMatchFilter", Filter.Result.ACCEPT, Filter.Result.DENY)
              .addAttribute("text", "ShellLog "));
    }
    route(name, Level.INFO, console);
  }

  private void route(String name, Level logged, String console, Level shown) {
    route(name, logged, config.newAppenderRef(console).addAttribute("level", shown));
  }

  private void route(String name, Level logged, AppenderRefComponentBuilder console) {
    LoggerComponentBuilder logger =
        config
            .newLogger(name, logged)
            .addAttribute("additivity", false)
            .add(config.newAppenderRef(TO_FILE))
            .add(console);
    config.add(logger);
  }
}
