package dev.gale.legacy;

import java.nio.ByteBuffer;
import java.util.List;
import org.apache.storm.spout.MultiScheme;
import org.apache.storm.spout.Scheme;
import org.apache.storm.utils.Utils;

/** Before Storm 1.0, schemes took an array. */
@SuppressWarnings("overloads") // The names are Storm's, and only rewritten code calls them.
public final class OldSchemes {
  private OldSchemes() {}

  /** The old form of {@link Scheme}. */
  public interface Single {
    List<Object> deserialize(byte[] message);
  }

  /** The old form of {@link MultiScheme}. */
  public interface Multi {
    Iterable<List<Object>> deserialize(byte[] message);
  }

  @Bridges(in = Scheme.class, until = "0.x")
  public static List<Object> deserialize(Single scheme, ByteBuffer message) {
    return scheme.deserialize(Utils.toByteArray(message));
  }

  @Bridges(in = MultiScheme.class, until = "0.x")
  public static Iterable<List<Object>> deserialize(Multi scheme, ByteBuffer message) {
    return scheme.deserialize(Utils.toByteArray(message));
  }

  @Replaces(in = Scheme.class, until = "0.x")
  public static List<Object> deserialize(Scheme scheme, byte[] message) {
    return scheme instanceof Single old
        ? old.deserialize(message)
        : scheme.deserialize(ByteBuffer.wrap(message));
  }

  @Replaces(in = MultiScheme.class, until = "0.x")
  public static Iterable<List<Object>> deserialize(MultiScheme scheme, byte[] message) {
    return scheme instanceof Multi old
        ? old.deserialize(message)
        : scheme.deserialize(ByteBuffer.wrap(message));
  }
}
