package dev.gale.conformance.engine;

import java.security.Permission;
import org.apache.storm.StormTimer;

/**
 * A timer of Storm's that is closed just as it reschedules itself halts the JVM. That does no harm
 * in a worker that is stopping anyway, but here all workers share the tests' JVM.
 */
@SuppressWarnings("removal") // Nothing else can stop an exit in classes of the class path.
final class TimerExitGuard extends SecurityManager {
  static void install() {
    System.setSecurityManager(new TimerExitGuard());
  }

  @Override
  public void checkPermission(Permission permission) {}

  @Override
  public void checkPermission(Permission permission, Object context) {}

  @Override
  public void checkExit(int status) {
    if (Thread.currentThread() instanceof StormTimer.StormTimerTask) {
      throw new SecurityException("Only this timer ends, not the JVM");
    }
  }
}
