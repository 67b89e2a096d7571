package dev.gale.process.protocol;

import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Pairs the calls that one end makes with their replies, and answers the other's. Thread-safe. */
public final class Calls {
  /** The other end could not do what was asked, or is gone. */
  public static final class FailedException extends IllegalStateException {
    FailedException(String message) {
      super(message);
    }
  }

  private final Consumer<Message> sender;
  private final AtomicLong lastNumber = new AtomicLong();
  private final Map<Long, CompletableFuture<byte[]>> waiting = new ConcurrentHashMap<>();
  private volatile boolean isOver;

  public Calls(Consumer<Message> sender) {
    this.sender = sender;
  }

  public CompletableFuture<byte[]> begin(Kind kind, byte[] body) {
    long number = lastNumber.incrementAndGet();
    CompletableFuture<byte[]> reply = new CompletableFuture<>();
    waiting.put(number, reply);
    sender.accept(new Message(kind, number, body));
    if (isOver) {
      failAll();
    }
    return reply;
  }

  /** Waits for the reply, whatever interrupts it. Not for the thread that receives. */
  public BodyReader call(Kind kind, BodyWriter body) {
    try {
      return new BodyReader(begin(kind, body.toBytes()).join());
    } catch (CompletionException e) {
      // Thrown anew, so that its stack is the caller's.
      throw new FailedException(
          String.valueOf(e.getCause() == null ? e : e.getCause().getMessage()));
    }
  }

  /** Takes either kind of reply. */
  public void complete(Message reply) {
    CompletableFuture<byte[]> call = waiting.remove(reply.number());
    if (call != null && reply.kind() == Kind.REPLY) {
      call.complete(reply.body());
    } else if (call != null) {
      call.completeExceptionally(new FailedException(reply.read().text()));
    }
  }

  /** The other end is gone, so this call and all later ones fail. */
  public void failAll() {
    isOver = true;
    for (Long number : waiting.keySet()) {
      complete(failure(number, "The other end of the worker's socket is gone"));
    }
  }

  /** Replies to a call with what {@code answer} returns or throws. */
  public void answer(Message call, Callable<BodyWriter> answer) {
    try {
      sender.accept(new Message(Kind.REPLY, call.number(), answer.call().toBytes()));
    } catch (Exception | Error e) {
      sender.accept(failure(call.number(), e.getMessage() == null ? e.toString() : e.getMessage()));
    }
  }

  private static Message failure(long number, String why) {
    return new Message(Kind.REPLY_FAILED, number, new BodyWriter().text(why).toBytes());
  }
}
