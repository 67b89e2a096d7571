package dev.gale.flink.guard;

import dev.gale.guard.WebPages;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.runtime.rest.handler.util.HandlerUtils;
import org.apache.flink.runtime.rest.messages.ErrorResponseBody;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelHandlerContext;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelInboundHandlerAdapter;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpMethod;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpRequest;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpResponseStatus;
import org.apache.flink.shaded.netty4.io.netty.util.ReferenceCountUtil;

/** Refuses the requests of other sites' pages on one connection, and drops their bodies unread. */
final class CrossSiteFilter extends ChannelInboundHandlerAdapter {
  private final String ownName;
  private boolean isRefused;

  /** {@code ownName} is what clients are told to call this port. On YARN, it is the node's name. */
  CrossSiteFilter(String ownName) {
    this.ownName = ownName;
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // A refusal that gets lost still holds.
  public void channelRead(ChannelHandlerContext context, Object message) {
    if (message instanceof HttpRequest request) {
      Optional<String> refusal =
          refusal(request, (InetSocketAddress) context.channel().localAddress());
      isRefused = refusal.isPresent();
      if (refusal.isPresent()) {
        HandlerUtils.sendErrorResponse(
            context,
            request,
            new ErrorResponseBody(refusal.get()),
            HttpResponseStatus.FORBIDDEN,
            Map.of());
      }
    }
    if (isRefused) {
      ReferenceCountUtil.release(message);
    } else {
      context.fireChannelRead(message);
    }
  }

  Optional<String> refusal(HttpRequest request, InetSocketAddress port) {
    // YARN's proxy passes its own page's Origin on with a GET. Browsers also say Sec-Fetch-Site.
    if (request.method().equals(HttpMethod.GET)) {
      request.headers().remove("Origin");
    }
    boolean usesOwnName =
        (ownName + ":" + port.getPort()).equalsIgnoreCase(request.headers().get("Host"));
    return WebPages.refusal(
        request.uri(),
        request.headers()::get,
        port.getAddress().isLoopbackAddress() && !usesOwnName);
  }
}
