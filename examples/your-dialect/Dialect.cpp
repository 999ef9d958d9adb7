//===- Dialect.cpp - The ops of fx, and their verifiers -------------------===//

#include "Fx.h"

#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

#include "dialect-defs.inc"
#include "enum-defs.inc"
#define GET_TYPEDEF_CLASSES
#include "typedef-defs.inc"
#define GET_ATTRDEF_CLASSES
#include "attrdef-defs.inc"
#define GET_OP_CLASSES
#include "op-defs.inc"

using namespace mlir;
using namespace fx;

void FxDialect::initialize() {
  addTypes<ResidueType>();
  addAttributes<OverflowAttr>();
  addOperations<
#define GET_OP_LIST
#include "op-defs.inc"
      >();
}

static LogicalResult require(Operation *op, bool holds, const char *rule) {
  return holds ? success() : op->emitOpError(rule);
}

LogicalResult ShiftOp::verify() {
  return require(
      *this, std::abs(int64_t(getAmount())) < getType().getIntOrFloatBitWidth(),
      "must shift by less than the width");
}

LogicalResult ClampOp::verify() {
  unsigned width = getType().getIntOrFloatBitWidth();
  return require(*this,
                 getLow() <= getHigh() && llvm::isIntN(width, getLow()) &&
                     llvm::isIntN(width, getHigh()),
                 "needs bounds that are in order and fit its type");
}

LogicalResult ReduceOp::verify() {
  return require(*this, getType().getModulus() >= 2,
                 "needs a modulus of 2 or more");
}

LogicalResult RotateOp::verify() {
  return require(*this,
                 getType().hasStaticShape() && getType().getNumElements() > 0,
                 "needs a static size that is not 0");
}

LogicalResult RepeatOp::verify() {
  Block &body = getBody().front();
  auto yield = body.empty() ? nullptr : dyn_cast<YieldOp>(body.back());
  return require(
      *this,
      getCount() >= 0 && body.getNumArguments() == 1 &&
          body.getArgument(0).getType() == getType() && yield &&
          yield->getOperandTypes() == body.getArgumentTypes(),
      "needs a count that is not negative, and a body of its own type");
}
