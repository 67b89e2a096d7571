package dev.gale.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.spi.ToolProvider;

/** Builds users' jars, as javac and jar do. */
final class JdkTools {
  private JdkTools() {}

  static void run(String tool, Object... args) {
    String[] words = Arrays.stream(args).map(String::valueOf).toArray(String[]::new);
    assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, words))
        .isZero();
  }
}
