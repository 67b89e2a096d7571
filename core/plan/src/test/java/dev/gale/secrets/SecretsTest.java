package dev.gale.secrets;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.apache.storm.utils.Utils;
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
  void eachIsHiddenInItsOtherForms() {
    Secrets secrets =
        Secrets.of(
            Map.of(
                "odbc", "Uid=ann;Pwd={a;b}}c};Db=shop",
                "oracle", "jdbc:oracle:thin:scott/tiger9@db:1521/shop",
                "amqp", "amqp://ann:p%40ss+1@broker",
                "dbPass", "x/y&z"));

    assertThat(secrets.hideIn("a;b}c tiger9 p@ss+1 x%2Fy%26z"))
        .isEqualTo("***** ***** ***** *****");
  }

  @Test
  void aWordIsHiddenOnlyWhereItStandsAlone() {
    Secrets secrets = Secrets.of(Map.of("db.password", "postgres", "db.pw", 2024));

    assertThat(secrets.hideIn("postgresql refused postgres/2024 at 120245\n\tat a.postgres.B.c()"))
        .isEqualTo("postgresql refused *****/***** at 120245\n\tat a.postgres.B.c()");
  }

  @Test
  void settingsThatOnlyLookSecretAreShownAndHideNothing() {
    Map<String, Object> conf =
        Map.ofEntries(
            entry("app.partition.key", "customer_id_2"),
            entry("app.tokenizer", "whitespace"),
            entry("app.bucket.key", "region"),
            entry("mail.smtp.auth", "true"),
            entry("max.tokens", 4096),
            entry("token.bucket", 1000),
            entry("auth", Map.of("type", "basic", "user", "annie")),
            entry("topology.auto-credentials", List.of("Plugin")),
            entry("topology.kryo.register", List.of(Map.of("a.b.Token", "a.b.TokenSerializer"))));

    assertThat(Secrets.masked(conf)).isEqualTo(conf);
    assertThat(Secrets.of(conf).values().all()).isEmpty();
  }

  @Test
  void aKeyOfAnUnknownKindIsSecretUnlessItReadsAsAName() {
    assertThat(Secrets.masked("stripe.key", "sk_live_4eC39")).isEqualTo("*****");
  }

  @Test
  void stormsDefaultsHoldNoSecret() {
    assertThat(Secrets.of(Utils.readDefaultConfig()).values().all()).isEmpty();
  }
}
