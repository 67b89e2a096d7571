package dev.gale.flink.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gale.bridge.state.Notes;
import java.io.IOException;
import java.util.Map;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.type.TypeReference;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;

/**
 * The coordinator's part of a checkpoint, as JSON. Every later release must be able to read it.
 *
 * @param launch the id of the launch that wrote it
 */
public record Manifest(String launch, String layout, Notes notes) {
  private static final int FORMAT = 1;
  private static final ObjectMapper JSON = new ObjectMapper();

  public byte[] toBytes() {
    JsonNode fields =
        JSON.valueToTree(
            Map.of(
                "format",
                FORMAT,
                "launch",
                launch,
                "layout",
                layout,
                "notes",
                notes.byComponent()));
    return fields.toString().getBytes(UTF_8);
  }

  public static Manifest fromBytes(byte[] bytes) throws IOException {
    JsonNode fields = JSON.readTree(bytes);
    int format = fields.path("format").asInt();
    if (format != FORMAT) {
      throw new IOException(
          format > FORMAT
              ? "it has format " + format + ", which a later release of Gale wrote"
              : "it is damaged, or not from a topology with checkpoints");
    }
    Map<String, Map<String, String>> notes =
        JSON.convertValue(fields.required("notes"), new TypeReference<>() {});
    return new Manifest(
        fields.required("launch").asText(), fields.required("layout").asText(), new Notes(notes));
  }
}
