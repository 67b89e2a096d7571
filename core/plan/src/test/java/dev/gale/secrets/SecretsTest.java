package dev.gale.secrets;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SecretsTest {
  private static final Map<String, Object> CONF =
      Map.of(
          "topology.state.provider.config",
          "{\"jedisPoolConfig\": {\"host\": \"cache\", \"password\": \"hush\\\"1\"}}",
          "config.sasl.jaas.config",
          "Plain required username=\"ann\" password=\"hush 2\";",
          "redis.url",
          "redis://:hush@3@cache:6379",
          "jdbc.url",
          "jdbc:mysql://db/shop?password=hush4&user=ann",
          "storage",
          "AccountName=shop;AccountKey=hush5",
          "topology.environment",
          Map.of("DB_PASS", "hush6", "REGION", "north"),
          "passwords",
          Map.of("ann", "hush7"),
          "maps.api.keys",
          List.of("hush8"),
          "ssl.keystore.key",
          "-----BEGIN-----\nhush9\n-----END-----");

  @Test
  void secretsWithinValuesAreMaskedAndTheRestIsShown() {
    assertThat(String.valueOf(Secrets.masked(CONF)))
        .doesNotContain("hush")
        .contains(
            "{\"host\": \"cache\", \"password\": \"*****\"}", "redis://:*****@cache:6379", "north");
  }

  @Test
  void eachIsHiddenWhereItTurnsUpByItself() {
    Secrets secrets = Secrets.of(CONF);

    assertThat(List.of("hush 2", "hush@3", "hush4", "hush5", "hush6", "hush7", "hush8", "hush9"))
        .map(secret -> secrets.hideIn("ann was refused with " + secret + "."))
        .containsOnly("ann was refused with *****.");
  }

  @Test
  void textThatOnlySpeaksOfSecretsStays() {
    String text = "BadTokenException: the password costs $1 at http://shop:80/a@b";

    assertThat(Secrets.UNKNOWN.hideIn(text)).isEqualTo(text);
  }
}
