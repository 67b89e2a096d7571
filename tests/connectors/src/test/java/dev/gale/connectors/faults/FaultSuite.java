package dev.gale.connectors.faults;

import com.acme.audit.Audited;
import dev.gale.connectors.faults.check.Audit.Figures;
import dev.gale.connectors.faults.stage.Namespaces;
import dev.gale.connectors.faults.stage.Stage;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** Strikes with one fault after another, and after each accounts for all messages so far. */
public record FaultSuite(
    Stage stage, @Nullable Namespaces namespaces, Table table, PrintStream log) {
  /** Returns the number of messages, or throws if one is not accounted for. */
  public int run(List<Fault> faults, Random random) throws Exception {
    Saboteur saboteur = new Saboteur(stage, namespaces, random, log);
    stage.awaitFlow();
    for (int i = 0; i < faults.size(); i++) {
      Fault fault = faults.get(i);
      log.printf("%tT %d/%d %s%n", System.currentTimeMillis(), i + 1, faults.size(), fault);
      saboteur.prepare(fault);
      takeFigures();
      saboteur.strike(fault);
      stage.awaitFlow();
      List<Figures> figures = takeFigures();
      table.add(fault, figures);
      log.println("    " + figures);
    }
    return stage.finish();
  }

  private List<Figures> takeFigures() throws IOException {
    List<Figures> figures = new ArrayList<>();
    for (Audited topology : stage.topologies()) {
      figures.add(stage.audit(topology).takeFigures());
    }
    return figures;
  }
}
