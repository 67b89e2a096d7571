package dev.gale.flink.ship;

import dev.gale.bridge.ClassPath;
import dev.gale.bridge.CompilerDirective;
import dev.gale.bridge.Deployment;
import dev.gale.bridge.GarbageCollector;
import dev.gale.flink.control.Launch;
import dev.gale.guard.SecretText;
import dev.gale.loader.TopologyClassLoader;
import dev.gale.process.parent.FileCache;
import dev.gale.process.parent.WorkerProcess;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLConnection;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.apache.flink.util.InstantiationUtil;
import org.objectweb.asm.ClassReader;

/**
 * The one jar that runs a topology on any Flink, with nothing installed there. It holds Gale's
 * Flink side as classes, the launch, and the topology's class path as nested jars that Flink cannot
 * see. Its main builds the job inside the JobManager, from that cluster's own Flink classes.
 */
public final class JobJar {
  public static final String MAIN_CLASS = "dev.gale.flink.job.JobMain";

  private static final String LAUNCH = "gale/launch";
  private static final String PLATFORM = "gale/platform/";
  private static final String USER = "gale/user/";

  private static final List<Class<?>> ONE_OF_EACH_MODULE =
      List.of(
          JobJar.class,
          Deployment.class,
          SecretText.class,
          TopologyClassLoader.class,
          WorkerProcess.class,
          ClassReader.class);

  private JobJar() {}

  public static void write(Launch launch, Path target) throws IOException {
    write(launch, target, jar -> false);
  }

  /** Leaves out the jars that every TaskManager finds at the same path. */
  public static void write(Launch launch, Path target, Predicate<Path> isInstalled)
      throws IOException {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest.getMainAttributes().put(Attributes.Name.MAIN_CLASS, MAIN_CLASS);
    try (JarOutputStream jar =
        new JarOutputStream(new BufferedOutputStream(Files.newOutputStream(target)), manifest)) {
      jar.setLevel(Deflater.NO_COMPRESSION); // Nearly all of it is compressed already.
      for (Class<?> member : ONE_OF_EACH_MODULE) {
        addClassesBeside(member, jar);
      }
      jar.putNextEntry(new JarEntry(LAUNCH));
      jar.write(InstantiationUtil.serializeObject(launch));
      addJars(launch.deployment().classPath().platform(), PLATFORM, isInstalled, jar);
      addJars(launch.deployment().classPath().user(), USER, isInstalled, jar);
    }
  }

  private static void addClassesBeside(Class<?> member, JarOutputStream jar) throws IOException {
    Path source;
    try {
      source = Path.of(member.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IOException("Cannot find the jar of " + member, e);
    }
    try (FileSystem zip = Files.isDirectory(source) ? null : FileSystems.newFileSystem(source)) {
      Path root = zip == null ? source : zip.getPath("/");
      try (Stream<Path> files = Files.walk(root)) {
        for (Path file : files.filter(JobJar::isShipped).toList()) {
          jar.putNextEntry(new JarEntry(root.relativize(file).toString()));
          Files.copy(file, jar);
        }
      }
    }
  }

  private static boolean isShipped(Path file) {
    return file.endsWith(GarbageCollector.RULE_FILE)
        || file.endsWith(CompilerDirective.FILE)
        || (file.toString().endsWith(".class") && !file.endsWith("module-info.class"));
  }

  private static void addJars(
      List<String> files, String folder, Predicate<Path> isInstalled, JarOutputStream jar)
      throws IOException {
    for (int i = 0; i < files.size(); i++) {
      Path file = Path.of(files.get(i));
      if (!isInstalled.test(file)) {
        jar.putNextEntry(new JarEntry(folder + i));
        Files.copy(file, jar);
      }
    }
  }

  /** For code that runs from a job jar. */
  public static Launch readLaunch(ClassLoader job) throws IOException, ClassNotFoundException {
    try (InputStream launch = open(LAUNCH, job)) {
      return InstantiationUtil.deserializeObject(launch, job);
    }
  }

  /** Empty if the file is not a job jar. */
  public static Optional<Launch> launchIn(Path file) throws IOException {
    try (ZipFile jar = new ZipFile(file.toFile())) {
      ZipEntry launch = jar.getEntry(LAUNCH);
      return launch == null
          ? Optional.empty()
          : Optional.of(
              InstantiationUtil.<Launch>deserializeObject(
                  jar.getInputStream(launch), Launch.class.getClassLoader()));
    } catch (ZipException notAJar) {
      return Optional.empty();
    } catch (ClassNotFoundException e) {
      throw new IOException(file + " is from another release of Gale", e);
    }
  }

  /**
   * Copies the nested jars out of the job jar, and returns the deployment with their paths. The
   * platform's go into the cache, and the user's into {@code directory}.
   */
  public static Deployment unpack(
      Deployment shipped, ClassLoader job, FileCache cache, Path directory) throws IOException {
    List<String> platform = new ArrayList<>(shipped.classPath().platform());
    for (int i = 0; i < platform.size(); i++) {
      String entry = PLATFORM + i;
      if (job.getResource(entry) != null || !Files.exists(Path.of(platform.get(i)))) {
        platform.set(
            i,
            cache
                .get(keyOf(entry, job), nameOf(platform.get(i)), file -> copy(entry, job, file))
                .toString());
      }
    }
    List<String> user = new ArrayList<>(shipped.classPath().user());
    for (int i = 0; i < user.size(); i++) {
      if (job.getResource(USER + i) != null || !Files.exists(Path.of(user.get(i)))) {
        // A folder each, since jars keep their names and two may have the same.
        Path file =
            Files.createDirectories(directory.resolve("jar-" + i)).resolve(nameOf(user.get(i)));
        copy(USER + i, job, file);
        user.set(i, file.toString());
      }
    }
    return shipped.withClassPath(new ClassPath(platform, user));
  }

  /** A class path would take a colon for a separator. */
  static String nameOf(String jar) {
    return Path.of(jar).getFileName().toString().replace(File.pathSeparatorChar, '_');
  }

  /** From the jar's index, so that a jar which is in the cache is never read. */
  private static FileCache.Key keyOf(String entry, ClassLoader job) throws IOException {
    JarURLConnection connection = (JarURLConnection) connect(entry, job);
    try (JarFile jar = connection.getJarFile()) {
      ZipEntry nested = jar.getEntry(entry);
      return new FileCache.Key().add(nested.getCrc() + " " + nested.getSize());
    }
  }

  private static void copy(String entry, ClassLoader job, Path file) throws IOException {
    try (InputStream nested = open(entry, job)) {
      Files.copy(nested, file);
    }
  }

  private static InputStream open(String entry, ClassLoader job) throws IOException {
    return connect(entry, job).getInputStream();
  }

  private static URLConnection connect(String entry, ClassLoader job) throws IOException {
    URL content = job.getResource(entry);
    if (content == null) {
      throw new FileNotFoundException("The job's jar has no " + entry);
    }
    URLConnection connection = content.openConnection();
    connection.setUseCaches(false); // The JVM's cache would keep the jar open for good.
    return connection;
  }
}
