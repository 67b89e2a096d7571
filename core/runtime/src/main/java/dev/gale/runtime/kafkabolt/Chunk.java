package dev.gale.runtime.kafkabolt;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * Serialized records that go into one transaction together. The stored form is the id and then the
 * records, and every later release must be able to read it.
 *
 * @param id random, since a number is used again after a rollback
 * @param records at least one
 */
record Chunk(String id, List<ProducerRecord<byte[], byte[]>> records, int bytes) {
  private static final int ANY_PARTITION = -1;

  static void append(ProducerRecord<byte[], byte[]> record, Output out) {
    if (out.position() == 0) {
      out.writeString(UUID.randomUUID().toString());
    }
    out.writeString(record.topic());
    out.writeVarInt(Objects.requireNonNullElse(record.partition(), ANY_PARTITION), false);
    out.writeVarLong(record.timestamp(), true);
    write(record.key(), out);
    write(record.value(), out);
    Header[] headers = record.headers().toArray();
    out.writeVarInt(headers.length, true);
    for (Header header : headers) {
      out.writeString(header.key());
      write(header.value(), out);
    }
  }

  static Chunk of(byte[] stored) {
    Input in = new Input(stored);
    String id = in.readString();
    List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
    while (in.position() < stored.length) {
      String topic = in.readString();
      int partition = in.readVarInt(false);
      ProducerRecord<byte[], byte[]> record =
          new ProducerRecord<>(
              topic,
              partition == ANY_PARTITION ? null : partition,
              in.readVarLong(true),
              read(in),
              read(in));
      for (int headers = in.readVarInt(true); headers > 0; headers--) {
        record.headers().add(in.readString(), read(in));
      }
      records.add(record);
    }
    return new Chunk(id, records, stored.length);
  }

  /** Kafka takes a marker only for a topic that exists. */
  String topic() {
    return records.get(0).topic();
  }

  private static void write(byte @Nullable [] bytes, Output out) {
    out.writeVarInt(bytes == null ? 0 : bytes.length + 1, true);
    if (bytes != null) {
      out.writeBytes(bytes);
    }
  }

  private static byte @Nullable [] read(Input in) {
    int length = in.readVarInt(true) - 1;
    return length < 0 ? null : in.readBytes(length);
  }
}
