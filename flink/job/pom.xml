<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.gale</groupId>
    <artifactId>gale</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>gale-flink</artifactId>
  <description>The Flink side: turns a deployment into a Flink job and runs it. It knows nothing of Storm.</description>

  <dependencies>
    <dependency>
      <groupId>dev.gale</groupId>
      <artifactId>gale-class-loading</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.gale</groupId>
      <artifactId>gale-guards</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.gale</groupId>
      <artifactId>gale-process</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-clients</artifactId>
      <version>${flink.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-streaming-java</artifactId>
      <version>${flink.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-statebackend-rocksdb</artifactId>
      <version>${flink.version}</version>
    </dependency>
  </dependencies>
</project>
