//===- Reference.h - What a program must compute ----------------*- C++ -*-===//

#ifndef PASSFUZZ_SEMANTICS_REFERENCE_H
#define PASSFUZZ_SEMANTICS_REFERENCE_H

#include "passfuzz/semantics/Datum.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace passfuzz {

class Interpreter;

/// Why a run stopped without results.
struct Fault {
  enum Kind : uint8_t {
    // The program is undefined on this input.
    Undefined,   ///< It breaks a rule of an op, such as a TOSA REQUIRE.
    OutOfBounds, ///< A subscript or view leaves its dimension.
    Lifetime,    ///< It uses or frees memory that is not its to use or free.
    Race,        ///< Iterations of a parallel loop conflict.
    Poison,      ///< Poison decides control flow or an address, or is a result.
    Unwritten,   ///< As Poison, but read from memory that was never written.
    // The interpreter cannot tell.
    Unsupported, ///< It lacks an op or a type.
    Undecided,   ///< An open value decides control flow or definedness.
    Limit,       ///< The run passes one of its `Limits`.
  };
  Kind kind;
  /// The op that breaks the rule; for poison, the op that made it.
  Operation *op;
  /// The rule and the offending value: "shift amount 37 is outside 0..31".
  std::string message;

  bool isUndefined() const { return kind < Unsupported; }
};

struct Limits {
  /// Five for each op run, and one for each element computed.
  int64_t steps = 50'000'000;
  /// Elements in one tensor or buffer.
  int64_t elements = 1 << 22;
  /// Elements in all the tensors and buffers of a run.
  int64_t totalElements = 1 << 25;
  /// Calls and regions in progress.
  int depth = 400;

  /// Tight enough that a runaway generated program costs a few milliseconds.
  static Limits forFuzzing();
};

/// How far the pass under test may, by its contract, move float results.
enum class Rounding : uint8_t {
  Kept,
  /// It may swap math functions for other formulas, and fuse multiply-adds.
  Approximated,
  /// It may reorder float reductions.
  Reassociated,
  /// What a pipeline with one pass of each kind may do.
  ApproximatedAndReassociated = Approximated | Reassociated,
};

inline bool permits(Rounding rounding, Rounding freedom) {
  return llvm::to_underlying(rounding) & llvm::to_underlying(freedom);
}

struct RunOptions {
  Limits limits;
  Rounding rounding = Rounding::Kept;
  /// Buffer arguments that are no results: they were tensors in the program as
  /// written, and bufferization may write into those.
  SmallVector<size_t> scratchArguments;
  /// The factor of every scalable dimension.
  int64_t vscale = 1;
  /// If set, it is called after each op that has run, and may report a fault.
  function_ref<LogicalResult(Interpreter &, Operation *)> afterOp;
};

/// One tensor per argument of the entry function; rank 0 for a scalar.
using Input = std::vector<Tensor>;

/// The outcome of one run.
struct Run {
  /// The returned values, then the final contents of each buffer argument, then
  /// each printed value. Scalars have rank 0. Floats are rounded to their type.
  /// None is poison. Empty after a fault.
  std::vector<Tensor> results;
  std::optional<Fault> fault;
  /// A TOSA op ran on types that the specification does not list for it.
  bool outsideSpec = false;
  /// The first heap buffer that is neither freed nor returned at the end. That
  /// is no fault of a program, but may be one of a pass.
  std::optional<Fault> leak;
  int64_t steps = 0;
};

/// Interprets `entry`, in a module that verifies. Never calls a folder, the
/// affine simplifier or a lowering: those are under test.
Run interpret(func::FuncOp entry, const Input &input,
              const RunOptions &options = {});

} // namespace passfuzz

#endif // PASSFUZZ_SEMANTICS_REFERENCE_H
