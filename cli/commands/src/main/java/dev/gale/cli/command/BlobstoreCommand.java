package dev.gale.cli.command;

import dev.gale.bridge.RefusedException;
import dev.gale.bridge.client.Connection;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "blobstore",
    description = "Keeps the files that topology.blobstore.map gives to workers.",
    subcommands = {
      BlobstoreCommand.ListKeys.class,
      BlobstoreCommand.Cat.class,
      BlobstoreCommand.Create.class,
      BlobstoreCommand.Update.class,
      BlobstoreCommand.Delete.class,
      BlobstoreCommand.SetAcl.class,
      BlobstoreCommand.Replication.class
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  gale blobstore create geo -f geo.db",
      "  gale jar app.jar Main -c 'topology.blobstore.map={\"geo\": {}}'",
      "  gale blobstore update geo -f newer.db"
    })
public final class BlobstoreCommand {

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  @Command(
      name = "list",
      description = "Lists blobs, each with its version and ACL.",
      footer = "  gale blobstore list --json")
  static final class ListKeys extends RemoteCommand {
    @Parameters(paramLabel = "KEY", description = "The blobs. Default: all.")
    List<String> keys = new ArrayList<>();

    @Option(names = "--json", description = "Print a JSON array.")
    boolean json;

    @Override
    void run(Connection cluster) {
      cluster.blobs().list(keys, json);
    }
  }

  abstract static class OnOneBlob extends RemoteCommand {
    @Parameters(paramLabel = "KEY", description = "The blob.")
    String key;
  }

  @Command(
      name = "cat",
      description = "Reads a blob.",
      footer = "  gale blobstore cat geo -f geo.db")
  static final class Cat extends OnOneBlob {
    @Option(
        names = {"-f", "--file", "--FILE"},
        paramLabel = "FILE",
        description = "Where to write it. Default: stdout.")
    @Nullable Path file;

    @Override
    void run(Connection cluster) throws IOException {
      try (InputStream blob = cluster.blobs().read(key)) {
        if (file == null) {
          blob.transferTo(System.out);
          System.out.flush();
          return;
        }
        try (OutputStream out = Files.newOutputStream(file)) {
          blob.transferTo(out);
        } catch (IOException e) {
          throw FileErrors.cannot("write", file, e);
        }
      }
    }
  }

  abstract static class Upload extends OnOneBlob {
    @Option(
        names = {"-f", "--file", "--FILE"},
        paramLabel = "FILE",
        description = "The content. Default: stdin.")
    @Nullable Path file;

    abstract void upload(Connection cluster, InputStream content);

    @Override
    void run(Connection cluster) {
      if (file == null) {
        upload(cluster, System.in);
        return;
      }
      if (Files.isDirectory(file)) {
        throw new RefusedException(file + " is a folder. Pack it as a .zip or .tar.gz first.");
      }
      try (InputStream content = Files.newInputStream(file)) {
        upload(cluster, content);
      } catch (IOException e) {
        throw FileErrors.cannot("read", file, e);
      }
    }
  }

  @Command(
      name = "create",
      description = "Makes a new blob.",
      footer = "  gale blobstore create geo -f geo.db -a u:alice:rwa,o::r")
  static final class Create extends Upload {
    @Option(
        names = {"-a", "--acl"},
        split = ",",
        paramLabel = "ENTRY",
        description = "Who may read, write and administer it, as in u:alice:rwa or o::r.")
    List<String> acl = new ArrayList<>();

    @Option(
        names = {"-r", "--replication-factor"},
        paramLabel = "N",
        description = "The number of copies to ask for.")
    @Nullable Integer replication;

    @Override
    void validate() {
      requireAtLeast(1, "-r", replication);
    }

    @Override
    void upload(Connection cluster, InputStream content) {
      cluster.blobs().create(key, content, acl, replication);
    }
  }

  @Command(
      name = "update",
      description = "Replaces a blob's content, in running topologies too.",
      footer = "  gale blobstore update geo -f newer.db")
  static final class Update extends Upload {
    @Override
    void upload(Connection cluster, InputStream content) {
      cluster.blobs().update(key, content);
    }
  }

  @Command(name = "delete", description = "Deletes blobs.", footer = "  gale blobstore delete geo")
  static final class Delete extends RemoteCommand {
    @Parameters(arity = "1..*", paramLabel = "KEY", description = "The blobs.")
    List<String> keys = new ArrayList<>();

    @Override
    void run(Connection cluster) {
      keys.forEach(cluster.blobs()::delete);
    }
  }

  @Command(
      name = "set-acl",
      description = "Replaces a blob's ACL.",
      footer = "  gale blobstore set-acl geo -s u:alice:rwa,o::r")
  static final class SetAcl extends OnOneBlob {
    @Option(
        names = {"-s", "--set"},
        split = ",",
        paramLabel = "ENTRY",
        description = "As in u:alice:rwa or o::r.")
    List<String> acl = new ArrayList<>();

    @Override
    void run(Connection cluster) {
      cluster.blobs().setAcl(key, acl);
    }
  }

  @Command(
      name = "replication",
      description = "Reads or sets a blob's replication factor.",
      footer = "  gale blobstore replication --read geo")
  static final class Replication extends OnOneBlob {
    @Option(names = "--read", description = "Print it.")
    boolean read;

    @Option(names = "--update", description = "Set it to -r.")
    boolean update;

    @Option(
        names = {"-r", "--replication-factor"},
        paramLabel = "N",
        description = "The number of copies to ask for.")
    @Nullable Integer factor;

    @Override
    void validate() {
      if (read == update || update != (factor != null)) {
        throw usage("Give either --read, or --update with -r.");
      }
      requireAtLeast(1, "-r", factor);
    }

    @Override
    void run(Connection cluster) {
      if (factor == null) {
        cluster.blobs().printReplication(key);
      } else {
        cluster.blobs().setReplication(key, factor);
      }
    }
  }
}
