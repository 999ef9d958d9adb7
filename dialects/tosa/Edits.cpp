//===- Edits.cpp - Repair, mutation and shrinking of any TOSA op ----------===//

#include "dialects/tosa/Edits.h"
#include "passfuzz/semantics/Constants.h"

#include "mlir/IR/TypeUtilities.h"

namespace passfuzz::dialects::tosa {

static Type elementsOf(Operation *op) {
  return getElementTypeOrSelf(op->getOperand(0));
}

bool onBools(Operation *op) { return elementsOf(op).isSignlessInteger(1); }
bool onNarrowIntegers(Operation *op) {
  return elementsOf(op).isSignlessInteger(8) ||
         elementsOf(op).isSignlessInteger(16);
}
bool onInt32(Operation *op) { return elementsOf(op).isSignlessInteger(32); }
bool onFloats(Operation *op) {
  return isa<FloatType>(elementsOf(op)) && ScalarType::of(elementsOf(op));
}

//===----------------------------------------------------------------------===//
// Constants
//===----------------------------------------------------------------------===//

Value makeZeroParameter(OpBuilder &builder, Type element) {
  return edit::makeConstant(
      builder, RankedTensorType::get({1}, element),
      edit::numbered(*ScalarType::of(element), {1}, [](int64_t) { return 0; }));
}

/// Shapes, unsigned tensors, and the tensors of a program that has TOSA ops.
static Value writeConstant(OpBuilder &builder, Type type,
                           const Tensor &contents) {
  Location loc = builder.getUnknownLoc();
  if (isa<shapeType>(type)) {
    auto indices =
        RankedTensorType::get(contents.shape, builder.getIndexType());
    return ConstShapeOp::create(
        builder, loc, type,
        cast<DenseIntElementsAttr>(toAttribute(contents, indices)));
  }
  auto tensor = dyn_cast<RankedTensorType>(type);
  if (!tensor || !tensor.getElementType().isIntOrFloat())
    return nullptr;
  auto function =
      builder.getBlock()->getParent()->getParentOfType<mlir::func::FuncOp>();
  bool isWanted =
      tensor.getElementType().isUnsignedInteger() ||
      (function && llvm::any_of(function.getOps(), [](Operation &op) {
         return isa_and_present<TosaDialect>(op.getDialect());
       }));
  return isWanted ? ConstOp::create(builder, loc, tensor,
                                    toAttribute(contents, tensor))
                  : Value();
}

//===----------------------------------------------------------------------===//
// Windows
//===----------------------------------------------------------------------===//

namespace {
/// A list of numbers that places the window of a convolution or a pool.
struct WindowAttribute {
  StringRef name;
  int64_t least;

  Dims in(Operation *op) const {
    return Dims(op->getAttrOfType<DenseI64ArrayAttr>(name).asArrayRef());
  }
  void set(Operation *op, ArrayRef<int64_t> numbers) const {
    op->setAttr(name, DenseI64ArrayAttr::get(op->getContext(), numbers));
  }
};
} // namespace

static SmallVector<WindowAttribute> windowAttributesOf(Operation *op) {
  constexpr WindowAttribute all[] = {{"pad", 0},
                                     {"out_pad", 0},
                                     {"stride", 1},
                                     {"dilation", 1},
                                     {"kernel", 1}};
  return llvm::filter_to_vector(all, [&](const WindowAttribute &window) {
    return op->hasAttr(window.name);
  });
}

static bool changeWindow(Operation *op, Mutation &mutation) {
  WindowAttribute window = mutation.random.pick(windowAttributesOf(op));
  Dims numbers = window.in(op);
  int64_t &number = numbers[mutation.random.below(numbers.size())];
  number = edit::nudge(number, mutation.random, window.least);
  window.set(op, numbers);
  return true;
}

static void offerSmallerWindows(Operation *op, Edits &edits) {
  for (WindowAttribute window : windowAttributesOf(op)) {
    auto offer = [&](const Dims &numbers) {
      edits.push_back([=](Case &c) {
        window.set(op, numbers);
        return edit::propagateShapes(*c.module);
      });
    };
    Dims old = window.in(op);
    offer(Dims(old.size(), window.least));
    for (size_t d = 0; d < old.size(); ++d) {
      for (int64_t smaller : edit::smallerThan(old[d], window.least)) {
        Dims numbers = old;
        numbers[d] = smaller;
        offer(numbers);
      }
    }
  }
}

void addWindowEdits(OpModel &model) {
  model.mutateBy(Change::Attribute, changeWindow);
  model.shrinkBy(Move::ShrinkWindow, offerSmallerWindows);
  model.cost = [](Operation *op) {
    Cost cost;
    for (const WindowAttribute &window : windowAttributesOf(op))
      for (int64_t number : window.in(op))
        cost.windows += edit::weigh(number);
    return cost;
  };
}

//===----------------------------------------------------------------------===//
// Axes and shapes
//===----------------------------------------------------------------------===//

static bool changeAxis(Operation *op, Mutation &mutation) {
  auto axis = op->getAttrOfType<IntegerAttr>("axis");
  auto type =
      axis ? dyn_cast<RankedTensorType>(op->getOperand(0).getType()) : nullptr;
  if (!type || type.getRank() < 2)
    return false;
  int64_t other =
      axis.getInt() + mutation.random.between(1, type.getRank() - 1);
  op->setAttr("axis", IntegerAttr::get(axis.getType(), other % type.getRank()));
  return true;
}

static LogicalResult dropAxis(Operation *op, int64_t axis) {
  auto along = op->getAttrOfType<IntegerAttr>("axis");
  if (!along || isa<ArgMaxOp>(op))
    return success(op->hasTrait<OpTrait::tosa::TosaElementwiseOperator>());
  op->setAttr("axis",
              IntegerAttr::get(along.getType(),
                               along.getInt() - (along.getInt() > axis)));
  return success(along.getInt() != axis);
}

static LogicalResult inferShapes(Operation *op, ShapeRule) {
  auto inferrer = dyn_cast<InferShapedTypeOpInterface>(op);
  if (!inferrer || op->getNumRegions())
    return success();
  SmallVector<ShapedTypeComponents> shapes;
  if (failed(inferrer.inferReturnTypeComponents(
          op->getContext(), std::nullopt, op->getOperands(),
          op->getDiscardableAttrDictionary(), op->getPropertiesStorage(),
          op->getRegions(), shapes)))
    return failure();
  for (auto [result, shape] : llvm::zip(op->getResults(), shapes))
    if (shape.hasRank() && failed(edit::refine(result, shape.getDims())))
      return failure();
  return success();
}

void addEdits(Registry &registry) {
  OpModel &any = registry.model("tosa");
  // The specification isolates its regions, though MLIR does not. It lists most
  // ops for both types of a pair, or for neither.
  any.is(OpModel::Isolated | OpModel::FewElementTypes);
  any.mutateBy(Change::Attribute, changeAxis);
  any.dropAxis = dropAxis;
  any.refit = inferShapes;
  any.addTraits = [](Operation *op, TraitWords &words) {
    if (!op->hasTrait<OpTrait::ConstantLike>() && !edit::isTerminator(op) &&
        !edit::has(op, OpModel::Glue))
      words.companions.insert(op->getName().getStringRef().str());
  };

  registry.add(ConstantWriter{writeConstant});
  registry.add(ParameterType{[](Type type) -> std::optional<Dims> {
    auto shape = dyn_cast<shapeType>(type);
    return shape ? std::optional(Dims{shape.getRank()}) : std::nullopt;
  }});
  for (StringRef flag : {"round", "inverse", "local_bound"})
    registry.add(Setting{flag, [](Operation *op) -> SmallVector<Attribute> {
                           if (!isa<TosaDialect>(op->getDialect()))
                             return {};
                           return {BoolAttr::get(op->getContext(), false),
                                   BoolAttr::get(op->getContext(), true)};
                         }});
  registry.add(Setting{
      "nan_mode", [](Operation *op) -> SmallVector<Attribute> {
        return {NanPropagationModeAttr::get(op->getContext(),
                                            NanPropagationMode::PROPAGATE),
                NanPropagationModeAttr::get(op->getContext(),
                                            NanPropagationMode::IGNORE)};
      }});
}

} // namespace passfuzz::dialects::tosa
