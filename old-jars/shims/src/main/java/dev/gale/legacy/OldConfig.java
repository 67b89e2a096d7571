package dev.gale.legacy;

import dev.gale.bridge.ClassPath;
import dev.gale.bridge.StormVersion;
import dev.gale.config.OldDefaults;
import java.util.Map;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Gives an old jar its own Storm's defaults, by whichever of Storm's methods it reads them. */
public final class OldConfig {
  private OldConfig() {}

  @SuppressWarnings("unchecked") // As Storm takes it.
  @Filters(in = Utils.class, within = "findAndReadConfigFile", resultOf = "load", before = "2.6.0")
  public static @Nullable Object withOldDefaults(
      @Nullable Object parsed, String builtFor, String file) {
    return parsed != null && file.equals(ClassPath.STORM_DEFAULTS)
        ? OldDefaults.seenBy(
            StormVersion.parse(builtFor).orElseThrow(), (Map<String, Object>) parsed)
        : parsed;
  }
}
