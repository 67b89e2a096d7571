package dev.gale.console;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Where Nimbus speaks to the user of this process. */
public final class Console {
  public static final Logger LOG = LoggerFactory.getLogger("dev.gale.console");

  private Console() {}
}
