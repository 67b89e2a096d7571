package dev.gale.legacy;

import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/**
 * Becomes a method of an old subclass, which is passed as the first parameter. If that parameter is
 * an interface of this package, the subclasses are those that have one of its methods. Otherwise
 * they are those that lack the new method.
 */
@Target(ElementType.METHOD)
@interface Bridges {
  Class<?> in();

  /** The last Storm that had the old form. */
  String until();
}
