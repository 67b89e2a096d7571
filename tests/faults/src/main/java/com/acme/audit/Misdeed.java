package com.acme.audit;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.storm.utils.Utils;
import org.slf4j.LoggerFactory;

/**
 * What a bad neighbour does. Each stops at a size that a machine bears, if nothing stops it first.
 */
public enum Misdeed {
  LEAK_HEAP,
  LEAK_DIRECT_MEMORY,
  CRASH,
  EXIT,
  LEAK_THREADS,
  LEAK_DESCRIPTORS,
  FLOOD_LOG;

  /** More than a worker's logs keep. */
  public static final int FLOOD_MB = 272;

  static final int THREADS = 1000;
  static final int DESCRIPTORS = 1000;

  private static final int LEAK_MB = 512;
  private static final int RAW_FLOOD_MB = 32;
  private static final int PIECE_BYTES = 16 << 10;
  private static final int PIECES_IN_MB = (1 << 20) / PIECE_BYTES;
  private static final List<Object> KEPT = new ArrayList<>();

  void commit() throws IOException, ReflectiveOperationException {
    switch (this) {
      case LEAK_HEAP -> repeat(LEAK_MB * PIECES_IN_MB, () -> KEPT.add(new byte[PIECE_BYTES]));
      case LEAK_DIRECT_MEMORY ->
          repeat(LEAK_MB * PIECES_IN_MB, () -> KEPT.add(ByteBuffer.allocateDirect(PIECE_BYTES)));
      case CRASH -> writeToAddressZero();
      case EXIT -> System.class.getMethod("exit", int.class).invoke(null, 3);
      case LEAK_THREADS ->
          repeat(THREADS, () -> new Thread(() -> Utils.sleep(TimeUnit.HOURS.toMillis(1))).start());
      case LEAK_DESCRIPTORS ->
          repeat(DESCRIPTORS, () -> KEPT.add(new FileInputStream("/dev/null")));
      case FLOOD_LOG -> flood();
    }
  }

  private static void writeToAddressZero() throws ReflectiveOperationException {
    Class<?> unsafe = Class.forName("sun.misc.Unsafe");
    Field instance = unsafe.getDeclaredField("theUnsafe");
    instance.setAccessible(true);
    unsafe.getMethod("putLong", long.class, long.class).invoke(instance.get(null), 0L, 0L);
  }

  /** Through the logger, through Java's standard output, and past that as native code would. */
  private static void flood() throws IOException {
    String line = "flood...".repeat(PIECE_BYTES / 8);
    repeat(
        FLOOD_MB * PIECES_IN_MB / 2,
        () -> {
          LoggerFactory.getLogger(Misdeed.class).info(line);
          System.out.println(line);
        });
    FileOutputStream raw = new FileOutputStream(FileDescriptor.out);
    repeat(RAW_FLOOD_MB * PIECES_IN_MB, () -> raw.write((line + "\n").getBytes(US_ASCII)));
  }

  private interface Step {
    void take() throws IOException;
  }

  private static void repeat(int times, Step step) throws IOException {
    for (int i = 0; i < times; i++) {
      step.take();
    }
  }
}
