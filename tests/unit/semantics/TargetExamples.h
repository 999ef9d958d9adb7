//===- TargetExamples.h - Examples of the ways out --------------*- C++ -*-===//

#ifndef PASSFUZZ_TESTS_UNIT_SEMANTICS_TARGETEXAMPLES_H
#define PASSFUZZ_TESTS_UNIT_SEMANTICS_TARGETEXAMPLES_H

#include "CoreExamples.h"

namespace passfuzz::test {

/// Of async, omp and gpu.
ArrayRef<Example> threadExamples();
ArrayRef<Example> spirvExamples();
ArrayRef<Example> emitcExamples();
/// Of shape and sparse_tensor.
ArrayRef<Example> shapeExamples();

} // namespace passfuzz::test

#endif // PASSFUZZ_TESTS_UNIT_SEMANTICS_TARGETEXAMPLES_H
