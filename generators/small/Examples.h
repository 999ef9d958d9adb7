//===- Examples.h - Single ops, as programs have used them ------*- C++ -*-===//

#ifndef PASSFUZZ_GENERATORS_SMALL_EXAMPLES_H
#define PASSFUZZ_GENERATORS_SMALL_EXAMPLES_H

#include "passfuzz/support/Random.h"

#include "llvm/ADT/StringMap.h"

namespace passfuzz::small {

/// A set of kinds of type. A kind is a container, such as a vector, with a
/// class of elements, such as floats. Sizes and widths do not count.
using Kinds = uint64_t;
Kinds kindOf(Type type);
constexpr Kinds buffers = Kinds(0xffff) << 48;
Kinds inAnyContainer(Kinds kinds);

inline StringRef dialectOf(StringRef op) { return op.split('.').first; }

/// The operands of `op` and the values that its regions capture, once each.
SmallVector<Value, 4> inputsOf(Operation *op);

/// Whether `user` may need `input` to be a constant.
bool isFixed(Value input, Operation *user);

/// Whether an op of this name can be a statement of a function.
bool isStatement(OperationName name);

/// An op inside some program, which shows how to give it types and attributes.
struct Example {
  struct Source {
    OwningModule module;
    /// Those of its `Policy`.
    std::vector<std::string> features;
  };
  std::shared_ptr<const Source> source;
  Operation *op;
  /// Those of its inputs that may be any value.
  SmallVector<Value, 4> inputs;
  /// Of its inputs, and of its results.
  Kinds takes = 0, gives = 0;
  /// Equal for examples with the same kinds, number of operands, enum cases and
  /// flags, and values of the same ranks and dynamic dimensions.
  size_t form = 0;
};

/// A bounded stock of examples for each op, all in one context. Those of a
/// common form make room for new ones, so rare forms stay.
class Examples {
public:
  void add(Example::Source source, Random &random);

  bool empty() const { return byOp.empty(); }
  /// Valid until the next `add`.
  ArrayRef<Example> of(StringRef op) const;
  /// Those of a user's ops that take nothing and give one value of `type`.
  ArrayRef<Example> leavesOf(Type type) const;

private:
  llvm::StringMap<std::vector<Example>> byOp;
  DenseMap<Type, std::vector<Example>> leaves;
};

/// The union of one field of `examples`.
Kinds kindsOf(ArrayRef<Example> examples, Kinds Example::*side);

} // namespace passfuzz::small

#endif // PASSFUZZ_GENERATORS_SMALL_EXAMPLES_H
