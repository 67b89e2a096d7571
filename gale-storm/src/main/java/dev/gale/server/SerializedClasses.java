package dev.gale.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ObjectStreamConstants;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds Storm's classes in Java-serialized bytes. It looks for their descriptors and does not
 * deserialize, which would run the user's code.
 */
final class SerializedClasses {
  /** The tag of a class descriptor, the length of the name, and how Storm's names begin. */
  private static final Pattern DESCRIPTOR =
      Pattern.compile(
          (char) ObjectStreamConstants.TC_CLASSDESC
              + "\\x00(.)(?=org\\.apache\\.storm\\.|backtype\\.storm\\.|storm\\.trident\\.)",
          Pattern.DOTALL);

  record Descriptor(String name, long serialVersionUid) {}

  private SerializedClasses() {}

  static List<Descriptor> ofStormIn(byte[] serialized) {
    String text = new String(serialized, ISO_8859_1);
    List<Descriptor> found = new ArrayList<>();
    Matcher start = DESCRIPTOR.matcher(text);
    while (start.find()) {
      int nameEnd = start.end() + start.group(1).charAt(0);
      if (nameEnd + Long.BYTES <= serialized.length) {
        found.add(
            new Descriptor(
                text.substring(start.end(), nameEnd),
                ByteBuffer.wrap(serialized).getLong(nameEnd)));
      }
    }
    return found;
  }
}
