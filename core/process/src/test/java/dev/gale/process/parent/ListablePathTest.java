package dev.gale.process.parent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ListablePathTest {
  @TempDir Path root;

  @Test
  void onlyAFolderWithAColonGetsALinkWhichGoesOnceTheFolderHas() throws IOException {
    assertThat(ListablePath.of(root)).isEqualTo(root);
    Path first = Files.createDirectories(root.resolve("tm_host:1/tmp"));

    Path link = ListablePath.of(first);

    assertThat(link.toString()).doesNotContain(":");
    assertThat(link.toRealPath()).isEqualTo(first.toRealPath());
    assertThat(ListablePath.of(first)).isEqualTo(link);

    Files.delete(first);
    ListablePath.of(Files.createDirectories(root.resolve("tm_host:2/tmp")));
    assertThat(Files.exists(link, LinkOption.NOFOLLOW_LINKS)).isFalse();
  }

  @Test
  void linkThatLeadsElsewhereIsRefused() throws IOException {
    Path folder = Files.createDirectories(root.resolve("tm_host:1"));
    Path link = ListablePath.of(folder);
    Files.delete(link);
    Files.createSymbolicLink(link, root);

    assertThatIOException()
        .isThrownBy(() -> ListablePath.of(folder))
        .withMessageContaining("is not this TaskManager's link");
  }
}
