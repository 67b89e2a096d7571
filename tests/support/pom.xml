<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.gale</groupId>
    <artifactId>gale</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>gale-test-support</artifactId>
  <description>What the connector tests and the fault suite share.</description>

  <dependencies>
    <!-- This starts Storm and Gale. -->
    <dependency>
      <groupId>dev.gale</groupId>
      <artifactId>gale-bench</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- For its ZooKeeper. -->
    <dependency>
      <groupId>dev.gale</groupId>
      <artifactId>gale-nimbus</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka-clients</artifactId>
      <version>${kafka-clients.version}</version>
    </dependency>
    <!-- This makes Maven build the broker first. -->
    <dependency>
      <groupId>dev.gale</groupId>
      <artifactId>gale-kafka-broker</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>
</project>
