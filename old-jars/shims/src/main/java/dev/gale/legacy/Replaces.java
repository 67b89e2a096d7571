package dev.gale.legacy;

import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/**
 * Calls of the old method of this name come here. An instance method's receiver is the first
 * parameter.
 */
@Target(ElementType.METHOD)
@interface Replaces {
  Class<?> in();

  /** The last Storm that had the old form. */
  String until();

  /** Whether it also replaces a method that Storm 0.x had and that still links. */
  boolean changedMeaning() default false;
}
