package dev.gale.architecture;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.conditions.ArchConditions.be;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static dev.gale.architecture.Product.inFolders;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import org.junit.jupiter.api.Test;

/** The two sides run in class loaders that cannot see each other. */
class LayersTest {
  private static final DescribedPredicate<JavaClass> SHARED =
      inFolders("core/bridge", "core/guards", "core/class-loading", "core/process");

  private static final DescribedPredicate<JavaClass> JAR_TOOLS =
      inFolders("old-jars/linker", "cli/artifacts");

  private static final DescribedPredicate<JavaClass> STORM_SIDE =
      inFolders(
          "core/storage",
          "core/plan",
          "core/runtime",
          "control",
          "old-jars/shims",
          "libraries/local-mode");

  private static final DescribedPredicate<JavaClass> FLINK_SIDE =
      inFolders("flink", "cli/launcher", "cli/cluster", "cli/commands");

  private static final DescribedPredicate<JavaClass> ON_ONE_CLASS_PATH =
      inFolders("libraries/testing", "libraries/datastream");

  private static final DescribedPredicate<JavaClass> STORM =
      resideInAPackage("org.apache.storm..").or(STORM_SIDE).or(ON_ONE_CLASS_PATH);

  private static final DescribedPredicate<JavaClass> FLINK =
      resideInAPackage("org.apache.flink..").or(FLINK_SIDE).or(ON_ONE_CLASS_PATH);

  @Test
  void everyModuleBelongsToALayer() {
    DescribedPredicate<JavaClass> layers =
        SHARED.or(JAR_TOOLS).or(STORM_SIDE).or(FLINK_SIDE).or(ON_ONE_CLASS_PATH);
    classes().should(be(layers)).check(Product.CLASSES);
  }

  @Test
  void runtimeSeesNeitherNimbusNorFlink() {
    forbid(inFolders("core/runtime"), inFolders("control").or(FLINK));
  }

  @Test
  void stormSideSeesNoFlink() {
    forbid(STORM_SIDE, FLINK);
  }

  @Test
  void flinkSideAndCommandLineSeeNoStorm() {
    forbid(FLINK_SIDE, STORM);
  }

  @Test
  void bridgeAndJarToolsSeeNeither() {
    forbid(SHARED.or(JAR_TOOLS), STORM.or(FLINK));
  }

  private static void forbid(DescribedPredicate<JavaClass> from, DescribedPredicate<JavaClass> to) {
    noClasses().that(from).should().dependOnClassesThat(to).check(Product.CLASSES);
  }
}
