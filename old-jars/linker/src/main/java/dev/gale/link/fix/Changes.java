package dev.gale.link.fix;

import dev.gale.bridge.StormVersion;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the rewriting of one class has done so far. */
public final class Changes {
  private boolean hasAny;
  private @Nullable StormVersion builtForAtMost;

  void note() {
    hasAny = true;
  }

  void note(StormVersion lastWithOldForm) {
    note();
    if (builtForAtMost == null || lastWithOldForm.isBefore(builtForAtMost)) {
      builtForAtMost = lastWithOldForm;
    }
  }

  public boolean hasAny() {
    return hasAny;
  }

  /** The last Storm that the class would have linked against as it was. */
  public Optional<StormVersion> builtForAtMost() {
    return Optional.ofNullable(builtForAtMost);
  }
}
