package dev.gale.cli.launcher;

import dev.gale.bridge.RefusedException;
import dev.gale.guard.JarCheck;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The user's jars and how to call them.
 *
 * @param jars the topology's own first
 * @param beforeLinking null unless these jars may be linked copies, which the user does not know
 */
public record UserProgram(
    List<Path> jars, String mainClass, List<String> args, @Nullable UserProgram beforeLinking) {

  public UserProgram(List<Path> jars, String mainClass, List<String> args) {
    this(jars, mainClass, args, null);
  }

  /** As the user has named it. */
  UserProgram given() {
    return beforeLinking == null ? this : beforeLinking;
  }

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
  public MethodHandle findMain(ClassLoader loader) {
    try {
      Class<?> type = Class.forName(mainClass, false, loader);
      // Reflection would load every type that the class's other methods mention.
      return MethodHandles.privateLookupIn(type, MethodHandles.lookup())
          .findStatic(type, "main", MethodType.methodType(void.class, String[].class))
          .asFixedArity();
    } catch (ClassNotFoundException e) {
      throw given().noSuchClass(e);
    } catch (NoSuchMethodException | IllegalAccessException e) {
      if (e.getCause() instanceof LinkageError cause && LinkageAdvice.about(cause).isPresent()) {
        throw refusal(cause);
      }
      throw new RefusedException(
          mainClass
              + " has no method 'public static void main(String[])'. Name the class that calls"
              + " StormSubmitter."
              + given().nearestMain().orElse(""),
          e);
    } catch (LinkageError | SecurityException e) {
      throw refusal(e);
    }
  }

  private RefusedException refusal(Throwable error) {
    String unknown = "Cannot load %s (%s). Build the jar again.".formatted(mainClass, error);
    return new RefusedException(LinkageAdvice.about(error).orElse(unknown), error);
  }

  private RefusedException noSuchClass(ClassNotFoundException cause) {
    String advice =
        mainClass.equals(FluxRun.MAIN)
            ? " Add flux-core with --jars."
            : nearestMain().orElse(" No class there has a main. Check that it is the right jar.");
    String where = jars.get(0) + (jars.size() == 1 ? "" : " or the other jars");
    return new RefusedException(
        "The class %s is not in %s.%s".formatted(mainClass, where, advice), cause);
  }

  private Optional<String> nearestMain() {
    return new JarClasses(jars)
        .nearestMainTo(mainClass)
        .map(
            name ->
                JarClasses.isLike(mainClass, name)
                    ? " Did you mean " + name + "?"
                    : " The nearest class with a main is " + name + ".");
  }
}
