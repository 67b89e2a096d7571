<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.gale</groupId>
    <artifactId>gale</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>gale-platform</artifactId>
  <description>Gathers the jars that every topology runs on: Gale's Storm side, storm-client and its libraries.</description>
  <packaging>pom</packaging>

  <dependencies>
    <dependency>
      <groupId>dev.gale</groupId>
      <artifactId>gale-local-mode</artifactId>
      <version>${project.version}</version>
      <!-- A topology's class loader takes these from its host. -->
      <exclusions>
        <exclusion>
          <groupId>dev.gale</groupId>
          <artifactId>gale-bridge</artifactId>
        </exclusion>
        <exclusion>
          <groupId>dev.gale</groupId>
          <artifactId>gale-class-loading</artifactId>
        </exclusion>
        <exclusion>
          <groupId>dev.gale</groupId>
          <artifactId>gale-guards</artifactId>
        </exclusion>
        <exclusion>
          <groupId>org.slf4j</groupId>
          <artifactId>slf4j-api</artifactId>
        </exclusion>
        <exclusion>
          <groupId>org.apache.logging.log4j</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <!-- No topology gets it. This makes Maven build it for whatever runs bin/gale. -->
    <dependency>
      <groupId>dev.gale</groupId>
      <artifactId>gale-web</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>provided</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>copy-dependencies</goal>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputDirectory>${project.build.directory}/lib</outputDirectory>
              <outputFile>${project.build.directory}/classpath</outputFile>
              <prefix>lib</prefix>
              <!-- bin/gale compares this file's age with the sources'. -->
              <regenerateFile>true</regenerateFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
