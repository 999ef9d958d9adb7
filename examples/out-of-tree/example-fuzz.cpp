//===- example-fuzz.cpp - passfuzz with the example linked in -------------===//

#include "Example.h"

#include "passfuzz/tools/Main.h"

int main(int argc, char **argv) {
  mlir::DialectRegistry dialects;
  example::registerDialect(dialects);
  example::registerPasses();
  return passfuzz::passfuzzMain(argc, argv, dialects);
}
