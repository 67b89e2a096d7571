package dev.gale.runtime.sync;

/**
 * Puts a cache line before a subclass's fields. It is for objects that a thread uses for every
 * tuple: the collector would lay those of two threads side by side, and each write would stall
 * both.
 */
@SuppressWarnings("UnusedVariable") // They only take room.
public abstract class Padded {
  private int gapAfterHeader;
  private long word1;
  private long word2;
  private long word3;
  private long word4;
  private long word5;
  private long word6;
  private long word7;
}
