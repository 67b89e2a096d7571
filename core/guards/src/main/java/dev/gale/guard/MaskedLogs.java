package dev.gale.guard;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.regex.Pattern;

/** Log4j configs for workers, and for Flink's processes, which log their flags as they start. */
public final class MaskedLogs {
  private static final Pattern LAYOUT = Pattern.compile("(?m)^(appender\\.\\w+\\.layout)\\.type");

  private static final String MASKING =
      """
      %1$s.mask.type = replace
      %1$s.mask.regex = %2$s
      %1$s.mask.replacement = %3$s
      """;

  private MaskedLogs() {}

  /** Writes the resource of that name beside {@code owner}, with each layout masking secrets. */
  public static void writeConfig(Class<?> owner, Path file) throws IOException {
    try (InputStream resource = owner.getResourceAsStream(file.getFileName().toString())) {
      String plain = new String(Objects.requireNonNull(resource).readAllBytes(), ISO_8859_1);
      Files.writeString(file, masking(plain), ISO_8859_1);
    }
  }

  /** Takes and returns a config in the form of properties. */
  public static String masking(String plain) {
    String regex = SecretText.REGEX.replace("\\", "\\\\");
    StringBuilder config = new StringBuilder(plain);
    LAYOUT
        .matcher(plain)
        .results()
        .forEach(
            layout ->
                config.append(MASKING.formatted(layout.group(1), regex, SecretText.REPLACEMENT)));
    return config.toString();
  }
}
