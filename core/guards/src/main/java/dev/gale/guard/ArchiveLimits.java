package dev.gale.guard;

/** How large jars and packed blobs may be. docs/reference/limits.md states these. */
public final class ArchiveLimits {
  public static final long JAR_BYTES = 2L << 30;
  public static final int ENTRIES = 1_000_000;

  /** For an entry that is read into memory, such as a class. */
  public static final int LOADED_ENTRY_BYTES = 32 << 20;

  private static final long ALWAYS_UNPACKED_BYTES = 1L << 30;
  private static final int RATIO = 100;

  private ArchiveLimits() {}

  /** What an archive of this size may unpack to. */
  public static long unpackedBytes(long packedBytes) {
    return Math.max(ALWAYS_UNPACKED_BYTES, RATIO * packedBytes);
  }

  public static String unpacksTooLarge(long packedBytes) {
    return "it unpacks to over %d MB, the limit for its size"
        .formatted(unpackedBytes(packedBytes) >> 20);
  }

  public static String tooManyEntries() {
    return "it has over " + ENTRIES + " entries";
  }

  public static String tooLargeToLoad(String entry) {
    return "%s is over %d MB".formatted(entry, LOADED_ENTRY_BYTES >> 20);
  }
}
