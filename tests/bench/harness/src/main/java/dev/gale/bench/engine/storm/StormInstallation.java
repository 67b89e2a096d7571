package dev.gale.bench.engine.storm;

import dev.gale.bench.process.ChildProcess;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.yaml.snakeyaml.Yaml;

/**
 * What Storm's archive would put in a folder, made of Maven's jars.
 *
 * @param javaOptions for its daemons and clients
 */
public record StormInstallation(Path jars, Path directory, List<String> javaOptions) {
  public static final String ZOOKEEPER_PACKAGE = "org.apache.storm.shade.org.apache.zookeeper";

  public void layOut(Map<String, Object> settings) throws IOException {
    Files.createDirectories(directory.resolve("conf"));
    Files.createDirectories(logConfig().getParent());
    Files.createSymbolicLink(directory.resolve("lib-worker"), jars);
    Files.createSymbolicLink(directory.resolve("lib"), jars); // Where Storm 1.x has them.
    try (InputStream config = StormInstallation.class.getResourceAsStream("log4j2.xml")) {
      Files.copy(Objects.requireNonNull(config), logConfig());
    }
    Files.writeString(directory.resolve("conf/storm.yaml"), new Yaml().dump(settings));
  }

  /** A JVM for a daemon or a client, which should start fast and then stay off the cores. */
  public ProcessBuilder java(String name, List<Path> extraJars, List<String> arguments) {
    List<String> classPath = new ArrayList<>();
    classPath.add(jars + File.separator + "*");
    classPath.add(directory.resolve("conf").toString());
    extraJars.forEach(jar -> classPath.add(jar.toString()));

    List<String> command = new ArrayList<>();
    command.add(ChildProcess.JAVA);
    command.addAll(List.of("-Xmx512m", "-XX:+UseSerialGC"));
    if (!name.equals(StormDrpc.NAME)) {
      command.add("-XX:TieredStopAtLevel=1");
    }
    command.addAll(javaOptions);
    command.add("-Dstorm.home=" + directory);
    command.add("-Dstorm.log.dir=" + directory.resolve("logs"));
    command.add("-Dlogfile.name=" + name + ".log");
    command.add("-Dlog4j.configurationFile=" + logConfig());
    command.addAll(List.of("-cp", String.join(File.pathSeparator, classPath)));
    command.addAll(arguments);

    ProcessBuilder builder = new ProcessBuilder(command);
    // These would point the workers at an installed Storm's settings and cluster.
    builder.environment().keySet().removeIf(variable -> variable.startsWith("STORM_"));
    return builder;
  }

  private Path logConfig() {
    return directory.resolve("log4j2/worker.xml");
  }
}
