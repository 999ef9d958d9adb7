//===- example-fuzz.cpp - passfuzz with the example linked in -------------===//

#include "Example.h"
#include "Model.h"

#include "passfuzz/tools/Main.h"

int main(int argc, char **argv) {

  example::registerPasses();
  return passfuzz::passfuzzMain(argc, argv, mlir::DialectRegistry(),
                                example::registerModel);
}
