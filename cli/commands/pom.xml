<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.gale</groupId>
    <artifactId>gale</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>gale-cli</artifactId>
  <description>The gale command. It runs beside Flink, and reaches Storm only through the bridge.</description>

  <dependencies>
    <dependency>
      <groupId>dev.gale</groupId>
      <artifactId>gale-cluster</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.gale</groupId>
      <artifactId>gale-link</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- This makes Maven gather the jars that gale-link adds to old ones. -->
    <dependency>
      <groupId>dev.gale</groupId>
      <artifactId>gale-legacy</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>provided</scope>
    </dependency>
    <!-- The run that makes the class archive needs these built. -->
    <dependency>
      <groupId>dev.gale</groupId>
      <artifactId>gale-platform</artifactId>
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
    <dependency>
      <groupId>dev.gale</groupId>
      <artifactId>gale-examples</artifactId>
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
    <!-- Flink's dashboard in 'gale cluster', and the part of its REST API that takes jars. -->
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-runtime-web</artifactId>
      <version>${flink.version}</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.logging.log4j</groupId>
      <artifactId>log4j-slf4j2-impl</artifactId>
    </dependency>
  </dependencies>

  <build>
    <finalName>gale-cli</finalName>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
        <filtering>true</filtering>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <!-- bin/gale compares this jar's age with the sources'. -->
          <forceCreation>true</forceCreation>
          <archive>
            <manifest>
              <mainClass>dev.gale.cli.Main</mainClass>
              <addClasspath>true</addClasspath>
              <classpathPrefix>lib</classpathPrefix>
            </manifest>
            <manifestEntries>
              <Launcher-Agent-Class>dev.gale.cli.launcher.SystemClassPath</Launcher-Agent-Class>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <!-- Before the jar, so that a fresh jar means a finished build. -->
            <phase>prepare-package</phase>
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
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <version>3.5.1</version>
        <executions>
          <execution>
            <!-- As when bin/gale builds, so that the tests start it as users do, and as quickly. -->
            <phase>pre-integration-test</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>${project.basedir}/../../bin/gale</executable>
              <commandlineArgs>--build class-archive</commandlineArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
