package dev.gale.runtime;

import java.sql.Driver;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import org.slf4j.LoggerFactory;

/**
 * Gives a topology its jar's JDBC drivers where it shares a JVM with Flink. DriverManager looks for
 * drivers only once, and may have done so through another class loader.
 */
final class JdbcDrivers {
  private JdbcDrivers() {}

  static void register() {
    try {
      // A driver registers itself when its class is initialized.
      ServiceLoader.load(Driver.class, JdbcDrivers.class.getClassLoader()).forEach(driver -> {});
    } catch (ServiceConfigurationError | LinkageError e) {
      // DriverManager also stops at a broken one, which the topology may never use.
      LoggerFactory.getLogger(JdbcDrivers.class)
          .warn("Cannot load a JDBC driver that the topology's jar names: {}", e.toString());
    }
  }
}
