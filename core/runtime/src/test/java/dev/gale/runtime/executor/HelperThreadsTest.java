package dev.gale.runtime.executor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.bridge.StormVersion;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HelperThreadsTest {
  @ParameterizedTest
  @CsvSource({
    "0.9.7, false, false",
    "0.10.0, false, true",
    "1.2.4, false, true",
    "2.0.0, true, true"
  })
  void eachStormEndsItsWorkerForWhatItDid(String version, boolean forException, boolean forError) {
    Map<String, Object> conf = Map.of(StormVersion.SETTING, version);
    assertThat(HelperThreads.isFatal(new IllegalStateException(), conf)).isEqualTo(forException);
    assertThat(HelperThreads.isFatal(new AssertionError(), conf)).isEqualTo(forError);
    assertThat(HelperThreads.isFatal(new OutOfMemoryError(), conf)).isTrue();
  }

  @Test
  void todaysStormExcusesOnlyHadoopsRenewalThread() {
    NullPointerException error = new NullPointerException();
    assertThat(HelperThreads.isFatal(error, Map.of())).isTrue();

    error.setStackTrace(
        new StackTraceElement[] {
          new StackTraceElement("org.apache.hadoop.security.UserGroupInformation$1", "run", null, 1)
        });
    assertThat(HelperThreads.isFatal(error, Map.of())).isFalse();
  }
}
