package dev.gale.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.bridge.RefusedException;
import dev.gale.control.Control;
import dev.gale.control.LoggerSetting;
import dev.gale.control.SamplingRequest;
import dev.gale.fuzz.Fuzzer;
import dev.gale.nimbus.calls.GaleCall;
import dev.gale.plan.StateLayout;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.SerializationFeature;
import org.junit.jupiter.api.Test;

class DocumentsFuzzTest {
  @Test
  void controlState() throws IOException {
    Control control =
        new Control(true, Map.of("user", "ann"))
            .withLogLevels(Map.of("root", new LoggerSetting("INFO", 1, 2)))
            .withBlobVersions(Map.of("blob", 1L))
            .withEventPercent("count", 1.5)
            .withHandover(Control.Handover.TRIAL)
            .withSamplingRequests(List.of(new SamplingRequest("w", 1, 2)))
            .withNotice("note")
            .killedAt(Instant.EPOCH);

    Fuzzer.of(3000, sorted(control.toBytes()))
        .refusingWith(RefusedException.class)
        .feed(Control::fromBytes);
  }

  @Test
  void stateLayout() throws IOException {
    var bolt = new StateLayout.Part(2, Map.of("a/default", "by n"), Map.of("a/default", "n"));
    StateLayout layout = new StateLayout("id", "name", Map.of("count", bolt), List.of("a"));

    Fuzzer.of(2000, sorted(layout.toJson().getBytes(UTF_8)))
        .refusingWith(RefusedException.class)
        .feedText(StateLayout::fromJson);
  }

  @Test
  void galesOwnCalls() {
    Fuzzer.ofText(
            1000,
            """
            {"format": 1, "kind": "SAVEPOINT", "topology": "a", "arguments": {"wait": 1}}""")
        .refusingWith(RefusedException.class)
        .feedText(request -> assertThat(GaleCall.in("gale:" + request)).isPresent());
  }

  /** {@code Map.of} has another order in each JVM, and a seed must repeat its inputs. */
  private static byte[] sorted(byte[] document) throws IOException {
    ObjectMapper json = new ObjectMapper().enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS);
    return json.writeValueAsBytes(json.readValue(document, Object.class));
  }
}
