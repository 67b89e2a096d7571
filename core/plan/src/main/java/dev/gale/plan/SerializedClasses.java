package dev.gale.plan;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ObjectStreamConstants;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.storm.topology.BaseStatefulBoltExecutor;
import org.apache.storm.topology.CheckpointTupleForwarder;

/**
 * Finds the classes in Java-serialized bytes. It looks for their descriptors and does not
 * deserialize, which would run the user's code.
 */
public final class SerializedClasses {
  /** The tag of a class descriptor, and the length of the name. */
  private static final Pattern DESCRIPTOR =
      Pattern.compile((char) ObjectStreamConstants.TC_CLASSDESC + "\\x00(?=(.))", Pattern.DOTALL);

  private static final Pattern NAME = Pattern.compile("[A-Za-z_][\\w.$]+");
  private static final Pattern OF_STORM =
      Pattern.compile("org\\.apache\\.storm\\.|backtype\\.storm\\.|storm\\.trident\\.");

  private static final List<String> CHECKPOINT_WRAPPERS =
      List.of(CheckpointTupleForwarder.class.getName(), BaseStatefulBoltExecutor.class.getName());

  private static final int MAX_HEADER_BYTES = 300;

  /** A class as the bytes describe it. */
  public record Descriptor(String name, long serialVersionUid) {}

  private SerializedClasses() {}

  /** In the order of the bytes, so the outermost object's comes first. */
  public static List<Descriptor> in(byte[] serialized) {
    String text = new String(serialized, ISO_8859_1);
    List<Descriptor> found = new ArrayList<>();
    Matcher start = DESCRIPTOR.matcher(text);
    while (start.find()) {
      int nameEnd = start.end(1) + start.group(1).charAt(0);
      if (nameEnd + Long.BYTES <= serialized.length) {
        String name = text.substring(start.end(1), nameEnd);
        if (NAME.matcher(name).matches()) {
          found.add(new Descriptor(name, ByteBuffer.wrap(serialized).getLong(nameEnd)));
        }
      }
    }
    return found;
  }

  /** Reads only the first bytes. Empty if they are not an object's. */
  public static String outermostIn(byte[] serialized) {
    return in(Arrays.copyOf(serialized, MAX_HEADER_BYTES)).stream()
        .findFirst()
        .map(Descriptor::name)
        .orElse("");
  }

  /**
   * The class of Storm's that a spout or bolt is or extends, inside any wrapper for checkpoints. A
   * class's superclasses follow it, so one that merely holds another has its own base first.
   */
  static String stormBaseIn(byte[] serialized) {
    return in(serialized).stream()
        .map(Descriptor::name)
        .filter(name -> OF_STORM.matcher(name).lookingAt() || name.startsWith("storm.kafka."))
        .filter(name -> !CHECKPOINT_WRAPPERS.contains(name))
        .findFirst()
        .orElse("");
  }

  static boolean holds(byte[] serialized, String className) {
    return in(serialized).stream().anyMatch(type -> type.name().equals(className));
  }

  public static List<Descriptor> ofStormIn(byte[] serialized) {
    return in(serialized).stream()
        .filter(type -> OF_STORM.matcher(type.name()).lookingAt())
        .toList();
  }
}
