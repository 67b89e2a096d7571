package dev.gale.conformance.kit;

import dev.gale.conformance.engine.Engine;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** Starts the engine for the first test that needs it. JUnit closes it after the last. */
final class EngineExtension implements ParameterResolver {

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == Engine.class;
  }

  @Override
  public Engine resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return context
        .getRoot()
        .getStore(ExtensionContext.Namespace.GLOBAL)
        .getOrComputeIfAbsent(Engine.class, key -> start(), Engine.class);
  }

  private static Engine start() {
    try {
      Path target = Files.createDirectories(Path.of("target").toAbsolutePath());
      return Engine.start(Files.createTempDirectory(target, "engine"));
    } catch (Exception e) {
      throw new IllegalStateException("The engine did not start", e);
    }
  }
}
