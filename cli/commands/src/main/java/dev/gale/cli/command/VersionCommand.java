package dev.gale.cli.command;

import java.util.Arrays;
import java.util.ResourceBundle;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;

@Command(
    name = "version",
    description = "Prints the versions of Storm's API, Gale and Flink.",
    footer = "  gale version")
public final class VersionCommand extends ConfiguredCommand implements IVersionProvider {

  @Override
  public Integer call() {
    Arrays.stream(getVersion()).forEach(System.out::println);
    return 0;
  }

  /** The first line is that of {@code storm version}, by which tools decide what they may do. */
  @Override
  public String[] getVersion() {
    ResourceBundle versions = ResourceBundle.getBundle("dev.gale.cli.versions");
    return new String[] {
      "Storm " + versions.getString("storm"),
      "Gale " + versions.getString("gale"),
      "Flink " + versions.getString("flink")
    };
  }
}
