package dev.gale.loader;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URI;
import java.net.URL;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.util.HashMap;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/**
 * Reads class files with their origin. It keeps its own jars open, since the JDK's cache of them is
 * shared by the whole JVM and never lets go. Thread-safe.
 */
final class ClassFiles implements Closeable {

  @SuppressWarnings("ArrayRecordComponent") // Passed straight on to defineClass.
  record ClassFile(byte[] bytes, CodeSource source, @Nullable Manifest manifest) {}

  private final Map<String, JarFile> openJars = new HashMap<>();

  /** Reads the class file at {@code path} of a jar or folder, which was found at {@code url}. */
  ClassFile read(URL url, String path) throws IOException {
    if (url.openConnection() instanceof JarURLConnection inJar) {
      JarFile jar = open(inJar.getJarFileURL());
      JarEntry entry = jar.getJarEntry(inJar.getEntryName());
      try (InputStream in = jar.getInputStream(entry)) {
        byte[] bytes = in.readAllBytes(); // The signers are known only after this.
        CodeSource source = new CodeSource(inJar.getJarFileURL(), entry.getCodeSigners());
        return new ClassFile(bytes, source, jar.getManifest());
      }
    }
    int depth = (int) path.chars().filter(c -> c == '/').count();
    URL folder = URI.create(url.toString()).resolve("./" + "../".repeat(depth)).toURL();
    try (InputStream in = url.openStream()) {
      return new ClassFile(in.readAllBytes(), new CodeSource(folder, (CodeSigner[]) null), null);
    }
  }

  private synchronized JarFile open(URL location) throws IOException {
    JarFile jar = openJars.get(location.toString());
    if (jar == null) {
      File file = new File(URI.create(location.toString()));
      jar = new JarFile(file, true, ZipFile.OPEN_READ, JarFile.runtimeVersion());
      openJars.put(location.toString(), jar);
    }
    return jar;
  }

  @Override
  public synchronized void close() throws IOException {
    for (JarFile jar : openJars.values()) {
      jar.close();
    }
    openJars.clear();
  }
}
