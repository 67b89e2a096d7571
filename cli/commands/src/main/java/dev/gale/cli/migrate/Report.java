package dev.gale.cli.migrate;

import java.io.IOException;

/** Verdicts on jars or topologies, in each form that a command prints. */
public interface Report {
  String asText();

  String asJson() throws IOException;

  String asHtml();

  boolean hasFailures();
}
