package dev.gale.legacy;

import dev.gale.config.OldSettings;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import org.apache.storm.multilang.BoltMsg;
import org.apache.storm.multilang.ISerializer;
import org.apache.storm.multilang.JsonSerializer;
import org.apache.storm.multilang.NoOutputException;
import org.apache.storm.multilang.ShellMsg;
import org.apache.storm.multilang.SpoutMsg;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.utils.ShellProcess;
import org.jspecify.annotations.Nullable;

/** Speaks to an old jar's scripts as its own Storm did. */
public final class OldMultilang {
  private OldMultilang() {}

  /** Bolts read the whole numbers that a script emits with {@code getLong}. */
  @Filters(in = JsonSerializer.class, resultOf = "parseWithException", before = "2.6.0")
  public static @Nullable Object withLongs(@Nullable Object parsed) {
    return OldSettings.withLongs(parsed);
  }

  @Filters(in = ShellProcess.class, resultOf = "getSerializer", before = "1.1.0")
  public static Object withoutActivation(Object serializer) {
    return new WithoutActivation((ISerializer) serializer);
  }

  /** Answers for a spout whose adapter does not know these commands, and would never reply. */
  private static final class WithoutActivation implements ISerializer {
    private final ISerializer child;
    private boolean owesSync;

    WithoutActivation(ISerializer child) {
      this.child = child;
    }

    @Override
    public void writeSpoutMsg(SpoutMsg message) throws IOException {
      owesSync =
          message.getCommand().equals("activate") || message.getCommand().equals("deactivate");
      if (!owesSync) {
        child.writeSpoutMsg(message);
      }
    }

    @Override
    public ShellMsg readShellMsg() throws IOException, NoOutputException {
      if (!owesSync) {
        return child.readShellMsg();
      }
      owesSync = false;
      ShellMsg sync = new ShellMsg();
      sync.setCommand("sync");
      return sync;
    }

    @Override
    public void initialize(OutputStream toChild, InputStream fromChild) {
      child.initialize(toChild, fromChild);
    }

    @Override
    public Number connect(Map<String, Object> conf, TopologyContext context)
        throws IOException, NoOutputException {
      return child.connect(conf, context);
    }

    @Override
    public void writeBoltMsg(BoltMsg message) throws IOException {
      child.writeBoltMsg(message);
    }

    @Override
    public void writeTaskIds(List<Integer> tasks) throws IOException {
      child.writeTaskIds(tasks);
    }
  }
}
