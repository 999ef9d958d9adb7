//===- Writer.h - Programs in a dialect that seeds show ---------*- C++ -*-===//

#ifndef PASSFUZZ_GENERATORS_LEARNED_WRITER_H
#define PASSFUZZ_GENERATORS_LEARNED_WRITER_H

#include "generators/learned/Generic.h"
#include "generators/learned/Model.h"
#include "passfuzz/generators/Generator.h"

namespace passfuzz::learned {

constexpr StringLiteral generatorName = "learned";

/// Adds `model`, which has some fragment, and the generator that draws on it.
void registerGenerator(Registry &registry, Model model);

/// The programs of these verify as far as this process knows their ops. They
/// are not repaired: their meaning is known only after the user's lowering.
OwningModule writeProgram(const Model &model, MLIRContext &context,
                          Random &random);

/// Null if no edit could be made.
OwningModule mutateProgram(const Model &model, ModuleOp parent, int edits,
                           Random &random);

} // namespace passfuzz::learned

#endif // PASSFUZZ_GENERATORS_LEARNED_WRITER_H
