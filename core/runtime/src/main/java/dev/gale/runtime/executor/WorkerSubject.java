package dev.gale.runtime.executor;

import java.security.PrivilegedAction;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import javax.security.auth.Subject;
import org.apache.storm.security.auth.ClientAuthUtils;
import org.apache.storm.security.auth.IAutoCredentials;
import org.jspecify.annotations.Nullable;

/** The JAAS subject that a worker's user code runs as, filled by its auto-credentials plug-ins. */
public final class WorkerSubject {
  private final Map<String, Object> conf;
  private final Subject subject = new Subject();
  private volatile Map<String, String> latest = Map.of();
  private Map<String, String> applied = Map.of();
  private @Nullable Collection<IAutoCredentials> plugins;

  public WorkerSubject(Map<String, Object> conf) {
    this.conf = conf;
  }

  /** Runs no user code. Returns whether the credentials have changed. */
  public boolean offer(Map<String, String> credentials) {
    Map<String, String> previous = latest;
    latest = credentials;
    return !credentials.equals(previous);
  }

  /** Gives the plug-ins the latest credentials. */
  public synchronized void refresh() {
    Map<String, String> credentials = latest;
    if (plugins == null) {
      plugins = ClientAuthUtils.getAutoCredentials(conf);
      ClientAuthUtils.populateSubject(subject, plugins, credentials);
    } else if (!credentials.equals(applied)) {
      ClientAuthUtils.updateSubject(subject, plugins, credentials);
    }
    applied = credentials;
  }

  synchronized Collection<IAutoCredentials> plugins() {
    return plugins == null ? List.of() : plugins;
  }

  public void runAs(Runnable body) {
    Subject.doAs(
        subject,
        (PrivilegedAction<@Nullable Void>)
            () -> {
              body.run();
              return null;
            });
  }
}
