#!/usr/bin/env bash
# An mlir-opt in which the pass $SABOTAGED_PASS has a second fault.
exec mlir-opt --load-pass-plugin="$SABOTAGE_PLUGIN" "$@"
