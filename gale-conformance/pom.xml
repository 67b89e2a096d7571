<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.gale</groupId>
    <artifactId>gale</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>gale-conformance</artifactId>
  <description>Plain Storm topologies that must behave the same on real Storm and on Gale.</description>

  <properties>
    <engine>gale</engine>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.gale</groupId>
      <artifactId>gale-storm</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.gale</groupId>
      <artifactId>gale-flink</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.storm</groupId>
      <artifactId>storm-server</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- These JVMs are short-lived: the optimizing compiler costs more than it gives back. -->
          <argLine>@{argLine} -Xmx3g -XX:TieredStopAtLevel=1</argLine>
          <excludedGroups>not-on-${engine}</excludedGroups>
          <reportsDirectory>${project.build.directory}/surefire-reports/${engine}</reportsDirectory>
          <systemPropertyVariables>
            <engine>${engine}</engine>
          </systemPropertyVariables>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Unless -Dengine picks one, the other engines follow, each in a JVM of its own. -->
    <profile>
      <id>every-engine</id>
      <activation>
        <property>
          <name>!engine</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <executions>
              <execution>
                <id>gale-workers</id>
                <goals>
                  <goal>test</goal>
                </goals>
                <configuration>
                  <excludedGroups>not-on-gale-workers</excludedGroups>
                  <reportsDirectory>${project.build.directory}/surefire-reports/gale-workers</reportsDirectory>
                  <systemPropertyVariables>
                    <engine>gale-workers</engine>
                  </systemPropertyVariables>
                </configuration>
              </execution>
              <execution>
                <id>storm</id>
                <goals>
                  <goal>test</goal>
                </goals>
                <configuration>
                  <excludedGroups>not-on-storm</excludedGroups>
                  <reportsDirectory>${project.build.directory}/surefire-reports/storm</reportsDirectory>
                  <systemPropertyVariables>
                    <engine>storm</engine>
                  </systemPropertyVariables>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
