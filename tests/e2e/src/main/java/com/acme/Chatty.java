package com.acme;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;

/** Prints a lot and throws. Given a file, it writes its process id there and never ends instead. */
public final class Chatty {
  private Chatty() {}

  public static void main(String[] args) throws Exception {
    if (args.length > 0) {
      Files.writeString(Path.of(args[0]), ProcessHandle.current().pid() + "\n");
      new CountDownLatch(1).await();
    }
    for (int i = 0; i < 3000; i++) {
      System.out.println("line " + i);
    }
    throw new IllegalStateException("the price list is missing");
  }
}
