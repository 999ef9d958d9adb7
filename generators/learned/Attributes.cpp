//===- Attributes.cpp - Other values for attributes -----------------------===//

#include "generators/learned/Attributes.h"

#include "generators/learned/Types.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/IR/BuiltinDialect.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/StringExtras.h"

#include <cmath>

namespace passfuzz::learned {

constexpr int64_t longestList = 8, mostElements = 1 << 10;

static unsigned widthOf(Type type) {
  return type.isIndex() ? 64 : type.getIntOrFloatBitWidth();
}

static int64_t toInteger(const APInt &bits, Type type) {
  return type.isUnsignedInteger() || type.isInteger(1)
             ? bits.zextOrTrunc(64).getZExtValue()
             : bits.sextOrTrunc(64).getSExtValue();
}

/// Wrapped or rounded to fit.
static Attribute makeNumber(Type type, int64_t number) {
  if (isa<FloatType>(type))
    return FloatAttr::get(type, double(number));
  return IntegerAttr::get(
      type, APInt(64, number, /*isSigned=*/true).sextOrTrunc(widthOf(type)));
}

SmallVector<int64_t> integersIn(Attribute value) {
  SmallVector<int64_t> numbers;
  auto dense = dyn_cast<DenseIntElementsAttr>(value);
  if (auto integer = dyn_cast<IntegerAttr>(value);
      integer && !isa<BoolAttr>(value)) {
    numbers.push_back(toInteger(integer.getValue(), integer.getType()));
  } else if (auto longs = dyn_cast<DenseI64ArrayAttr>(value)) {
    llvm::append_range(numbers, longs.asArrayRef());
  } else if (auto ints = dyn_cast<DenseI32ArrayAttr>(value)) {
    llvm::append_range(numbers, ints.asArrayRef());
  } else if (dense && isa<TensorType>(dense.getType()) &&
             dense.getType().getRank() == 1 && dense.size() <= longestList) {
    for (const APInt &bits : dense)
      numbers.push_back(toInteger(bits, dense.getElementType()));
  } else if (auto array = dyn_cast<ArrayAttr>(value);
             array && llvm::all_of(array, llvm::IsaPred<IntegerAttr>)) {
    for (Attribute element : array)
      llvm::append_range(numbers, integersIn(element));
  }
  return numbers;
}

Attribute withIntegers(Attribute model, ArrayRef<int64_t> numbers) {
  MLIRContext *context = model.getContext();
  auto make = [&](Type type) {
    return llvm::map_to_vector(
        numbers, [&](int64_t number) { return makeNumber(type, number); });
  };
  if (auto integer = dyn_cast<IntegerAttr>(model))
    return makeNumber(integer.getType(), numbers.front());
  if (isa<DenseI64ArrayAttr>(model))
    return DenseI64ArrayAttr::get(context, numbers);
  if (isa<DenseI32ArrayAttr>(model))
    return DenseI32ArrayAttr::get(
        context, SmallVector<int32_t>(numbers.begin(), numbers.end()));
  if (auto array = dyn_cast<ArrayAttr>(model))
    return ArrayAttr::get(context, make(cast<IntegerAttr>(array[0]).getType()));
  Type element = cast<DenseElementsAttr>(model).getElementType();
  return DenseElementsAttr::get(RankedTensorType::get(numbers.size(), element),
                                make(element));
}

static Attribute convertNumber(Attribute number, Type type) {
  if (auto integer = dyn_cast<IntegerAttr>(number))
    return makeNumber(type, toInteger(integer.getValue(), integer.getType()));
  double real = cast<FloatAttr>(number).getValueAsDouble();
  return isa<FloatType>(type)
             ? FloatAttr::get(type, real)
             : makeNumber(type, std::abs(real) < 1e18 ? int64_t(real) : 0);
}

Attribute convertNumbers(TypedAttr value, Type type) {
  Type element = getElementTypeOrSelf(type);
  if (value.getType() == type)
    return value;
  if (!element.isIntOrIndexOrFloat() ||
      !getElementTypeOrSelf(value.getType()).isIntOrIndexOrFloat())
    return nullptr;
  auto dense = dyn_cast<DenseElementsAttr>(value);
  if (dense && dense.empty())
    return nullptr;
  auto elementAt = [&](int64_t offset) {
    return convertNumber(
        dense ? dense.getValues<Attribute>()[offset % dense.size()]
              : Attribute(value),
        element);
  };
  auto shaped = dyn_cast<ShapedType>(type);
  if (!shaped)
    return elementAt(0);
  if (!isa<RankedTensorType, VectorType>(type) || !shaped.hasStaticShape() ||
      shaped.getNumElements() > mostElements)
    return nullptr;
  return DenseElementsAttr::get(
      shaped,
      llvm::map_to_vector(llvm::seq(shaped.getNumElements()), elementAt));
}

namespace {
/// Draws values, and notes the boldest kind among them.
struct Drawer {
  int64_t integer(int64_t old, unsigned width);
  double real(double old);
  Attribute number(Attribute old);
  Attribute list(Attribute old);
  Attribute elements(DenseElementsAttr old);
  Attribute text(Attribute old);
  Attribute any(Attribute old);

  ArrayRef<int64_t> landmarks;
  ArrayRef<std::string> others;
  Random &random;
  StringRef kind = "other";
};
} // namespace

int64_t Drawer::integer(int64_t old, unsigned width) {
  width = std::clamp(width, 2u, 64u);
  uint64_t power = uint64_t(1) << random.below(
                       random.chance(0.7) ? std::min(width, 7u) : width);
  uint64_t landmark = landmarks.empty() ? old : random.pick(landmarks);
  uint64_t drawn = random.pick<uint64_t>(
      {0, 1, uint64_t(random.between(-1, 2)), uint64_t(random.between(0, 4)),
       uint64_t(random.between(2, 9)), uint64_t(random.between(-9, -1)),
       uint64_t(random.between(0, 33)), uint64_t(old) + random.pick({-1, 1}),
       -uint64_t(old), power, power + random.pick({-1, 1}), -power, landmark,
       landmark + random.pick({-1, 1}),
       random.chance(0.5) ? -landmark : landmark / 2 + 1,
       (uint64_t(1) << (random.pick({width, width, 8u, 16u, 32u}) - 1)) -
           random.below(2)});
  int64_t number = llvm::SignExtend64(drawn, width);
  kind = number > 256 || number < -256 ? "large"
         : number < 0                  ? "negative"
         : number == 0                 ? "zero"
         : number <= 4                 ? "small"
                                       : "medium";
  return number;
}

double Drawer::real(double old) {
  double number =
      random.chance(0.08)
          ? random.pick<double>({INFINITY, -INFINITY, NAN, 1e30, 1e-30})
          : random.pick<double>({0.0, -0.0, 1, -1, 2, 0.5, -old, old * 2,
                                 old + 1, random.between(-16, 16) / 4.0, 3,
                                 0.1});
  kind = !std::isfinite(number) ? "not finite"
         : number < 0           ? "negative"
         : number == 0          ? "zero"
                                : "small";
  return number;
}

Attribute Drawer::number(Attribute old) {
  if (auto flag = dyn_cast<BoolAttr>(old))
    return BoolAttr::get(old.getContext(), !flag.getValue());
  if (auto number = dyn_cast<FloatAttr>(old))
    return FloatAttr::get(number.getType(), real(number.getValueAsDouble()));
  Type type = cast<IntegerAttr>(old).getType();
  return makeNumber(type, integer(integersIn(old).front(), widthOf(type)));
}

Attribute Drawer::list(Attribute old) {
  SmallVector<int64_t> numbers = integersIn(old);
  size_t place = random.below(numbers.size());
  switch (random.below(6)) {
  case 0:
  case 1:
    random.shuffle(numbers);
    kind = "shuffled";
    break;
  case 2:
    if (random.chance(0.5))
      numbers.erase(numbers.begin() + place);
    else
      numbers.push_back(random.chance(0.5) ? numbers.size() : numbers[place]);
    kind = "length";
    break;
  default:
    numbers[place] = integer(numbers[place], 32);
  }
  return withIntegers(old, numbers);
}

Attribute Drawer::elements(DenseElementsAttr old) {
  if (old.empty() || old.size() > mostElements ||
      !old.getElementType().isIntOrIndexOrFloat())
    return nullptr;
  SmallVector<Attribute> all(old.getValues<Attribute>());
  if (random.chance(0.5))
    llvm::fill(all, number(all.front()));
  else
    for (size_t count = random.chance(0.5) ? 1 : all.size(),
                first = random.below(all.size());
         count > 0; --count)
      all[(first + count) % all.size()] =
          number(all[(first + count) % all.size()]);
  return DenseElementsAttr::get(old.getType(), all);
}

/// For an attribute of any dialect: another number in its text, or the word
/// that another value has in that place.
Attribute Drawer::text(Attribute old) {
  std::string original = textOf(old),
              other = others.empty() ? original : random.pick(others), fresh;
  SmallVector<StringRef> tokens = tokenize(original),
                         otherTokens = tokenize(other);
  SmallVector<size_t> places;
  for (auto [place, token] : llvm::enumerate(tokens))
    if (isNumber(token) || token == "true" || token == "false" ||
        (otherTokens.size() == tokens.size() && otherTokens[place] != token))
      places.push_back(place);
  if (places.empty())
    return nullptr;
  size_t place = random.pick(places);
  StringRef token = tokens[place];
  if (int64_t number; !token.getAsInteger(10, number))
    fresh = llvm::itostr(integer(number, 32));
  else if (double number; isNumber(token) && !token.getAsDouble(number))
    fresh = formatv("{0:e6}", real(number));
  else if (token == "true" || token == "false")
    fresh = token == "true" ? "false" : "true";
  else if (random.chance(0.8))
    fresh = otherTokens[place];
  else // The cases of a bit enum combine.
    fresh =
        (token + (kind = random.pick({"|", ","})) + otherTokens[place]).str();
  tokens[place] = fresh;
  return parseAttribute(llvm::join(tokens, ""), old.getContext());
}

Attribute Drawer::any(Attribute old) {
  if (isa<IntegerAttr, FloatAttr>(old))
    return number(old);
  if (auto dense = dyn_cast<DenseElementsAttr>(old);
      dense && (integersIn(old).empty() || random.chance(0.6)))
    return elements(dense);
  if (!integersIn(old).empty())
    return list(old);
  if (auto array = dyn_cast<ArrayAttr>(old); array && !array.empty()) {
    SmallVector<Attribute> all(array.getValue());
    Attribute &element = all[random.below(all.size())];
    if (isa<StringAttr>(element) || !(element = any(element)))
      return text(old);
    return ArrayAttr::get(old.getContext(), all);
  }
  if (auto map = dyn_cast<AffineMapAttr>(old);
      map && map.getValue().getNumResults() > 1 && random.chance(0.6)) {
    SmallVector<AffineExpr> results(map.getValue().getResults());
    random.shuffle(results);
    return AffineMapAttr::get(AffineMap::get(map.getValue().getNumDims(),
                                             map.getValue().getNumSymbols(),
                                             results, old.getContext()));
  }
  return isa<SymbolRefAttr, TypeAttr>(old) ? nullptr : text(old);
}

VariedAttribute vary(Attribute old, ArrayRef<int64_t> landmarks,
                     ArrayRef<std::string> others, Random &random) {
  Drawer drawer{landmarks, others, random};
  Attribute value = drawer.any(old);
  return {value == old ? nullptr : value, drawer.kind};
}

} // namespace passfuzz::learned
