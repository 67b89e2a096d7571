package dev.gale.web.dashboard;

import io.javalin.config.RoutesConfig;
import io.javalin.http.ContentType;
import io.javalin.http.Context;
import io.javalin.http.NotFoundResponse;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.Properties;

/** The dashboard's own files, and those of its libraries, all from the class path. */
public final class Assets {
  private final Properties libraries = new Properties();

  public Assets() {
    try (InputStream list = Assets.class.getResourceAsStream("libraries.properties")) {
      libraries.load(list);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public void addTo(RoutesConfig routes) {
    routes.get("/", request -> send(request, "index.html"));
    routes.get("/assets/{file}", request -> send(request, request.pathParam("file")));
  }

  private void send(Context request, String name) {
    InputStream content =
        name.matches("[a-z-]+\\.(html|css|js|svg)")
            ? Assets.class.getResourceAsStream(libraries.getProperty(name, name))
            : null;
    if (content == null) {
      throw new NotFoundResponse("The dashboard has no such file.");
    }
    ContentType type = ContentType.contentTypeByExtension(name.substring(name.indexOf('.') + 1));
    request
        .contentType(Objects.requireNonNull(type).getMimeType() + ";charset=utf-8")
        .result(content);
  }
}
