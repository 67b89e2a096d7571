package dev.gale.nimbus.jars;

import dev.gale.blob.Upload;
import dev.gale.bridge.StormVersion;
import dev.gale.bridge.client.JarLinker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The jar that a client has uploaded.
 *
 * @param client null if that has Gale's own version of Storm
 */
public record SentJar(Upload upload, @Nullable StormVersion client, JarLinker linker) {

  /** Takes over the jars, which start with this one, and returns those that workers are to get. */
  public LocalJars linked(LocalJars jars) throws IOException {
    if (client == null) {
      return jars;
    }
    LocalJars linked = new LocalJars(List.of());
    try (jars) {
      for (Path jar : linker.link(jars.files().stream().map(Path::of).toList(), client)) {
        Files.copy(jar, linked.add(jar.toString()));
      }
      return linked;
    } catch (IOException | RuntimeException e) {
      linked.close();
      throw e;
    }
  }
}
