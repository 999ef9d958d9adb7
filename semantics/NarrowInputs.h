//===- NarrowInputs.h - Inputs on which alone a fault may show --*- C++ -*-===//

#ifndef PASSFUZZ_SEMANTICS_NARROWINPUTS_H
#define PASSFUZZ_SEMANTICS_NARROWINPUTS_H

#include "passfuzz/semantics/Reference.h"

namespace passfuzz {

/// The bits of all the arguments in `input`, if `entry` takes no other shapes
/// and nothing else decides a run.
std::optional<int64_t> countInputBits(EntryPoint entry, const Input &input);

/// Gives the elements of `input` the bits of `number`.
void setInputBits(Input &input, uint64_t number);

/// Runs the programs on an input, telling `afterOp` of their ops. A failure
/// ends the search.
using InputProbe = function_ref<LogicalResult(
    const Input &,
    function_ref<LogicalResult(Interpreter &, Operation *)> afterOp)>;

/// Probes inputs near `starts` on which the operands of a comparison are equal
/// or adjacent, a switch takes a case, or an op is about to overflow.
void followComparisons(ArrayRef<Input> starts, InputProbe probe);

} // namespace passfuzz

#endif // PASSFUZZ_SEMANTICS_NARROWINPUTS_H
