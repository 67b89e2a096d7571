package dev.gale.conformance.cluster;

import dev.gale.conformance.engine.Engine;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.Tag;

/** Keeps a test off the engines that run in the test's own JVM. */
@Retention(RetentionPolicy.RUNTIME)
@Tag(Engine.NOT_ON_STORM)
@Tag(Engine.NOT_ON_GALE)
@Tag(Engine.NOT_ON_GALE_WORKERS)
public @interface NeedsProcesses {}
