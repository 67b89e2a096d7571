package dev.gale.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.function.ThrowingConsumer;

/**
 * Feeds a parser mutations of valid samples. It must take each or refuse it as it promises, without
 * hanging or running out of heap or stack. Inputs that break it are kept in {@code target/found}.
 */
public final class Fuzzer {
  private static final long SEED = Long.getLong("fuzz.seed", 1);
  private static final int TIMES = Integer.getInteger("fuzz.times", 1);
  private static final Duration HANG = Duration.ofMinutes(2).plusSeconds(10L * TIMES);
  private static final int MAX_BRED_INPUTS = 200;

  private final int rounds;
  private final List<byte[]> samples;
  private Predicate<Throwable> isRefusal = error -> false;

  private Fuzzer(int rounds, List<byte[]> samples) {
    this.rounds = rounds * TIMES;
    this.samples = samples;
  }

  public static Fuzzer of(int rounds, byte[]... samples) {
    return new Fuzzer(rounds, List.of(samples));
  }

  public static Fuzzer ofText(int rounds, String... samples) {
    return new Fuzzer(rounds, Stream.of(samples).map(text -> text.getBytes(UTF_8)).toList());
  }

  public Fuzzer refusingWith(Class<? extends Throwable> type) {
    isRefusal = isRefusal.or(type::isInstance);
    return this;
  }

  public void feedText(ThrowingConsumer<String> parser) {
    feed(bytes -> parser.accept(new String(bytes, UTF_8)));
  }

  public void feed(ThrowingConsumer<byte[]> parser) {
    Map<String, AssertionError> faults = new LinkedHashMap<>();
    assertTimeoutPreemptively(HANG, () -> search(parser, faults));
    assertAll(
        faults.values().stream()
            .map(
                fault ->
                    () -> {
                      throw fault;
                    }));
  }

  private void search(ThrowingConsumer<byte[]> parser, Map<String, AssertionError> faults)
      throws Throwable {
    for (byte[] sample : samples) {
      parser.accept(sample.clone());
    }
    Random random = new Random(SEED);
    Mutator mutator = new Mutator(random);
    // What the parser takes is mutated further.
    List<byte[]> inputs = new ArrayList<>(samples);
    for (int round = 0; round < rounds; round++) {
      byte[] donor = samples.get(random.nextInt(samples.size()));
      byte[] parent = random.nextBoolean() ? donor : inputs.get(random.nextInt(inputs.size()));
      byte[] input = mutator.mutate(parent, samples.get(random.nextInt(samples.size())));
      try {
        parser.accept(input.clone());
        if (inputs.size() < MAX_BRED_INPUTS && input.length < 2 * donor.length) {
          inputs.add(input);
        }
      } catch (Throwable error) {
        if (!isRefusal.test(error) && !faults.containsKey(kindOf(error))) {
          faults.put(kindOf(error), fault(error, input));
        }
      }
    }
  }

  /** Its class, and where in Gale it arose. */
  private static String kindOf(Throwable error) {
    return error.getClass().getSimpleName()
        + Stream.of(error.getStackTrace())
            .filter(frame -> frame.getClassName().startsWith("dev.gale."))
            .findFirst()
            .map(frame -> " at " + frame)
            .orElse("");
  }

  private static AssertionError fault(Throwable error, byte[] input) throws IOException {
    Path folder = Files.createDirectories(Path.of("target/found"));
    Path file = Files.write(folder.resolve(Integer.toHexString(Arrays.hashCode(input))), input);
    return new AssertionError(
        "Seed %d, input %s: %s: %.200s".formatted(SEED, file, kindOf(error), error.getMessage()),
        error);
  }
}
