package dev.gale.process.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class CallsTest {
  private final List<Message> sent = new ArrayList<>();
  private final Calls caller = new Calls(sent::add);
  private final Calls callee = new Calls(caller::complete);

  @Test
  void eachCallGetsItsOwnReplyInAnyOrder() {
    CompletableFuture<byte[]> first = caller.begin(Kind.GET, Message.EMPTY);
    CompletableFuture<byte[]> second = caller.begin(Kind.GET, Message.EMPTY);

    callee.answer(sent.get(1), () -> new BodyWriter().text("second"));
    assertThat(first).isNotDone();
    callee.answer(sent.get(0), () -> new BodyWriter().text("first"));

    assertThat(new BodyReader(first.join()).text()).isEqualTo("first");
    assertThat(new BodyReader(second.join()).text()).isEqualTo("second");
  }

  @Test
  void whatTheAnswerThrowsFailsTheCallWithItsMessage() {
    CompletableFuture<byte[]> reply = caller.begin(Kind.OPEN_FILE, Message.EMPTY);

    callee.answer(
        sent.get(0),
        () -> {
          throw new IOException("The disk is full");
        });

    assertThatThrownBy(reply::join)
        .cause()
        .isInstanceOf(Calls.FailedException.class)
        .hasMessage("The disk is full");
  }

  @Test
  void waitingAndLaterCallsFailOnceThePeerIsGone() {
    CompletableFuture<byte[]> waiting = caller.begin(Kind.GET, Message.EMPTY);

    caller.failAll();

    assertThat(waiting).isCompletedExceptionally();
    assertThatThrownBy(() -> caller.call(Kind.GET, new BodyWriter()))
        .isInstanceOf(Calls.FailedException.class)
        .hasMessageContaining("is gone");
  }
}
