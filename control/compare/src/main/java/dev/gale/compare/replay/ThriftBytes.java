package dev.gale.compare.replay;

import org.apache.storm.generated.StormTopology;

/** A topology as bytes. Each Storm has Thrift in another package, so that is found by name. */
final class ThriftBytes {
  private ThriftBytes() {}

  static byte[] of(StormTopology topology) throws ReflectiveOperationException {
    Object serializer = thrift("TSerializer").getConstructor().newInstance();
    return (byte[])
        serializer.getClass().getMethod("serialize", thrift("TBase")).invoke(serializer, topology);
  }

  static StormTopology parse(byte[] bytes) throws ReflectiveOperationException {
    StormTopology topology = new StormTopology();
    Object reader = thrift("TDeserializer").getConstructor().newInstance();
    reader
        .getClass()
        .getMethod("deserialize", thrift("TBase"), byte[].class)
        .invoke(reader, topology, bytes);
    return topology;
  }

  private static Class<?> thrift(String name) throws ClassNotFoundException {
    return Class.forName(StormTopology.class.getInterfaces()[0].getPackageName() + "." + name);
  }
}
