package dev.gale.profile;

import dev.gale.store.Document;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What sampling a topology found.
 *
 * @param findings the most important first
 * @param override the changes that settings can make, as the text of an {@code --override} file
 */
public record Profile(List<Finding> findings, String override) {
  /** A JSON object, as maps and lists. */
  public Map<String, Object> toJson() {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("findings", findings.stream().map(Finding::toJson).toList());
    json.put("override", override);
    return json;
  }

  public static Profile of(Document json) {
    return new Profile(
        json.children("findings").stream().map(Finding::of).toList(), json.text("override"));
  }

  /** For a terminal. */
  public String toText() {
    if (findings.isEmpty()) {
      return "Found nothing that holds the topology back.\n";
    }
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < findings.size(); i++) {
      Finding finding = findings.get(i);
      text.append(i == 0 ? "" : "\n")
          .append(i + 1 + ". " + finding.component() + ": " + finding.kind().label() + "\n")
          .append("   Evidence: " + finding.evidence() + "\n")
          .append("   Change:   " + finding.change() + "\n")
          .append("   Gain:     " + finding.gain() + "\n");
    }
    return text.toString().replaceAll("[\\p{Cc}&&[^\n]]", "?"); // Names may hold escape codes.
  }
}
