package dev.gale.cli.launcher;

import dev.gale.bridge.RefusedException;
import dev.gale.guard.JarCheck;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;

/**
 * The user's jars and how to call them.
 *
 * @param jars the topology's own first
 */
public record UserProgram(List<Path> jars, String mainClass, List<String> args) {

  public UserProgram withMoreJars(List<Path> more) {
    return new UserProgram(Stream.concat(jars.stream(), more.stream()).toList(), mainClass, args);
  }

  /** Refuses a jar that is missing or corrupt, which a class loader would pass over in silence. */
  public void checkJars() {
    for (Path jar : jars) {
      if (!Files.exists(jar)) {
        throw new RefusedException(
            "The jar " + jar + " does not exist. Check its path, or build it first.");
      }
      JarCheck.requireIndex(jar, jar.toString());
    }
  }

  /** Finds {@code main} without running any of the user's code. */
  public MethodHandle findMain(ClassLoader loader) throws IOException {

    try {
      Class<?> type = Class.forName(mainClass, false, loader);
      // Reflection would load every type that the class's other methods mention.
      return MethodHandles.privateLookupIn(type, MethodHandles.lookup())
          .findStatic(type, "main", MethodType.methodType(void.class, String[].class))
          .asFixedArity();
    } catch (ClassNotFoundException e) {
      throw new RefusedException(
          "The class %s is not in %s. %s".formatted(mainClass, jars.get(0), suggestion()), e);
    } catch (NoSuchMethodException | IllegalAccessException e) {
      if (e.getCause() instanceof LinkageError cause && LinkageAdvice.about(cause).isPresent()) {
        throw refusal(cause);
      }
      throw new RefusedException(
          mainClass
              + " has no method 'public static void main(String[])'. Name the class that calls"
              + " StormSubmitter.",
          e);
    } catch (LinkageError | SecurityException e) {
      throw refusal(e);
    }
  }

  private RefusedException refusal(Throwable error) {
    String unknown = "Cannot load %s (%s). Build the jar again.".formatted(mainClass, error);
    return new RefusedException(LinkageAdvice.about(error).orElse(unknown), error);
  }

  private String suggestion() throws IOException {
    String fileName = "/" + mainClass.substring(mainClass.lastIndexOf('.') + 1) + ".class";
    try (JarFile jar = new JarFile(jars.get(0).toFile())) {
      return jar.stream()
          .map(ZipEntry::getName)
          .filter(name -> ("/" + name).endsWith(fileName))
          .map(name -> "Did you mean " + name.replace(".class", "").replace('/', '.') + "?")
          .findFirst()
          .orElse("Give its full name, with the package; 'jar tf' lists what the jar holds.");
    }
  }
}
