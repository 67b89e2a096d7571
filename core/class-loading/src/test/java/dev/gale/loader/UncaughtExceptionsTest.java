package dev.gale.loader;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class UncaughtExceptionsTest {
  private final List<String> heard = new CopyOnWriteArrayList<>();
  private final Thread.UncaughtExceptionHandler before =
      Thread.getDefaultUncaughtExceptionHandler();

  private final UserThreads.Owner owner =
      new UserThreads.Owner() {
        @Override
        public void exitRequested(UserThreads.ExitRequest exit) {
          heard.add("exit");
        }

        @Override
        public void threadDied(Throwable error) {
          heard.add("own thread: " + error.getMessage());
        }

        @Override
        public void helperDied(Throwable error) {
          heard.add("helper: " + error.getMessage());
        }
      };

  @AfterEach
  void restoreHandler() {
    Thread.setDefaultUncaughtExceptionHandler(before);
  }

  @Test
  void ownerCanTellGalesThreadsFromHelpersWhateverHandlerItsHostHas() throws Exception {
    Thread.setDefaultUncaughtExceptionHandler((thread, error) -> heard.add("the host's handler"));
    failInBothThreads(new ClassLoader() {});
    assertThat(heard).containsExactly("helper: first", "own thread: second");
  }

  @Test
  void topologysOwnDefaultHandlerGetsItsHelpersExceptions() throws Exception {
    Thread.setDefaultUncaughtExceptionHandler((thread, error) -> heard.add("its handler"));
    failInBothThreads(getClass().getClassLoader());
    assertThat(heard).containsExactly("its handler", "own thread: second");
  }

  private void failInBothThreads(ClassLoader topology) throws InterruptedException {
    Runnable body =
        () -> {
          UserThreads.workFor(owner);
          Thread helper =
              new Thread(
                  () -> {
                    throw new IllegalStateException("first");
                  });
          helper.start();
          while (helper.isAlive()) {
            Thread.onSpinWait();
          }
          throw new IllegalStateException("second");
        };
    Thread executor = UserThreads.newThread("executor", topology, body);
    executor.start();
    executor.join();
  }
}
