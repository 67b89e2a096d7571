package dev.gale.cli;

import java.util.Arrays;
import java.util.ResourceBundle;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;

@Command(
    name = "version",
    description = "Prints the versions of Gale, Storm's API and Flink.",
    mixinStandardHelpOptions = true,
    versionProvider = VersionCommand.class)
final class VersionCommand implements Runnable, IVersionProvider {

  @Override
  public void run() {
    Arrays.stream(getVersion()).forEach(System.out::println);
  }

  @Override
  public String[] getVersion() {
    ResourceBundle versions = ResourceBundle.getBundle("dev.gale.cli.versions");
    return new String[] {
      "Gale " + versions.getString("gale"),
      "Storm API " + versions.getString("storm"),
      "Flink " + versions.getString("flink")
    };
  }
}
