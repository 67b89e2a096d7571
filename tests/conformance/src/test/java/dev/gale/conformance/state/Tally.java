package dev.gale.conformance.state;

import java.util.List;
import java.util.TreeSet;

/** A value that changes in place, has no plain constructor, and is not serializable. */
final class Tally {
  final List<Integer> numbers;
  int count;

  Tally(List<Integer> numbers) {
    this.numbers = numbers;
  }

  @Override
  public String toString() {
    return count + "x" + new TreeSet<>(numbers);
  }
}
