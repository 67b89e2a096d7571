package dev.gale.runtime;

import dev.gale.loader.TopologyClassLoader;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives a topology its jar's JDBC drivers. DriverManager looks for drivers once in the life of a
 * JVM and never lets go of one, which suits a Storm worker but not a shared TaskManager.
 */
final class JdbcDrivers {
  private static final Logger LOG = LoggerFactory.getLogger(JdbcDrivers.class);
  private static final ClassLoader LOADER = JdbcDrivers.class.getClassLoader();

  private JdbcDrivers() {}

  static void register() {
    if (LOADER instanceof TopologyClassLoader topology) {
      topology.beforeClose(JdbcDrivers::deregister);
    }
    try {
      // A driver registers itself when its class is initialized.
      ServiceLoader.load(Driver.class, LOADER).forEach(driver -> {});
    } catch (ServiceConfigurationError | LinkageError e) {
      // DriverManager also stops at a broken one, which the topology may never use.
      LOG.warn("Cannot load a JDBC driver that the topology's jar names: {}", e.toString());
    }
  }

  /** Only a class of the driver's own loader may do this. */
  private static void deregister() {
    // Listing initializes this loader's namesakes of other topologies' drivers, which then
    // register.
    var unused = DriverManager.getDrivers();
    for (Driver driver : DriverManager.drivers().toList()) {
      if (driver.getClass().getClassLoader() == LOADER) {
        try {
          DriverManager.deregisterDriver(driver);
        } catch (SQLException e) {
          LOG.warn("Cannot deregister {}", driver.getClass().getName(), e);
        }
      }
    }
  }
}
