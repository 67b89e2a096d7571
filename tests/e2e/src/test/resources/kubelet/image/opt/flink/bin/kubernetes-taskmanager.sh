#!/bin/bash
# Stands in for Flink's. Pods share the loopback network here, so each binds to its own address.
set -eu
export FLINK_ENV_JAVA_OPTS="$FLINK_TM_JVM_MEM_OPTS $FLINK_ENV_JAVA_OPTS"
exec run-flink.sh org.apache.flink.kubernetes.taskmanager.KubernetesTaskExecutorRunner \
  --configDir "$FLINK_CONF_DIR" \
  "$@" "-Dtaskmanager.host=$POD_ADDRESS" "-Dtaskmanager.bind-host=$POD_ADDRESS"
