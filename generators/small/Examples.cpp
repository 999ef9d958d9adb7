//===- Examples.cpp - Single ops, as programs have used them --------------===//

#include "generators/small/Examples.h"

#include "generators/Editing.h"
#include "generators/learned/Fragments.h"
#include "generators/learned/Generic.h"
#include "passfuzz/support/Verify.h"
#include "semantics/Entries.h"

#include "mlir/Dialect/Utils/StructuredOpsUtils.h"
#include "mlir/IR/BuiltinDialect.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Interfaces/DestinationStyleOpInterface.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/Support/xxhash.h"

#include <bit>

namespace passfuzz::small {

Kinds kindOf(Type type) {
  constexpr unsigned classes = 16, builtinClasses = 4;
  unsigned container = isa<VectorType>(type)       ? 1
                       : isa<TensorType>(type)     ? 2
                       : isa<BaseMemRefType>(type) ? 3
                                                   : 0;
  Type element = getElementTypeOrSelf(type);
  unsigned kind =
      element.isInteger(1)  ? 0
      : element.isInteger() ? 1
      : element.isIndex()   ? 2
      : element.isFloat()
          ? 3
          : builtinClasses +
                llvm::xxh3_64bits(element.getAbstractType().getName()) %
                    (classes - builtinClasses);
  return Kinds(1) << (container * classes + kind);
}

Kinds inAnyContainer(Kinds kinds) {
  kinds |= std::rotl(kinds, 16);
  return kinds | std::rotl(kinds, 32);
}

SmallVector<Value, 4> inputsOf(Operation *op) {
  SetVector<Value> inputs(op->operand_begin(), op->operand_end());
  getUsedValuesDefinedAbove(op->getRegions(), inputs);
  return {inputs.begin(), inputs.end()};
}

bool isFixed(Value input, Operation *user) {
  Operation *origin = input.getDefiningOp();
  // A user's op may want a constant, though nothing says so.
  return edit::isParameter(input) ||
         (origin && origin->getNumOperands() == 0 && edit::isUnknown(user));
}

bool isStatement(OperationName name) {
  return !name.hasTrait<OpTrait::IsTerminator>() &&
         !name.hasInterface<SymbolOpInterface>() &&
         !name.hasInterface<CallOpInterface>();
}

/// A small program has one function, and no other symbol.
static bool canStandAlone(Operation *op) {
  constexpr int mostNestedOps = 16;
  int count = 0;
  auto check = [&](Operation *part) {
    bool namesSymbol =
        llvm::any_of(part->getName().getAttributeNames(), [&](StringAttr name) {
          return isa_and_present<SymbolRefAttr>(part->getAttr(name));
        });
    return namesSymbol || ++count > mostNestedOps ? WalkResult::interrupt()
                                                  : WalkResult::advance();
  };
  return isStatement(op->getName()) && !isFunctionLike(op) &&
         !op->walk(check).wasInterrupted();
}

static size_t hashForm(const Example &example) {
  Operation *op = example.op;
  llvm::hash_code form =
      llvm::hash_combine(example.takes, example.gives, op->getNumOperands());
  for (Type type :
       llvm::concat<Type>(op->getOperandTypes(), op->getResultTypes()))
    if (auto shaped = dyn_cast<ShapedType>(type); shaped && shaped.hasRank())
      for (int64_t size : shaped.getShape())
        form = llvm::hash_combine(form, ShapedType::isDynamic(size));
  for (NamedAttribute setting : learned::settingsOf(op))
    if (Attribute value = setting.getValue();
        isa<UnitAttr, BoolAttr, StringAttr, OpaqueAttr>(value) ||
        !isa<BuiltinDialect>(value.getDialect()))
      form = llvm::hash_combine(form, setting);
  return form;
}

static void keep(Example example, std::vector<Example> &stock, Random &random) {
  constexpr size_t mostExamples = 48;
  if (stock.size() < mostExamples)
    return stock.push_back(std::move(example));
  // Of two, the one whose form is the commoner makes room.
  auto alike = [&](const Example *one) {
    return std::ranges::count(stock, one->form, &Example::form);
  };
  Example *first = &stock[random.below(stock.size())],
          *second = &stock[random.below(stock.size())];
  Example *victim = alike(first) >= alike(second) ? first : second;
  if (alike(victim) >= alike(&example))
    *victim = std::move(example);
}

/// A program that has `op` with buffers for its tensors. Null unless `op` has
/// such a form.
static OwningModule onBuffers(Operation *op) {
  auto isTensor = llvm::IsaPred<RankedTensorType>;
  if (!isa<DestinationStyleOpInterface>(op) || edit::isUnknown(op) ||
      op->getNumResults() == 0 || !llvm::all_of(op->getResultTypes(), isTensor))
    return nullptr;
  OwningModule module = learned::makeEmptyFunction(op->getContext());
  func::FuncOp function = learned::functionOf(*module);
  OpBuilder builder(&function.front().back());
  IRMapping mapping;
  for (Value input : inputsOf(op)) {
    Type type = input.getType();
    if (auto tensor = dyn_cast<RankedTensorType>(type))
      type = MemRefType::get(tensor.getShape(), tensor.getElementType());
    if (Operation *origin = input.getDefiningOp();
        edit::isConstant(origin) && type == input.getType())
      builder.clone(*origin, mapping);
    else
      mapping.map(input, learned::addArgument(function, type));
  }
  Operation *copy = builder.clone(*op, mapping);
  mlir::clone(builder, copy, TypeRange(), copy->getOperands());
  copy->erase();
  learned::updateType(function);
  return isValidDraft(*module) ? std::move(module) : nullptr;
}

void Examples::add(Example::Source given, Random &random) {
  constexpr double bufferShare = 0.2;
  auto source = std::make_shared<const Example::Source>(std::move(given));
  for (Operation *op : learned::statementsIn(source->module.get())) {
    if (!canStandAlone(op))
      continue;
    Example example{source, op, inputsOf(op)};
    bool isLeaf = example.inputs.empty();
    llvm::erase_if(example.inputs,
                   [&](Value input) { return isFixed(input, op); });
    for (Value input : example.inputs)
      example.takes |= kindOf(input.getType());
    for (Type type : op->getResultTypes())
      example.gives |= kindOf(type);
    example.form = hashForm(example);
    if (isLeaf && op->getNumResults() == 1 && edit::isUnknown(op))
      keep(example, leaves[op->getResult(0).getType()], random);
    keep(std::move(example), byOp[op->getName().getStringRef()], random);
    if (OwningModule twin =
            random.chance(bufferShare) ? onBuffers(op) : nullptr)
      add({std::move(twin), source->features}, random);
  }
}

ArrayRef<Example> Examples::of(StringRef op) const {
  auto found = byOp.find(op);
  return found == byOp.end() ? ArrayRef<Example>() : ArrayRef(found->second);
}

ArrayRef<Example> Examples::leavesOf(Type type) const {
  auto found = leaves.find(type);
  return found == leaves.end() ? ArrayRef<Example>() : ArrayRef(found->second);
}

Kinds kindsOf(ArrayRef<Example> examples, Kinds Example::*side) {
  Kinds kinds = 0;
  for (const Example &example : examples)
    kinds |= example.*side;
  return kinds;
}

} // namespace passfuzz::small
