package dev.gale.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * HotSpot inlines any hot method of up to 325 bytes. Given the chance, it makes one body of a
 * tuple's whole way from queue to queue, runs out of registers, and loses a fifth of the
 * throughput, or half of a chain's. These methods are too long for it, on any cluster and with no
 * JVM flag.
 */
class HotMethodsTest {
  private static final int LONGEST_INLINED = 325;

  @ParameterizedTest
  @CsvSource({
    "executor.BoltInstance, receive",
    "executor.Emitter, send",
    "executor.BoltCollector, settle",
    "transport.LocalLink, send"
  })
  void isCompiledByItself(String type, String method) throws ClassNotFoundException {
    Class<?> owner = Class.forName("dev.gale.runtime." + type);
    StringWriter listing = new StringWriter();
    PrintWriter out = new PrintWriter(listing);
    String file = owner.getResource(owner.getSimpleName() + ".class").toString();
    ToolProvider.findFirst("javap").orElseThrow().run(out, out, "-p", "-c", file);

    String code =
        listing
            .toString()
            .lines()
            .dropWhile(line -> !line.matches("  \\w.* " + method + "\\(.*"))
            .takeWhile(line -> !line.isEmpty())
            .collect(Collectors.joining("\n"));
    IntStream offsets =
        Pattern.compile("(?m)^ +(\\d+): [a-z]")
            .matcher(code)
            .results()
            .mapToInt(found -> Integer.parseInt(found.group(1)));

    assertThat(offsets.max().orElseThrow()).isGreaterThan(LONGEST_INLINED);
  }
}
