package dev.gale.guard;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WebPagesTest {
  @ParameterizedTest
  @CsvSource({
    "true,  /jobs, localhost:1,           ,                   ,            ",
    "true,  /jobs, [::1]:1,               http://[::1]:1,     same-origin, empty",
    "true,  /,     127.0.0.1:1,           ,                   cross-site,  document",
    "false, /,     127.0.0.1:1,           ,                   cross-site,  iframe",
    "false, /jobs, 127.0.0.1:1,           ,                   same-site,   image",
    "false, /jobs, 127.0.0.1:1,           http://127.0.0.1:2, ,            ",
    "false, /jobs, 127.0.0.1:1,           null,               ,            ",
    "false, /,     127.0.0.1.acme.test:1, ,                   same-origin, document",
    "false, /jobs, 0.0.0.0:1,             ,                   ,            "
  })
  void letsInScriptsOwnPagesAndLinksToTheDashboard(
      boolean isLetIn, String path, String host, String origin, String site, String destination) {
    Map<String, String> headers = new HashMap<>();
    headers.put("Host", host);
    headers.put("Origin", origin);
    headers.put("Sec-Fetch-Site", site);
    headers.put("Sec-Fetch-Dest", destination);

    assertThat(WebPages.refusal(path, headers::get, /* mustNameLoopback= */ true).isEmpty())
        .isEqualTo(isLetIn);
  }
}
