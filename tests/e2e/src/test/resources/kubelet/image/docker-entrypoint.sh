#!/bin/bash
# Stands in for the official image's: turns on the plug-ins that are asked for.
set -eu
wanted=${ENABLE_BUILT_IN_PLUGINS:-}
for jar in ${wanted//;/ }; do
  mkdir -p "$FLINK_HOME/plugins/${jar%.jar}"
  ln -sf "$(realpath -e "$FLINK_HOME/opt/$jar")" "$FLINK_HOME/plugins/${jar%.jar}/"
done
exec "$@"
