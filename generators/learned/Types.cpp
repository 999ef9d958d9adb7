//===- Types.cpp - Other sizes and element types --------------------------===//

#include "generators/learned/Types.h"

#include "generators/learned/Attributes.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/IR/BuiltinDialect.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

#include <set>

namespace passfuzz::learned {

using Shape = SmallVector<int64_t>;

bool isNumber(StringRef token) {
  token.consume_front("-");
  return !token.empty() && llvm::isDigit(token.front());
}

SmallVector<StringRef> tokenize(StringRef text) {
  SmallVector<StringRef> tokens;
  while (!text.empty()) {
    size_t length = 1;
    bool followsSize =
        !tokens.empty() && (isNumber(tokens.back()) || tokens.back() == "?");
    if (isNumber(text)) {
      length = text.find_first_not_of("0123456789", 1);
      if (text.substr(length).starts_with("."))
        length = text.find_first_not_of("0123456789eE+-", length + 1);
    } else if ((llvm::isAlpha(text.front()) || text.front() == '_') &&
               !(followsSize && text.front() == 'x')) {
      length =
          text.find_if_not([](char c) { return llvm::isAlnum(c) || c == '_'; });
    }
    tokens.push_back(text.take_front(length));
    text = text.substr(length);
  }
  return tokens;
}

TypeRule replacingToken(std::string from, std::string to) {
  return [=](Type type) {
    std::string text = textOf(type);
    SmallVector<StringRef> tokens = tokenize(text);
    if (!llvm::is_contained(tokens, from))
      return type;
    llvm::replace(tokens, StringRef(from), StringRef(to));
    return parseType(llvm::join(tokens, ""), type.getContext());
  };
}

/// Null if no such type is valid.
static Type shapedLike(ShapedType type, ArrayRef<int64_t> shape, Type element) {
  auto memRef = dyn_cast<MemRefType>(type);
  auto tensor = dyn_cast<RankedTensorType>(type);
  auto vector = dyn_cast<VectorType>(type);
  if (llvm::any_of(shape, [](int64_t size) {
        return size < 0 && ShapedType::isStatic(size);
      }))
    return nullptr;
  if (memRef && memRef.getLayout().isIdentity() &&
      BaseMemRefType::isValidElementType(element))
    return MemRefType::get(shape, element, MemRefLayoutAttrInterface(),
                           memRef.getMemorySpace());
  if (tensor && !tensor.getEncoding() &&
      TensorType::isValidElementType(element))
    return RankedTensorType::get(shape, element);
  if (vector && !vector.isScalable() &&
      VectorType::isValidElementType(element) &&
      llvm::all_of(shape, [](int64_t size) { return size > 0; }))
    return VectorType::get(shape, element);
  return nullptr;
}

static ShapedType rankedOrNull(Type type) {
  auto shaped = dyn_cast<ShapedType>(type);
  return shaped && shaped.hasRank() ? shaped : nullptr;
}

static TypeRule reshaping(std::function<void(Shape &)> change) {
  return [=](Type type) {
    ShapedType shaped = rankedOrNull(type);
    if (!shaped)
      return type;
    Shape shape(shaped.getShape());
    change(shape);
    return shapedLike(shaped, shape, shaped.getElementType());
  };
}

TypeRule adapting(Type from, Type to) {
  return [=](Type type) -> Type {
    if (type == from)
      return to;
    Type element = getElementTypeOrSelf(type);
    if (element == getElementTypeOrSelf(from))
      element = getElementTypeOrSelf(to);
    ShapedType shaped = rankedOrNull(type), old = rankedOrNull(from),
               fresh = rankedOrNull(to);
    if (!shaped)
      return isa<ShapedType>(type) ? type : element;
    if (!old || shaped.getShape() != old.getShape())
      return shapedLike(shaped, shaped.getShape(), element);
    return fresh ? shapedLike(shaped, fresh.getShape(), element) : element;
  };
}

std::pair<TypeRule, StringRef> drawTypeRule(Type type, Random &random) {
  auto drawSize = [&] {
    return random.pick<int64_t>({1, 1, 2, 2, 3, 3, 4, 4, 5, 6, 7, 8});
  };
  ShapedType shaped = rankedOrNull(type);
  if (shaped && random.chance(0.6)) {
    Shape old(shaped.getShape()), fresh = old;
    size_t way = old.empty() ? 0 : random.below(7);
    int64_t size = drawSize();
    if (way >= 4) {
      int64_t from = random.pick(old);
      if (way == 6 && random.chance(0.3))
        return {reshaping([=](Shape &shape) {
                  llvm::replace(shape, from, int64_t(ShapedType::kDynamic));
                }),
                "dynamic"};
      return {
          reshaping([=](Shape &shape) { llvm::replace(shape, from, size); }),
          "size"};
    }
    // With equal sizes, any axis and any permutation fits the same result.
    if (way == 3)
      return {reshaping([=](Shape &shape) {
                llvm::fill(shape, std::min<int64_t>(size, 3));
              }),
              "square"};
    if (way == 2)
      fresh[random.below(fresh.size())] = size;
    else if (way == 1)
      fresh.erase(fresh.begin() + random.below(fresh.size()));
    else if (old.size() < 4)
      fresh.insert(fresh.begin() + random.below(fresh.size() + 1),
                   std::min<int64_t>(size, 3));
    return {
        reshaping([=](Shape &shape) { shape = shape == old ? fresh : shape; }),
        way == 2 ? "one size" : "rank"};
  }

  constexpr StringLiteral integers[] = {"i8",  "i16", "i32", "i64",  "i8",
                                        "i32", "i1",  "ui8", "index"},
                          floats[] = {"f32", "f64", "f16", "bf16", "f32"};
  std::string text = textOf(getElementTypeOrSelf(type));
  SmallVector<StringRef> tokens = tokenize(text);
  auto isScalar = [&](StringRef token) {
    StringRef width = token.ltrim("usibf");
    return token == "index" || (width != token && isNumber(width));
  };
  llvm::erase_if(tokens, [&](StringRef token) {
    return !isNumber(token) && !isScalar(token);
  });
  if (tokens.empty())
    return {};
  StringRef token = random.pick(tokens);
  if (int64_t number; !token.getAsInteger(10, number)) {
    number = random.chance(0.5)
                 ? number + random.pick({-1, 1})
                 : random.pick({0, 1, 2, 3, 4, 5, 7, 8, 15, 16, 31, 32});
    Type old = getElementTypeOrSelf(type),
         fresh = replacingToken(token.str(), llvm::itostr(number))(old);
    return {fresh ? adapting(old, fresh) : nullptr, "parameter"};
  }
  if (!isScalar(token))
    return {};
  bool toFloat = token.contains('f') != random.chance(0.25);
  StringRef fresh = toFloat ? random.pick(floats) : random.pick(integers);
  return {replacingToken(token.str(), fresh.str()), fresh};
}

/// Gives each setting of each op what `change` makes of it.
static LogicalResult
changeSettings(func::FuncOp function,
               function_ref<Attribute(Operation *, Attribute)> change) {
  for (Operation *op : statementsIn(function)) {
    NamedAttrList old = settingsOf(op), fresh;
    for (NamedAttribute setting : old) {
      Attribute value = change(op, setting.getValue());
      if (!value)
        return failure();
      fresh.append(setting.getName(), value);
    }
    if (fresh != old && !rebuild(op, op->getName(), fresh))
      return failure();
  }
  return success();
}

LogicalResult retype(func::FuncOp function, const TypeRule &rule,
                     bool convertsSettings) {
  SmallVector<Value> values;
  function.walk([&](Block *block) {
    llvm::append_range(values, block->getArguments());
    for (Operation &op : *block)
      llvm::append_range(values, op.getResults());
  });
  llvm::MapVector<Type, Type> replacements;
  for (Value value : values)
    if (!replacements.contains(value.getType()) &&
        !(replacements[value.getType()] = rule(value.getType())))
      return failure();
  if (llvm::all_of(replacements,
                   [](auto pair) { return pair.first == pair.second; }))
    return failure();

  // Values first keep their types, which tell a constant from a setting.
  if (failed(changeSettings(
          function, [&](Operation *op, Attribute value) -> Attribute {
            if (auto type = dyn_cast<TypeAttr>(value))
              return rule(type.getValue())
                         ? TypeAttr::get(rule(type.getValue()))
                         : nullptr;
            auto typed = dyn_cast<TypedAttr>(value);
            if (!isa<IntegerAttr, FloatAttr, DenseIntOrFPElementsAttr>(value) ||
                !(op->getNumOperands() == 0
                      ? llvm::is_contained(op->getResultTypes(),
                                           typed.getType()) ||
                            convertsSettings
                      : convertsSettings))
              return value;
            Type type = rule(typed.getType());
            return type ? convertNumbers(typed, type) : nullptr;
          })))
    return failure();
  function.walk([&](Block *block) {
    for (Value value : block->getArguments())
      value.setType(replacements.lookup(value.getType()));
    for (Operation &op : *block)
      for (Value value : op.getResults())
        value.setType(replacements.lookup(value.getType()));
  });
  updateType(function);
  return success();
}

LogicalResult makeSizesSmall(func::FuncOp function) {
  constexpr int64_t mostElements = 128, smallSize = 2;
  std::set<int64_t> sizes;
  bool isLarge = false;
  function.walk([&](Operation *op) {
    for (Type type :
         llvm::concat<Type>(op->getOperandTypes(), op->getResultTypes())) {
      double elements = 1;
      for (int64_t size : rankedOrNull(type) ? rankedOrNull(type).getShape()
                                             : ArrayRef<int64_t>()) {
        elements *= std::max<int64_t>(size, 1);
        if (size > smallSize)
          sizes.insert(size);
      }
      isLarge |= elements > mostElements;
    }
  });
  auto shrink = [&](Shape &numbers) {
    for (int64_t &number : numbers)
      if (auto found = sizes.find(number); found != sizes.end())
        number = smallSize + 1 + std::distance(sizes.begin(), found);
  };
  if (!isLarge ||
      failed(retype(function, reshaping(shrink), /*convertsSettings=*/false)))
    return failure();
  return changeSettings(function, [&](Operation *, Attribute value) {
    Shape numbers = integersIn(value), old = numbers;
    shrink(numbers);
    // Small numbers are more likely axes than sizes.
    return numbers == old || *llvm::max_element(old) < 6
               ? value
               : withIntegers(value, numbers);
  });
}

/// The shapes that an op may make of `from`, given a list of numbers.
static void guessShapes(const Shape &from, const Shape &numbers,
                        SmallVectorImpl<Shape> &shapes) {
  int64_t rank = from.size();
  if (llvm::all_of(numbers, [&](int64_t axis) {
        return -rank <= axis && axis < rank;
      })) {
    Shape picked, dropped, collapsed = from, doubled = from;
    for (int64_t axis : numbers) {
      picked.push_back(from[(axis + rank) % rank]);
      collapsed[(axis + rank) % rank] = 1;
      doubled[(axis + rank) % rank] = 2 * std::max<int64_t>(picked.back(), 0);
    }
    for (int64_t axis = 0; axis < rank; ++axis)
      if (!llvm::is_contained(numbers, axis) &&
          !llvm::is_contained(numbers, axis - rank))
        dropped.push_back(from[axis]);
    shapes.append({picked, dropped, collapsed, doubled});
  }
  if (llvm::any_of(
          numbers,
          [](int64_t number) { return number < -64 || number > 64; }) ||
      ShapedType::isDynamicShape(from))
    return;
  shapes.push_back(numbers);
  if (numbers.size() != from.size() && numbers.size() != 1)
    return;
  Shape sum = from, difference = from, product = from;
  for (auto [axis, number] :
       llvm::enumerate(ArrayRef(numbers).take_front(rank))) {
    sum[axis] += number;
    difference[axis] -= number;
    product[axis] *= number;
  }
  shapes.append({sum, difference, product});
}

SmallVector<Type> guessResultTypes(Operation *op) {
  if (op->getNumResults() == 0)
    return {};
  llvm::SetVector<Type> types;
  ShapedType result = rankedOrNull(op->getResult(0).getType());
  SmallVector<Shape> shapes;
  if (ShapedType source = op->getNumOperands()
                              ? rankedOrNull(op->getOperand(0).getType())
                              : nullptr;
      source && result) {
    for (NamedAttribute setting : settingsOf(op))
      if (Shape numbers = integersIn(setting.getValue()); !numbers.empty())
        guessShapes(Shape(source.getShape()), numbers, shapes);
  }
  if (auto inference = dyn_cast<InferTypeOpInterface>(op))
    if (SmallVector<Type> inferred;
        succeeded(inference.inferReturnTypes(
            op->getContext(), std::nullopt, op->getOperands(),
            op->getRawDictionaryAttrs(), op->getPropertiesStorage(),
            op->getRegions(), inferred)) &&
        !inferred.empty())
      types.insert(inferred.front());
  for (const Shape &shape : shapes)
    if (Type type = shapedLike(result, shape, result.getElementType()))
      types.insert(type);
  types.remove(op->getResult(0).getType());
  return SmallVector<Type>(types.getArrayRef());
}

} // namespace passfuzz::learned
