package dev.gale.cli.cluster;

import dev.gale.bridge.RefusedException;
import dev.gale.bridge.client.ConfigSources;
import dev.gale.bridge.client.TargetChoice;
import dev.gale.cli.cluster.machines.ClusterKeys;
import dev.gale.cli.cluster.machines.MachineRecords;
import dev.gale.cli.cluster.machines.MachineSetup;
import dev.gale.cli.launcher.GaleDirectory;
import dev.gale.cli.launcher.StormSide;
import dev.gale.cli.launcher.StormYaml;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that make a cluster's keys. */
final class KeyCommands {
  private KeyCommands() {}

  abstract static class OnKeys extends ClusterCommand.Step {
    @Option(names = "--config", paramLabel = "FILE", description = "The cluster's storm.yaml.")
    @Nullable Path config;

    abstract void run(MachineSetup machine, TargetChoice target, PrintWriter out)
        throws IOException;

    private record Read(MachineSetup machine, TargetChoice target) {}

    @Override
    int run(ClusterDirectory directory, PrintWriter out) throws IOException {
      Path stormYaml = StormYaml.ofDaemon(GaleDirectory.required()).find(config);
      if (stormYaml == null) {
        throw new RefusedException("There is no storm.yaml. Name the cluster's with --config.");
      }
      Read read =
          StormSide.ask(
              new ConfigSources(null, stormYaml, List.of(), null),
              storm ->
                  // Which machine this is does not matter here, and it need be none of them.
                  new Read(
                      MachineSetup.of(storm, ClusterKeys.beside(stormYaml), "localhost"),
                      storm.target()));
      run(read.machine(), read.target(), out);
      return 0;
    }
  }

  @Command(
      name = "init",
      description = "Makes the keys of a cluster of several machines, beside its storm.yaml.",
      footer = "  gale cluster init --config /etc/gale/storm.yaml")
  static final class Init extends OnKeys {
    @Override
    void run(MachineSetup machine, TargetChoice target, PrintWriter out) throws IOException {
      var records =
          new MachineRecords(NamedStorage.open(machine.storageDir(), target.flinkOptions()));
      ClusterKeys keys = machine.keys();
      records.requireNoClaimButBy(keys.exist() ? keys.clusterId() : null);
      keys.create(machine.membership().required());
      records.claim(keys.clusterId());
      out.printf(
          "The keys are in %s. Copy that folder and storm.yaml to the same path on every machine, and run 'gale cluster run' there.%n",
          keys.folder());
    }
  }

  @Command(
      name = "add-user",
      description =
          "Writes a folder with a user's key, and the storm.yaml that leads to the cluster.",
      footer = "  gale cluster add-user alice /home/alice/gale-prod")
  static final class AddUser extends OnKeys {
    @Parameters(index = "0", paramLabel = "NAME", description = "The user, who logs in as CN=NAME.")
    String name;

    @Parameters(index = "1", paramLabel = "FOLDER", description = "A new folder.")
    Path folder;

    @Override
    void run(MachineSetup machine, TargetChoice target, PrintWriter out) throws IOException {
      if (!machine.keys().exist()) {
        throw new RefusedException(
            "There are no keys in %s. Make them with 'gale cluster init'."
                .formatted(machine.keys().folder()));
      }
      Path absolute = folder.toAbsolutePath().normalize();
      machine.keys().addUser(name, absolute);
      Files.writeString(
          absolute.resolve("storm.yaml"),
          ClusterPlan.asYaml(machine.nimbus().userSettings(absolute)));
      out.printf(
          "%s reaches the cluster with STORM_CONF_DIR=%s. If that folder moves, change the paths in its storm.yaml.%n",
          name, absolute);
    }
  }
}
