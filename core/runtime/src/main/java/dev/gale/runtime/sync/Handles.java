package dev.gale.runtime.sync;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** Finds the handles of fields that need a weaker ordering than {@code volatile}. */
public final class Handles {
  private Handles() {}

  public static VarHandle of(MethodHandles.Lookup owner, String field, Class<?> type) {
    try {
      return owner.findVarHandle(owner.lookupClass(), field, type);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("No field " + field + " in " + owner.lookupClass(), e);
    }
  }
}
