package dev.gale.architecture;

import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import org.junit.jupiter.api.Test;

class PackageCyclesTest {
  private static final String STORM = "org.apache.storm";

  @Test
  void noPackagesFormACycle() {
    slices().assignedFrom(new ByPackage()).should().beFreeOfCycles().check(Product.CLASSES);
  }

  /** Our classes in Storm's packages count as one, since Storm's signatures make those a cycle. */
  private static final class ByPackage implements SliceAssignment {
    @Override
    public SliceIdentifier getIdentifierOf(JavaClass type) {
      String name = type.getPackageName();
      return SliceIdentifier.of(name.startsWith(STORM) ? STORM : name);
    }

    @Override
    public String getDescription() {
      return "packages";
    }
  }
}
