package dev.gale.runtime.state;

import org.apache.storm.shade.org.apache.commons.lang.reflect.FieldUtils;
import org.apache.storm.topology.BaseStatefulBoltExecutor;

/** Reaches into the wrappers that Storm puts around the bolts of a stateful topology. */
public final class Wrappers {
  private Wrappers() {}

  /** Cuts take the place of the wrapper's checkpoint stream. Any other component is itself. */
  public static Object unwrap(Object component) {
    return component instanceof BaseStatefulBoltExecutor ? read(component, "bolt") : component;
  }

  static Object read(Object owner, String field) {
    try {
      return FieldUtils.readField(owner, field, true);
    } catch (IllegalAccessException e) {
      throw new LinkageError("Storm's " + owner.getClass().getName() + " has changed", e);
    }
  }
}
