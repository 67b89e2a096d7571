#!/bin/bash
# Stands in for Flink's. Pods share the loopback network here, so each binds to its own address.
set -eu
[[ $1 == kubernetes-application ]]
shift
exec run-flink.sh org.apache.flink.kubernetes.entrypoint.KubernetesApplicationClusterEntrypoint \
  "$@" "-Djobmanager.bind-host=$POD_ADDRESS" "-Drest.bind-address=$POD_ADDRESS"
