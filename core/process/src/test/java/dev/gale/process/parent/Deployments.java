package dev.gale.process.parent;

import dev.gale.bridge.ClassPath;
import dev.gale.bridge.Deployment;
import dev.gale.bridge.WorkerSetup;
import java.io.File;
import java.util.List;
import java.util.Map;

/** A topology of a spout and a bolt, whose platform is the tests' own class path. */
final class Deployments {
  static final String ID = "words-1-2";

  private Deployments() {}

  static Deployment with(List<String> options, Map<String, String> variables, WorkerSetup.Jvm jvm) {
    return new Deployment(
        ID,
        "words",
        2,
        List.of(
            new Deployment.Vertex("spout", List.of()),
            new Deployment.Vertex("bolt", List.of("spout"))),
        new ClassPath(
            List.of(System.getProperty("java.class.path").split(File.pathSeparator)), List.of()),
        new WorkerSetup(256, 32, 1, options, variables, jvm),
        new byte[0],
        new byte[0]);
  }
}
