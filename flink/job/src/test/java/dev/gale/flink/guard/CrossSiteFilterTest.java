package dev.gale.flink.guard;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.DefaultHttpRequest;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpMethod;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpVersion;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CrossSiteFilterTest {
  @ParameterizedTest
  @CsvSource({"true, node:8081", "true, localhost:9", "false, node.acme.test:8081"})
  void portOnLoopbackAlsoAnswersToTheNameThatItAdvertises(boolean isLetIn, String host) {
    var request = new DefaultHttpRequest(HttpVersion.HTTP_1_1, HttpMethod.GET, "/jobs");
    request.headers().set("Host", host);
    var port = new InetSocketAddress(InetAddress.getLoopbackAddress(), 8081);

    assertThat(new CrossSiteFilter("node").refusal(request, port).isEmpty()).isEqualTo(isLetIn);
  }
}
