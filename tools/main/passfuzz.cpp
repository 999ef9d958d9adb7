//===- passfuzz.cpp - The passfuzz command --------------------------------===//

#include "passfuzz/tools/Main.h"

int main(int argc, char **argv) { return passfuzz::passfuzzMain(argc, argv); }
