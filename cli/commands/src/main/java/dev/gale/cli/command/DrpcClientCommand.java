package dev.gale.cli.command;

import dev.gale.bridge.client.StormClient;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "drpc-client",
    description = "Calls DRPC functions on one of drpc.servers, and prints the results.",
    footer = {
      "  gale drpc-client exclaim hello reach example.com",
      "  gale drpc-client -f exclaim hello goodbye"
    })
public final class DrpcClientCommand extends ConfiguredCommand {
  @Option(
      names = {"-f", "--function"},
      paramLabel = "FUNCTION",
      description = "Call this function once for each ARG.")
  @Nullable String function;

  @Parameters(paramLabel = "ARG", description = "Without -f: pairs of function and argument.")
  List<String> words = new ArrayList<>();

  @Override
  public Integer call() throws IOException {
    if (function == null && words.size() % 2 != 0) {
      throw usage("Give each function its argument, or name one function for all with -f.");
    }
    try (StormClient.Functions functions = destination().storm().client().connectToDrpc()) {
      for (Iterator<String> next = words.iterator(); next.hasNext(); ) {
        String name = function == null ? next.next() : function;
        String argument = next.next();
        System.out.printf("%s \"%s\" => \"%s\"%n", name, argument, functions.call(name, argument));
      }
    }
    return 0;
  }
}
