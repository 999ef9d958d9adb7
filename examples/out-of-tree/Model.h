//===- Model.h - What passfuzz is told of the example -----------*- C++ -*-===//

#ifndef PASSFUZZ_EXAMPLES_OUT_OF_TREE_MODEL_H
#define PASSFUZZ_EXAMPLES_OUT_OF_TREE_MODEL_H

#include "passfuzz/Plugin.h"

namespace example {

/// Adds the dialect, its op's meaning and recipe, its lowering and a pass.
void registerModel(passfuzz::Registry &registry);

/// A part of the above.
void addEvenAnalysis(passfuzz::Registry &registry);

} // namespace example

#endif // PASSFUZZ_EXAMPLES_OUT_OF_TREE_MODEL_H
