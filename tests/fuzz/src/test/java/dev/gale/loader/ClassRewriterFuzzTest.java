package dev.gale.loader;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.fuzz.Fuzzer;
import java.io.IOException;
import java.io.InputStream;
import org.junit.jupiter.api.Test;

class ClassRewriterFuzzTest {
  static final class Exiting {
    void leave(Runtime runtime) {
      runtime.halt(1);
    }
  }

  @Test
  void damagedClassIsRefusedAsTheJvmWouldRefuseIt() throws IOException {
    try (InputStream in = getClass().getResourceAsStream("ClassRewriterFuzzTest$Exiting.class")) {
      byte[] sample = in.readAllBytes();
      assertThat(ClassRewriter.rewrite("Exiting", sample)).isNotEqualTo(sample);

      Fuzzer.of(1500, sample)
          .refusingWith(ClassFormatError.class)
          .feed(bytes -> ClassRewriter.rewrite("Exiting", bytes));
    }
  }
}
