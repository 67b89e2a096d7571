package dev.gale.cli.command;

import dev.gale.bridge.RefusedException;
import dev.gale.cli.migrate.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that choose the form of a report. */
final class ReportOptions {
  @Option(names = "--json", description = "Print everything that was found, as JSON.")
  boolean json;

  @Option(names = "--html", paramLabel = "FILE", description = "Also write a report to this file.")
  @Nullable Path html;

  /** Returns the exit status. */
  int show(Report report) throws IOException {
    System.out.print(json ? report.asJson() : report.asText());
    if (html != null) {
      try {
        Files.writeString(html, report.asHtml());
      } catch (IOException e) {
        throw new RefusedException("Cannot write the report to " + html + ": " + e, e);
      }
    }
    return report.hasFailures() ? 1 : 0;
  }
}
