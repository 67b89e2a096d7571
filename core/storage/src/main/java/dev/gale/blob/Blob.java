package dev.gale.blob;

import dev.gale.store.Document;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.storm.generated.AccessControl;
import org.apache.storm.generated.AccessControlType;
import org.jspecify.annotations.Nullable;

/**
 * What is known about a stored blob.
 *
 * @param version rises with each new content
 * @param writer the principal who wrote that content, if they had logged in
 */
public record Blob(
    String key, long version, long size, List<AccessControl> acl, @Nullable String writer) {

  Map<String, Object> toFields() {
    Map<String, Object> fields = new HashMap<>();
    fields.put("key", key);
    fields.put("version", version);
    fields.put("size", size);
    fields.put("acl", acl.stream().map(Blob::toFields).toList());
    if (writer != null) {
      fields.put("writer", writer);
    }
    return fields;
  }

  private static Map<String, Object> toFields(AccessControl rule) {
    String type = rule.get_type().name();
    return rule.is_set_name()
        ? Map.of("type", type, "access", rule.get_access(), "name", rule.get_name())
        : Map.of("type", type, "access", rule.get_access());
  }

  static Blob of(Document stored) {
    return new Blob(
        stored.text("key"),
        stored.number("version"),
        stored.number("size"),
        stored.children("acl").stream().map(Blob::ruleOf).toList(),
        stored.has("writer") ? stored.text("writer") : null);
  }

  private static AccessControl ruleOf(Document stored) {
    AccessControl rule =
        new AccessControl(
            AccessControlType.valueOf(stored.text("type")), (int) stored.number("access"));
    if (stored.has("name")) {
      rule.set_name(stored.text("name"));
    }
    return rule;
  }
}
