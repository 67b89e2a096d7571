package dev.gale.runtime.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.storm.utils.Utils;

/**
 * The offsets of one Kafka partition whose effects the state holds: all below a bound but the open
 * ones. Stored as the bound, and then any open offsets as gzipped differences.
 */
final class PartitionPosition {
  /** Those that failed or were open when it was restored, until the spout emits them again. */
  private final NavigableSet<Long> awaited;

  private long restoredBound;

  /** The spout has no reason to emit anything before this. */
  private long floor;

  private long bound;
  private long boundAtCut;

  private PartitionPosition(long bound, NavigableSet<Long> open, long restoredBound) {
    this.bound = bound;
    this.restoredBound = restoredBound;
    boundAtCut = bound;
    awaited = open;
    floor = resumeAt();
  }

  static PartitionPosition startingAt(long offset) {
    return new PartitionPosition(offset, new TreeSet<>(), 0);
  }

  static PartitionPosition fromNote(String note) {
    String[] parts = note.split(" ", 2);
    NavigableSet<Long> open = new TreeSet<>();
    if (parts.length > 1) {
      long offset = 0;
      for (String step :
          new String(Utils.gunzip(Base64.getDecoder().decode(parts[1])), UTF_8).split(",", -1)) {
        offset += Long.parseLong(step);
        open.add(offset);
      }
    }
    long bound = Long.parseLong(parts[0]);
    return new PartitionPosition(bound, open, bound);
  }

  /** {@code pending} may hold offsets from after the cut. */
  String toNote(List<Long> pending) {
    long[] open =
        Stream.concat(awaited.stream(), pending.stream())
            .mapToLong(Long::longValue)
            .filter(offset -> offset < boundAtCut)
            .sorted()
            .toArray();
    if (open.length == 0) {
      return Long.toString(boundAtCut);
    }
    String steps =
        IntStream.range(0, open.length)
            .mapToObj(i -> Long.toString(i == 0 ? open[0] : open[i] - open[i - 1]))
            .collect(Collectors.joining(","));
    return boundAtCut + " " + Base64.getEncoder().encodeToString(Utils.gzip(steps.getBytes(UTF_8)));
  }

  long resumeAt() {
    return awaited.isEmpty() ? bound : awaited.first();
  }

  boolean isRestored(long offset) {
    return offset >= floor && offset < restoredBound && !awaited.contains(offset);
  }

  void emitted(long offset) {
    if (offset < floor) {
      // The consumer has been reset, as for a topic that was made anew. These are other records.
      awaited.clear();
      restoredBound = 0;
      floor = offset;
      bound = offset;
      boundAtCut = offset;
    }
    if (offset >= bound) {
      bound = offset + 1;
    } else {
      awaited.remove(offset);
    }
  }

  void failed(long offset) {
    awaited.add(offset);
  }

  /** The spout is done with all before this, also with what it gave up on or never emitted. */
  void committed(long offset) {
    awaited.headSet(offset).clear();
    bound = Math.max(bound, offset);
    floor = Math.max(floor, offset);
  }

  void marked() {
    boundAtCut = bound;
  }
}
