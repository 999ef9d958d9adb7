//===- Reference.h - What a program must compute ----------------*- C++ -*-===//

#ifndef PASSFUZZ_SEMANTICS_REFERENCE_H
#define PASSFUZZ_SEMANTICS_REFERENCE_H

#include "passfuzz/semantics/Datum.h"
#include "passfuzz/semantics/EntryPoint.h"

#include <map>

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
  /// If the rule is only our reading of the documentation: the tag for a pass
  /// that breaks it. See `Dispute`. It outlives the run.
  StringRef dispute = "";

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
  /// The results must allow for every execution of the program, wherever its
  /// memory lies. Otherwise those of any one execution will do.
  bool isReference = true;
  /// If set, it is called after each op that has run, and may report a fault.
  function_ref<LogicalResult(Interpreter &, Operation *)> afterOp;
  /// Poison in a result is no fault, and stays there: see `Run::poison`.
  bool keepsPoison = false;
  /// If set, it is called before each op runs.
  function_ref<void(Interpreter &, Operation *)> beforeOp;
  /// Those of the reference, if this run is to be compared with it.
  ArrayRef<int64_t> argumentAlignments;
};

/// What a run depends on beside the values of its arguments.
struct Environment {
  /// Decides what opaque ops give, and what globals without contents hold.
  uint64_t seed = 0;
  /// Decides the strides and offsets that the types of buffer arguments leave
  /// dynamic. With 0 such a buffer is contiguous.
  uint64_t layout = 0;
  /// A bit for each argument that shares its buffer: see Aliasing.h.
  uint64_t aliases = 0;
  /// An op or a call without a meaning is an `Event`, and no fault.
  bool runsOpaqueOps = false;
  /// An element of a result that was never written is open, and no fault.
  bool opensUnwritten = false;
};

/// One tensor per argument of the entry function; rank 0 for a scalar.
struct Input : std::vector<Tensor> {
  using vector::vector;
  Input() = default;
  Input(std::vector<Tensor> values) : vector(std::move(values)) {}

  Environment environment;
};

/// A reason for which a run, or a part of it, is not held to one exact result.
struct Exemption {
  enum Kind : uint8_t {
    /// The run judges nothing.
    Undecided,
    /// The program is outside what the pass takes.
    Precondition,
    /// More than one value is allowed.
    Tolerance,
  };
  Kind kind;
  /// Never changes once released. It outlives the run.
  StringRef name;

  bool operator==(const Exemption &) const = default;
  /// "undecided/open-divisor".
  std::string id() const;
};

/// An opaque op or call that has run, or the last contents of a public global.
struct Event {
  Operation *op;
  /// The name of the op, or "@" and that of the callee or the global.
  std::string name;
  /// As they were at that time. They may hold poison.
  std::vector<Tensor> values;
  /// It ran in a parallel loop, so it has no order among its like.
  bool isUnordered = false;
};

/// A buffer that the program allocated on the heap, or was given.
struct Allocation {
  Operation *origin;
  ScalarType type;
  int64_t cells;
  enum Fate : uint8_t { Freed, Returned, Kept } fate;
  bool isArgument = false;
};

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
  /// Each one that applied, once.
  SmallVector<Exemption, 2> exemptions;
  /// What compiled code cannot show: the events in their order, and the
  /// globals.
  std::vector<Event> events, globals;
  std::vector<Allocation> allocations;
  /// By position, the alignment that the program assumed of each argument. It
  /// belongs to the input, and so outlasts an assumption that a pass erases.
  SmallVector<int64_t> argumentAlignments;
  /// Under `keepsPoison`: by its note, the fault that poison in a result is.
  std::map<uint32_t, Fault> poison;
};

/// Interprets `entry`, in a module that verifies. Never calls a folder, the
/// affine simplifier or a lowering: those are under test.
Run interpret(EntryPoint entry, const Input &input,
              const RunOptions &options = {});

} // namespace passfuzz

#endif // PASSFUZZ_SEMANTICS_REFERENCE_H
