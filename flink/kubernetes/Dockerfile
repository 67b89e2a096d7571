# The image for Gale's pods. Gale and the topology arrive in the job jar, so it holds neither.
#   docker build -t REGISTRY/gale-flink:2.3.0 FOLDER-OF-THIS-FILE

# The file system of gale.storage.dir: hdfs, s3-fs-hadoop, gs-fs-hadoop, azure-fs-hadoop or
# oss-fs-hadoop.
ARG FILE_SYSTEM=s3-fs-hadoop

# Flink has no plug-in for HDFS. It needs Hadoop's client among its own libraries.
FROM maven:3-eclipse-temurin-17 AS hadoop
ARG FILE_SYSTEM
RUN mkdir /hadoop \
    && if [ "$FILE_SYSTEM" = hdfs ]; then \
         for jar in \
             org.apache.hadoop:hadoop-client-api:3.4.3 \
             org.apache.hadoop:hadoop-client-runtime:3.4.3 \
             commons-logging:commons-logging:1.3.0; do \
           mvn --batch-mode --quiet dependency:copy -Dartifact="$jar" -DoutputDirectory=/hadoop \
             || exit; \
         done; \
       fi

FROM flink:2.3.0-java17

# For multilang spouts and bolts.
USER root
RUN apt-get update \
    && apt-get install -y --no-install-recommends python3 python-is-python3 \
    && rm -rf /var/lib/apt/lists/*
USER flink

COPY --from=hadoop --chown=flink:flink /hadoop/ $FLINK_HOME/lib/
ARG FILE_SYSTEM
RUN if [ "$FILE_SYSTEM" != hdfs ]; then \
      mkdir -p "$FLINK_HOME/plugins/$FILE_SYSTEM" \
      && cp "$FLINK_HOME/opt/flink-$FILE_SYSTEM"-*.jar "$FLINK_HOME/plugins/$FILE_SYSTEM/"; \
    fi
