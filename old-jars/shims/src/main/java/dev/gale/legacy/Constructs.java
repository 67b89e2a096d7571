package dev.gale.legacy;

import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/** Is built or extended in place of its superclass by a class that calls a lost constructor. */
@Target(ElementType.TYPE)
@interface Constructs {
  /** The last Storm that had the old form. */
  String until();
}
