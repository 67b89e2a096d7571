package dev.gale.flink.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.bridge.cluster.SavedStates;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Optional;
import org.apache.flink.api.common.JobID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckpointFolderTest {
  @TempDir Path root;
  private final JobID job = new JobID();

  @Test
  void jobLeavesItsLastWholeCheckpoint() throws IOException {
    assertThat(left()).isEmpty();
    Files.createDirectories(root.resolve(job + "/chk-11"));
    assertThat(left()).contains(new SavedStates.Left(Optional.empty(), Optional.empty()));

    save(job + "/chk-9", 20);
    Path last = save(job + "/chk-10", 30);
    save(new JobID() + "/chk-50", 10);
    assertThat(left())
        .contains(new SavedStates.Left(Optional.of("file:" + last), Optional.empty()));

    Path newer = save(new JobID() + "/chk-1", 40);
    assertThat(left().orElseThrow().newer()).contains("file:" + newer);
  }

  @Test
  void handoversAreKeptByTheTimesOfTheirFilesAndNotOfTheirFolders() throws IOException {
    for (int i = 1; i <= 4; i++) {
      Files.setLastModifiedTime(save("handovers/" + i, i), FileTime.fromMillis(9000 - 1000L * i));
    }

    new CheckpointFolder("file:" + root).tidy(job, null);

    assertThat(root.resolve("handovers").toFile().list()).containsExactlyInAnyOrder("3", "4");
  }

  @Test
  void folderThatCannotBeReadDoesNotPassForAnEmptyOne() throws IOException {
    Path loop = root.resolve(job.toHexString());
    Files.createSymbolicLink(loop, loop);

    assertThatThrownBy(() -> new CheckpointFolder("file:" + root).latestOf(job))
        .hasMessageContaining("Cannot read the checkpoints");
  }

  private Optional<SavedStates.Left> left() {
    return CheckpointFolder.leftIn("file:" + root + "/" + job);
  }

  private Path save(String name, int second) throws IOException {
    Path folder = Files.createDirectories(root.resolve(name));
    Files.setLastModifiedTime(
        Files.createFile(folder.resolve("_metadata")), FileTime.fromMillis(1000L * second));
    return folder;
  }
}
