package dev.gale.bench.topology;

import java.util.HashMap;
import java.util.Map;

/** Gives each number a new value in place of its key, as a spout that reads records does. */
final class PayloadSpout extends SequenceSpout {
  enum Payload {
    KILOBYTE,
    HUNDRED_KILOBYTES,
    MAP,
    OBJECT,
    /** Every other tuple has the same key. */
    SKEWED_KEY
  }

  /** Registered with Kryo, which needs the constructor. */
  public static final class Click {
    public String user = "";
    public long page;
    public double price;

    public Click() {}
  }

  private final Payload payload;

  PayloadSpout(boolean tracked, Payload payload) {
    super(tracked);
    this.payload = payload;
  }

  @Override
  Object key(String usual, long number) {
    return switch (payload) {
      case KILOBYTE -> new byte[1_000];
      case HUNDRED_KILOBYTES -> new byte[100_000];
      case MAP -> new HashMap<>(Map.of("user", usual, "page", number, "price", 0.5 * number));
      case OBJECT -> click(usual, number);
      case SKEWED_KEY -> number % 2 == 0 ? "hot" : usual;
    };
  }

  private static Click click(String user, long number) {
    Click click = new Click();
    click.user = user;
    click.page = number;
    click.price = 0.5 * number;
    return click;
  }
}
