package dev.gale.flink.guard;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gale.guard.SecretNames;
import dev.gale.guard.SecretText;
import dev.gale.guard.WebPages;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.WebOptions;
import org.apache.flink.runtime.io.network.netty.InboundChannelHandlerFactory;
import org.apache.flink.shaded.netty4.io.netty.channel.Channel;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelHandler;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelInitializer;
import org.apache.flink.shaded.netty4.io.netty.handler.codec.http.HttpServerCodec;

/** Guards the REST port of a Flink that Gale starts. Flink finds it as a service. */
public final class RestGuard implements InboundChannelHandlerFactory {
  private static final ConfigOption<Boolean> IS_ON =
      ConfigOptions.key("gale.rest.guard").booleanType().defaultValue(false);

  /** Flink's own default lets every origin read its answers. */
  public static final String NO_OTHER_ORIGIN = "none";

  /** The Flink options that turn it on. */
  public static final Map<String, String> OPTIONS =
      Map.of(IS_ON.key(), "true", WebOptions.ACCESS_CONTROL_ALLOW_ORIGIN.key(), NO_OTHER_ORIGIN);

  private static final List<Class<?>> PARTS =
      List.of(
          RestGuard.class,
          CrossSiteFilter.class,
          MaskedConfig.class,
          WebPages.class,
          SecretNames.class,
          SecretText.class);

  @Override
  public int priority() {
    return 0;
  }

  @Override
  public Optional<ChannelHandler> createHandler(
      Configuration config, Map<String, String> responseHeaders) {
    return config.get(IS_ON)
        ? Optional.of(new Installer(config.get(RestOptions.ADDRESS, "localhost")))
        : Optional.empty();
  }

  /** Flink's own place for a handler comes after an upload has been written to disk. */
  private static final class Installer extends ChannelInitializer<Channel> {
    private final String ownName;

    Installer(String ownName) {
      this.ownName = ownName;
    }

    @Override
    protected void initChannel(Channel channel) {
      String codec = channel.pipeline().context(HttpServerCodec.class).name();
      channel
          .pipeline()
          .addAfter(codec, "gale-masked-config", new MaskedConfig())
          .addAfter(codec, "gale-cross-site-filter", new CrossSiteFilter(ownName));
    }
  }

  /** Writes a jar for the class path of a JobManager, on which the rest of Gale must not be. */
  public static Path writeJarIn(Path folder) throws IOException {
    Path file = folder.resolve("gale-rest-guard.jar");
    try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(file))) {
      jar.putNextEntry(
          new JarEntry("META-INF/services/" + InboundChannelHandlerFactory.class.getName()));
      jar.write(RestGuard.class.getName().getBytes(UTF_8));
      for (Class<?> part : PARTS) {
        for (Class<?> member : part.getNestMembers()) {
          String entry = member.getName().replace('.', '/') + ".class";
          jar.putNextEntry(new JarEntry(entry));
          try (InputStream bytes = member.getResourceAsStream("/" + entry)) {
            Objects.requireNonNull(bytes).transferTo(jar);
          }
        }
      }
    }
    return file;
  }
}
