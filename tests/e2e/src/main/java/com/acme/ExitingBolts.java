package com.acme;

import java.util.concurrent.atomic.AtomicInteger;
import org.apache.storm.Config;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.tuple.Tuple;

/** Runs a topology whose bolt tries twice to end the JVM, beside one that behaves. */
public final class ExitingBolts {
  private ExitingBolts() {}

  public static void main(String[] args) throws Exception {
    Numbers.submit("calm", new Config(), new Sink());
    Numbers.submit("unruly", new Config(), new ExitingSink());
  }

  private static final class ExitingSink extends Sink {
    private static final AtomicInteger SEEN = new AtomicInteger();

    @Override
    public void execute(Tuple input, BasicOutputCollector collector) {
      switch (SEEN.incrementAndGet()) {
        case 10 -> System.exit(11);
        case 50 -> Runtime.getRuntime().halt(12);
        default -> super.execute(input, collector);
      }
    }
  }
}
