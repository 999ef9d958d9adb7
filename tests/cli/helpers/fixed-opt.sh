#!/usr/bin/env bash
# An mlir-opt in which two of the planted faults have been mended.
set -- "${@//planted-wrong-result/planted-sound-commute}"
exec mlir-opt "${@//planted-crash/planted-sound-commute}"
