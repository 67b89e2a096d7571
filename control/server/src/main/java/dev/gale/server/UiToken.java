package dev.gale.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Optional;

/**
 * The secret by which the owning user proves who they are. All of that user's servers share the
 * file, and read it anew for each request.
 */
public record UiToken(Path file) {
  private static final int BYTES = 24;

  /** Writes a new one unless there is one that nobody else can have read. */
  public void ensure() throws IOException {
    if (read().isEmpty()) {
      byte[] secret = new byte[BYTES];
      new SecureRandom().nextBytes(secret);
      // A temporary file is private from the start.
      Path draft = Files.createTempFile(file.toAbsolutePath().getParent(), "token", null);
      Files.writeString(draft, HexFormat.of().formatHex(secret) + "\n");
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }
  }

  public boolean accepts(String offered) throws IOException {
    ensure();
    return read()
        .filter(token -> MessageDigest.isEqual(token.getBytes(UTF_8), offered.getBytes(UTF_8)))
        .isPresent();
  }

  private Optional<String> read() throws IOException {
    try {
      boolean isPrivate =
          PosixFilePermissions.toString(Files.getPosixFilePermissions(file)).endsWith("------");
      return Optional.of(Files.readString(file).strip())
          .filter(token -> isPrivate && token.length() >= BYTES);
    } catch (NoSuchFileException none) {
      return Optional.empty();
    }
  }
}
