package dev.gale.link;

import dev.gale.link.program.DetectedVersion;
import java.nio.file.Path;
import java.util.List;

/**
 * A topology's jars, ready to run.
 *
 * @param jars the user's or their copies, in the order given, and then what Gale adds
 * @param mainClass its name in those jars
 * @param gaps what that main may need of Storm, and would not find
 * @param unreadableClasses those that may need linking, and are left as they are
 */
public record Linked(
    List<Path> jars,
    String mainClass,
    DetectedVersion detectedVersion,
    List<String> gaps,
    List<String> unreadableClasses) {}
