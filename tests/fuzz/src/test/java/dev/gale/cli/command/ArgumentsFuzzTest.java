package dev.gale.cli.command;

import dev.gale.cli.Main;
import dev.gale.fuzz.Fuzzer;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class ArgumentsFuzzTest {
  /** They are only parsed. */
  @Test
  void commandLines() {
    CommandLine gale = Main.commandLine();

    Fuzzer.ofText(
            1000,
            "jar -t yarn -Da=b -yqu etl app.jar Main -c a=1 --jars a,b -count 3 -- -c x",
            "upgrade name app.jar Main --drain-secs=5 --drop-state a,b --storm-version 1.x",
            "local app.jar Main --from-savepoint /a --local-ttl 1",
            "blobstore -c a=1 --config f create key -f file",
            "rebalance name -w 1 -n 2 -e count=3",
            "shell scripts python3 a.py")
        .refusingWith(CommandLine.ParameterException.class)
        .feedText(line -> gale.parseArgs(ArgumentOrder.optionsFirst(gale, line.split(" ", -1))));
  }
}
