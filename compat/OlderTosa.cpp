//===- OlderTosa.cpp - TOSA, to and from MLIR 19, 20 and 21 ---------------===//

#include "compat/OlderTosa.h"

#include "compat/OldSpellings.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/Dialect/Tosa/Utils/ConversionUtils.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"

namespace passfuzz::compat {

using Numbers = SmallVector<int64_t>;

namespace {
/// An operand that was an attribute up to the version `last`. An op's rows are
/// its last operands, in their order.
struct MovedOperand {
  StringRef op, attribute;
  enum Form {
    Shape,
    Multipliers,
    Shifts,
    Shift,
    InputZeroPoint,
    OutputZeroPoint
  } form;
  int last = 20;
};

/// Up to MLIR 20, the last two operands were the fields of `quantization_info`.
struct ZeroPoints {
  StringRef op, mnemonic, first, second;
};
} // namespace

constexpr MovedOperand movedOperands[] = {
    {"mul", "shift", MovedOperand::Shift, 19},
    {"tile", "multiples", MovedOperand::Shape, 19},
    {"reshape", "new_shape", MovedOperand::Shape},
    {"slice", "start", MovedOperand::Shape},
    {"slice", "size", MovedOperand::Shape},
    {"resize", "scale", MovedOperand::Shape},
    {"resize", "offset", MovedOperand::Shape},
    {"resize", "border", MovedOperand::Shape},
    {"rescale", "multiplier", MovedOperand::Multipliers},
    {"rescale", "shift", MovedOperand::Shifts},
    {"rescale", "input_zp", MovedOperand::InputZeroPoint},
    {"rescale", "output_zp", MovedOperand::OutputZeroPoint}};

constexpr ZeroPoints zeroPoints[] = {
    {"avg_pool2d", "unary_quant", "input_zp", "output_zp"},
    {"negate", "unary_quant", "input_zp", "output_zp"},
    {"matmul", "matmul_quant", "a_zp", "b_zp"},
    {"conv2d", "conv_quant", "input_zp", "weight_zp"},
    {"conv3d", "conv_quant", "input_zp", "weight_zp"},
    {"depthwise_conv2d", "conv_quant", "input_zp", "weight_zp"},
    {"transpose_conv2d", "conv_quant", "input_zp", "weight_zp"}};

/// Today's name, and that up to MLIR 20.
constexpr std::pair<StringRef, StringRef> renamedOps[] = {
    {"tosa.intdiv", "tosa.int_div"},
    {"tosa.reduce_product", "tosa.reduce_prod"}};

/// Up to MLIR 21 these were strings. Each comes with today's mnemonic.
constexpr std::pair<StringRef, StringRef> enums[] = {
    {"nan_mode", "nan_mode"},
    {"rounding_mode", "rounding_mode"},
    {"mode", "resize_mode"}};

static StringRef mnemonicOf(const OpParts &parts) {
  return parts.name.split('.').second;
}

static Type elementOf(const OpParts &parts, size_t operand) {
  return getElementTypeOrSelf(parts.operands[operand]);
}

static Type resultElement(const OpParts &parts) {
  return getElementTypeOrSelf(parts.resultTypes.front());
}

static Value constant(OpParts &parts, DenseElementsAttr value, bool isOld) {
  ImplicitLocOpBuilder &builder = parts.builder;
  if (!isOld)
    return tosa::ConstOp::create(builder, value.getType(), value);
  return builder
      .create(OperationState(
          builder.getLoc(), (foreignPrefix + "tosa.const").str(), {},
          value.getType(), builder.getNamedAttr("value", value)))
      ->getResult(0);
}

static Value constant(OpParts &parts, Type element, ArrayRef<int64_t> shape,
                      const Numbers &numbers, bool isOld) {
  auto type = RankedTensorType::get(shape, element);
  if (!element.isInteger())
    return constant(
        parts, cast<DenseElementsAttr>(parts.builder.getZeroAttr(type)), isOld);
  return constant(parts,
                  DenseElementsAttr::get(
                      type, llvm::map_to_vector(
                                numbers,
                                [&](int64_t number) {
                                  return APInt(64, number, /*isSigned=*/true)
                                      .sextOrTrunc(
                                          element.getIntOrFloatBitWidth());
                                })),
                  isOld);
}

/// Null unless `value` is a constant, in either spelling.
static DenseElementsAttr contentsOf(Value value) {
  Operation *op = value.getDefiningOp();
  if (!op || op->getNumOperands() > 0)
    return nullptr;
  return dyn_cast_or_null<DenseElementsAttr>(
      op->getAttr(op->hasAttr("values") ? "values" : "value"));
}

/// A float, or what is no constant, reads as a zero.
static Numbers numbersOf(Attribute attribute) {
  Numbers numbers;
  if (auto dense = dyn_cast_or_null<DenseIntElementsAttr>(attribute))
    for (const APInt &bits : dense)
      numbers.push_back(dense.getElementType().isUnsignedInteger()
                            ? bits.getZExtValue()
                            : bits.getSExtValue());
  else if (auto longs = dyn_cast_or_null<DenseI64ArrayAttr>(attribute))
    llvm::append_range(numbers, longs.asArrayRef());
  else if (auto ints = dyn_cast_or_null<DenseI32ArrayAttr>(attribute))
    llvm::append_range(numbers, ints.asArrayRef());
  else if (auto bytes = dyn_cast_or_null<DenseI8ArrayAttr>(attribute))
    llvm::append_range(numbers, bytes.asArrayRef());
  else if (auto integer = dyn_cast_or_null<IntegerAttr>(attribute))
    numbers.push_back(integer.getValue().getSExtValue());
  else
    numbers.push_back(0);
  return numbers;
}

static void reshapeConstant(OpParts &parts, size_t operand,
                            ArrayRef<int64_t> shape, bool isOld) {
  if (DenseElementsAttr contents = contentsOf(parts.operands[operand]);
      contents && contents.size() == 1)
    parts.operands[operand] = constant(
        parts, contents.reshape(contents.getType().clone(shape)), isOld);
}

//===--- To the older version ---===//

static void operandsToAttributes(OpParts &parts, int major) {
  Builder &b = parts.builder;
  for (const MovedOperand &moved : llvm::reverse(movedOperands)) {
    if (moved.op != mnemonicOf(parts) || major > moved.last)
      continue;
    Value operand = parts.operands.pop_back_val();
    Numbers numbers = numbersOf(contentsOf(operand));
    // The operand holds the bits of an unsigned zero point, and the attribute
    // its value.
    if (StringRef side = moved.attribute;
        side.consume_back("_zp") &&
        parts.properties.get((side + "_unsigned").str()) == b.getBoolAttr(true))
      numbers.front() &=
          llvm::maxUIntN(getElementTypeOrSelf(operand).getIntOrFloatBitWidth());
    parts.properties.set(
        moved.attribute,
        moved.form == MovedOperand::Shape
            ? Attribute(b.getDenseI64ArrayAttr(numbers))
        : moved.form == MovedOperand::Multipliers
            ? b.getDenseI32ArrayAttr(llvm::to_vector_of<int32_t>(numbers))
        : moved.form == MovedOperand::Shifts
            ? Attribute(
                  b.getDenseI8ArrayAttr(llvm::to_vector_of<int8_t>(numbers)))
        : moved.form == MovedOperand::Shift
            ? b.getI8IntegerAttr(numbers.front())
            : b.getI32IntegerAttr(numbers.front()));
  }
  for (const ZeroPoints &points : zeroPoints) {
    if (points.op != mnemonicOf(parts))
      continue;
    int64_t second =
                numbersOf(contentsOf(parts.operands.pop_back_val())).front(),
            first =
                numbersOf(contentsOf(parts.operands.pop_back_val())).front();
    // A convolution of integers had to have them.
    if (first || second ||
        (points.mnemonic == "conv_quant" && elementOf(parts, 0).isInteger()))
      parts.properties.set(
          "quantization_info",
          OpaqueAttr::get(b.getStringAttr(foreignPrefix + "tosa"),
                          formatv("{0}<{1} = {2}, {3} = {4}>", points.mnemonic,
                                  points.first, first, points.second, second)
                              .str(),
                          b.getNoneType()));
  }
}

void downgradeTosa(OpParts &parts, int major) {
  Builder &b = parts.builder;
  NamedAttrList &properties = parts.properties;
  for (StringRef name : llvm::make_first_range(enums))
    if (Attribute value = properties.get(name))
      properties.set(name,
                     b.getStringAttr(StringRef(formatv("{0}", value).str())
                                         .split('<')
                                         .second.drop_back()));
  if (major > 20)
    return;

  parts.isDropped = mnemonicOf(parts) == "const_shape" && parts.op->use_empty();
  operandsToAttributes(parts, major);
  parts.renameProperty("values", "value");
  if (Attribute mode = properties.erase("rounding_mode"))
    properties.set("double_round",
                   b.getBoolAttr(mode == b.getStringAttr("DOUBLE_ROUND")));
  if (mnemonicOf(parts) == "clamp") {
    for (std::string end : {"min", "max"}) {
      Attribute bound = properties.erase(end + "_val");
      auto integer = dyn_cast<IntegerAttr>(bound);
      properties.set(
          end + "_int",
          b.getI64IntegerAttr(!integer ? 0
                              : integer.getType().isUnsignedInteger()
                                  ? integer.getUInt()
                                  : integer.getValue().getSExtValue()));
      properties.set(end + "_fp", integer ? b.getF32FloatAttr(0) : bound);
    }
  } else if (mnemonicOf(parts) == "transpose") {
    Numbers order = numbersOf(properties.erase("perms"));
    parts.operands.push_back(
        constant(parts, b.getI32Type(), order.size(), order, /*isOld=*/true));
  } else if (mnemonicOf(parts) == "pad") {
    reshapeConstant(parts, 2, {}, /*isOld=*/true);
    if (Numbers padding = numbersOf(contentsOf(parts.operands[1]));
        major == 19 && padding.size() % 2 == 0)
      parts.operands[1] =
          constant(parts, b.getI64Type(), {int64_t(padding.size() / 2), 2},
                   padding, /*isOld=*/true);
  } else if (auto type = mnemonicOf(parts) == "transpose_conv2d"
                             ? dyn_cast<RankedTensorType>(
                                   parts.op->getResult(0).getType())
                             : nullptr) {
    properties.set(
        "out_shape",
        b.getDenseI64ArrayAttr(tosa::convertFromMlirShape(type.getShape())));
  }
  for (auto [now, then] : renamedOps)
    parts.name = parts.name == now ? then : parts.name;
  // It would refuse even the default values of these.
  if (major == 19)
    for (StringRef name : {"nan_mode", "input_unsigned", "output_unsigned"})
      properties.erase(name);
}

//===--- Back ---===//

static void attributesToOperands(OpParts &parts, int major) {
  Builder &b = parts.builder;
  for (const MovedOperand &moved : movedOperands) {
    if (moved.op != mnemonicOf(parts) || major > moved.last)
      continue;
    Numbers numbers = numbersOf(parts.properties.erase(moved.attribute));
    Type element =
        moved.form == MovedOperand::Multipliers
            ? b.getIntegerType(
                  parts.properties.get("scale32") == b.getBoolAttr(true) ? 32
                                                                         : 16)
        : moved.form == MovedOperand::InputZeroPoint  ? elementOf(parts, 0)
        : moved.form == MovedOperand::OutputZeroPoint ? resultElement(parts)
                                                      : b.getI8Type();
    parts.operands.push_back(
        moved.form == MovedOperand::Shape
            ? tosa::getTosaConstShape(parts.builder, numbers)
            : constant(parts, element, numbers.size(), numbers,
                       /*isOld=*/false));
  }
  for (const ZeroPoints &points : zeroPoints) {
    if (points.op != mnemonicOf(parts))
      continue;
    auto info = dyn_cast_or_null<OpaqueAttr>(
        parts.properties.erase("quantization_info"));
    Type types[] = {elementOf(parts, 0), points.mnemonic == "unary_quant"
                                             ? resultElement(parts)
                                             : elementOf(parts, 1)};
    StringRef fields[] = {points.first, points.second};
    for (auto [field, type] : llvm::zip_equal(fields, types)) {
      int64_t number = 0;
      if (info)
        info.getAttrData()
            .split((field + " = ").str())
            .second.consumeInteger(10, number);
      parts.operands.push_back(
          constant(parts, type, 1, {number}, /*isOld=*/false));
    }
  }
}

static void upgradeFrom20(OpParts &parts, int major) {
  Builder &b = parts.builder;
  NamedAttrList &properties = parts.properties;
  for (auto [now, then] : renamedOps)
    parts.name = parts.name == then ? now : parts.name;
  attributesToOperands(parts, major);
  parts.renameProperty("value", "values");
  properties.erase("out_shape");
  if (Attribute isDouble = properties.erase("double_round"))
    properties.set("rounding_mode",
                   b.getStringAttr(isDouble == b.getBoolAttr(true)
                                       ? "DOUBLE_ROUND"
                                       : "SINGLE_ROUND"));
  auto byDefault = [&](StringRef name, Attribute value) {
    if (!properties.get(name))
      properties.set(name, value);
  };
  if (mnemonicOf(parts) == "clamp") {
    for (std::string end : {"min", "max"}) {
      Attribute integer = properties.erase(end + "_int"),
                real = properties.erase(end + "_fp");
      if (Attribute bound =
              convertClampBound(integer, real, resultElement(parts)))
        properties.set(end + "_val", bound);
    }
  } else if (mnemonicOf(parts) == "transpose") {
    properties.set("perms",
                   b.getDenseI32ArrayAttr(llvm::to_vector_of<int32_t>(
                       numbersOf(contentsOf(parts.operands.pop_back_val())))));
  } else if (mnemonicOf(parts) == "pad") {
    if (major == 19)
      parts.operands[1] = tosa::getTosaConstShape(
          parts.builder, numbersOf(contentsOf(parts.operands[1])));
    int64_t zeroPoint = 0;
    if (auto info =
            dyn_cast_or_null<OpaqueAttr>(properties.erase("quantization_info")))
      info.getAttrData().split(" = ").second.consumeInteger(10, zeroPoint);
    if (parts.operands.size() == 2)
      parts.operands.push_back(constant(parts, elementOf(parts, 0), 1,
                                        {zeroPoint}, /*isOld=*/false));
    reshapeConstant(parts, 2, 1, /*isOld=*/false);
  } else if (mnemonicOf(parts) == "mul") {
    if (parts.operands.size() == 2)
      parts.operands.push_back(
          constant(parts, b.getI8Type(), 1, {0}, /*isOld=*/false));
    reshapeConstant(parts, 2, 1, /*isOld=*/false);
  } else if (mnemonicOf(parts) == "rescale") {
    byDefault("input_unsigned", b.getBoolAttr(false));
    byDefault("output_unsigned", b.getBoolAttr(false));
  } else if (parts.name.contains("conv")) {
    byDefault("acc_type", TypeAttr::get(resultElement(parts).isInteger()
                                            ? resultElement(parts)
                                            : b.getF32Type()));
  }
}

void upgradeTosa(OpParts &parts, int major) {
  if (major <= 20)
    upgradeFrom20(parts, major);
  for (auto [name, mnemonic] : enums)
    if (auto word = dyn_cast_or_null<StringAttr>(parts.properties.get(name)))
      if (Attribute value = parseAttribute(
              formatv("#tosa.{0}<{1}>", mnemonic, word.getValue()).str(),
              word.getContext()))
        parts.properties.set(name, value);
}

} // namespace passfuzz::compat
