package dev.gale.process.protocol;

/**
 * Where a frame goes.
 *
 * @param from the sender's place among the deployment's vertices, or {@link #FEEDBACK}
 */
public record Route(int from, int to, int worker) {
  private static final int BITS = 20;
  private static final int MASK = (1 << BITS) - 1;

  /** In place of both vertices. */
  public static final int FEEDBACK = MASK;

  public static Route of(long number) {
    return new Route(
        (int) (number >> (2 * BITS)), (int) (number >> BITS) & MASK, (int) number & MASK);
  }

  public long number() {
    return ((long) from << (2 * BITS)) | ((long) to << BITS) | worker;
  }
}
