package dev.gale.runtime.transport;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import dev.gale.runtime.acking.AckSink;
import dev.gale.runtime.acking.RootId;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The wire format between workers. Frames are never stored, so it carries no version. Executors are
 * named by their index in the plan.
 *
 * <pre>
 * frame   = kind:byte from:int to:int body
 * TUPLES  = total weight sent:long, then for each tuple:
 *           header:long trees:varint (root:long edge:long)* length:varint values
 * ACKS    = (root with verdict:long edges:long)*
 * CREDIT  = limit:long taken:long      (from and to are those of the tuples)
 * </pre>
 */
final class Frames {
  static final byte TUPLES = 1;
  static final byte ACKS = 2;
  static final byte CREDIT = 3;

  private static final int FROM = 1;
  private static final int TO = 5;
  private static final int BODY = 9;
  static final int FIRST_TUPLE = BODY + Long.BYTES;

  private Frames() {}

  static byte kind(byte[] frame) {
    return frame[0];
  }

  static int from(byte[] frame) {
    return ByteBuffer.wrap(frame).getInt(FROM);
  }

  static int to(byte[] frame) {
    return ByteBuffer.wrap(frame).getInt(TO);
  }

  static ByteBuffer body(byte[] frame) {
    return ByteBuffer.wrap(frame).position(BODY);
  }

  /** A frame whose header is written and whose body is to follow. */
  static ByteBuffer start(byte kind, int from, int to, int bodyBytes) {
    return ByteBuffer.allocate(BODY + bodyBytes).put(kind).putInt(from).putInt(to);
  }

  static byte[] tuples(ChannelSpec spec, long totalWeight, Output tuples) {
    return start(TUPLES, spec.from().index(), spec.to().index(), Long.BYTES + tuples.position())
        .putLong(totalWeight)
        .put(tuples.getBuffer(), 0, tuples.position())
        .array();
  }

  static byte[] credit(ChannelSpec spec, long limit, long taken) {
    return start(CREDIT, spec.from().index(), spec.to().index(), 2 * Long.BYTES)
        .putLong(limit)
        .putLong(taken)
        .array();
  }

  static int ackCount(byte[] frame) {
    return (frame.length - BODY) / (2 * Long.BYTES);
  }

  static void readAcks(byte[] frame, AckSink sink) {
    ByteBuffer body = body(frame);
    while (body.hasRemaining()) {
      sink.accept(body.getLong(), body.getLong());
    }
  }

  static void writeTuple(
      Output out, long header, long root, long edge, long @Nullable [] trees, Output values) {
    out.writeLong(header);
    if (trees != null) {
      out.writeInt(trees.length / 2, true);
      for (long word : trees) {
        out.writeLong(word);
      }
    } else if (root == RootId.NONE) {
      out.writeInt(0, true);
    } else {
      out.writeInt(1, true);
      out.writeLong(root);
      out.writeLong(edge);
    }
    out.writeInt(values.position(), true);
    out.writeBytes(values.getBuffer(), 0, values.position());
  }

  /** Steps through the tuples of a frame. */
  static final class TupleReader {
    final Input in = new Input(new byte[0]);
    long header;
    long root;
    long edge;
    long @Nullable [] trees;
    private int nextTuple;

    void open(byte[] frame) {
      in.setBuffer(frame);
      nextTuple = FIRST_TUPLE;
    }

    boolean hasNext() {
      return nextTuple < in.limit();
    }

    /** Leaves the input at the tuple's values. The next step works even if reading them fails. */
    void step() {
      in.setPosition(nextTuple);
      header = in.readLong();
      int count = readCount(2 * Long.BYTES);
      root = count == 1 ? in.readLong() : RootId.NONE;
      edge = count == 1 ? in.readLong() : 0;
      trees = count > 1 ? readWords(2 * count) : null;
      int length = readCount(1);
      nextTuple = in.position() + length;
    }

    private int readCount(int bytesEach) {
      int count = in.readInt(true);
      if (count < 0 || (long) count * bytesEach > in.limit() - in.position()) {
        throw new IllegalStateException("A frame from another worker is damaged");
      }
      return count;
    }

    private long[] readWords(int count) {
      long[] words = new long[count];
      for (int i = 0; i < count; i++) {
        words[i] = in.readLong();
      }
      return words;
    }
  }
}
