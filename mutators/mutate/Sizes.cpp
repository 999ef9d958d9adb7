//===- Sizes.cpp - Making static sizes dynamic ----------------------------===//

#include "generators/Editing.h"
#include "mutators/Reshape.h"
#include "mutators/mutate/Mutations.h"
#include "passfuzz/DynamicSizes.h"
#include "passfuzz/support/Verify.h"

namespace passfuzz::mutating {
using namespace edit;

namespace {
/// Goes through a program op by op. Each value keeps its static type for the
/// ops that cannot follow, and gains a dynamic form for those that can.
class SizeHider {
public:
  explicit SizeHider(SizeFilter hides) : hides(hides) {}

  LogicalResult follow(Operation *op);

private:
  Value dynamicFormOf(Value value);
  LogicalResult attempt(Operation *op, bool withOperands, SizeFilter results);

  SizeFilter hides;
  DenseMap<Value, Value> dynamicForms;
};
} // namespace

static Type hideIn(Type type, SizeFilter hides) {
  if (!isa<RankedTensorType, MemRefType>(type))
    return type;
  auto shaped = cast<ShapedType>(type);
  Dims sizes(shaped.getShape());
  std::ranges::replace_if(sizes, hides, ShapedType::kDynamic);
  return shaped.clone(sizes);
}

static Value writeCast(Value value, Type type) {
  OpBuilder builder(value.getContext());
  builder.setInsertionPointAfterValue(value);
  for (const DynamicSizes &dialect :
       Registry::of(value.getContext()).all<DynamicSizes>())
    if (Value result = dialect.cast(builder, type, value))
      return result;
  llvm_unreachable("tensors and buffers have casts");
}

Value SizeHider::dynamicFormOf(Value value) {
  Type type = hideIn(value.getType(), hides);
  Value &form = dynamicForms[value];
  if (!form)
    form = type == value.getType() || isParameter(value)
               ? value
               : writeCast(value, type);
  return form;
}

/// Fails, and leaves `op` as it was, unless it changes and still verifies.
LogicalResult SizeHider::attempt(Operation *op, bool withOperands,
                                 SizeFilter results) {
  SmallVector<Value> operands(op->getOperands());
  SmallVector<Type> types(op->getResultTypes());
  Attribute properties = op->getPropertiesAsAttribute();
  for (OpOperand &use : op->getOpOperands())
    if (withOperands)
      use.set(dynamicFormOf(use.get()));
  for (const DynamicSizes &dialect : entriesFor<DynamicSizes>(op))
    dialect.moveToOperands(op, results);
  for (Value result : op->getResults())
    result.setType(hideIn(result.getType(), results));
  bool isKept = (op->getOperands() != operands ||
                 op->getResultTypes() != TypeRange(types)) &&
                isValidDraft(op);

  for (auto [result, type] : llvm::zip_equal(op->getResults(), types)) {
    if (!isKept) {
      result.setType(type);
    } else if (result.getType() != type) {
      Value old = writeCast(result, type);
      result.replaceAllUsesExcept(old, old.getDefiningOp());
      dynamicForms[old] = result;
    }
  }
  if (!isKept) {
    op->setOperands(operands);
    if (properties)
      (void)op->setPropertiesFromAttribute(properties,
                                           [&] { return op->emitError(); });
  }
  return success(isKept);
}

static bool yieldsShapes(Operation *op) {
  return llvm::any_of(op->getRegions(), [](Region &region) {
    return !region.empty() && !region.back().empty() &&
           llvm::any_of(region.back().back().getOperandTypes(),
                        llvm::IsaPred<TensorType, BaseMemRefType>);
  });
}

LogicalResult SizeHider::follow(Operation *op) {
  // The verifier of such an op alone need not object.
  if (isConstant(op) || isTerminator(op) || isUnknown(op) ||
      isa<SymbolOpInterface, SymbolUserOpInterface>(op) || yieldsShapes(op))
    return failure();
  // A size of the result may follow from a hidden one, as a product does.
  auto all = [](int64_t size) { return size > 1; };
  auto none = [](int64_t) { return false; };
  bool hasHiddenOperand = llvm::any_of(op->getOperands(), [&](Value operand) {
    return dynamicFormOf(operand) != operand;
  });
  return success(succeeded(attempt(op, /*withOperands=*/true, hides)) ||
                 (hasHiddenOperand &&
                  (succeeded(attempt(op, /*withOperands=*/true, all)) ||
                   succeeded(attempt(op, /*withOperands=*/true, none)) ||
                   succeeded(attempt(op, /*withOperands=*/false, hides)))));
}

/// Lets the inputs choose the sizes that only a cast hides.
static void hideInArguments(func::FuncOp entry) {
  for (BlockArgument argument : entry.getArguments()) {
    if (!argument.hasOneUse() || !isa<ShapedType>(argument.getType()))
      continue;
    Operation *user = *argument.user_begin();
    if (!isa<CastOpInterface>(user) ||
        hideIn(argument.getType(), [](int64_t) { return true; }) !=
            hideIn(user->getResult(0).getType(), [](int64_t) { return true; }))
      continue;
    argument.setType(user->getResult(0).getType());
    user->replaceAllUsesWith(ValueRange(argument));
    user->erase();
  }
  updateFunctionType(entry);
}

LogicalResult hideSizes(Mutation &mutation) {
  SmallVector<int64_t> hidden;
  for (const Extent &extent : extentsOf(mutation.module))
    if (extent.kind == Shaped::TensorsAndBuffers && !extent.axis)
      hidden.push_back(extent.size);
  if (hidden.empty() || !mutation.entry)
    return failure();
  mutation.random.shuffle(hidden);
  hidden.truncate(mutation.random.between(1, hidden.size()));
  auto hides = [&](int64_t size) { return llvm::is_contained(hidden, size); };

  SizeHider hider(hides);
  bool hasChanged = false;
  for (Operation *op : opsIn(mutation.entry))
    hasChanged |= succeeded(hider.follow(op));
  removeDeadCode(mutation.module, mutation.entry);
  if (mutation.random.chance(0.5))
    hideInArguments(mutation.entry);
  return success(hasChanged);
}

} // namespace passfuzz::mutating
