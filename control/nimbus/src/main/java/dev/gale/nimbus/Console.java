package dev.gale.nimbus;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Where Nimbus speaks to the user of this process. */
final class Console {
  static final Logger LOG = LoggerFactory.getLogger("dev.gale.console");

  private Console() {}
}
