package dev.gale.link.program;

import dev.gale.bridge.StormVersion;
import dev.gale.link.classes.Jars;
import dev.gale.link.fix.Relocation;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The libraries that a program holds and today's Storm has too, but that the program's own Storm
 * did not put ahead of it. The program keeps its copies.
 */
record OwnLibraries(List<Library> libraries) {
  static final OwnLibraries NONE = new OwnLibraries(List.of());

  /** What has joined the class path of Storm's workers since Storm 0.9. */
  @SuppressWarnings("ImmutableEnumChecker") // The list and the version are immutable.
  enum Library {
    BOUNCY_CASTLE("2.6.4", "org/bouncycastle/", "util/", "bcprov-", "bcpkix-", "bcutil-"),
    RABBITMQ("2.6.3", "com/rabbitmq/", "client/", "amqp-client-"),
    JAKARTA_XML_BIND("2.8.3", "jakarta/xml/bind/", "", "jakarta.xml.bind-api-"),
    METRICS("1.2.0", "com/codahale/metrics/", ""),
    METRICS_GRAPHITE("1.2.0", "com/codahale/metrics/graphite/", ""),
    METRICS_JVM("2.2.0", "com/codahale/metrics/jvm/", ""),
    METRICS_JMX("2.6.3", "com/codahale/metrics/jmx/", "");

    private final StormVersion since;
    private final String root;
    private final String corePackage;

    /** How the names of the platform's jars begin. None if a worker cannot do without them. */
    private final List<String> replacedJars;

    Library(String since, String root, String coreFolder, String... replacedJars) {
      this.since = StormVersion.parse(since).orElseThrow();
      this.root = root;
      this.corePackage = root + coreFolder;
      this.replacedJars = List.of(replacedJars);
    }
  }

  static OwnLibraries in(Jars jars, StormVersion builtFor) {
    Set<String> packages =
        jars.classNames()
            .map(name -> name.substring(0, name.lastIndexOf('/') + 1))
            .collect(Collectors.toSet());
    return new OwnLibraries(
        Arrays.stream(Library.values())
            .filter(library -> builtFor.isBefore(library.since))
            .filter(library -> packages.contains(library.corePackage))
            .toList());
  }

  boolean isEmpty() {
    return libraries.isEmpty();
  }

  /** Whether the program never gets the platform's class of this name. */
  boolean cover(String className) {
    return libraries.stream().anyMatch(library -> className.startsWith(library.root));
  }

  List<String> replacedJars() {
    return libraries.stream().flatMap(library -> library.replacedJars.stream()).toList();
  }

  /** For those whose later release must stay, as Storm's own classes use it. */
  Relocation relocation() {
    return new Relocation(
        libraries.stream()
            .filter(library -> library.replacedJars.isEmpty())
            .map(library -> library.root)
            .toList());
  }
}
