package com.acme;

import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.utils.Utils;

/** Sets keys in the submitted config, and prints which layer won each. */
public final class Layers {
  private Layers() {}

  public static void main(String[] args) throws Exception {
    print("client", Utils.readStormConfig());
    Config conf = new Config();
    for (String layer : List.of("submitted", "option", "component", "override")) {
      conf.put("layer." + layer, "submitted");
    }
    Numbers.submit("numbers", conf, new Sink());
  }

  static void print(String who, Map<String, Object> conf) {
    conf.forEach(
        (key, value) -> {
          if (key.startsWith("layer.") || key.equals(Config.TOPOLOGY_MESSAGE_TIMEOUT_SECS)) {
            System.out.println(who + " sees " + key + "=" + value);
          }
        });
  }
}
