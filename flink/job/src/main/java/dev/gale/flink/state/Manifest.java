package dev.gale.flink.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gale.bridge.state.Notes;
import java.io.IOException;
import java.util.Map;
import java.util.zip.CRC32;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonProcessingException;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.type.TypeReference;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.DeserializationFeature;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;

/**
 * The coordinator's part of a checkpoint, as JSON. Every later release must be able to read it.
 *
 * @param launch the id of the launch that wrote it
 */
public record Manifest(String launch, String layout, Notes notes) {
  private static final int FORMAT = 1;
  private static final String CHECKSUM = "checksum";
  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  public byte[] toBytes() {
    ObjectNode fields =
        JSON.createObjectNode().put("format", FORMAT).put("launch", launch).put("layout", layout);
    fields.set("notes", JSON.valueToTree(notes.byComponent()));
    return fields.put(CHECKSUM, checksumOf(fields)).toString().getBytes(UTF_8);
  }

  public static Manifest fromBytes(byte[] bytes) throws IOException {
    try {
      if (JSON.readTree(new String(bytes, UTF_8)) instanceof ObjectNode fields) {
        return of(fields);
      }
    } catch (JsonProcessingException | IllegalArgumentException malformed) {
      throw damaged();
    }
    throw new IOException("it is damaged, or not from a topology with checkpoints");
  }

  private static Manifest of(ObjectNode fields) throws IOException {
    int format = fields.required("format").asInt();
    if (format > FORMAT) {
      throw new IOException("it has format " + format + ", which a later release of Gale wrote");
    }
    JsonNode checksum = fields.remove(CHECKSUM);
    if (format != FORMAT || checksum == null || checksum.asLong() != checksumOf(fields)) {
      throw damaged();
    }
    Map<String, Map<String, String>> notes =
        JSON.convertValue(fields.required("notes"), new TypeReference<>() {});
    return new Manifest(
        fields.required("launch").asText(), fields.required("layout").asText(), new Notes(notes));
  }

  /** Nothing else would notice a changed digit in an offset. */
  private static long checksumOf(ObjectNode fields) {
    CRC32 checksum = new CRC32();
    checksum.update(fields.toString().getBytes(UTF_8));
    return checksum.getValue();
  }

  private static DamageException damaged() {
    return new DamageException("the manifest in its _metadata file is damaged");
  }
}
