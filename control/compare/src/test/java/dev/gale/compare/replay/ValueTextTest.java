package dev.gale.compare.replay;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ValueTextTest {
  private record Link(String name, List<Object> next) {}

  @Test
  void setsAndMapsHaveNoOrder() {
    assertThat(ValueText.of(Map.of("k", new LinkedHashSet<>(List.of("b", "a")))))
        .isEqualTo("{\"k\": {\"a\", \"b\"}}");
  }

  @Test
  void valuesThatABoltCanTellApartDiffer() {
    assertThat(
            Stream.of(
                    1,
                    1L,
                    "1",
                    1.0,
                    1f,
                    (short) 1,
                    new byte[] {1},
                    List.of(1),
                    "x".repeat(2000) + 1,
                    "x".repeat(2000) + 2)
                .map(ValueText::of))
        .doesNotHaveDuplicates();
  }

  @Test
  void objectsShowTheirFieldsEvenInACycle() {
    Link link = new Link("a", new ArrayList<>());
    link.next().add(link);

    assertThat(ValueText.of(link)).isEqualTo("Link(name=\"a\", next=[(itself)])");
  }
}
