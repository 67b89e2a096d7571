package dev.gale.guard;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretTextTest {

  @ParameterizedTest
  @ValueSource(
      strings = {
        "dbPass",
        "dbPwd",
        "db.pw",
        "redis.auth",
        "DB_PASS",
        "PGPASSWORD",
        "storepass",
        "password2",
        "db.password.prod",
        "passwordForDb",
        "ssh.passphrase",
        "clientSecret",
        "s3.secret-key",
        "authtoken",
        "vault.secret.id",
        "X-Api-Key",
        "apikey",
        "maps.api.keys",
        "AccountKey",
        "fs.azure.account.key.shop.blob.core.windows.net",
        "encryption.key",
        "aws.credentials",
        "db.creds",
        "Authorization",
        "sasl.jaas.config",
        "basic.auth.user.info",
        "storm.zookeeper.topology.auth.payload",
        "X-Amz-Signature"
      })
  void aSecretNameIsOneInConfigAndInText(String name) {
    assertThat(SecretNames.isSecret(name)).isTrue();
    assertThat(SecretText.masked("a=1 " + name + "=hush b=2"))
        .isEqualTo("a=1 " + name + "=***** b=2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "app.partition.key",
        "routingKey",
        "key",
        "app.tokenizer",
        "secretary",
        "passenger",
        "cache.bypass",
        "author",
        "auth.user",
        "app.payload",
        "password.file",
        "passwordFile",
        "token.ttl",
        "tokenEndpointUrl",
        "maxTokens",
        "nextPageToken",
        "secret.name",
        "keyspace",
        "ssl.keystore.location",
        "key.deserializer",
        "aws.credentials.provider",
        "secret.username",
        "hdfsCredentialsConfigKeys"
      })
  void anOrdinaryNameIsOneInConfigAndInText(String name) {
    assertThat(SecretNames.isSecret(name)).isFalse();
    assertThat(SecretText.masked(name + "=shown")).isEqualTo(name + "=shown");
  }

  /** The secret stands between the angle quotes. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "jdbc:oracle:thin:scott/«PASSWORD»@db:1521/shop",
        "jdbc:oracle:thin:scott/«\"a@b c\"»@//db/shop",
        "Uid=ann;password=«{a;b}»;Db=shop",
        "password=«{a}}b; c}» and more",
        "password=«a;b,c&d'e»;User Id=ann",
        "?password=«hush»&user=ann",
        "{password=«hush», user=ann}",
        "password = «hush»",
        "password=\"«hush 2»\";",
        "{'pwd': '«hush»'}",
        "{\"password\": \"«a\\\"b»\", \"user\": \"ann\"}",
        "{\"conf\":\"{\\\"password\\\":\\\"«hush»\\\"}\"}",
        "{\"password\": «123456»}",
        "passwords=[«a, b»] next",
        "db.password: «hush»",
        "Password: «hush»",
        "client_secret: «hush»",
        "mysql --password «hush» shop",
        "<password>«hush»</password>",
        "Authorization: Basic «YW5uOmh1c2g=»",
        "sent Bearer «eyJhbGciOi.eyJzdWIi.c2ln» to it",
        "redis://:«hush@3»@cache:6379",
        "amqp://ann@corp:«ab/cd»@broker/vhost",
        "https://blob/x?sv=1&sig=«abc%3D»&se=2",
        "-----BEGIN RSA PRIVATE KEY-----\n«MIIEowIBAAKCAQEAx4\nUbaDzY5xjW6hc9jwN0==»\n-----END"
      })
  void aMarkedSecretIsHiddenToItsEndAndNoFurther(String example) {
    String text = example.replaceAll("[«»]", "");

    assertThat(SecretText.masked(text)).isEqualTo(example.replaceAll("(?s)«.*»", "*****"));
    assertThat(SecretText.secretsIn(text)).containsExactly(example.split("[«»]", -1)[1]);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "BadTokenException: the password costs $1 at http://shop:80/a@b",
        "password-reset: mailer crashed, and user-auth: login too",
        "Unexpected token: END_OBJECT",
        "[main] com.acme.ResetPassword: Sent a mail",
        "org.apache.hadoop.SecretManager$InvalidToken: It has expired",
        "ssl.key.password = null, ssl.keystore.password = [hidden]",
        "mail.smtp.auth=true",
        "{db.password=*****}",
        "if (token == other)",
        "as 'Authorization: Bearer TOKEN'.",
        "jdbc:oracle:thin:@db:1521/shop"
      })
  void textThatOnlySpeaksOfSecretsStays(String text) {
    assertThat(SecretText.masked(text)).isEqualTo(text);
  }

  @Test
  void replacementKeepsEveryGroup() {
    int groups = Pattern.compile(SecretText.REGEX).matcher("").groupCount();

    assertThat(SecretText.REPLACEMENT).endsWith("$" + groups + SecretText.MASK);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"password=", "password=\"", "password={", "password=\\\"", "://a:", "token"})
  void aLongLineOverflowsNoStack(String start) {
    assertThat(SecretText.masked(start + "a;b\\c}}".repeat(100_000)))
        .startsWith(start.substring(0, 5));
  }
}
