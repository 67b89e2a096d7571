package dev.gale.fleet.storm;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.storm.thrift.TApplicationException;
import org.apache.storm.thrift.TException;
import org.apache.storm.thrift.protocol.TField;
import org.apache.storm.thrift.protocol.TList;
import org.apache.storm.thrift.protocol.TMap;
import org.apache.storm.thrift.protocol.TMessage;
import org.apache.storm.thrift.protocol.TMessageType;
import org.apache.storm.thrift.protocol.TProtocol;
import org.apache.storm.thrift.protocol.TProtocolUtil;
import org.apache.storm.thrift.protocol.TStruct;
import org.apache.storm.thrift.protocol.TType;

/**
 * A Thrift struct, by the numbers of its fields. Today's generated classes refuse an old Nimbus's
 * replies, which lack fields that have become required. A field that is absent reads as empty.
 */
record RawStruct(Map<Integer, Object> fields) {
  private static final int RESULT = 0;

  /** Makes a call whose arguments are all text, and returns a struct with its result at 0. */
  static RawStruct call(TProtocol wire, String method, String... arguments) throws TException {
    wire.writeMessageBegin(new TMessage(method, TMessageType.CALL, 0));
    wire.writeStructBegin(new TStruct(method));
    for (int i = 0; i < arguments.length; i++) {
      wire.writeFieldBegin(new TField("", TType.STRING, (short) (i + 1)));
      wire.writeString(arguments[i]);
      wire.writeFieldEnd();
    }
    wire.writeFieldStop();
    wire.writeStructEnd();
    wire.writeMessageEnd();
    wire.getTransport().flush();
    if (wire.readMessageBegin().type == TMessageType.EXCEPTION) {
      throw TApplicationException.readFrom(wire);
    }
    RawStruct reply = struct(wire);
    wire.readMessageEnd();
    if (!reply.fields.containsKey(RESULT)) {
      // Each of Storm's exceptions has its message first.
      throw new TException(
          method
              + " was refused: "
              + reply.fields.keySet().stream().map(id -> reply.struct(id).text(1)).toList());
    }
    return reply;
  }

  String text(int id) {
    return fields.get(id) instanceof String text ? text : "";
  }

  double number(int id) {
    return fields.get(id) instanceof Number number ? number.doubleValue() : 0;
  }

  boolean flag(int id) {
    return Objects.equals(fields.get(id), true);
  }

  RawStruct struct(int id) {
    return fields.get(id) instanceof RawStruct struct ? struct : new RawStruct(Map.of());
  }

  List<RawStruct> structs(int id) {
    return fields.get(id) instanceof List<?> list
        ? list.stream().map(RawStruct.class::cast).toList()
        : List.of();
  }

  /** One entry of a map of maps. */
  Map<?, ?> map(int id, String key) {
    return fields.get(id) instanceof Map<?, ?> outer && outer.get(key) instanceof Map<?, ?> inner
        ? inner
        : Map.of();
  }

  private static RawStruct struct(TProtocol wire) throws TException {
    Map<Integer, Object> fields = new HashMap<>();
    wire.readStructBegin();
    for (TField field = wire.readFieldBegin();
        field.type != TType.STOP;
        field = wire.readFieldBegin()) {
      fields.put((int) field.id, value(wire, field.type));
      wire.readFieldEnd();
    }
    wire.readStructEnd();
    return new RawStruct(fields);
  }

  private static Object value(TProtocol wire, byte type) throws TException {
    return switch (type) {
      case TType.BOOL -> wire.readBool();
      case TType.I32 -> wire.readI32();
      case TType.I64 -> wire.readI64();
      case TType.DOUBLE -> wire.readDouble();
      case TType.STRING -> wire.readString();
      case TType.STRUCT -> struct(wire);
      case TType.LIST -> list(wire);
      case TType.MAP -> map(wire);
      default -> {
        TProtocolUtil.skip(wire, type);
        yield "";
      }
    };
  }

  private static List<Object> list(TProtocol wire) throws TException {
    TList header = wire.readListBegin();
    List<Object> list = new ArrayList<>();
    for (int i = 0; i < header.size; i++) {
      list.add(value(wire, header.elemType));
    }
    wire.readListEnd();
    return list;
  }

  private static Map<Object, Object> map(TProtocol wire) throws TException {
    TMap header = wire.readMapBegin();
    Map<Object, Object> map = new HashMap<>();
    for (int i = 0; i < header.size; i++) {
      map.put(value(wire, header.keyType), value(wire, header.valueType));
    }
    wire.readMapEnd();
    return map;
  }
}
