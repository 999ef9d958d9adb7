//===- Simplify.cpp - Smaller schedules -----------------------------------===//

#include "dialects/transform/Schedules.h"
#include "passfuzz/support/Context.h"
#include "passfuzz/support/Verify.h"

#include "mlir/Dialect/Transform/Interfaces/TransformInterfaces.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Iterators.h"

namespace passfuzz::dialects::transform {

/// Erases `op`. Whatever used a result of it gets its first operand instead.
static LogicalResult bypass(Operation *op) {
  for (Value result : op->getResults())
    if (!result.use_empty() &&
        (op->getNumOperands() == 0 ||
         op->getOperand(0).getType() != result.getType()))
      return failure();
  for (Value result : op->getResults())
    if (!result.use_empty())
      result.replaceAllUsesWith(op->getOperand(0));
  op->erase();
  return success();
}

static void eraseUnusedMatchers(ModuleOp schedule) {
  schedule.walk<WalkOrder::PostOrder, ReverseIterator>([](Operation *op) {
    auto transformOp = dyn_cast<mlir::transform::TransformOpInterface>(op);
    if (transformOp && op->getNumResults() > 0 && op->use_empty() &&
        op->getNumRegions() == 0 &&
        !mlir::transform::doesModifyPayload(transformOp))
      op->erase();
  });
}

/// Values for an attribute that are simpler than `value`. Null drops it.
static SmallVector<Attribute> simplerValues(Attribute value) {
  SmallVector<Attribute> simpler = {nullptr};
  auto smaller = [](int64_t number) {
    return llvm::filter_to_vector(std::array<int64_t, 2>{1, 2},
                                  [&](int64_t low) { return low < number; });
  };
  if (auto integer = dyn_cast<IntegerAttr>(value);
      integer && integer.getType().isSignlessInteger(64))
    for (int64_t low : smaller(integer.getInt()))
      simpler.push_back(IntegerAttr::get(integer.getType(), low));
  if (auto array = dyn_cast<DenseI64ArrayAttr>(value))
    for (auto [place, number] : llvm::enumerate(array.asArrayRef()))
      for (int64_t low : smaller(number)) {
        SmallVector<int64_t> numbers(array.asArrayRef());
        numbers[place] = low;
        simpler.push_back(DenseI64ArrayAttr::get(value.getContext(), numbers));
      }
  return simpler;
}

/// Gives an attribute its default, which only building the op anew does.
static void resetAttribute(Operation *op, StringAttr name) {
  NamedAttrList attributes(op->getAttrDictionary());
  attributes.erase(name);
  OperationState state(op->getLoc(), op->getName(), op->getOperands(),
                       op->getResultTypes(), attributes);
  for (Region &region : op->getRegions())
    state.addRegion()->takeBody(region);
  op->replaceAllUsesWith(OpBuilder(op).create(state));
  op->erase();
}

/// Tiles one dimension less: the last that `op` has a loop and a size for.
static LogicalResult dropLastTileSize(Operation *op) {
  StringRef name = op->getName().getStringRef();
  if (name != "transform.structured.tile_using_for" || !op->use_empty())
    return failure();
  auto sizes = op->getAttrOfType<DenseI64ArrayAttr>("static_sizes");
  if (!sizes || sizes.size() < 2 || op->getNumOperands() > 1)
    return failure();
  SmallVector<int64_t> kept(sizes.asArrayRef().drop_back());
  OpBuilder builder(op);
  OperationState state(op->getLoc(), name, op->getOperands(),
                       TypeRange(op->getResultTypes())
                           .drop_back(sizes.asArrayRef().back() != 0));
  state.addAttribute("static_sizes", builder.getDenseI64ArrayAttr(kept));
  state.addAttribute("scalable_sizes", builder.getDenseBoolArrayAttr(
                                           SmallVector<bool>(kept.size())));
  builder.create(state);
  op->erase();
  return success();
}

std::vector<std::string> simplify(StringRef text, MLIRContext &context) {
  OwningModule schedule = parseModule(text, context).value_or(nullptr);
  if (!schedule)
    return {};
  std::vector<std::string> simpler;
  // Says whether the edit leaves the schedule as it is.
  auto attempt = [&](Operation *op,
                     function_ref<LogicalResult(Operation *)> edit) {
    IRMapping mapping;
    OwningModule copy = cast<ModuleOp>((*schedule)->clone(mapping));
    if (failed(edit(mapping.lookup(op))))
      return false;
    eraseUnusedMatchers(*copy);
    if (!isValidDraft(*copy))
      return false;
    std::string result = printSchedule(*copy);
    if (result != text && !llvm::is_contained(simpler, result) &&
        parseModule(result, context).ok())
      simpler.push_back(result);
    return result == text;
  };

  SmallVector<Operation *> steps = stepsOf(*schedule);
  for (Operation *step : llvm::reverse(steps))
    attempt(step, bypass);
  for (Operation *step : steps) {
    attempt(step, dropLastTileSize);
    step->walk([&](Operation *op) {
      if (op != step && !llvm::hasSingleElement(*op->getBlock()))
        attempt(op, bypass);
      for (NamedAttribute attribute : op->getAttrDictionary()) {
        // These say how the op's operands and sizes are to be read.
        if (attribute.getName() == "operandSegmentSizes" ||
            isa<DenseBoolArrayAttr>(attribute.getValue()))
          continue;
        for (Attribute value : simplerValues(attribute.getValue())) {
          bool isDefault = attempt(op, [&](Operation *copy) {
            // Verifiers take some lists for granted.
            if (!value && isa<DenseI64ArrayAttr>(attribute.getValue()) &&
                attribute.getName().strref().starts_with("static_"))
              return failure();
            if (value)
              copy->setAttr(attribute.getName(), value);
            else
              resetAttribute(copy, attribute.getName());
            return success();
          });
          // A smaller number would lead back to the default, without end.
          if (isDefault)
            break;
        }
      }
    });
  }
  return simpler;
}

} // namespace passfuzz::dialects::transform
