package dev.gale.conformance.multilang;

import dev.gale.conformance.kit.Probe;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.multilang.ShellMsg;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.utils.ShellLogHandler;
import org.apache.storm.utils.ShellProcess;

/** Records what child processes log, as {@code "LEVEL component: message"}. */
public final class ChildLog implements ShellLogHandler {
  private static final String PROBE = "child.log.probe";

  private Probe<String> lines;
  private String component;

  static Probe<String> install(Map<String, Object> conf) {
    Probe<String> lines = new Probe<>();
    conf.put(Config.TOPOLOGY_MULTILANG_LOG_HANDLER, ChildLog.class.getName());
    conf.put(PROBE, lines.id());
    return lines;
  }

  @Override
  public void setUpContext(Class<?> owner, ShellProcess process, TopologyContext context) {
    lines = new Probe<>((String) context.getConf().get(PROBE));
    component = context.getThisComponentId();
  }

  @Override
  public void log(ShellMsg message) {
    lines.add(message.getLogLevel() + " " + component + ": " + message.getMsg());
  }
}
