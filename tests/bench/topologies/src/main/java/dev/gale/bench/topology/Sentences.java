package dev.gale.bench.topology;

import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** The word count's input: a fixed text of made-up words, read round and round. */
public final class Sentences {
  private static final int SENTENCE_COUNT = 1024;
  private static final int WORDS_PER_SENTENCE = 8;
  private static final int VOCABULARY = 1000;

  private static final String[][] WORDS = makeUpWords();
  private static final String[] TEXT =
      IntStream.range(0, SENTENCE_COUNT)
          .mapToObj(i -> String.join(" ", WORDS[i]))
          .toArray(String[]::new);

  private Sentences() {}

  public static String at(long position) {
    return TEXT[(int) (position % SENTENCE_COUNT)];
  }

  /** How often each word occurs in the first {@code sentences} positions. */
  public static Map<String, Long> wordCounts(long sentences) {
    Map<String, Long> counts = new HashMap<>();
    for (int i = 0; i < Math.min(sentences, SENTENCE_COUNT); i++) {
      long readings = sentences / SENTENCE_COUNT + (i < sentences % SENTENCE_COUNT ? 1 : 0);
      for (String word : WORDS[i]) {
        counts.merge(word, readings, Long::sum);
      }
    }
    return counts;
  }

  private static String[][] makeUpWords() {
    Random random = new Random(1);
    String[][] words = new String[SENTENCE_COUNT][WORDS_PER_SENTENCE];
    for (String[] sentence : words) {
      for (int i = 0; i < sentence.length; i++) {
        sentence[i] = "word" + random.nextInt(VOCABULARY);
      }
    }
    return words;
  }
}
