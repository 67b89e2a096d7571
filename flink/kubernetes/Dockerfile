# The image for Gale's pods. Gale and the topology arrive in the job jar, so it holds neither.
#   docker build -t REGISTRY/gale-flink:2.3.0 flink/kubernetes
FROM flink:2.3.0-java17

# For multilang spouts and bolts.
USER root
RUN apt-get update \
    && apt-get install -y --no-install-recommends python3 python-is-python3 \
    && rm -rf /var/lib/apt/lists/*
USER flink

# The file system of gale.storage.dir: s3-fs-hadoop, gs-fs-hadoop, azure-fs-hadoop or oss-fs-hadoop.
ARG FILE_SYSTEM=s3-fs-hadoop
RUN mkdir -p "$FLINK_HOME/plugins/$FILE_SYSTEM" \
    && cp "$FLINK_HOME/opt/flink-$FILE_SYSTEM"-*.jar "$FLINK_HOME/plugins/$FILE_SYSTEM/"
