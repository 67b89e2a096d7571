#!/bin/bash
# container.sh FOLDER COMMAND...
# The first process of a pod's own namespaces. Makes the mounts that FOLDER/mounts lists, and runs
# the command with FOLDER/root as its root. All ends with the command, or when the input does.
set -eu
folder=$1
shift
root=$folder/root

while IFS=$'\t' read -r mode from to; do
  mkdir -p "$root$to"
  mount --rbind "$from" "$root$to"
  [[ $mode == rw ]] || mount -o remount,bind,ro "$root$to"
done <"$folder/mounts"
mkdir -p "$root/proc"
mount -t proc proc "$root/proc"

unshare --root="$root" --wd=/opt/flink "$@" </dev/null &
main=$!
{ read -r _ || kill -KILL $main; } <&0 &
wait $main
