//===- Tensors.h - What the scf recipes on tensors share --------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_SCF_TENSORS_H
#define PASSFUZZ_DIALECTS_SCF_TENSORS_H

#include "dialects/linalg/generator/TensorWriter.h"

namespace passfuzz::dialects::scf {

/// How deep the recipes on tensors nest their regions.
constexpr int maxTensorDepth = 2;

/// Writes a few recipes, and gives `target` updated by all that they compute.
Value updateTensor(tensors::TensorWriter &writer, Value target,
                   tensors::TensorWriter::Unused unused);

} // namespace passfuzz::dialects::scf

#endif // PASSFUZZ_DIALECTS_SCF_TENSORS_H
