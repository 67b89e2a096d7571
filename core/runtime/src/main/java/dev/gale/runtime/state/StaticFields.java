package dev.gale.runtime.state;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.shade.com.google.common.base.Suppliers;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Reads the static fields of the loaded classes of some jars. Java has no public way to list those
 * classes, nor to read a field without running its class's initializer, which is the user's code.
 * On a JVM that closes the private ways, it finds nothing. Thread-safe.
 */
final class StaticFields {
  private static final String NO_JAR = "";

  private static final ClassValue<String> JAR =
      new ClassValue<>() {
        @Override
        protected String computeValue(Class<?> type) {
          CodeSource source = type.getProtectionDomain().getCodeSource();
          return source == null || type.getModule().isNamed()
              ? NO_JAR
              : Objects.toString(source.getLocation(), NO_JAR);
        }
      };

  /** These hold no value of a bolt, but much else. */
  private static final List<String> NOT_READ =
      List.of(NO_JAR, JAR.get(Config.class), JAR.get(Suppliers.class));

  private static final @Nullable StaticFields READER = openReader();

  /** Where a static field is. */
  private record Address(Object base, long offset) {}

  private final Field classesOfLoader;
  private final Object unsafe;
  private final Method baseOf;
  private final Method offsetOf;
  private final Method read;

  private final ClassValue<List<Address>> addresses =
      new ClassValue<>() {
        @Override
        protected List<Address> computeValue(Class<?> type) {
          // The JVM gives no address in the first two.
          return type.isRecord() || type.isHidden() || !Reachable.isEntered(type)
              ? List.of()
              : Reachable.fieldsOf(type)
                  .filter(f -> Modifier.isStatic(f.getModifiers()) && !f.getType().isPrimitive())
                  .map(StaticFields.this::addressOf)
                  .toList();
        }
      };

  private StaticFields() throws ReflectiveOperationException {
    // The public method hides the fields of a class loader.
    Method allFields = Class.class.getDeclaredMethod("getDeclaredFields0", boolean.class);
    allFields.setAccessible(true);
    classesOfLoader =
        Stream.of((Field[]) allFields.invoke(ClassLoader.class, false))
            .filter(field -> field.getName().equals("classes"))
            .findFirst()
            .orElseThrow(NoSuchFieldException::new);
    classesOfLoader.setAccessible(true);

    Class<?> type = Class.forName("sun.misc.Unsafe");
    Field instance = type.getDeclaredField("theUnsafe");
    instance.setAccessible(true);
    unsafe = instance.get(null);
    baseOf = type.getMethod("staticFieldBase", Field.class);
    offsetOf = type.getMethod("staticFieldOffset", Field.class);
    read = type.getMethod("getObject", Object.class, long.class);
    baseOf.invoke(unsafe, instance); // A later Java may have the method, and refuse the call.
  }

  private static @Nullable StaticFields openReader() {
    try {
      return new StaticFields();
    } catch (ReflectiveOperationException | RuntimeException closed) {
      LoggerFactory.getLogger(StaticFields.class)
          .warn("This JVM does not show which values of state are held by static fields", closed);
      return null;
    }
  }

  /** Some may be null. */
  static Stream<?> valuesInJarsOf(Set<Class<?>> types) {
    return READER == null ? Stream.empty() : READER.readJarsOf(types);
  }

  private Stream<?> readJarsOf(Set<Class<?>> types) {
    Set<String> jars = new HashSet<>();
    Set<ClassLoader> loaders = new HashSet<>();
    for (Class<?> type : types) {
      if (!NOT_READ.contains(JAR.get(type)) && type.getClassLoader() != null) {
        jars.add(JAR.get(type));
        loaders.add(type.getClassLoader());
      }
    }
    return loaders.stream()
        .flatMap(loader -> classesOf(loader).stream())
        .filter(type -> jars.contains(JAR.get(type)))
        .flatMap(type -> addresses.get(type).stream())
        .map(address -> call(read, address.base(), address.offset()));
  }

  @SuppressWarnings("unchecked") // So the JDK declares it.
  private List<Class<?>> classesOf(ClassLoader loader) {
    try {
      var classes = (List<Class<?>>) classesOfLoader.get(loader);
      synchronized (classes) {
        return new ArrayList<>(classes);
      }
    } catch (IllegalAccessException e) {
      throw new IllegalStateException("Cannot list the classes of " + loader, e);
    }
  }

  private Address addressOf(Field field) {
    return new Address(call(baseOf, field), (Long) call(offsetOf, field));
  }

  private Object call(Method method, Object... arguments) {
    try {
      return method.invoke(unsafe, arguments);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Cannot read a static field", e);
    }
  }
}
