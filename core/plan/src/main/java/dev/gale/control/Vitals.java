package dev.gale.control;

import java.io.Serializable;

/**
 * What Storm's statistics of an executor lack. Its latencies are sums of samples, so that two
 * reports give the mean of the time between them.
 *
 * @param queued the weight of the tuples that wait for it; a small tuple weighs 1
 * @param stalledNanos how long it has been in a call that has yet to return, at least
 */
public record Vitals(
    long ackNanos,
    long ackSamples,
    long executeNanos,
    long executeSamples,
    long queued,
    long stalledNanos)
    implements Serializable {
  public static final Vitals NONE = new Vitals(0, 0, 0, 0, 0, 0);
}
