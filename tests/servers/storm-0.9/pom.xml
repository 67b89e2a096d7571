<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <!-- No parent, whose versions would replace those of this Storm's libraries. -->
  <groupId>dev.gale</groupId>
  <artifactId>gale-storm-0.9</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <description>The jars of Storm 0.9.5, for the migration tests.</description>
  <packaging>pom</packaging>

  <dependencies>
    <dependency>
      <groupId>org.apache.storm</groupId>
      <artifactId>storm-core</artifactId>
      <version>0.9.5</version>
      <!-- Not on Maven Central. -->
      <exclusions>
        <exclusion>
          <groupId>clj-time</groupId>
          <artifactId>clj-time</artifactId>
        </exclusion>
        <exclusion>
          <groupId>compojure</groupId>
          <artifactId>*</artifactId>
        </exclusion>
        <exclusion>
          <groupId>hiccup</groupId>
          <artifactId>*</artifactId>
        </exclusion>
        <exclusion>
          <groupId>ring</groupId>
          <artifactId>*</artifactId>
        </exclusion>
        <exclusion>
          <groupId>clout</groupId>
          <artifactId>*</artifactId>
        </exclusion>
        <exclusion>
          <groupId>clj-stacktrace</groupId>
          <artifactId>*</artifactId>
        </exclusion>
        <exclusion>
          <groupId>com.twitter</groupId>
          <artifactId>carbonite</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.8.1</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputDirectory>${project.build.directory}/lib</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
