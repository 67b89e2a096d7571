package com.acme;

import java.util.LinkedList;
import java.util.List;
import org.apache.storm.Config;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.tuple.Tuple;

/** Runs a topology with a fault that a new instance of its bolt cannot mend. */
public final class Mishaps {
  private Mishaps() {}

  public static void main(String[] args) throws Exception {
    Numbers.submit(args[0], new Config(), args[0].equals("leak") ? new Leak() : new LateDriver());
  }

  private static final class Leak extends Sink {
    @SuppressWarnings("JdkObsolete") // It never asks for a large block, so it fills every gap.
    private static final List<byte[]> KEPT = new LinkedList<>();

    @Override
    public void execute(Tuple input, BasicOutputCollector collector) {
      while (KEPT.size() < Integer.MAX_VALUE) {
        KEPT.add(new byte[512]);
      }
    }
  }

  private static final class LateDriver extends Sink {
    @Override
    public void execute(Tuple input, BasicOutputCollector collector) {
      Driver.use();
      super.execute(input, collector);
    }
  }

  private static final class Driver {
    static {
      if (System.setProperty("driver.tried", "yes") == null) {
        throw new IllegalStateException("database is not up yet");
      }
    }

    static void use() {}
  }
}
