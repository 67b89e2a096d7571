package dev.gale.legacy;

import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/** Takes and replaces what a call returns inside one of Storm's own classes, for old jars only. */
@Target(ElementType.METHOD)
@interface Filters {
  Class<?> in();

  /**
   * Only in the static methods of this name. The filter then also takes the version that the jar
   * was built for, and that method's first argument.
   */
  String within() default "";

  String resultOf();

  /** Leaves it out for jars of this Storm and later ones. */
  String before() default "2.x";
}
