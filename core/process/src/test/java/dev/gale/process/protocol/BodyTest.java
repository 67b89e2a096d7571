package dev.gale.process.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.gale.bridge.WorkerSetup;
import dev.gale.bridge.state.Notes;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class BodyTest {
  @Test
  void everyKindOfValueComesBackInOrder() {
    byte[] large = new byte[100_000];
    new Random(1).nextBytes(large);
    Notes notes = new Notes(Map.of("spout", Map.of("partition", "7")));
    BodyWriter writer =
        new BodyWriter()
            .number(Long.MIN_VALUE)
            .flag(true)
            .flag(false)
            .text("tëxt \0 💨")
            .bytes(null)
            .bytes(new byte[0])
            .bytes(large)
            .object(notes)
            .object(WorkerSetup.DEFAULT);

    BodyReader reader = new BodyReader(writer.toBytes());

    assertThat(reader.number()).isEqualTo(Long.MIN_VALUE);
    assertThat(reader.flag()).isTrue();
    assertThat(reader.flag()).isFalse();
    assertThat(reader.text()).isEqualTo("tëxt \0 💨");
    assertThat(reader.bytesOrNull()).isNull();
    assertThat(reader.bytesOrNull()).isEmpty();
    assertThat(reader.bytes()).isEqualTo(large);
    assertThat(reader.object(Notes.class)).isEqualTo(notes);
    assertThat(reader.hasMore()).isTrue();
    assertThat(reader.object(WorkerSetup.class)).isEqualTo(WorkerSetup.DEFAULT);
    assertThat(reader.hasMore()).isFalse();
  }

  @Test
  void objectOfAForeignClassIsRefused() {
    byte[] body = new BodyWriter().object(URI.create("file:/a")).toBytes();

    assertThatIllegalStateException()
        .isThrownBy(() -> new BodyReader(body).object(URI.class))
        .withMessageContaining("holds no URI");
  }

  @Test
  void lengthBeyondTheBodyIsRefusedAndNotAllocated() {
    byte[] body = ByteBuffer.allocate(8).putInt(Integer.MAX_VALUE).array();

    assertThatIllegalStateException()
        .isThrownBy(() -> new BodyReader(body).bytes())
        .withMessageContaining("ends early");
  }

  @Test
  void routeComesBackFromItsNumber() {
    for (Route route :
        new Route[] {
          new Route(0, 0, 0),
          new Route(1, 2, 3),
          new Route(Route.FEEDBACK - 1, 0, 1023),
          new Route(Route.FEEDBACK, Route.FEEDBACK, 5)
        }) {
      assertThat(Route.of(route.number())).isEqualTo(route);
    }
  }
}
