package dev.gale.legacy;

import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/** Takes and replaces what a call returns inside one of Storm's own classes, for old jars only. */
@Target(ElementType.METHOD)
@interface Filters {
  Class<?> in();

  String resultOf();

  /** Leaves it out for jars of this Storm and later ones. */
  String before() default "2.x";
}
