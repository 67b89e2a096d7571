#!/bin/bash
# run-flink.sh MAIN-CLASS ARGUMENTS...
set -euf
exec java $FLINK_ENV_JAVA_OPTS \
  "-Dlog.file=$FLINK_HOME/log/flink.log" \
  "-Dlog4j.configurationFile=file:$FLINK_CONF_DIR/log4j-console.properties" \
  -classpath "$FLINK_HOME/lib/*" "$@"
