package dev.gale.conformance.kit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.conformance.engine.Engine;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.generated.ErrorInfo;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.generated.SubmitOptions;
import org.apache.storm.thrift.TException;
import org.apache.storm.topology.TopologyBuilder;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.extension.ExtendWith;

/** Gives each test a topology to build and submit, and kills what it leaves running. */
@ExtendWith(EngineExtension.class)
public abstract class ConformanceTest {
  private static final AtomicInteger SUBMISSIONS = new AtomicInteger();

  protected final TopologyBuilder builder = new TopologyBuilder();
  protected final Config conf = new Config();

  private final List<RunningTopology> submitted = new ArrayList<>();
  private Engine engine;
  private String testName;
  private boolean expectsErrors;

  @BeforeEach
  final void joinEngine(Engine engine, TestInfo test) {
    this.engine = engine;
    testName = test.getTestMethod().orElseThrow().getName();
    conf.setNumWorkers(engine.defaultWorkers());
  }

  /** Gale restarts what crashes, so a test could pass without noticing a crash. */
  @AfterEach
  final void killTopologiesAndLookForErrors() throws TException {
    List<ErrorInfo> errors = new ArrayList<>();
    for (RunningTopology topology : submitted) {
      if (!topology.isKilled()) {
        topology.info().get_errors().values().forEach(errors::addAll);
        topology.kill(0);
      }
    }
    if (!expectsErrors) {
      assertThat(errors).as("errors that the topology reported").isEmpty();
    }
  }

  /** Lets the test's topologies report errors. */
  protected final void expectErrors() {
    expectsErrors = true;
  }

  protected final Engine engine() {
    return engine;
  }

  protected final Nimbus.Iface nimbus() {
    return engine.nimbus();
  }

  /** A name that no topology has had, and that leads from a log line to the test. */
  protected final String freshName() {
    return "t" + SUBMISSIONS.incrementAndGet() + "-" + testName;
  }

  /** Submits what {@link #builder} and {@link #conf} hold. */
  protected final RunningTopology submit() throws TException {
    return submit(freshName(), builder.createTopology(), null);
  }

  protected final RunningTopology submit(String name, StormTopology topology, SubmitOptions options)
      throws TException {
    StormSubmitter.submitTopology(name, conf, topology, options);
    RunningTopology running = new RunningTopology(nimbus(), name);
    submitted.add(running);
    return running;
  }
}
