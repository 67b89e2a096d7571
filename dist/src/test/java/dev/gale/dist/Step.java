package dev.gale.dist;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A command in a page's {@code console} blocks, with the lines that the page shows after it. */
record Step(String command, List<String> shown) {
  private static final Pattern BLOCK = Pattern.compile("```console\n(.*?)```", Pattern.DOTALL);
  private static final Pattern WORD = Pattern.compile("\\.\\.\\.|\\d{2,}| +|.");

  static List<Step> in(String page) {
    List<Step> steps = new ArrayList<>();
    for (String line : BLOCK.matcher(page).results().flatMap(it -> it.group(1).lines()).toList()) {
      if (line.startsWith("$ ")) {
        steps.add(new Step(line.substring(2), new ArrayList<>()));
      } else if (!line.isBlank() && !line.equals("...")) {
        steps.get(steps.size() - 1).shown().add(line.strip());
      }
    }
    return steps;
  }

  /** Whether it changes nothing, and so may be repeated until the topology has got that far. */
  boolean onlyLooks() {
    return command.matches("(gale (list|logs)|curl)\\b.*");
  }

  /** The lines must come in order, with any others between them. */
  Pattern output() {
    StringBuilder regex = new StringBuilder("(?m)");
    shown.forEach(line -> regex.append("^ *").append(regexOf(line)).append(" *$(?s:.*?)"));
    return Pattern.compile(regex.toString());
  }

  /** Dots stand for any text, and a number of several digits for any number. */
  private static String regexOf(String line) {
    return WORD.matcher(line)
        .replaceAll(
            word ->
                Matcher.quoteReplacement(
                    switch (word.group().charAt(0)) {
                      case ' ' -> " +";
                      case '.' -> word.group().length() > 1 ? ".*" : "\\.";
                      default -> word.group().length() > 1 ? "\\d+" : Pattern.quote(word.group());
                    }));
  }
}
