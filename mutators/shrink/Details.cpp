//===- Details.cpp - Moves that make what is left plainer -----------------===//

#include "generators/Editing.h"

#include "mutators/Reshape.h"
#include "mutators/Retype.h"
#include "mutators/Siblings.h"
#include "mutators/shrink/Moves.h"

namespace passfuzz::shrinking {
using namespace edit;

//===--- Ops and attributes ---===//

Edits plainOp(const Case &c) {
  Edits edits;
  for (Operation *op : opsIn(c.module.get())) {
    ArrayRef<StringRef> siblings = siblingsOf(op);
    if (!siblings.empty() && siblings.front() != op->getName().getStringRef())
      edits.push_back(
          [=](Case &) { return replaceBySibling(op, siblings.front()); });
    askModels(Move::PlainOp, op, edits);
  }
  return edits;
}

Edits defaultAttribute(const Case &c) {
  Edits edits;
  for (Operation *op : opsIn(c.module.get())) {
    askModels(Move::DefaultAttribute, op, edits);
    for (const Choices &choices : choicesOf(op))
      if (choices.positionIn(op) != 0)
        edits.push_back([=](Case &) {
          op->setAttr(choices.name, choices.values.front());
          return success();
        });
    for (NamedAttribute attribute : op->getDiscardableAttrs())
      edits.push_back([=](Case &) {
        op->removeDiscardableAttr(attribute.getName());
        return success();
      });
  }
  return edits;
}

//===--- Types ---===//

/// An edit that changes types, and then the input to match them.
static Edit retyping(std::function<LogicalResult(ModuleOp)> change) {
  return [change = std::move(change)](Case &c) {
    if (failed(change(*c.module)))
      return failure();
    conformInput(c);
    return success();
  };
}

Edits shrinkExtent(const Case &c) {
  Edits edits;
  for (const Extent &extent : extentsOf(c.module.get()))
    for (int64_t size : smallerThan(extent.size, 1))
      for (auto *change : {resize, resizeWithConstants})
        edits.push_back(retyping(
            [=](ModuleOp module) { return change(module, extent, size); }));
  return edits;
}

Edits shrinkRank(const Case &c) {
  Edits edits;
  for (const UnitAxis &unit : unitAxesOf(c.module.get()))
    edits.push_back(
        retyping([=](ModuleOp module) { return dropUnitAxis(module, unit); }));
  return edits;
}

Edits plainElementType(const Case &c) {
  Builder builder(c.module.get().getContext());
  Edits edits;
  for (Type from : elementTypesOf(c.module.get())) {
    Type to =
        from.isInteger() ? Type(builder.getI32Type()) : builder.getF32Type();
    if (from != to)
      edits.push_back(retyping([=](ModuleOp module) {
        return changeElementType(module, from, to);
      }));
  }
  return edits;
}

bool isLong(const Scalar &number) {
  return !number.isFloat() && (number.asInt() > 9999 || number.asInt() < -9999);
}

/// Keeps the high bits of each long number of the type `from`, as many as
/// `width` has.
static void scaleDown(Tensor &numbers, Type from, unsigned width) {
  if (numbers.type != ScalarType::of(from))
    return;
  for (Scalar &number : numbers.elements)
    if (isLong(number))
      number = Scalar::integer(number.asInt() >>
                               (from.getIntOrFloatBitWidth() - width));
}

Edits narrowElementType(const Case &c) {
  Edits edits;
  for (Type from : elementTypesOf(c.module.get()))
    for (unsigned width : {8, 16})
      // A fault of overflow is in the high bits, and one of truncation in the
      // low ones.
      for (bool keepsHighBits : {true, false}) {
        if (!from.isInteger() || from.getIntOrFloatBitWidth() <= width)
          continue;
        Edit narrow = retyping([=](ModuleOp module) {
          return changeElementType(module, from,
                                   IntegerType::get(from.getContext(), width));
        });
        edits.push_back([=](Case &c) {
          if (!keepsHighBits)
            return narrow(c);
          for (Operation *op : opsIn(c.module.get()))
            if (std::optional<Tensor> contents = contentsOf(op)) {
              scaleDown(*contents, from, width);
              setContents(op, *contents);
            }
          for (size_t i = 0; c.input && i < c.input->size(); ++i)
            scaleDown((*c.input)[i], from, width);
          return narrow(c);
        });
      }
  return edits;
}

//===--- Numbers ---===//

Edits simplifyConstant(const Case &c) {
  Edits edits;
  for (Operation *op : opsIn(c.module.get())) {
    askModels(Move::SimplifyConstant, op, edits);
    std::optional<Tensor> contents = contentsOf(op);
    if (!contents || llvm::any_of(op->getResultTypes(), isParameterType))
      continue;
    for (Tensor &simpler : simplerThan(*contents))
      edits.push_back([=, simpler = std::move(simpler)](Case &) {
        setContents(op, simpler);
        return success();
      });
  }
  return edits;
}

Edits simplifyInput(const Case &c) {
  Edits edits;
  for (size_t position = 0; c.input && position < c.input->size(); ++position)
    for (Tensor &simpler : simplerThan((*c.input)[position]))
      edits.push_back([=, simpler = std::move(simpler)](Case &c) {
        (*c.input)[position] = simpler;
        return success();
      });
  return edits;
}

} // namespace passfuzz::shrinking
