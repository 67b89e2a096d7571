package dev.gale.cli.migrate;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintStream;

/** Passes on what main prints, but for the bar that StormSubmitter draws of an upload. */
final class WithoutUploadBar extends PrintStream {
  private static final String LISTENERS = "org.apache.storm.StormSubmitter$";

  WithoutUploadBar(PrintStream out) {
    super(out, /* autoFlush= */ true, UTF_8);
  }

  @Override
  public PrintStream printf(String format, Object... args) {
    boolean isBar =
        StackWalker.getInstance()
            .walk(frames -> frames.skip(1).limit(1).anyMatch(WithoutUploadBar::isListener));
    return isBar ? this : format(format, args);
  }

  private static boolean isListener(StackWalker.StackFrame frame) {
    return frame.getClassName().startsWith(LISTENERS);
  }
}
