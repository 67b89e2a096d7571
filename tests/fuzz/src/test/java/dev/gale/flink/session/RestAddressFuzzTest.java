package dev.gale.flink.session;

import dev.gale.bridge.ClusterException;
import dev.gale.fuzz.Fuzzer;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RestAddressFuzzTest {
  /** Nothing is sent to them. */
  @Test
  void addresses() {
    Fuzzer.ofText(150, "localhost:8081", "http://[::1]:80/flink/", "127.0.0.1")
        .refusingWith(ClusterException.class)
        .feedText(address -> RestAddress.of(Map.of("rest.address", address)).folderName());
  }
}
