#!/bin/sh
# Stands in for jlink and jpackage, which can only assemble a runtime around HotSpot.
cat >&2 <<MESSAGE
$(basename "$0") cannot make a runtime that runs on Dewar.
Use the $(basename "$0") of a stock JDK 25, and then replace the lib/server folder of the runtime that it made with Dewar's.
MESSAGE
exit 1
