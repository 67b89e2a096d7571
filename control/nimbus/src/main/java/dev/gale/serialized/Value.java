package dev.gale.serialized;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What Java's serialization protocol can hold. A value that is referred to twice is one object, so
 * most of these are compared by identity.
 */
sealed interface Value {
  enum Null implements Value {
    NULL
  }

  /** A primitive field, or the elements of an array of them, as the stream has it. */
  final class Primitive implements Value {
    final byte[] bytes;

    Primitive(byte[] bytes) {
      this.bytes = bytes;
    }
  }

  /** Bytes that a {@code writeObject} has written itself. */
  final class Block implements Value {
    final byte[] bytes;

    Block(byte[] bytes) {
      this.bytes = bytes;
    }
  }

  /** A string, in modified UTF-8, which is UTF-8 for any name that this package compares. */
  final class Text implements Value {
    final byte[] bytes;

    Text(byte[] bytes) {
      this.bytes = bytes;
    }

    Text(String text) {
      this(text.getBytes(UTF_8));
    }

    @Override
    public String toString() {
      return new String(bytes, UTF_8);
    }
  }

  /** {@code signature} is null for a primitive. */
  record Field(char code, String name, @Nullable Text signature) {}

  /** A class descriptor. That of a proxy has interfaces in place of a name. */
  final class ClassDescriptor implements Value {
    String name = "";
    long serialVersionUid;
    int flags;
    List<Field> fields = new ArrayList<>();
    @Nullable List<String> proxyInterfaces;
    final List<Value> annotation = new ArrayList<>();
    @Nullable ClassDescriptor parent;
  }

  /** What one class of an object's hierarchy has written. It may have left out its fields. */
  final class ClassData {
    final ClassDescriptor type;
    @Nullable Map<String, Value> fields = new HashMap<>();
    final List<Value> annotation = new ArrayList<>();

    ClassData(ClassDescriptor type) {
      this.type = type;
    }
  }

  final class Instance implements Value {
    ClassDescriptor type;

    /** The superclass's comes first. */
    final List<ClassData> data = new ArrayList<>();

    Instance(ClassDescriptor type) {
      this.type = type;
    }
  }

  final class Array implements Value {
    final ClassDescriptor type;
    final int length;
    final List<Value> elements = new ArrayList<>();

    Array(ClassDescriptor type, int length) {
      this.type = type;
      this.length = length;
    }
  }

  final class EnumConstant implements Value {
    final ClassDescriptor type;
    Text name = new Text("");

    EnumConstant(ClassDescriptor type) {
      this.type = type;
    }
  }

  final class ClassLiteral implements Value {
    final ClassDescriptor type;

    ClassLiteral(ClassDescriptor type) {
      this.type = type;
    }
  }
}
