package dev.gale.cli.launcher;

/** The launcher's own threads, none of which may keep the process alive. */
final class DaemonThreads {
  private DaemonThreads() {}

  static Thread start(String name, Runnable body) {
    Thread thread = new Thread(null, body, name, 0, false);
    thread.setDaemon(true);
    thread.setContextClassLoader(DaemonThreads.class.getClassLoader());
    thread.start();
    return thread;
  }
}
