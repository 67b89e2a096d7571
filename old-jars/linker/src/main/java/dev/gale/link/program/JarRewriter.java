package dev.gale.link.program;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.gale.bridge.ClassPath;
import dev.gale.guard.ArchiveLimits;
import dev.gale.link.classes.ClassSource;
import dev.gale.link.fix.ClassRewriter;
import dev.gale.link.fix.Relocation;
import dev.gale.link.fix.Renames;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.Deflater;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.apache.commons.compress.archivers.zip.ZipFile;

/** Writes a linked copy of one of a program's jars. Most entries are copied still compressed. */
public final class JarRewriter {
  private static final Pattern CLASS_FILE =
      Pattern.compile("(META-INF/versions/\\d+/)?(.*)\\.class");

  /** A jar's signatures would no longer match its rewritten classes. */
  private static final Pattern SIGNATURE =
      Pattern.compile("(?i)META-INF/([^/]*\\.(SF|RSA|DSA|EC)|SIG-[^/]*|INDEX\\.LIST)");

  private static final String SERVICES = "META-INF/services/";
  private static final Pattern MAY_NAME_CLASSES =
      Pattern.compile("META-INF/services/.+|(?!META-INF/).*\\.(ya?ml|properties|json|conf|xml)");

  private final Program program;
  private final Relocation relocation;
  private final ZipFile in;
  private final ZipArchiveOutputStream out;
  private final Set<String> written = new HashSet<>();

  private JarRewriter(Program program, ZipFile in, ZipArchiveOutputStream out) {
    this.program = program;
    relocation = program.libraries.relocation();
    this.in = in;
    this.out = out;
  }

  /** Only the topology's own jar is {@code isFirst}. */
  public static void copy(Program program, Path source, Path target, boolean isFirst)
      throws IOException {
    try (ZipFile in = ZipFile.builder().setPath(source).setIgnoreLocalFileHeader(true).get();
        ZipArchiveOutputStream out = new ZipArchiveOutputStream(target)) {
      out.setLevel(Deflater.BEST_SPEED);
      JarRewriter rewriter = new JarRewriter(program, in, out);
      for (ZipArchiveEntry entry : Collections.list(in.getEntries())) {
        rewriter.add(entry);
      }
      if (isFirst) {
        rewriter.addChangesToPlatform();
      }
    }
  }

  private void addChangesToPlatform() throws IOException {
    for (Map.Entry<String, byte[]> override : program.overrides().entrySet()) {
      write(ClassPath.OVERRIDES + override.getKey() + ClassSource.SUFFIX, override.getValue());
    }
    List<String> replaced = program.libraries.replacedJars();
    if (!replaced.isEmpty()) {
      write(ClassPath.REPLACED_JARS, String.join("\n", replaced).getBytes(ISO_8859_1));
    }
  }

  private void add(ZipArchiveEntry entry) throws IOException {
    Matcher classFile = CLASS_FILE.matcher(entry.getName());
    if (classFile.matches()) {
      addClass(entry, classFile.start(2), classFile.group(2));
    } else if (!SIGNATURE.matcher(entry.getName()).matches()) {
      addResource(entry);
    }
  }

  private void addClass(ZipArchiveEntry entry, int prefixLength, String name) throws IOException {
    if (program.scan.isReplaced(name)) {
      return;
    }
    Optional<ClassRewriter.Result> linked =
        program.scan.concerned.contains(name) || prefixLength > 0
            ? program.rewriter.rewrite(contentOf(entry)).filter(result -> result.changes().hasAny())
            : Optional.empty();
    Optional<byte[]> changed = linked.map(ClassRewriter.Result::toBytes);
    if (!relocation.isEmpty()) {
      byte[] content = changed.isPresent() ? changed.get() : contentOf(entry);
      if (relocation.concerns(content)) {
        changed = relocation.rewrite(content, program.hierarchy());
      }
    }
    if (changed.isPresent()) {
      String prefix = entry.getName().substring(0, prefixLength);
      String newName = relocation.ofPath(linked.map(result -> result.type().name).orElse(name));
      write(prefix + newName + ClassSource.SUFFIX, changed.get());
    } else {
      copyRaw(entry);
    }
  }

  private void addResource(ZipArchiveEntry entry) throws IOException {
    String name = entry.getName();
    boolean isData = entry.getSize() > ArchiveLimits.LOADED_ENTRY_BYTES;
    boolean hasNewNames = program.scan.isFromBacktype() || !relocation.isEmpty();
    if (hasNewNames && MAY_NAME_CLASSES.matcher(name).matches() && !isData) {
      String text = new String(contentOf(entry), ISO_8859_1);
      String service = name.startsWith(SERVICES) ? name.substring(SERVICES.length()) : "";
      write(
          service.isEmpty() ? name : SERVICES + withNewNames(service),
          withNewNames(text).getBytes(ISO_8859_1));
    } else {
      copyRaw(entry);
    }
    // A class that has moved looks for its files beside itself, and other code at the old path.
    String moved = relocation.ofPath(Renames.inNewPackage(name));
    if (!entry.isDirectory() && !moved.equals(name)) {
      try (InputStream content = in.getInputStream(entry)) {
        write(moved, content);
      }
    }
  }

  private String withNewNames(String text) {
    return relocation.inText(program.scan.isFromBacktype() ? program.renames.inText(text) : text);
  }

  private byte[] contentOf(ZipArchiveEntry entry) throws IOException {
    try (InputStream content = in.getInputStream(entry)) {
      return content.readAllBytes();
    }
  }

  private void copyRaw(ZipArchiveEntry entry) throws IOException {
    if (written.add(entry.getName())) {
      out.addRawArchiveEntry(entry, in.getRawInputStream(entry));
    }
  }

  private void write(String name, byte[] content) throws IOException {
    write(name, new ByteArrayInputStream(content));
  }

  private void write(String name, InputStream content) throws IOException {
    if (written.add(name)) {
      out.putArchiveEntry(new ZipArchiveEntry(name));
      content.transferTo(out);
      out.closeArchiveEntry();
    }
  }
}
