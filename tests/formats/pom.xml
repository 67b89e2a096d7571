<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.gale</groupId>
    <artifactId>gale</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>gale-formats</artifactId>
  <description>What earlier releases stored, and tests that open it with the real bin/gale.</description>

  <dependencies>
    <dependency>
      <groupId>org.apache.storm</groupId>
      <artifactId>storm-client</artifactId>
      <scope>provided</scope>
    </dependency>
    <!-- These make Maven build what bin/gale runs before the tests start. -->
    <dependency>
      <groupId>dev.gale</groupId>
      <artifactId>gale-cli</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.gale</groupId>
      <artifactId>gale-platform</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.gale</groupId>
      <artifactId>gale-examples</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>format-1</id>
            <phase>pre-integration-test</phase>
            <goals>
              <goal>copy</goal>
            </goals>
            <configuration>
              <outputDirectory>${project.build.directory}/format-1-libraries</outputDirectory>
              <!-- What that release ran on, and users' folders still hold. Never update these. -->
              <artifactItems>
                <artifactItem><groupId>com.rabbitmq</groupId><artifactId>amqp-client</artifactId><version>5.26.0</version></artifactItem>
                <artifactItem><groupId>org.bouncycastle</groupId><artifactId>bcpkix-jdk18on</artifactId><version>1.82</version></artifactItem>
                <artifactItem><groupId>org.bouncycastle</groupId><artifactId>bcprov-jdk18on</artifactId><version>1.82</version></artifactItem>
                <artifactItem><groupId>org.bouncycastle</groupId><artifactId>bcutil-jdk18on</artifactId><version>1.82</version></artifactItem>
                <artifactItem><groupId>com.sun.activation</groupId><artifactId>jakarta.activation</artifactId><version>1.2.1</version></artifactItem>
                <artifactItem><groupId>jakarta.activation</groupId><artifactId>jakarta.activation-api</artifactId><version>1.2.1</version></artifactItem>
                <artifactItem><groupId>jakarta.xml.bind</groupId><artifactId>jakarta.xml.bind-api</artifactId><version>4.0.4</version></artifactItem>
                <artifactItem><groupId>javax.annotation</groupId><artifactId>javax.annotation-api</artifactId><version>1.3.2</version></artifactItem>
                <artifactItem><groupId>com.esotericsoftware</groupId><artifactId>kryo</artifactId><version>5.6.2</version></artifactItem>
                <artifactItem><groupId>org.slf4j</groupId><artifactId>log4j-over-slf4j</artifactId><version>2.0.17</version></artifactItem>
                <artifactItem><groupId>io.dropwizard.metrics</groupId><artifactId>metrics-core</artifactId><version>4.2.37</version></artifactItem>
                <artifactItem><groupId>io.dropwizard.metrics</groupId><artifactId>metrics-graphite</artifactId><version>4.2.37</version></artifactItem>
                <artifactItem><groupId>io.dropwizard.metrics</groupId><artifactId>metrics-jmx</artifactId><version>4.2.37</version></artifactItem>
                <artifactItem><groupId>io.dropwizard.metrics</groupId><artifactId>metrics-jvm</artifactId><version>4.2.37</version></artifactItem>
                <artifactItem><groupId>com.esotericsoftware</groupId><artifactId>minlog</artifactId><version>1.3.1</version></artifactItem>
                <artifactItem><groupId>org.objenesis</groupId><artifactId>objenesis</artifactId><version>3.4</version></artifactItem>
                <artifactItem><groupId>com.esotericsoftware</groupId><artifactId>reflectasm</artifactId><version>1.11.9</version></artifactItem>
                <artifactItem><groupId>org.apache.storm</groupId><artifactId>storm-client</artifactId><version>2.8.3</version></artifactItem>
                <artifactItem><groupId>org.apache.storm</groupId><artifactId>storm-shaded-deps</artifactId><version>2.8.3</version></artifactItem>
                <artifactItem><groupId>org.ow2.asm</groupId><artifactId>asm</artifactId><version>9.9.1</version></artifactItem>
              </artifactItems>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
