package dev.gale.yarn;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.acme.Witness;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Properties;
import java.util.function.Predicate;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Runs bin/gale against a Hadoop that demands Kerberos, and whose tokens soon run out. */
@Tag("long")
class KerberosIT {
  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path sandbox;

  @TempDir Path witnessed;

  @Test
  void aTopologyWithAKeytabOutlivesItsFirstTokens() throws Exception {
    try (Realm realm = new Realm(sandbox.resolve("realm"));
        HadoopServers hadoop =
            new HadoopServers(
                Files.createDirectory(sandbox.resolve("hadoop")),
                realm.hadoopSettings(),
                List.of(realm.javaOption()))) {
      hadoop.logIn(Realm.SERVER, realm.serverKeytab());
      hadoop.start(/* nodes= */ 1);
      var home = new org.apache.hadoop.fs.Path("/user/" + Realm.USER);
      hadoop.hdfs().mkdirs(home);
      hadoop.hdfs().setOwner(home, Realm.USER, null);
      Gale gale = new Gale(sandbox, hadoop.configFolder(), List.of(realm.javaOption()));
      String keytab = "-Dsecurity.kerberos.login.keytab=" + realm.userKeytab();
      String principal = "-Dsecurity.kerberos.login.principal=" + Realm.USER;

      assertThat(gale.fail("list")).contains("Kerberos", "security.kerberos.login.keytab");
      gale.succeed(
          "jar",
          keytab,
          principal,
          "-Denv.java.opts.all=%s %s"
              .formatted(String.join(" ", HadoopServers.QUICK_START), realm.javaOption()),
          "-c",
          "topology.workers=1",
          gale.packWitness(),
          Witness.class.getName(),
          "witness",
          witnessed);
      Instant firstTokensEnd = Instant.now().plus(Realm.TOKEN_LIFE);
      Object pid = awaitAck(worker -> true).get("pid");
      assertThat(hadoop.yarn().getApplications().get(0).getUser()).isEqualTo(Realm.USER);

      await()
          .atMost(Realm.TOKEN_LIFE.multipliedBy(2))
          .until(() -> Instant.now().isAfter(firstTokensEnd));
      hadoop
          .processes()
          .filter(process -> process.info().commandLine().orElse("").contains("/taskmanager.log"))
          .forEach(ProcessHandle::destroyForcibly);

      // An ack waits for a checkpoint, and a new container must fetch its jars and its state.
      awaitAck(worker -> !worker.get("pid").equals(pid));
      assertThat(witnessed.resolve("tuple-3")).as("state from both lives").exists();
      gale.succeed("kill", keytab, principal, "witness", "-w", "0");
    }
  }

  private Properties awaitAck(Predicate<Properties> condition) {
    return await()
        .atMost(150, SECONDS)
        .ignoreExceptionsInstanceOf(IOException.class)
        .until(
            () -> Witness.read(witnessed, 0),
            worker -> worker.containsKey("acked") && condition.test(worker));
  }
}
