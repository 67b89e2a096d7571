package dev.gale.legacy;

import dev.gale.config.OldSettings;

/** Translates the name before each look-up of a class, in a jar of Storm 0.x. */
public final class OldNames {
  private OldNames() {}

  public static String ofClass(String name) {
    return name == null ? name : OldSettings.inNewPackage(name);
  }
}
