package dev.gale.bench.engine;

import java.nio.file.Path;
import java.util.List;

/**
 * What a user would hand to {@code storm jar}.
 *
 * @param commandLine the main class and its arguments
 * @param topologyNames what that main submits
 */
public record Submission(Path jar, List<String> commandLine, List<String> topologyNames) {}
