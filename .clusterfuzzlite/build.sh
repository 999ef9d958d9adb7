#!/bin/bash
exec "$SRC/passfuzz/oss-fuzz/build.sh"
