//===- EntryPoints.cpp - Every call that version 0.1 allowed --------------===//

#include "passfuzz/fuzz/Standalone.h"
#include "passfuzz/tools/Main.h"

int callAll(int argc, char **argv, const mlir::DialectRegistry &dialects) {
  return passfuzz::passfuzzMain(argc, argv) +
         passfuzz::passfuzzMain(argc, argv, dialects) +
         passfuzz::initializeStandalone(&argc, &argv) +
         passfuzz::initializeStandalone(&argc, &argv, dialects) +
         passfuzz::testOneInput(nullptr, 0);
}
