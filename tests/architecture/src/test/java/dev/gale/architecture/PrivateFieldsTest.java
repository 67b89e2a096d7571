package dev.gale.architecture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.bridge.PrivateField;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The compiler would not notice that an upgrade of Storm or Flink has moved one of these. */
class PrivateFieldsTest {
  @ParameterizedTest
  @EnumSource
  void resolves(PrivateField field) throws ReflectiveOperationException {
    assertThat(field.declarers()).isNotEmpty();
    for (String name : field.declarers()) {
      Class<?> declarer = Class.forName(name, /* initialize= */ false, getClass().getClassLoader());

      assertThat(field.in(declarer).getDeclaringClass()).isEqualTo(declarer);
    }
  }
}
