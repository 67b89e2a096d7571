package dev.gale.cli.command;

import dev.gale.cli.launcher.StormSide;
import java.io.File;
import java.io.IOException;
import picocli.CommandLine.Command;

@Command(
    name = "classpath",
    description = "Prints the class path that topologies run on.",
    footer = "  javac -cp \"$(gale classpath)\" Main.java")
public final class ClasspathCommand extends ConfiguredCommand {
  @Override
  public Integer call() throws IOException {
    System.out.println(String.join(File.pathSeparator, StormSide.platformJars()));
    return 0;
  }
}
