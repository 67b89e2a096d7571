<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.gale</groupId>
    <artifactId>gale</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>gale-testing-on-storm</artifactId>
  <description>Runs gale-testing's tests against the real storm-server, which is their judge.</description>

  <properties>
    <argLine>-XX:TieredStopAtLevel=1</argLine>
    <!-- Its sources are other modules', which check them. -->
    <spotless.skip>true</spotless.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.apache.storm</groupId>
      <artifactId>storm-server</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.gale</groupId>
      <artifactId>gale-nimbus</artifactId>
    </dependency>
  </dependencies>

  <build>
    <sourceDirectory>../../libraries/local-mode/src/main/java</sourceDirectory>
    <testSourceDirectory>../../libraries/testing/src/test/java</testSourceDirectory>
    <testResources>
      <testResource>
        <directory>../../libraries/testing/src/test/resources</directory>
      </testResource>
    </testResources>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <!-- Gale's ZooKeeper hides Storm's, which would listen on every interface. -->
          <includes>
            <include>**/*Zoo?eeper.java</include>
          </includes>
          <testIncludes>
            <testInclude>com/acme/**</testInclude>
          </testIncludes>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- Storm mostly sleeps, and simulated time holds for a whole JVM. -->
          <forkCount>3</forkCount>
          <environmentVariables>
            <!-- Storm's daemons may need more than 10 s on a busy machine. -->
            <STORM_TEST_TIMEOUT_MS>120000</STORM_TEST_TIMEOUT_MS>
          </environmentVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
