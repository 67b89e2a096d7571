package dev.gale.architecture;

import static dev.gale.architecture.Sources.CHECKOUT;
import static dev.gale.architecture.Sources.find;
import static dev.gale.architecture.Sources.named;
import static dev.gale.architecture.Sources.textOf;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Follows every link between the project's pages, and every mention of one in other files. */
class LinksTest {
  private static final Path MANUAL = CHECKOUT.resolve("docs");
  private static final Path ARCHIVES_README = CHECKOUT.resolve("dist/src/main/README.md");

  private record Link(Path page, String address) {
    Path file() {
      String path = address.replaceFirst("#.*", "");
      Path folder = page.equals(ARCHIVES_README) ? CHECKOUT : page.getParent();
      return path.isEmpty() ? page : folder.resolve(path).normalize();
    }

    boolean leadsSomewhere() {
      int hash = address.indexOf('#');
      return Files.exists(file())
          && (hash < 0 || anchorsOf(file()).anyMatch(address.substring(hash + 1)::equals));
    }
  }

  @Test
  void everyLinkLeadsToAFileAndAHeading() {
    assertThat(linksIn(CHECKOUT)).isNotEmpty().filteredOn(link -> !link.leadsSomewhere()).isEmpty();
  }

  @Test
  void pagesInTheArchiveLinkOnlyToWhatItHolds() {
    List<Path> shipped =
        List.of(
            MANUAL, ARCHIVES_README, CHECKOUT.resolve("CHANGELOG.md"), CHECKOUT.resolve("LICENSE"));

    assertThat(shipped.stream().flatMap(LinksTest::linksIn))
        .filteredOn(link -> shipped.stream().noneMatch(link.file()::startsWith))
        .isEmpty();
  }

  @Test
  void indexListsEveryPage() {
    Path index = MANUAL.resolve("README.md");

    assertThat(linksIn(index).map(Link::file))
        .containsAll(named(".*\\.md", MANUAL).filter(page -> !page.equals(index)).toList());
  }

  @Test
  void pagesThatCodeAndScriptsNameExist() {
    Stream<Path> files =
        Stream.concat(
            named(".*\\.(java|js|xml|ya?ml|service|md)", CHECKOUT),
            named(".*", CHECKOUT.resolve("bin")));

    assertThat(files.flatMap(file -> find("\\b((?:docs|tests)/[\\w/-]+\\.md)", textOf(file))))
        .isNotEmpty()
        .filteredOn(page -> !Files.exists(CHECKOUT.resolve(page)))
        .isEmpty();
  }

  private static Stream<Link> linksIn(Path path) {
    return named(".*\\.md", path)
        .flatMap(
            page -> find("]\\((?!https?:)([^)]+)\\)", proseOf(page)).map(to -> new Link(page, to)));
  }

  /** As GitHub makes them. */
  private static Stream<String> anchorsOf(Path page) {
    return find("(?m)^#+ (.*)", proseOf(page))
        .map(title -> title.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-'));
  }

  private static String proseOf(Path page) {
    return textOf(page).replaceAll("(?s)```.*?```", "");
  }
}
