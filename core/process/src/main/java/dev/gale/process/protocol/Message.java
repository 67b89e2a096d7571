package dev.gale.process.protocol;

/** What one end sends. Its {@link Kind} says what the number and the body mean. */
@SuppressWarnings("ArrayRecordComponent") // An opaque payload, never compared or changed.
public record Message(Kind kind, long number, byte[] body) {
  public static final byte[] EMPTY = new byte[0];

  public Message(Kind kind, long number) {
    this(kind, number, EMPTY);
  }

  public Message(Kind kind, byte[] body) {
    this(kind, 0, body);
  }

  public BodyReader read() {
    return new BodyReader(body);
  }
}
