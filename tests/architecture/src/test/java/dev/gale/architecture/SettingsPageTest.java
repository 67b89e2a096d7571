package dev.gale.architecture;

import static dev.gale.architecture.Sources.CHECKOUT;
import static dev.gale.architecture.Sources.find;
import static dev.gale.architecture.Sources.named;
import static dev.gale.architecture.Sources.textOf;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the manual to the settings and Flink options of Gale's own that the sources name. */
class SettingsPageTest {
  private static final String KEY = "(gale\\.[a-z][a-z.-]*[a-z])";
  private static final String LITERAL = "\"" + KEY + "\"";
  private static final Path MANUAL = CHECKOUT.resolve("docs");

  /** Other modules' literals are mostly system properties, which are no settings. */
  @Test
  void pageHasEverySettingAndFlinkOption() {
    Stream<String> settings = inSources(LITERAL, Stream.of(CHECKOUT.resolve("core/plan")));
    Stream<String> others =
        inSources(
            "(?:ConfigOptions\\s*\\.key\\(|\\bSETTING = )" + LITERAL, Product.MODULES.stream());
    Set<String> listed =
        find("`" + KEY + "`", textOf(MANUAL.resolve("reference/settings.md"))).collect(toSet());

    assertThat(Stream.concat(settings, others).distinct())
        .contains("gale.target", "gale.chain", "gale.yarn.generate-key")
        .filteredOn(key -> !listed.contains(key))
        .as("settings that docs/reference/settings.md lacks")
        .isEmpty();
  }

  @Test
  void manualNamesNoSettingThatTheCodeLacks() {
    Set<String> known = inSources(LITERAL, Product.MODULES.stream()).collect(toSet());

    assertThat(
            named(".*\\.md", MANUAL).flatMap(page -> find("(?m)(?:^|[` ]|-D)" + KEY, textOf(page))))
        .isNotEmpty()
        .filteredOn(key -> !known.contains(key))
        .isEmpty();
  }

  private static Stream<String> inSources(String regex, Stream<Path> modules) {
    return modules
        .flatMap(module -> named(".*\\.java", module.resolve("src/main")))
        .flatMap(file -> find(regex, textOf(file)));
  }
}
