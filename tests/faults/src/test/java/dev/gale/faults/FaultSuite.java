package dev.gale.faults;

import com.acme.audit.Audited;
import dev.gale.faults.check.Audit.Figures;
import dev.gale.faults.cluster.Namespaces;
import dev.gale.faults.cluster.Workload;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** Injects one fault after another, and after each accounts for all messages so far. */
public record FaultSuite(
    Workload workload, @Nullable Namespaces namespaces, Table table, PrintStream log) {
  /** Returns the number of messages, or throws if one is not accounted for. */
  public int run(List<Fault> faults, Random random) throws Exception {
    FaultInjector injector = new FaultInjector(workload, namespaces, random, log);
    workload.awaitFlow();
    for (int i = 0; i < faults.size(); i++) {
      Fault fault = faults.get(i);
      log.printf("%tT %d/%d %s%n", System.currentTimeMillis(), i + 1, faults.size(), fault);
      injector.prepare(fault);
      takeFigures();
      injector.inject(fault);
      workload.awaitFlow();
      List<Figures> figures = takeFigures();
      table.add(fault, figures);
      log.println("    " + figures);
    }
    injector.killNeighbour();
    return workload.finish();
  }

  private List<Figures> takeFigures() throws IOException {
    List<Figures> figures = new ArrayList<>();
    for (Audited topology : workload.topologies()) {
      figures.add(workload.audit(topology).takeFigures());
    }
    return figures;
  }
}
