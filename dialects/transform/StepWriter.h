//===- StepWriter.h - Writing one step of a schedule ------------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_TRANSFORM_STEPWRITER_H
#define PASSFUZZ_DIALECTS_TRANSFORM_STEPWRITER_H

#include "dialects/transform/TransformEntry.h"

#include "llvm/ADT/STLExtras.h"

namespace passfuzz::dialects::transform {

/// Writes, as text, a step and the matchers that find its ops in the program
/// that the steps before it have left. In that text `%root` is the program, and
/// `!op` is short for `!transform.any_op`.
class StepWriter {
public:
  StepWriter(ModuleOp program, StringRef name, StringRef hint, Random &random)
      : program(program), name(name), hint(hint), random(random) {}

  /// A live op that `accept` takes, mostly one that stems from the ops of
  /// earlier steps. Null if there is none.
  template <typename OpT = Operation *>
  OpT pick(function_ref<bool(std::type_identity_t<OpT>)> accept = nullptr) {
    if constexpr (std::is_pointer_v<OpT>)
      return pickOp(accept);
    else
      return cast_if_present<OpT>(pickOp([&](Operation *op) {
        auto typed = dyn_cast<OpT>(op);
        return typed && (!accept || accept(typed));
      }));
  }
  /// The same by name. `prefixes` are joined by '|'.
  Operation *pickNamed(StringRef prefixes,
                       function_ref<bool(Operation *)> accept = nullptr);

  /// Writes matchers for `op`, and gives the name of the handle.
  std::string handle(Operation *op, StringRef type = "!op");
  /// The same for all ops of one name.
  std::string handleOfAll(StringRef opName);
  std::string functions() { return handleOfAll("func.func"); }

  /// Writes `name handle syntax : (!op) -> (!op, ...)`.
  LogicalResult apply(StringRef handle, const Twine &syntax, size_t results);
  /// The same for an op that `pick` gave; fails if that is null.
  LogicalResult apply(Operation *target, const Twine &syntax, size_t results);
  /// Writes `name handle syntax : !op`.
  LogicalResult applyInPlace(StringRef handle, const Twine &syntax = "");
  /// Writes any op.
  LogicalResult line(const Twine &op);

  /// `text` with probability `share`, and otherwise nothing.
  std::string maybe(double share, const Twine &text) {
    return random.chance(share) ? text.str() : "";
  }
  SmallVector<int64_t> permutation(size_t size);

  ModuleOp program;
  /// The name of the entry that is being written.
  const StringRef name;
  /// What the next steps need of this one: see `Scenario`.
  const StringRef hint;
  Random &random;
  std::string text;

private:
  Operation *pickOp(function_ref<bool(Operation *)> accept);

  int handles = 0;
};

/// Makes `pick` prefer `op`, and the ops that steps make of it.
void prefer(Operation *op);

/// "[1, 2]".
std::string list(ArrayRef<int64_t> numbers);

/// "{a, b}" of the attributes that are not empty, or nothing.
std::string attributes(ArrayRef<std::string> entries);

/// A `write` for an op without parameters that works on one op, which has a
/// name that starts with one of `prefixes`.
std::function<LogicalResult(StepWriter &)>
onOpNamed(StringRef prefixes, size_t results,
          bool (*accept)(Operation *) = nullptr);

} // namespace passfuzz::dialects::transform

#endif // PASSFUZZ_DIALECTS_TRANSFORM_STEPWRITER_H
