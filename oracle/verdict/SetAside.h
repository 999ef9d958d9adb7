//===- SetAside.h - Runs that say nothing of the passes ---------*- C++ -*-===//

#ifndef PASSFUZZ_ORACLE_VERDICT_SETASIDE_H
#define PASSFUZZ_ORACLE_VERDICT_SETASIDE_H

#include "oracle/verdict/Observations.h"
#include "passfuzz/Case.h"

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

/// Whether `trial` fails the assertion of `rule` in `asserted`, a program that
/// `Scheduling::forEachAssertedRule` has given.
bool breaksRule(ModuleOp asserted, StringRef rule, EntryPoint entry,
                const Trial &trial, const Limits &limits, int64_t vscale);

/// If the passes start with a schedule that seems wrong, drops the inputs on
/// which it breaks a precondition, unless no other is left.
void dropInputsThatBreakRules(const Case &testCase, ModuleOp staged,
                              const Limits &limits, Observations &seen);

/// Drops the compiled runs that a fault of the lowering may have spoilt.
void setLoweringAside(Observations &seen);

} // namespace passfuzz

#endif // PASSFUZZ_ORACLE_VERDICT_SETASIDE_H
