package dev.gale.architecture;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.base.DescribedPredicate;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** What decides the flow of tuples takes its time from the scheduler, or no seed would repeat. */
class RealClockTest {
  /** These only measure latencies. */
  private static final Set<String> MEASURERS =
      Set.of("BoltInstance.executeTimed", "PendingTrees.tellOutcome", "Lineage.settle");

  @Test
  void executorsAndTheirProtocolsReadOnlyTheSchedulersClock() {
    noClasses()
        .that()
        .resideInAnyPackage(
            "dev.gale.runtime.acking",
            "dev.gale.runtime.checkpoint",
            "dev.gale.runtime.executor",
            "dev.gale.runtime.routing",
            "dev.gale.runtime.state",
            "dev.gale.runtime.transport")
        .should()
        .accessTargetWhere(
            DescribedPredicate.describe(
                "is System.nanoTime",
                access ->
                    access.getTarget().getFullName().equals("java.lang.System.nanoTime()")
                        && !MEASURERS.contains(
                            access.getOriginOwner().getSimpleName()
                                + "."
                                + access.getOrigin().getName())))
        .check(Product.CLASSES);
  }
}
