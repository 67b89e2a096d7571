package dev.gale.artifacts;

import dev.gale.bridge.RefusedException;
import dev.gale.bridge.client.ArtifactResolver;
import dev.gale.fuzz.Fuzzer;
import org.junit.jupiter.api.Test;

/** Nothing is fetched. */
class NotationFuzzTest {
  @Test
  void artifacts() {
    Fuzzer.ofText(1000, "g:a:1", "g:a:jar:tests:1^x:y^x:z:c:jar")
        .refusingWith(RefusedException.class)
        .feedText(Notation::dependency);
  }

  @Test
  void repositories() {
    Fuzzer.ofText(500, "own^https://localhost:8443/maven", "disk^file:/repository")
        .refusingWith(RefusedException.class)
        .feedText(Notation::repository);
  }

  @Test
  void proxies() {
    Fuzzer.ofText(500, "http://localhost:3128")
        .refusingWith(RefusedException.class)
        .feedText(url -> Notation.proxy(new ArtifactResolver.Proxy(url, "", "")));
  }
}
