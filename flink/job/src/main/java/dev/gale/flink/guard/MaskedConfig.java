package dev.gale.flink.guard;

import dev.gale.guard.SecretText;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonFactory;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonGenerator;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonParser;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonToken;
import org.apache.flink.shaded.netty4.io.netty.buffer.ByteBuf;
import org.apache.flink.shaded.netty4.io.netty.buffer.ByteBufInputStream;
import org.apache.flink.shaded.netty4.io.netty.buffer.Unpooled;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelDuplexHandler;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelHandlerContext;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelPromise;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpRequest;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpResponse;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpResponseStatus;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpUtil;
import org.jspecify.annotations.Nullable;

/**
 * Masks the secrets within Flink's options and JVM flags, in the answers of one connection. Flink
 * goes only by an option's key.
 */
@SuppressWarnings("FutureReturnValueIgnored") // The promise of the body tells how a write went.
final class MaskedConfig extends ChannelDuplexHandler {
  private static final JsonFactory JSON = new JsonFactory();

  private boolean isConfigAskedFor;

  /** It waits for the length of its body, which Flink writes next and in one piece. */
  private @Nullable HttpResponse head;

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    if (message instanceof HttpRequest request) {
      isConfigAskedFor = request.uri().matches("[^?]*/(config|environment)/*(\\?.*)?");
    }
    context.fireChannelRead(message);
  }

  @Override
  public void write(ChannelHandlerContext context, Object message, ChannelPromise promise)
      throws IOException {
    HttpResponse waiting = head;
    head = null;
    if (waiting != null) {
      byte[] body = masked(new ByteBufInputStream((ByteBuf) message, /* releaseOnClose= */ true));
      HttpUtil.setContentLength(waiting, body.length);
      context.write(waiting);
      context.write(Unpooled.wrappedBuffer(body), promise);
    } else if (isConfigAskedFor
        && message instanceof HttpResponse response
        && response.status().equals(HttpResponseStatus.OK)) {
      head = response;
      promise.trySuccess();
    } else {
      context.write(message, promise);
    }
  }

  private static byte[] masked(InputStream json) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonParser in = JSON.createParser(json);
        JsonGenerator out = JSON.createGenerator(bytes)) {
      while (in.nextToken() != null) {
        if (in.hasToken(JsonToken.VALUE_STRING)) {
          out.writeString(SecretText.masked(in.getText()));
        } else {
          out.copyCurrentEvent(in);
        }
      }
    }
    return bytes.toByteArray();
  }
}
