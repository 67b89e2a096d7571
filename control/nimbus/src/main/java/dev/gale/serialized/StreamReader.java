package dev.gale.serialized;

import static java.io.ObjectStreamConstants.SC_BLOCK_DATA;
import static java.io.ObjectStreamConstants.SC_EXTERNALIZABLE;
import static java.io.ObjectStreamConstants.SC_WRITE_METHOD;
import static java.io.ObjectStreamConstants.STREAM_MAGIC;
import static java.io.ObjectStreamConstants.STREAM_VERSION;
import static java.io.ObjectStreamConstants.TC_ARRAY;
import static java.io.ObjectStreamConstants.TC_BLOCKDATA;
import static java.io.ObjectStreamConstants.TC_BLOCKDATALONG;
import static java.io.ObjectStreamConstants.TC_CLASS;
import static java.io.ObjectStreamConstants.TC_CLASSDESC;
import static java.io.ObjectStreamConstants.TC_ENDBLOCKDATA;
import static java.io.ObjectStreamConstants.TC_ENUM;
import static java.io.ObjectStreamConstants.TC_LONGSTRING;
import static java.io.ObjectStreamConstants.TC_NULL;
import static java.io.ObjectStreamConstants.TC_OBJECT;
import static java.io.ObjectStreamConstants.TC_PROXYCLASSDESC;
import static java.io.ObjectStreamConstants.TC_REFERENCE;
import static java.io.ObjectStreamConstants.TC_STRING;
import static java.io.ObjectStreamConstants.baseWireHandle;

import dev.gale.bridge.RefusedException;
import dev.gale.serialized.Value.ClassData;
import dev.gale.serialized.Value.ClassDescriptor;
import dev.gale.serialized.Value.Field;
import dev.gale.serialized.Value.Text;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.StreamCorruptedException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Parses what ObjectOutputStream has written, and loads no class. */
final class StreamReader {
  /** The sizes of primitives, by their type codes. */
  static final Map<Character, Integer> SIZES =
      Map.of('B', 1, 'Z', 1, 'C', 2, 'S', 2, 'I', 4, 'F', 4, 'J', 8, 'D', 8);

  /** Bounds the time and memory that damaged bytes can take. */
  private static final int STEPS_PER_BYTE = 16;

  private final ByteBuffer in;
  private final List<Value> handles = new ArrayList<>();
  private long stepsLeft;

  /** {@code values} are all that have a handle, in the stream's order. */
  record Parsed(Value root, List<Value> values) {
    <T> List<T> all(Class<T> kind) {
      return values.stream().filter(kind::isInstance).map(kind::cast).toList();
    }
  }

  private StreamReader(byte[] bytes) {
    in = ByteBuffer.wrap(bytes);
    stepsLeft = (long) STEPS_PER_BYTE * bytes.length;
  }

  static Parsed parse(byte[] bytes) {
    StreamReader reader = new StreamReader(bytes);
    try {
      if (reader.next(2).getShort() != STREAM_MAGIC
          || reader.next(2).getShort() != STREAM_VERSION) {
        throw new StreamCorruptedException("it has no header");
      }
      return new Parsed(reader.value(), reader.handles);
    } catch (IOException | StackOverflowError e) {
      throw new RefusedException(
          "One of its spouts, bolts, groupings or hooks is no serialized Java object (%s). Send them as TopologyBuilder writes them, without compression."
              .formatted(e instanceof IOException ? e.getMessage() : "it nests too deeply"),
          e);
    }
  }

  private Value value() throws IOException {
    byte tag = next(1).get();
    return switch (tag) {
      case TC_NULL -> Value.Null.NULL;
      case TC_REFERENCE -> reference();
      case TC_STRING -> remember(new Text(bytes(next(2).getChar())));
      case TC_LONGSTRING -> remember(new Text(bytes(next(8).getLong())));
      case TC_CLASSDESC -> classDescriptor();
      case TC_PROXYCLASSDESC -> proxyDescriptor();
      case TC_CLASS -> remember(new Value.ClassLiteral(value(ClassDescriptor.class)));
      case TC_ENUM -> enumConstant();
      case TC_ARRAY -> array();
      case TC_OBJECT -> instance();
      default -> throw new StreamCorruptedException("a value starts with the byte " + tag);
    };
  }

  private <T> T value(Class<T> kind) throws IOException {
    Value value = value();
    if (!kind.isInstance(value)) {
      throw new StreamCorruptedException("a class or a name is missing");
    }
    return kind.cast(value);
  }

  private Value reference() throws IOException {
    long index = (long) next(4).getInt() - baseWireHandle;
    if (index < 0 || index >= handles.size()) {
      throw new StreamCorruptedException("a reference leads nowhere");
    }
    return handles.get((int) index);
  }

  private ClassDescriptor classDescriptor() throws IOException {
    ClassDescriptor type = remember(new ClassDescriptor());
    type.name = name();
    type.serialVersionUid = next(8).getLong();
    type.flags = next(1).get();
    for (int left = next(2).getShort(); left > 0; left--) {
      char code = (char) next(1).get();
      type.fields.add(new Field(code, name(), SIZES.containsKey(code) ? null : value(Text.class)));
    }
    return withAnnotationAndParent(type);
  }

  private ClassDescriptor proxyDescriptor() throws IOException {
    ClassDescriptor type = remember(new ClassDescriptor());
    List<String> interfaces = new ArrayList<>();
    for (int left = next(4).getInt(); left > 0; left--) {
      interfaces.add(name());
    }
    type.proxyInterfaces = interfaces;
    return withAnnotationAndParent(type);
  }

  private ClassDescriptor withAnnotationAndParent(ClassDescriptor type) throws IOException {
    annotation(type.annotation);
    type.parent = value() instanceof ClassDescriptor parent ? parent : null;
    return type;
  }

  private Value enumConstant() throws IOException {
    Value.EnumConstant constant = remember(new Value.EnumConstant(value(ClassDescriptor.class)));
    constant.name = value(Text.class);
    return constant;
  }

  private Value array() throws IOException {
    Value.Array array = remember(new Value.Array(value(ClassDescriptor.class), next(4).getInt()));
    Integer size = array.type.name.length() == 2 ? SIZES.get(array.type.name.charAt(1)) : null;
    if (size != null) {
      array.elements.add(new Value.Primitive(bytes((long) size * array.length)));
    } else {
      for (int i = 0; i < array.length; i++) {
        array.elements.add(value());
      }
    }
    return array;
  }

  private Value instance() throws IOException {
    Value.Instance instance = remember(new Value.Instance(value(ClassDescriptor.class)));
    boolean isExternalizable = (instance.type.flags & SC_EXTERNALIZABLE) != 0;
    if (isExternalizable && (instance.type.flags & SC_BLOCK_DATA) == 0) {
      throw new StreamCorruptedException("it is in the protocol of Java 1.1");
    }
    Deque<ClassDescriptor> hierarchy = new ArrayDeque<>();
    for (ClassDescriptor type = instance.type;
        type != null;
        type = isExternalizable ? null : type.parent) {
      step();
      hierarchy.push(type);
    }
    for (ClassDescriptor type : hierarchy) {
      instance.data.add(writesItself(type) ? customData(type) : fields(type));
    }
    return instance;
  }

  static boolean writesItself(ClassDescriptor type) {
    return (type.flags & (SC_WRITE_METHOD | SC_EXTERNALIZABLE)) != 0;
  }

  private ClassData fields(ClassDescriptor type) throws IOException {
    ClassData data = new ClassData(type);
    Map<String, Value> values = new HashMap<>();
    for (Field field : type.fields) {
      Integer size = SIZES.get(field.code());
      values.put(field.name(), size == null ? value() : new Value.Primitive(bytes(size)));
    }
    data.fields = values;
    return data;
  }

  /** Nothing tells whether a {@code writeObject} has written the fields. Thrift's do not. */
  private ClassData customData(ClassDescriptor type) throws IOException {
    int position = in.position();
    int known = handles.size();
    ClassData data;
    try {
      data = fields(type);
      annotation(data.annotation);
    } catch (StreamCorruptedException withoutFields) {
      in.position(position);
      handles.subList(known, handles.size()).clear();
      data = new ClassData(type);
      data.fields = null;
      annotation(data.annotation);
    }
    return data;
  }

  private void annotation(List<Value> into) throws IOException {
    for (byte tag = next(1).get(); tag != TC_ENDBLOCKDATA; tag = next(1).get()) {
      switch (tag) {
        case TC_BLOCKDATA -> into.add(new Value.Block(bytes(Byte.toUnsignedInt(next(1).get()))));
        case TC_BLOCKDATALONG -> into.add(new Value.Block(bytes(next(4).getInt())));
        default -> {
          in.position(in.position() - 1);
          into.add(value());
        }
      }
    }
  }

  private String name() throws IOException {
    int start = in.position();
    int length = bytes(next(2).getChar()).length;
    return new DataInputStream(new ByteArrayInputStream(in.array(), start, 2 + length)).readUTF();
  }

  private byte[] bytes(long count) throws IOException {
    ByteBuffer source = next(count);
    stepsLeft -= count;
    byte[] bytes = new byte[(int) count];
    source.get(bytes);
    return bytes;
  }

  /** The stream, which then has that many more bytes. */
  private ByteBuffer next(long count) throws IOException {
    step();
    if (count < 0 || count > in.remaining()) {
      throw new StreamCorruptedException("it ends too soon");
    }
    return in;
  }

  private void step() throws IOException {
    if (--stepsLeft < 0) {
      throw new IOException("it is damaged");
    }
  }

  private <T extends Value> T remember(T value) {
    handles.add(value);
    return value;
  }
}
