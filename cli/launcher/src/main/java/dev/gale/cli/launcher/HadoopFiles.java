package dev.gale.cli.launcher;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Flink reads HDFS only if Hadoop's client is on its own class path. */
public record HadoopFiles(@Nullable String storageDir, Map<String, String> flinkOptions) {
  private static final Pattern ON_HADOOP = Pattern.compile("\\b(hdfs|viewfs|s?webhdfs):/");
  private static final Pattern CLIENT = Pattern.compile("(hadoop-client|commons-logging)-.*");

  /** Must come before Flink first opens a file, as that is when it looks for Hadoop. */
  public void loadClient() {
    try {
      if (areUsed()) {
        Extension.YARN.load();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** What another Flink process needs; none if these settings name nothing on Hadoop. */
  public List<Path> clientJars() throws IOException {
    return (areUsed() ? Extension.YARN.jars() : List.<Path>of())
        .stream().filter(jar -> CLIENT.matcher(jar.getFileName().toString()).matches()).toList();
  }

  private boolean areUsed() {
    return Stream.concat(Stream.ofNullable(storageDir), flinkOptions.values().stream())
        .anyMatch(value -> ON_HADOOP.matcher(value).find());
  }
}
