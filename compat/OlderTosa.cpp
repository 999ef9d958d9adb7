//===- OlderTosa.cpp - TOSA, to and from MLIR 19, 20 and 21 ---------------===//

// On the way, an op in its old form is an unregistered op of the dialect
// `old_tosa`, and has its properties as plain attributes.

#include "compat/OlderTosa.h"

#include "compat/OldSpellings.h"
#include "passfuzz/support/Context.h"

#include "absl/strings/str_replace.h"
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

/// An op while it is respelled.
struct Parts {
  explicit Parts(Operation *op)
      : builder(op->getLoc(), op), op(op), name(op->getName().stripDialect()),
        operands(op->getOperands()), attributes(op->getAttrDictionary()) {}

  Type elementOf(size_t operand) const {
    return getElementTypeOrSelf(operands[operand]);
  }
  Type resultElement() const { return getElementTypeOrSelf(op->getResult(0)); }
  void rename(StringRef from, StringRef to) {
    if (Attribute value = attributes.erase(from))
      attributes.set(to, value);
  }
  Value constant(DenseElementsAttr value, bool isOld);
  Value constant(Type element, ArrayRef<int64_t> shape, const Numbers &numbers,
                 bool isOld);
  void replace(StringRef dialect);

  ImplicitLocOpBuilder builder;
  Operation *op;
  StringRef name;
  SmallVector<Value> operands;
  NamedAttrList attributes;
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
    {"intdiv", "int_div"}, {"reduce_product", "reduce_prod"}};

/// Up to MLIR 21 these were strings. Each comes with today's mnemonic.
constexpr std::pair<StringRef, StringRef> enums[] = {
    {"nan_mode", "nan_mode"},
    {"rounding_mode", "rounding_mode"},
    {"mode", "resize_mode"}};

Value Parts::constant(DenseElementsAttr value, bool isOld) {
  if (!isOld)
    return tosa::ConstOp::create(builder, value.getType(), value);
  return builder
      .create(OperationState(op->getLoc(), "old_tosa.const", {},
                             value.getType(),
                             builder.getNamedAttr("value", value)))
      ->getResult(0);
}

Value Parts::constant(Type element, ArrayRef<int64_t> shape,
                      const Numbers &numbers, bool isOld) {
  auto type = RankedTensorType::get(shape, element);
  if (!element.isInteger())
    return constant(cast<DenseElementsAttr>(builder.getZeroAttr(type)), isOld);
  return constant(DenseElementsAttr::get(
                      type, llvm::map_to_vector(
                                numbers,
                                [&](int64_t number) {
                                  return APInt(64, number, /*isSigned=*/true)
                                      .sextOrTrunc(
                                          element.getIntOrFloatBitWidth());
                                })),
                  isOld);
}

void Parts::replace(StringRef dialect) {
  OperationState state(op->getLoc(), (dialect + "." + name).str(), operands,
                       op->getResultTypes(), attributes);
  for (Region &region : op->getRegions())
    state.addRegion()->takeBody(region);
  op->replaceAllUsesWith(builder.create(state));
  op->erase();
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

static void reshapeConstant(Parts &parts, size_t operand,
                            ArrayRef<int64_t> shape, bool isOld) {
  if (DenseElementsAttr contents = contentsOf(parts.operands[operand]);
      contents && contents.size() == 1)
    parts.operands[operand] = parts.constant(
        contents.reshape(contents.getType().clone(shape)), isOld);
}

//===--- To the older version ---===//

static void operandsToAttributes(Parts &parts, int major) {
  Builder &b = parts.builder;
  for (const MovedOperand &moved : llvm::reverse(movedOperands)) {
    if (moved.op != parts.name || major > moved.last)
      continue;
    Value operand = parts.operands.pop_back_val();
    Numbers numbers = numbersOf(contentsOf(operand));
    // The operand holds the bits of an unsigned zero point, and the attribute
    // its value.
    if (StringRef side = moved.attribute;
        side.consume_back("_zp") &&
        parts.attributes.get((side + "_unsigned").str()) == b.getBoolAttr(true))
      numbers.front() &=
          llvm::maxUIntN(getElementTypeOrSelf(operand).getIntOrFloatBitWidth());
    parts.attributes.set(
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
    if (points.op != parts.name)
      continue;
    int64_t second =
                numbersOf(contentsOf(parts.operands.pop_back_val())).front(),
            first =
                numbersOf(contentsOf(parts.operands.pop_back_val())).front();
    // A convolution of integers had to have them.
    if (first || second ||
        (points.mnemonic == "conv_quant" && parts.elementOf(0).isInteger()))
      parts.attributes.set(
          "quantization_info",
          OpaqueAttr::get(b.getStringAttr("old_tosa"),
                          formatv("{0}<{1} = {2}, {3} = {4}>", points.mnemonic,
                                  points.first, first, points.second, second)
                              .str(),
                          b.getNoneType()));
  }
}

static void downgrade(Parts &parts, int major) {
  Builder &b = parts.builder;
  NamedAttrList &attributes = parts.attributes;
  for (StringRef name : llvm::make_first_range(enums))
    if (Attribute value = attributes.get(name))
      attributes.set(name,
                     b.getStringAttr(StringRef(formatv("{0}", value).str())
                                         .split('<')
                                         .second.drop_back()));
  if (major > 20)
    return;

  operandsToAttributes(parts, major);
  parts.rename("values", "value");
  if (Attribute mode = attributes.erase("rounding_mode"))
    attributes.set("double_round",
                   b.getBoolAttr(mode == b.getStringAttr("DOUBLE_ROUND")));
  if (parts.name == "clamp") {
    for (std::string end : {"min", "max"}) {
      Attribute bound = attributes.erase(end + "_val");
      auto integer = dyn_cast<IntegerAttr>(bound);
      attributes.set(
          end + "_int",
          b.getI64IntegerAttr(!integer ? 0
                              : integer.getType().isUnsignedInteger()
                                  ? integer.getUInt()
                                  : integer.getValue().getSExtValue()));
      attributes.set(end + "_fp", integer ? b.getF32FloatAttr(0) : bound);
    }
  } else if (parts.name == "transpose") {
    Numbers order = numbersOf(attributes.erase("perms"));
    parts.operands.push_back(
        parts.constant(b.getI32Type(), order.size(), order, /*isOld=*/true));
  } else if (parts.name == "pad") {
    reshapeConstant(parts, 2, {}, /*isOld=*/true);
    if (Numbers padding = numbersOf(contentsOf(parts.operands[1]));
        major == 19 && padding.size() % 2 == 0)
      parts.operands[1] =
          parts.constant(b.getI64Type(), {int64_t(padding.size() / 2), 2},
                         padding, /*isOld=*/true);
  } else if (auto type = parts.name == "transpose_conv2d"
                             ? dyn_cast<RankedTensorType>(
                                   parts.op->getResult(0).getType())
                             : nullptr) {
    attributes.set(
        "out_shape",
        b.getDenseI64ArrayAttr(tosa::convertFromMlirShape(type.getShape())));
  }
  for (auto [now, then] : renamedOps)
    parts.name = parts.name == now ? then : parts.name;
  // It would keep these as attributes of no meaning.
  if (major == 19)
    for (StringRef name : {"nan_mode", "input_unsigned", "output_unsigned"})
      attributes.erase(name);
  if (major == 19 && parts.name.contains("conv"))
    attributes.erase("acc_type");
}

static SmallVector<Operation *> opsOf(ModuleOp module, StringRef dialect) {
  SmallVector<Operation *> ops;
  module.walk([&](Operation *op) {
    if (op->getName().getDialectNamespace() == dialect)
      ops.push_back(op);
  });
  return ops;
}

static bool isOlder(int major) { return 19 <= major && major <= 21; }

bool needsRespelling(ModuleOp module, int major) {
  return isOlder(major) && !opsOf(module, "tosa").empty();
}

std::string printForVersion(ModuleOp module, int major) {
  OwningModule copy = needsRespelling(module, major) ? module.clone() : nullptr;
  if (copy) {
    for (Operation *op : opsOf(*copy, "tosa")) {
      Parts parts(op);
      downgrade(parts, major);
      parts.replace("old_tosa");
    }
    for (Operation *op : opsOf(*copy, "old_tosa"))
      if (op->use_empty() && op->getName().stripDialect() == "const_shape")
        op->erase();
  }
  std::string text;
  llvm::raw_string_ostream stream(text);
  (copy ? *copy : module).print(stream, OpPrintingFlags().printGenericOpForm());
  return copy ? absl::StrReplaceAll(
                    text, {{"\"old_tosa.", "\"tosa."}, {"#old_tosa", "#tosa"}})
              : text;
}

//===--- Back ---===//

static void attributesToOperands(Parts &parts, int major) {
  Builder &b = parts.builder;
  for (const MovedOperand &moved : movedOperands) {
    if (moved.op != parts.name || major > moved.last)
      continue;
    Numbers numbers = numbersOf(parts.attributes.erase(moved.attribute));
    Type element =
        moved.form == MovedOperand::Multipliers
            ? b.getIntegerType(
                  parts.attributes.get("scale32") == b.getBoolAttr(true) ? 32
                                                                         : 16)
        : moved.form == MovedOperand::InputZeroPoint  ? parts.elementOf(0)
        : moved.form == MovedOperand::OutputZeroPoint ? parts.resultElement()
                                                      : b.getI8Type();
    parts.operands.push_back(
        moved.form == MovedOperand::Shape
            ? tosa::getTosaConstShape(parts.builder, numbers)
            : parts.constant(element, numbers.size(), numbers,
                             /*isOld=*/false));
  }
  for (const ZeroPoints &points : zeroPoints) {
    if (points.op != parts.name)
      continue;
    auto info = dyn_cast_or_null<OpaqueAttr>(
        parts.attributes.erase("quantization_info"));
    Type types[] = {parts.elementOf(0), points.mnemonic == "unary_quant"
                                            ? parts.resultElement()
                                            : parts.elementOf(1)};
    StringRef fields[] = {points.first, points.second};
    for (auto [field, type] : llvm::zip_equal(fields, types)) {
      int64_t number = 0;
      if (info)
        info.getAttrData()
            .split((field + " = ").str())
            .second.consumeInteger(10, number);
      parts.operands.push_back(
          parts.constant(type, 1, {number}, /*isOld=*/false));
    }
  }
}

static void upgradeFrom20(Parts &parts, int major) {
  Builder &b = parts.builder;
  NamedAttrList &attributes = parts.attributes;
  for (auto [now, then] : renamedOps)
    parts.name = parts.name == then ? now : parts.name;
  attributesToOperands(parts, major);
  parts.rename("value", "values");
  attributes.erase("out_shape");
  if (Attribute isDouble = attributes.erase("double_round"))
    attributes.set("rounding_mode",
                   b.getStringAttr(isDouble == b.getBoolAttr(true)
                                       ? "DOUBLE_ROUND"
                                       : "SINGLE_ROUND"));
  auto byDefault = [&](StringRef name, Attribute value) {
    if (!attributes.get(name))
      attributes.set(name, value);
  };
  if (parts.name == "clamp") {
    for (std::string end : {"min", "max"}) {
      Attribute integer = attributes.erase(end + "_int"),
                real = attributes.erase(end + "_fp");
      if (Attribute bound =
              convertClampBound(integer, real, parts.resultElement()))
        attributes.set(end + "_val", bound);
    }
  } else if (parts.name == "transpose") {
    attributes.set("perms",
                   b.getDenseI32ArrayAttr(llvm::to_vector_of<int32_t>(
                       numbersOf(contentsOf(parts.operands.pop_back_val())))));
  } else if (parts.name == "pad") {
    if (major == 19)
      parts.operands[1] = tosa::getTosaConstShape(
          parts.builder, numbersOf(contentsOf(parts.operands[1])));
    int64_t zeroPoint = 0;
    if (auto info =
            dyn_cast_or_null<OpaqueAttr>(attributes.erase("quantization_info")))
      info.getAttrData().split(" = ").second.consumeInteger(10, zeroPoint);
    if (parts.operands.size() == 2)
      parts.operands.push_back(
          parts.constant(parts.elementOf(0), 1, {zeroPoint}, /*isOld=*/false));
    reshapeConstant(parts, 2, 1, /*isOld=*/false);
  } else if (parts.name == "mul") {
    if (parts.operands.size() == 2)
      parts.operands.push_back(
          parts.constant(b.getI8Type(), 1, {0}, /*isOld=*/false));
    reshapeConstant(parts, 2, 1, /*isOld=*/false);
  } else if (parts.name == "rescale") {
    byDefault("input_unsigned", b.getBoolAttr(false));
    byDefault("output_unsigned", b.getBoolAttr(false));
  } else if (parts.name.contains("conv")) {
    byDefault("acc_type", TypeAttr::get(parts.resultElement().isInteger()
                                            ? parts.resultElement()
                                            : b.getF32Type()));
  }
}

absl::StatusOr<OwningModule> parseFromVersion(StringRef text, int major,
                                              MLIRContext &context) {
  if (!isOlder(major) || !text.contains("\"tosa."))
    return OwningModule();
  absl::StatusOr<OwningModule> module =
      parseModule(absl::StrReplaceAll(text.str(), {{"\"tosa.", "\"old_tosa."},
                                                   {"#tosa", "#old_tosa"}}),
                  context);
  if (!module.ok())
    return module;
  for (Operation *op : opsOf(**module, "old_tosa")) {
    Parts parts(op);
    if (auto properties =
            dyn_cast_or_null<DictionaryAttr>(op->getPropertiesAsAttribute()))
      parts.attributes.append(properties.getValue());
    if (major <= 20)
      upgradeFrom20(parts, major);
    for (auto [name, mnemonic] : enums)
      if (auto word = dyn_cast_or_null<StringAttr>(parts.attributes.get(name)))
        if (Attribute value = parseAttribute(
                formatv("#tosa.{0}<{1}>", mnemonic, word.getValue()).str(),
                &context))
          parts.attributes.set(name, value);
    parts.replace("tosa");
  }
  if (absl::Status valid = verifyModule(**module); !valid.ok())
    return valid;
  return module;
}

} // namespace passfuzz::compat
