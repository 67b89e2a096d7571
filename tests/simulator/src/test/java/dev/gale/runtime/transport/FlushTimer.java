package dev.gale.runtime.transport;

/** Does what the flusher's thread does each millisecond. */
public final class FlushTimer {
  private FlushTimer() {}

  public static void fire(Exchange exchange) {
    exchange.flusher.tick();
  }
}
