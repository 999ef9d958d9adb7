#!/usr/bin/env bash
# usage: exits.sh STATUS COMMAND...
# Succeeds if COMMAND exits with one of the digits of STATUS.
wanted=$1
shift
"$@"
status=$?
[[ $status == ["$wanted"] ]] && exit 0
echo "error: $1 exited with $status, not $wanted" >&2
exit 1
