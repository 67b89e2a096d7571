package dev.gale.compare.replay;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The files through which these processes and {@code gale compare} talk. */
public final class Exchange {
  private Exchange() {}

  /** The file appears whole. */
  public static void write(Path file, Object value) throws IOException {
    Path draft = file.resolveSibling(file.getFileName() + ".new");
    try (var out = new ObjectOutputStream(new BufferedOutputStream(Files.newOutputStream(draft)))) {
      out.writeObject(value);
    }
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
  }

  public static <T> T read(Path file, Class<T> type) throws IOException {
    try (var in = new ObjectInputStream(new BufferedInputStream(Files.newInputStream(file)))) {
      return type.cast(in.readObject());
    } catch (ClassNotFoundException e) {
      throw new IOException(e);
    }
  }

  /** A config in the JDK's own classes, as each Storm has other ones for JSON. */
  public static Map<String, Object> plainConf(Map<?, ?> conf) {
    Map<String, Object> plain = new HashMap<>();
    conf.forEach((key, value) -> plain.put(String.valueOf(key), plain(value)));
    return plain;
  }

  private static @Nullable Object plain(@Nullable Object value) {
    if (value instanceof Collection<?> items) {
      return new ArrayList<>(items.stream().map(Exchange::plain).toList());
    }
    return value instanceof Map<?, ?> entries ? plainConf(entries) : value;
  }
}
