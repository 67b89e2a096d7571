package dev.gale.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.bridge.CompilerDirective;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Java ignores a directive for a method that has been renamed, and only the speed would tell. */
class HotMethodsTest {
  static Stream<String> namedMethods() {
    return CompilerDirective.flags().stream()
        .filter(flag -> flag.contains("::"))
        .map(flag -> flag.substring(flag.indexOf(',') + 1));
  }

  @ParameterizedTest
  @MethodSource("namedMethods")
  void directiveNamesAMethodThatExists(String named) throws ClassNotFoundException {
    String[] typeAndMethod = named.split("::", 2);

    assertThat(Class.forName(typeAndMethod[0]).getDeclaredMethods())
        .extracting(Method::getName)
        .containsOnlyOnce(typeAndMethod[1]);
  }

  @Test
  void javaTakesTheDirectiveInSilence() throws Exception {
    List<String> command = new ArrayList<>(CompilerDirective.flags());
    command.add(0, Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("-version"); // Which goes to the other stream.
    Process java = new ProcessBuilder(command).start();

    assertThat(new String(java.getInputStream().readAllBytes(), UTF_8)).isEmpty();
    assertThat(java.waitFor()).isZero();
  }
}
