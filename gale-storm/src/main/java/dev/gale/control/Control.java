package dev.gale.control;

import java.io.Serializable;
import java.util.Map;
import org.apache.storm.utils.Utils;

/** What Nimbus can change about a running topology. Workers always get the whole of it. */
public record Control(boolean active, Map<String, String> credentials) implements Serializable {

  public Control {
    credentials = Map.copyOf(credentials);
  }

  public byte[] toBytes() {
    return Utils.javaSerialize(this);
  }

  public static Control fromBytes(byte[] bytes) {
    return Utils.javaDeserialize(bytes, Control.class);
  }

  @Override
  public String toString() {
    return "Control[active=" + active + ", credentials for " + credentials.keySet() + "]";
  }
}
