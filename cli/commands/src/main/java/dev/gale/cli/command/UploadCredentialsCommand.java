package dev.gale.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gale.bridge.RefusedException;
import dev.gale.bridge.client.Connection;
import dev.gale.cli.launcher.Logging;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "upload-credentials",
    description = "Replaces the credentials of a running topology.",
    footer = {
      "  gale upload-credentials clicks -f secrets.properties",
      "  gale upload-credentials clicks db.user etl"
    })
public final class UploadCredentialsCommand extends RemoteCommand {
  private static final int MAX_FILE_BYTES = 1 << 20;

  @Parameters(index = "0", paramLabel = "NAME", description = "The topology.")
  String name;

  @Parameters(
      index = "1..*",
      paramLabel = "KEY VALUE",
      description = "Credentials. Others on this machine can see them, so prefer -f.")
  List<String> pairs = new ArrayList<>();

  @Option(
      names = {"-f", "--file"},
      paramLabel = "FILE",
      description = "A properties file of credentials.")
  @Nullable Path file;

  @Option(
      names = {"-u", "--user"},
      paramLabel = "USER",
      description = "Refuse unless this user owns the topology.")
  @Nullable String owner;

  @Option(
      names = {"-e", "--exception-when-empty"},
      description = "Fail if there is nothing to upload.")
  boolean failIfEmpty;

  private final Map<String, String> credentials = new LinkedHashMap<>();

  @Override
  void validate() {
    if (pairs.size() % 2 != 0) {
      throw usage("Give credentials in pairs: KEY VALUE.");
    }
    if (file != null) {
      Properties properties = new Properties();
      try (InputStream in = Files.newInputStream(file)) {
        ByteBuffer bytes = ByteBuffer.wrap(in.readNBytes(MAX_FILE_BYTES));
        if (in.read() >= 0) {
          throw new IOException("it is over " + (MAX_FILE_BYTES >> 20) + " MB");
        }
        String text = UTF_8.newDecoder().decode(bytes).toString();
        // Some editors begin a file with a byte order mark.
        properties.load(new StringReader(text.replaceFirst("^\\uFEFF", "")));
      } catch (IOException | IllegalArgumentException e) {
        throw FileErrors.cannot("read", file, e);
      }
      properties.forEach((key, value) -> credentials.put((String) key, (String) value));
    }
    for (int i = 0; i < pairs.size(); i += 2) {
      credentials.put(pairs.get(i), pairs.get(i + 1));
    }
  }

  @Override
  void run(Connection cluster) {
    if (!cluster.topologies().uploadCredentials(name, credentials, owner)) {
      String nothing = "No credentials were uploaded for " + name + ", as none were given.";
      if (failIfEmpty) {
        throw new RefusedException(nothing);
      }
      Logging.console().warn("{}", nothing);
    }
  }
}
