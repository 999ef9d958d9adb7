//===- ProgramWriter.h - A program under construction -----------*- C++ -*-===//

#ifndef PASSFUZZ_GENERATORS_PROGRAMWRITER_H
#define PASSFUZZ_GENERATORS_PROGRAMWRITER_H

#include "passfuzz/generators/Policy.h"

#include "mlir/IR/Builders.h"

namespace passfuzz {

/// What a recipe may ask of any generator.
class ProgramWriter {
public:
  ProgramWriter(Policy &policy, Random &random)
      : policy(policy), random(random) {}
  virtual ~ProgramWriter() = default;

  /// Stands where the next op belongs.
  virtual OpBuilder &opBuilder() = 0;

  /// An earlier value, an argument or a constant. `type` is the one that the
  /// recipe was asked for, or that with another usual element type.
  virtual Value valueOf(Type type) = 0;

  template <typename OpT, typename... Args>
  OpT create(Args &&...args) {
    OpBuilder &builder = opBuilder();
    return OpT::create(builder, builder.getUnknownLoc(),
                       std::forward<Args>(args)...);
  }

  Policy &policy;
  Random &random;
};

} // namespace passfuzz

#endif // PASSFUZZ_GENERATORS_PROGRAMWRITER_H
