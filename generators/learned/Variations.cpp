//===- Variations.cpp - Edits that a verifier may refuse ------------------===//

#include "generators/learned/Variations.h"

#include "generators/learned/Attributes.h"
#include "generators/learned/Types.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/IR/TypeUtilities.h"

namespace passfuzz::learned {

/// Behaviour changes at the program's own numbers, sizes and widths.
static SmallVector<int64_t> landmarksOf(func::FuncOp function) {
  SmallVector<int64_t> numbers;
  for (Operation *op : statementsIn(function)) {
    for (NamedAttribute setting : settingsOf(op))
      llvm::append_range(numbers, integersIn(setting.getValue()));
    for (Type type : TypeRange(op->getOperands().take_front(1))) {
      if (Type element = getElementTypeOrSelf(type); element.isInteger())
        numbers.push_back(element.getIntOrFloatBitWidth());
      std::string text = textOf(type);
      for (StringRef token : tokenize(text))
        if (int64_t number; !token.getAsInteger(10, number))
          numbers.push_back(number);
    }
  }
  return numbers;
}

LogicalResult varySetting(Editor &editor, Operation *op) {
  Random &random = editor.random;
  StringRef opName = op->getName().getStringRef();
  NamedAttrList settings = settingsOf(op);
  SmallVector<StringRef> names;
  if (auto known = editor.model.values.find(opName);
      known != editor.model.values.end())
    llvm::append_range(names, llvm::make_first_range(known->second));
  llvm::erase_if(names,
                 [](StringRef name) { return name.ends_with("SegmentSizes"); });
  if (names.empty())
    return failure();
  StringRef name = random.pick(names);
  ArrayRef<std::string> values = editor.model.valuesOf(opName, name);
  Attribute old = settings.get(name);

  VariedAttribute fresh;
  if (old && (isa<UnitAttr>(old) || random.chance(0.08))) {
    fresh.kind = "absent";
  } else {
    if (old && random.chance(0.75))
      fresh = vary(old, landmarksOf(editor.function), values, random);
    if (!fresh.value) {
      fresh = {parseAttribute(random.pick(values), op->getContext()), "known"};
      // A constant's type is that of its op.
      if (auto typed = dyn_cast_or_null<TypedAttr>(old);
          typed && llvm::is_contained(op->getResultTypes(), typed.getType()) &&
          isa_and_nonnull<IntegerAttr, FloatAttr, DenseIntOrFPElementsAttr>(
              fresh.value))
        fresh.value =
            convertNumbers(cast<TypedAttr>(fresh.value), typed.getType());
    }
    if (!fresh.value || fresh.value == old)
      return failure();
  }
  editor.note(op, name + " " + fresh.kind);
  return success(withSetting(op, name, fresh.value) != nullptr);
}

static LogicalResult applyRule(Editor &editor, const TypeRule &rule,
                               StringRef kind) {
  if (!rule)
    return failure();
  // Whether an op's numbers follow its element type is the op's own habit.
  auto habit = [&](Operation *op, bool follows) {
    return (op->getName().getStringRef() +
            (follows ? " numbers follow" : " numbers stay"))
        .str();
  };
  SmallVector<Operation *> bearers;
  for (Operation *op : statementsIn(editor.function)) {
    if (llvm::any_of(
            llvm::concat<Type>(op->getOperandTypes(), op->getResultTypes()),
            [&](Type type) { return rule(type) != type; }))
      editor.note(op, "type " + kind);
    if (op->getNumOperands() > 0 &&
        llvm::any_of(settingsOf(op), [&](NamedAttribute setting) {
          auto typed = dyn_cast<TypedAttr>(setting.getValue());
          return typed && rule(typed.getType()) != typed.getType();
        }))
      bearers.push_back(op);
  }
  bool follows = !bearers.empty() &&
                 editor.random.weighted(
                     {editor.model.trust(habit(bearers.front(), false)),
                      editor.model.trust(habit(bearers.front(), true))});
  if (editor.risks.size() == 1 && !bearers.empty())
    editor.risks.push_back(habit(bearers.front(), follows));
  return retype(editor.function, rule, follows);
}

LogicalResult adaptTypes(Editor &editor, Type from, Type to) {
  Type element = getElementTypeOrSelf(to);
  std::string kind = from.getTypeID() != to.getTypeID() &&
                             (isa<ShapedType>(from) || isa<ShapedType>(to))
                         ? "container"
                     : element == getElementTypeOrSelf(from) ? "shape"
                     : isBuiltinData(element)                ? textOf(element)
                     : isBuiltinData(from)                   ? "own"
                                                             : "parameter";
  return applyRule(editor, adapting(from, to), kind);
}

/// A user's op more often than an upstream one. Null if there is none.
static Operation *drawOp(Editor &editor) {
  SmallVector<Operation *> ops = statementsIn(editor.function);
  if (ops.empty())
    return nullptr;
  return ops[editor.random.weighted(llvm::map_to_vector(
      ops, [](Operation *op) { return isUserOp(op) ? 2.0 : 1.0; }))];
}

static SmallVector<Value> valuesOf(Operation *op) {
  SmallVector<Value> values(op->getOperands());
  llvm::append_range(values, op->getResults());
  return values;
}

LogicalResult varyTypes(Editor &editor) {
  Operation *op = drawOp(editor);
  if (!op || valuesOf(op).empty())
    return failure();
  Type type = editor.random.pick(valuesOf(op)).getType();
  if (!editor.model.types.empty() && editor.random.chance(0.25)) {
    Type other =
        parseType(editor.random.pick(editor.model.types), type.getContext());
    return other ? adaptTypes(editor, type, other) : failure();
  }
  auto [rule, kind] = drawTypeRule(type, editor.random);
  return applyRule(editor, rule, kind);
}

/// What conversions, broadcasts and concatenations allow.
static LogicalResult varyOneType(Editor &editor, Operation *op) {
  SmallVector<Value> values = valuesOf(op);
  if (values.empty())
    return failure();
  size_t place = editor.random.below(values.size());
  Value value = values[place];
  // No other op may be upset.
  if (place < op->getNumOperands()
          ? !value.hasOneUse() ||
                !llvm::is_contained(editor.function.getArguments(), value)
          : !llvm::all_of(value.getUsers(), llvm::IsaPred<func::ReturnOp>))
    return failure();
  auto [rule, kind] = drawTypeRule(value.getType(), editor.random);
  Type type = rule ? rule(value.getType()) : nullptr;
  if (!type || type == value.getType())
    return failure();
  editor.note(op, "value " + Twine(place) +
                      (isa<ShapedType>(type) && getElementTypeOrSelf(type) ==
                                                    getElementTypeOrSelf(value)
                           ? " shape"
                           : " element"));
  value.setType(type);
  return success();
}

static LogicalResult rename(Editor &editor, Operation *op) {
  SmallVector<StringRef> names;
  for (StringRef name : editor.model.otherOps)
    if (name.split('.').first == op->getName().getDialectNamespace() &&
        name != op->getName().getStringRef())
      names.push_back(name);
  if (names.empty())
    return failure();
  OperationName name(editor.random.pick(names), op->getContext());
  editor.note(op, "as " + name.getStringRef());
  // An outside tool would drop in silence what the other op does not have.
  return success(rebuild(op, name, {}) != nullptr);
}

static LogicalResult varyOperandCount(Editor &editor, Operation *op) {
  unsigned count = op->getNumOperands();
  if (count == 0 || op->getParentOp() != editor.function ||
      settingsOf(op).get("operandSegmentSizes"))
    return failure();
  bool adds = editor.random.chance(0.6);
  editor.note(op, adds ? "more operands" : "fewer operands");
  if (adds)
    op->insertOperands(count, addArgument(editor.function,
                                          op->getOperand(count - 1).getType()));
  else
    op->eraseOperand(count - 1);
  return success();
}

LogicalResult varyAtRandom(Editor &editor) {
  Operation *op = drawOp(editor);
  if (!op)
    return failure();
  switch (editor.random.weighted({9, 6, 2, 1, 0.6})) {
  case 0:
    return varySetting(editor, op);
  case 1:
    return varyTypes(editor);
  case 2:
    return varyOneType(editor, op);
  case 3:
    return rename(editor, op);
  default:
    return varyOperandCount(editor, op);
  }
}

} // namespace passfuzz::learned
