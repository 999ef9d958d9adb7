//===- OpParts.cpp - An op on its way to or from another MLIR -------------===//

#include "compat/OpParts.h"

#include "passfuzz/support/Context.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMAttrs.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Config/llvm-config.h"

namespace passfuzz::compat {

static DictionaryAttr propertiesOf(Operation *op) {
  auto properties =
      dyn_cast_or_null<DictionaryAttr>(op->getPropertiesAsAttribute());
  return properties ? properties : DictionaryAttr::get(op->getContext());
}

OpParts::OpParts(Operation *op)
    : builder(op->getLoc(), op), op(op), name(op->getName().getStringRef()),
      operands(op->getOperands()), resultTypes(op->getResultTypes()),
      properties(propertiesOf(op)), attributes(op->getRawDictionaryAttrs()) {
  name.consume_front(foreignPrefix);
}

/// Whether a new property with this value leaves the op as it was without it.
static bool isNeutral(Attribute value) {
  return TypeSwitch<Attribute, bool>(value)
      .Case([](BoolAttr flag) { return !flag.getValue(); })
      .Case([](DenseArrayAttr array) { return array.empty(); })
      .Case<arith::FastMathFlagsAttr, LLVM::FastmathFlagsAttr>(
          [](auto flags) { return llvm::to_underlying(flags.getValue()) == 0; })
      .Default(false);
}

absl::Status OpParts::rebuild(StringRef prefix) {
  MLIRContext *context = op->getContext();
  context->getOrLoadDialect(name.split('.').first);
  OperationState state(op->getLoc(), (prefix + name).str(), operands,
                       resultTypes, attributes, op->getSuccessors());
  for (Region &region : op->getRegions())
    state.addRegion()->takeBody(region);
  Operation *rebuilt = builder.create(state);
  for (auto [from, to] : llvm::zip(op->getResults(), rebuilt->getResults()))
    from.replaceAllUsesWith(to);
  std::exchange(op, rebuilt)->erase();

  if (!properties.empty() && op->getPropertiesStorageSize() > 0) {
    FirstError error(*context);
    if (failed(
            op->setPropertiesFromAttribute(properties.getDictionary(context),
                                           [&] { return op->emitOpError(); })))
      return badInput(error.message);
  }
  // MLIR drops a property that it does not know, and says nothing.
  DictionaryAttr kept = propertiesOf(op);
  for (NamedAttribute property : properties)
    if (!kept.contains(property.getName()) && !isNeutral(property.getValue()))
      return badInput(formatv("{0} has no property '{1}' in MLIR {2}", name,
                              property.getName().getValue(),
                              LLVM_VERSION_MAJOR));
  return absl::OkStatus();
}

} // namespace passfuzz::compat
