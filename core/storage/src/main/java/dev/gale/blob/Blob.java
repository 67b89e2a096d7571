package dev.gale.blob;

import dev.gale.store.Document;
import java.util.List;
import java.util.Map;
import org.apache.storm.generated.AccessControl;
import org.apache.storm.generated.AccessControlType;

/**
 * What is known about a stored blob.
 *
 * @param version rises with each new content
 */
public record Blob(String key, long version, long size, List<AccessControl> acl) {

  Map<String, Object> toFields() {
    return Map.of(
        "key", key,
        "version", version,
        "size", size,
        "acl", acl.stream().map(Blob::toFields).toList());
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
        stored.children("acl").stream().map(Blob::ruleOf).toList());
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
