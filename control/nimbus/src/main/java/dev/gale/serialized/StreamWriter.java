package dev.gale.serialized;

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
import dev.gale.serialized.Value.ClassDescriptor;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.storm.shade.com.google.common.io.ByteArrayDataOutput;
import org.apache.storm.shade.com.google.common.io.ByteStreams;

/** Writes values as ObjectOutputStream would have. */
final class StreamWriter {
  private final ByteArrayDataOutput out = ByteStreams.newDataOutput();
  private final IdentityHashMap<Value, Integer> handles = new IdentityHashMap<>();
  private final Consumer<ClassDescriptor> check;

  private StreamWriter(Consumer<ClassDescriptor> check) {
    this.check = check;
  }

  /** {@code check} sees each class that is written, and none that only a dropped field had. */
  static byte[] bytesOf(Value root, Consumer<ClassDescriptor> check) {
    StreamWriter writer = new StreamWriter(check);
    writer.out.writeShort(STREAM_MAGIC);
    writer.out.writeShort(STREAM_VERSION);
    try {
      writer.write(root);
    } catch (StackOverflowError e) {
      throw new RefusedException("One of its spouts or bolts nests its objects too deeply.", e);
    }
    return writer.out.toByteArray();
  }

  private void write(Value value) {
    Integer handle = handles.get(value);
    if (handle != null) {
      out.writeByte(TC_REFERENCE);
      out.writeInt(handle);
    } else if (value instanceof Value.Primitive primitive) {
      out.write(primitive.bytes);
    } else if (value instanceof Value.Block block) {
      writeBlock(block.bytes);
    } else if (value instanceof Value.Text text) {
      remember(text);
      writeText(text.bytes);
    } else if (value instanceof ClassDescriptor type) {
      writeType(type);
    } else if (value instanceof Value.ClassLiteral literal) {
      begin(TC_CLASS, literal.type, literal);
    } else if (value instanceof Value.EnumConstant constant) {
      begin(TC_ENUM, constant.type, constant);
      write(constant.name);
    } else if (value instanceof Value.Array array) {
      begin(TC_ARRAY, array.type, array);
      out.writeInt(array.length);
      array.elements.forEach(this::write);
    } else if (value instanceof Value.Instance instance) {
      begin(TC_OBJECT, instance.type, instance);
      instance.data.forEach(this::writeData);
    } else {
      out.writeByte(TC_NULL);
    }
  }

  private void begin(byte tag, ClassDescriptor type, Value value) {
    out.writeByte(tag);
    write(type);
    remember(value);
  }

  private void writeBlock(byte[] bytes) {
    if (bytes.length <= 0xFF) {
      out.writeByte(TC_BLOCKDATA);
      out.writeByte(bytes.length);
    } else {
      out.writeByte(TC_BLOCKDATALONG);
      out.writeInt(bytes.length);
    }
    out.write(bytes);
  }

  private void writeText(byte[] bytes) {
    if (bytes.length <= 0xFFFF) {
      out.writeByte(TC_STRING);
      out.writeShort(bytes.length);
    } else {
      out.writeByte(TC_LONGSTRING);
      out.writeLong(bytes.length);
    }
    out.write(bytes);
  }

  private void writeType(ClassDescriptor type) {
    check.accept(type);
    remember(type);
    if (type.proxyInterfaces != null) {
      out.writeByte(TC_PROXYCLASSDESC);
      out.writeInt(type.proxyInterfaces.size());
      type.proxyInterfaces.forEach(out::writeUTF);
    } else {
      out.writeByte(TC_CLASSDESC);
      out.writeUTF(type.name);
      out.writeLong(type.serialVersionUid);
      out.writeByte(type.flags);
      out.writeShort(type.fields.size());
      for (Value.Field field : type.fields) {
        out.writeByte(field.code());
        out.writeUTF(field.name());
        if (field.signature() != null) {
          write(field.signature());
        }
      }
    }
    writeAnnotation(type.annotation);
    write(type.parent == null ? Value.Null.NULL : type.parent);
  }

  private void writeData(Value.ClassData data) {
    Map<String, Value> fields = data.fields;
    if (fields != null) {
      data.type.fields.forEach(
          field -> write(Objects.requireNonNullElse(fields.get(field.name()), Value.Null.NULL)));
    }
    if (StreamReader.writesItself(data.type)) {
      writeAnnotation(data.annotation);
    }
  }

  private void writeAnnotation(List<Value> values) {
    values.forEach(this::write);
    out.writeByte(TC_ENDBLOCKDATA);
  }

  private void remember(Value value) {
    handles.put(value, baseWireHandle + handles.size());
  }
}
