package dev.gale.process.parent;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import org.junit.jupiter.api.Test;

class WorkerPortTest {
  @Test
  void numbersOfOtherWorkersOfGaleAndOfStormAreSkipped() throws IOException {
    try (WorkerPort ofGale = WorkerPort.reserve();
        ServerSocket ofStorm = new ServerSocket()) {
      try (WorkerPort free = WorkerPort.reserve()) {
        ofStorm.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), free.number()));
      }

      try (WorkerPort next = WorkerPort.reserve()) {
        assertThat(next.number()).isNotIn(ofGale.number(), ofStorm.getLocalPort());
      }
    }
  }
}
