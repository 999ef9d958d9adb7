//===- OracleHints.h - What verdicts and tags need of a dialect -*- C++ -*-===//

#ifndef PASSFUZZ_ORACLEHINTS_H
#define PASSFUZZ_ORACLEHINTS_H

#include "passfuzz/semantics/Datum.h"
#include "passfuzz/support/Pipeline.h"

#include <functional>

/// Entries for `Registry::add`.
namespace passfuzz {

/// An op whose result depends on vscale though none of its types is scalable.
struct VscaleOp {
  StringRef name;
};

/// A dialect in which a value out of range makes an op undefined at once, where
/// others give poison. If the value was open, that is no fault of a pass.
struct RangeCheckingDialect {
  StringRef name;
};

/// A dialect whose float ops are approximations. So is a user's op that lowers
/// to them, and its folder need not round as its lowering does.
struct InexactDialect {
  StringRef name;
};

/// A pass whose job is to turn 64-bit values into 32-bit ones. It is judged
/// only on inputs for which every such value of the program fits exactly.
struct NarrowingPass {
  StringRef name;
  /// It narrows f64, and otherwise i64.
  bool narrowsFloats = false;
};

/// Whether `call` runs `pass`, and with `option` switched on if one is given.
inline bool isCallOf(const PassCall &call, StringRef pass, StringRef option) {
  auto isOption = [&](StringRef given) {
    return given.consume_front(option) && (given.empty() || given == "=1" ||
                                           given.equals_insensitive("=true"));
  };
  return call.name == pass &&
         (option.empty() || llvm::any_of(splitOptions(call), isOption));
}

/// What a pass leaves to its user. On a program that breaks the rule, the pass
/// counts as having declined.
struct PassPrecondition {
  StringRef pass;
  /// A clause that is true when all is well.
  StringRef rule;
  bool (*isBrokenBy)(Operation *op);
  /// A campaign counts such programs under it, or else under the pass's name.
  StringRef id;
  /// If set, the rule holds only under this option.
  StringRef option;
};

/// Ops that are known to go wrong on the stock way to machine code. While a
/// program keeps such an op of its own, only the interpreter judges it.
struct UncompiledOps {
  StringRef why;
  bool (*contains)(Operation *op);
  /// A pass that writes such an op does right, so the same holds after it.
  bool evenIfNew = false;
};

/// Ops whose only lowering is known to go wrong on some values. A drawn input
/// with such values is not held against that lowering unless it is under test.
struct LossyLowering {
  /// What a meaning gives to `Interpreter::tolerate` on such values.
  StringRef id;
  bool (*contains)(Operation *op);
};

/// What a meaning gives to `Interpreter::tolerate` if its threads may write one
/// element without making the run undefined. A race after a pass may then be
/// that same conflict.
constexpr StringLiteral conflictingWrites = "conflicting-writes";

/// Whether `test` holds of `root` or of an op inside it.
inline bool anyOp(Operation *root, function_ref<bool(Operation *)> test) {
  return root
      ->walk([&](Operation *op) {
        return test(op) ? WalkResult::interrupt() : WalkResult::advance();
      })
      .wasInterrupted();
}

/// A reduced finding, as far as a dispute can depend on it.
struct DisputedFinding {
  /// The pass that is blamed.
  StringRef pass;
  /// The program that the pass was given, and what it made of it. `after` is
  /// null if the pass left no program that verifies.
  ModuleOp before, after;
  /// A wrong result, as opposed to a crash, a hang or invalid IR.
  bool isWrongCode;
  /// The op at which the program has become undefined; empty if it has not.
  StringRef undefinedOp;
  /// As `Run::outsideSpec`.
  bool outsideSpec;
  /// The input that shows wrong code.
  ArrayRef<Tensor> input;

  /// Whether `before` has an op of which `test` holds.
  bool hasOp(function_ref<bool(Operation *)> test) const {
    return anyOp(before, test);
  }
};

/// A reason for which a pass's authors may say that a finding is within its
/// contract. The finding is reported all the same, with the tag.
struct Dispute {
  /// "a short name: the argument".
  StringRef tag;
  std::function<bool(const DisputedFinding &)> applies;
};

} // namespace passfuzz

#endif // PASSFUZZ_ORACLEHINTS_H
