//===- SetAside.h - Runs that say nothing of the passes ---------*- C++ -*-===//

#ifndef PASSFUZZ_ORACLE_VERDICT_SETASIDE_H
#define PASSFUZZ_ORACLE_VERDICT_SETASIDE_H

#include "oracle/verdict/Observations.h"

namespace passfuzz {

/// Drops the inputs on which a `LossyLowering` on the way from `source` to
/// `staged` has already gone wrong, unless no other is left.
void dropInputsLostByStage(ModuleOp source, ModuleOp staged,
                           Observations &seen);

/// A pass may rewrite an op that is opaque here by what it knows of it. Then
/// runs that differ prove nothing, and become unknown.
void setOpaqueOpsAside(PassRunner &passes, ArrayRef<PassCall> pipeline,
                       ModuleOp staged, ModuleOp transformed,
                       Observations &seen);

/// Drops the compiled runs that a fault of the lowering may have spoilt.
void setLoweringAside(Observations &seen);

} // namespace passfuzz

#endif // PASSFUZZ_ORACLE_VERDICT_SETASIDE_H
