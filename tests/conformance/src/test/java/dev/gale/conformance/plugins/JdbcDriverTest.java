package dev.gale.conformance.plugins;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.conformance.kit.ConformanceTest;
import dev.gale.conformance.kit.Probe;
import dev.gale.conformance.kit.Spouts;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.Properties;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;

class JdbcDriverTest extends ConformanceTest {
  private static final String URL = "jdbc:conformance:";

  /** Named only in META-INF/services, so every topology of the suite has it. */
  public static final class ListedDriver implements Driver {
    static {
      try {
        DriverManager.registerDriver(new ListedDriver());
      } catch (SQLException e) {
        throw new IllegalStateException(e);
      }
    }

    @Override
    public boolean acceptsURL(String url) {
      return url.equals(URL);
    }

    @Override
    public Connection connect(String url, Properties info) {
      return null;
    }

    @Override
    public DriverPropertyInfo[] getPropertyInfo(String url, Properties info) {
      return new DriverPropertyInfo[0];
    }

    @Override
    public int getMajorVersion() {
      return 1;
    }

    @Override
    public int getMinorVersion() {
      return 0;
    }

    @Override
    public boolean jdbcCompliant() {
      return false;
    }

    @Override
    public Logger getParentLogger() {
      return Logger.getGlobal();
    }
  }

  /** With a task in each worker, the second topology meets a JVM that the first has used. */
  @Test
  void everyTopologyFindsTheDriverInItsJar() throws Exception {
    Probe<String> found = new Probe<>();
    int tasks = engine().defaultWorkers();
    builder.setSpout(
        "spout",
        Spouts.idle().onOpen(task -> found.add(DriverManager.getDriver(URL).getClass().getName())),
        tasks);
    submit();
    found.await(tasks);
    submit();

    assertThat(found.await(2 * tasks)).containsOnly(ListedDriver.class.getName());
  }
}
