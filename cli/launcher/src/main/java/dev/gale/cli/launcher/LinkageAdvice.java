package dev.gale.cli.launcher;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Says what to do about a class of the user's that does not load. */
final class LinkageAdvice {
  private static final Pattern CLASS_FILE_VERSION = Pattern.compile("class file version (\\d+)");
  private static final int CLASS_FILE_VERSION_OFFSET = 44;
  private static final Pattern LOCAL_MODE =
      Pattern.compile("org\\.apache\\.storm\\.(LocalCluster|LocalDRPC)\\b");

  private LinkageAdvice() {}

  static Optional<String> about(Throwable error) {
    Matcher version = CLASS_FILE_VERSION.matcher(String.valueOf(error.getMessage()));
    if (error instanceof UnsupportedClassVersionError && version.find()) {
      int needed = Integer.parseInt(version.group(1)) - CLASS_FILE_VERSION_OFFSET;
      int running = Runtime.version().feature();
      return Optional.of(
          ("This jar was built for Java %d, and Gale is running on Java %d. Set JAVA_HOME to Java"
                  + " %d or later, or build the jar with --release %d.")
              .formatted(needed, running, needed, running));
    }
    if (error instanceof NoSuchMethodError
        && LOCAL_MODE.matcher(String.valueOf(error.getMessage())).find()) {
      return Optional.of(
          ("This jar calls %s. Gale has the LocalCluster and LocalDRPC of Storm 2, less the methods"
                  + " that hand out or replace parts of Storm's daemons. Remove the call, or build"
                  + " the jar against Storm 2.")
              .formatted(error.getMessage()));
    }
    if (error instanceof NoClassDefFoundError
        && error.getCause() instanceof ClassNotFoundException missing) {
      return Optional.of(aboutMissing(String.valueOf(missing.getMessage())));
    }
    return Optional.empty();
  }

  private static String aboutMissing(String className) {
    return "The class %s is in none of the jars. Add the jar that holds it with --jars."
        .formatted(className);
  }
}
