package dev.gale.cli.cluster;

import dev.gale.bridge.RefusedException;
import dev.gale.cli.launcher.GaleDirectory;
import dev.gale.cli.launcher.Logging;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.Spec;

/** {@code gale cluster}. */
@Command(
    name = "cluster",
    description =
        "Runs a Flink cluster on this machine or on several, with the Gale server in front.",
    subcommands = {
      ClusterCommand.Start.class,
      ClusterCommand.Stop.class,
      ClusterCommand.Status.class,
      ClusterCommand.Restart.class,
      ClusterCommand.Run.class,
      KeyCommands.Init.class,
      KeyCommands.AddUser.class,
      ClusterCommand.Drain.class,
      ClusterCommand.Undrain.class
    },
    footerHeading = "%nExamples:%n",
    footer = {"  gale cluster start", "  gale cluster status --json", "  gale cluster stop"})
public final class ClusterCommand {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Command(sortOptions = false, abbreviateSynopsis = true, footerHeading = "%nExamples:%n")
  abstract static class Step implements Callable<Integer> {
    @Spec CommandSpec spec;

    abstract int run(ClusterDirectory directory, PrintWriter out)
        throws IOException, InterruptedException;

    @Override
    public Integer call() throws InterruptedException {
      GaleDirectory gale = GaleDirectory.required();
      Logging.startWithoutTopology(gale.logFile(), false);
      ClusterDirectory directory = new ClusterDirectory(gale.root().normalize());
      try {
        gale.tidy();
        return run(directory, spec.commandLine().getOut());
      } catch (IOException e) {
        throw new RefusedException("Cannot work in " + directory.root() + ": " + e, e);
      }
    }
  }

  @Command(
      name = "start",
      description = "Starts the cluster, and returns once it takes submissions.",
      footer = {
        "  gale cluster start --taskmanagers 4 --heap 4g",
        "  gale cluster start -D execution.checkpointing.interval=10s"
      })
  static final class Start extends Step {
    @Mixin StartOptions options = new StartOptions();

    @Override
    int run(ClusterDirectory directory, PrintWriter out) throws IOException {
      ClusterPlan plan = new ClusterStart(directory, options, Logging.console()::info).run();
      out.printf(
          "The cluster takes submissions on %s. Flink's dashboard is at %s%n",
          plan.serverAddress(), plan.flinkAddress().api().address());
      String ui = ClusterStatus.uiOf(directory);
      if (ui != null) {
        out.println("Gale's dashboard and REST API are at " + ui);
      }
      return 0;
    }
  }

  @Command(
      name = "stop",
      description =
          "Drops the cluster's topologies and ends its processes. Of several machines, only this one stops.",
      footer = {"  gale cluster stop", "  gale cluster stop --keep"})
  static final class Stop extends Step {
    @Option(names = "--keep", description = "Keep the topologies for the next start.")
    boolean keep;

    @Override
    int run(ClusterDirectory directory, PrintWriter out) throws IOException {
      out.println(new ClusterStop(directory, Logging.console()::info).run(keep));
      return 0;
    }
  }

  @Command(
      name = "run",
      description = "Runs this machine's part of a cluster in the foreground, as for systemd.",
      footer = "  gale cluster run --config /etc/gale/storm.yaml")
  static final class Run extends Step {
    @Mixin StartOptions options = new StartOptions();

    @Override
    int run(ClusterDirectory directory, PrintWriter out) throws IOException, InterruptedException {
      new ClusterRun(directory, options, Logging.console()::info).run();
      return 0;
    }
  }

  @Command(
      name = "restart",
      description = "Applies this Gale, storm.yaml and any options, and keeps the topologies.",
      footer = {"  gale cluster restart", "  gale cluster restart --heap 4g"})
  static final class Restart extends Step {
    @Mixin StartOptions options = new StartOptions();

    @Option(
        names = "--this-machine",
        description = "Only this machine's daemons. Topologies keep their Gale and settings.")
    boolean thisMachine;

    @Override
    int run(ClusterDirectory directory, PrintWriter out) throws IOException {
      out.println(new ClusterRestart(directory, options, Logging.console()::info).run(thisMachine));
      return 0;
    }
  }

  @Command(
      name = "drain",
      description = "Moves a machine's workers to the others, and gives it no new ones.",
      footer = "  gale cluster drain worker7")
  static final class Drain extends Step {
    @Parameters(arity = "0..1", paramLabel = "HOST", description = "Default: this machine.")
    @Nullable String host;

    @Override
    int run(ClusterDirectory directory, PrintWriter out) throws IOException {
      out.println(new MachineDrain(directory, host).set(true));
      return 0;
    }
  }

  @Command(
      name = "undrain",
      description = "Lets a drained machine take workers again.",
      footer = "  gale cluster undrain worker7")
  static final class Undrain extends Step {
    @Parameters(arity = "0..1", paramLabel = "HOST", description = "Default: this machine.")
    @Nullable String host;

    @Override
    int run(ClusterDirectory directory, PrintWriter out) throws IOException {
      out.println(new MachineDrain(directory, host).set(false));
      return 0;
    }
  }

  @Command(
      name = "status",
      description = "Shows the cluster. Exits with 0 if it runs, 1 if degraded, 3 if stopped.",
      footer = "  gale cluster status --json")
  static final class Status extends Step {
    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    @Override
    int run(ClusterDirectory directory, PrintWriter out) throws IOException {
      ClusterStatus status = ClusterStatus.of(directory);
      if (json) {
        out.println(ClusterPlan.JSON.writerWithDefaultPrettyPrinter().writeValueAsString(status));
      } else {
        status.print(out);
      }
      return status.exitStatus();
    }
  }
}
