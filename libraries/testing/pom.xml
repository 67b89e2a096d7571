<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.gale</groupId>
    <artifactId>gale</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>gale-testing</artifactId>
  <description>Takes storm-server's place in a build, so that LocalCluster tests run on Gale.</description>

  <properties>
    <!-- Its tests run as a user's do, with no packages opened. -->
    <argLine>-XX:TieredStopAtLevel=1</argLine>
  </properties>

  <dependencies>
    <!-- Named here, or a user's build could settle on Flink's older one. -->
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.gale</groupId>
      <artifactId>gale-local-mode</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.gale</groupId>
      <artifactId>gale-flink</artifactId>
    </dependency>
  </dependencies>
</project>
