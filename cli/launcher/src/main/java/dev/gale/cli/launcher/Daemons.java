package dev.gale.cli.launcher;

/** The launcher's own threads, none of which may keep the process alive. */
final class Daemons {
  private Daemons() {}

  static Thread start(String name, Runnable body) {
    Thread thread = new Thread(null, body, name, 0, false);
    thread.setDaemon(true);
    thread.setContextClassLoader(Daemons.class.getClassLoader());
    thread.start();
    return thread;
  }
}
