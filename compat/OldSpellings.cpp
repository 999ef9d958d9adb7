//===- OldSpellings.cpp - Reading MLIR 19's spellings of TOSA ops ---------===//

// The parser rejects some old spellings and silently drops the properties of
// others, so they are first found in the text. Edits that move no character
// then let the text parse, and the ops are rebuilt in the IR.

#include "compat/OldSpellings.h"

#include "passfuzz/support/Context.h"

#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/Dialect/Tosa/Utils/ConversionUtils.h"
#include "mlir/Parser/Parser.h"
#include "llvm/ADT/StringExtras.h"

namespace passfuzz::compat {

//===----------------------------------------------------------------------===//
// Finding old spellings
//===----------------------------------------------------------------------===//

/// The names, strings and structural punctuation of `text`.
static std::vector<StringRef> tokenize(StringRef text) {
  std::vector<StringRef> tokens;
  while (!text.empty()) {
    char first = text.front();
    size_t length = 1;
    bool kept = StringRef("(){}:=").contains(first);
    if (text.starts_with("//")) {
      length = text.find('\n');
    } else if (text.starts_with("->")) {
      length = 2;
      kept = true;
    } else if (first == '"') {
      while (length < text.size() && text[length] != '"')
        length += text[length] == '\\' ? 2 : 1;
      ++length;
      kept = true;
    } else if (llvm::isAlnum(first) || StringRef("%@#!^_").contains(first)) {
      length = text.find_if_not(
          [](char c) {
            return llvm::isAlnum(c) || StringRef("_.$").contains(c);
          },
          1);
      kept = !llvm::isDigit(first);
    }
    if (kept)
      tokens.push_back(text.take_front(length));
    text = text.substr(length);
  }
  return tokens;
}

namespace {

/// One op in the text, in custom or generic form.
struct Spelling {
  StringRef name;
  /// The tokens between its name and the colon before its types.
  ArrayRef<StringRef> head;
  /// The tokens of its types, up to any arrow.
  ArrayRef<StringRef> types;

  size_t operandCount() const {
    return llvm::count_if(head,
                          [](StringRef token) { return token[0] == '%'; });
  }
  /// The first token of the value of an attribute; empty if it is absent.
  StringRef attribute(StringRef key) const {
    for (size_t i = 0; i + 2 < head.size(); ++i)
      if (head[i] == key && head[i + 1] == "=")
        return head[i + 2];
    return {};
  }
  bool has(StringRef key) const { return !attribute(key).empty(); }
};

} // namespace

static bool isOpName(StringRef name) {
  auto [dialect, op] = name.split('.');
  return !op.empty() &&
         llvm::is_contained({"arith", "bufferization", "linalg", "memref",
                             "tensor", "tosa", "vector"},
                            dialect);
}

static std::vector<Spelling> findSpellings(ArrayRef<StringRef> tokens) {
  std::vector<size_t> starts;
  for (size_t i = 0; i + 1 < tokens.size(); ++i)
    if (isOpName(tokens[i].trim('"')) &&
        (tokens[i][0] == '"' ? tokens[i + 1] == "(" : tokens[i + 1] != "="))
      starts.push_back(i);
  starts.push_back(tokens.size());

  std::vector<Spelling> spellings;
  for (auto [start, end] : llvm::zip(starts, llvm::drop_begin(starts))) {
    ArrayRef<StringRef> rest = tokens.slice(start + 1, end - start - 1);
    int depth = 0;
    ArrayRef<StringRef> head = rest.take_until([&](StringRef token) {
      depth += (token == "(" || token == "{") - (token == ")" || token == "}");
      return depth == 0 && token == ":";
    });
    ArrayRef<StringRef> types =
        rest.drop_front(head.size()).take_until([](StringRef token) {
          return token == "->" || token[0] == '%';
        });
    spellings.push_back({tokens[start].trim('"'), head, types});
  }
  return spellings;
}

static bool canUpgrade(const Spelling &op) {
  if (op.name == "tosa.const")
    return op.has("value") && !op.has("values");
  if (op.name == "tosa.clamp")
    return (op.has("min_int") || op.has("min_fp")) && !op.has("min_val");
  if (op.name == "tosa.mul")
    return op.operandCount() == 2 && op.has("shift");
  if (op.name == "tosa.reshape")
    return op.operandCount() == 1 && op.attribute("new_shape") == "array";
  return op.name == "tosa.int_div";
}

/// What has changed about `op`, if it has an old spelling.
static std::optional<std::string> whatChanged(const Spelling &op) {
  constexpr std::pair<StringRef, StringRef> successors[] = {
      {"arith.maxf", "arith.maximumf"},
      {"arith.minf", "arith.minimumf"},
      {"bufferization.to_memref", "bufferization.to_buffer"},
      {"linalg.batch_matmul_transpose_a", "linalg.batch_matmul"},
      {"linalg.batch_matmul_transpose_b", "linalg.batch_matmul"},
      {"linalg.elemwise_binary", "linalg.elementwise"},
      {"linalg.elemwise_unary", "linalg.elementwise"},
      {"linalg.init_tensor", "tensor.empty"},
      {"linalg.matmul_transpose_a", "linalg.matmul"},
      {"linalg.matmul_transpose_b", "linalg.matmul"},
      {"linalg.matmul_unsigned", "linalg.matmul"},
      {"memref.tensor_store", "bufferization.materialize_in_destination"},
      {"tensor.pack", "linalg.pack"},
      {"tensor.unpack", "linalg.unpack"},
      {"tosa.div", "tosa.intdiv"},
      {"tosa.fully_connected", "tosa.conv2d"},
      {"tosa.reduce_prod", "tosa.reduce_product"},
      {"tosa.variable.read", "tosa.variable_read"},
      {"tosa.variable.write", "tosa.variable_write"},
      {"vector.extractelement", "vector.extract"},
      {"vector.insertelement", "vector.insert"},
      {"vector.splat", "vector.broadcast"}};
  for (auto [name, successor] : successors)
    if (op.name == name)
      return ("it has given way to " + successor).str();

  constexpr StringRef zeroPoints = "its zero points are now operands";
  constexpr struct {
    StringRef name;
    size_t operands;
    /// The old attribute that tells this from a forgotten operand, if any.
    StringRef attribute;
    StringRef change;
  } signatures[] = {
      {"tosa.avg_pool2d", 1, "", zeroPoints},
      {"tosa.conv2d", 3, "", zeroPoints},
      {"tosa.conv3d", 3, "", zeroPoints},
      {"tosa.depthwise_conv2d", 3, "", zeroPoints},
      {"tosa.matmul", 2, "", zeroPoints},
      {"tosa.negate", 1, "", zeroPoints},
      {"tosa.transpose_conv2d", 3, "", zeroPoints},
      {"tosa.apply_scale", 3, "double_round", "it now has a rounding_mode"},
      {"tosa.const_shape", 0, "value", "its attribute is now called values"},
      {"tosa.mul", 2, "", "its shift is now an operand"},
      {"tosa.pad", 2, "", "it now takes a !tosa.shape and a pad_const"},
      {"tosa.rescale", 1, "",
       "its multiplier, shift and zero points are now operands"},
      {"tosa.reshape", 1, "new_shape", "its shape is now an operand"},
      {"tosa.resize", 1, "scale",
       "its scale, offset and border are now operands"},
      {"tosa.slice", 1, "start", "its start and size are now operands"},
      {"tosa.tile", 1, "multiples", "its multiples are now an operand"},
      {"tosa.transpose", 2, "", "its perms are now an attribute"}};
  for (const auto &old : signatures)
    if (op.name == old.name && op.operandCount() == old.operands &&
        (old.attribute.empty() || op.has(old.attribute)) && !canUpgrade(op))
      return old.change.str();

  if (op.name.starts_with("tosa.")) {
    if (op.has("quantization_info"))
      return zeroPoints.str();
    for (StringRef key : {"mode", "nan_mode", "rounding_mode"})
      if (op.attribute(key).starts_with("\""))
        return ("its " + key + " is no longer a string").str();
  }
  if ((op.name == "tosa.pad" || op.name == "tosa.tile") &&
      op.operandCount() > 1 &&
      llvm::count(op.types, "tensor") == int64_t(op.operandCount()))
    return "its second operand is now a !tosa.shape";
  if (op.name == "tosa.cond_if" && op.head.size() > 1 && op.head[1] == "->")
    return "its condition is now followed by its type";
  if (op.name == "bufferization.to_tensor" && op.types.size() > 1 &&
      op.types[1] == "memref" && !llvm::is_contained(op.types, "to"))
    return "it now spells out its result type";
  if (op.name.ends_with(".expand_shape") && op.head.size() == 1)
    return "it now needs an output_shape";
  return std::nullopt;
}

static absl::Status tooOld(StringRef file, size_t line, StringRef op,
                           StringRef change) {
  return badInput(
      formatv("{0}:{1}: the syntax of {2} looks older than MLIR 21: {3}", file,
              line, op, change));
}

/// Edits `copy` of `text` so that the parser accepts `op` and keeps all its
/// attributes.
static void makeParsable(const Spelling &op, StringRef text,
                         std::string &copy) {
  auto offsetOf = [&](StringRef token) { return token.data() - text.data(); };
  if (op.name == "tosa.int_div") {
    bool quoted =
        text.substr(offsetOf(op.name) + op.name.size()).starts_with("\"");
    StringRef renamed = quoted ? "tosa.intdiv\" " : "tosa.intdiv ";
    copy.replace(offsetOf(op.name), renamed.size(), renamed);
    return;
  }

  // `<{a}> {b}` becomes `{a, b}`.
  const StringRef *open = llvm::find(op.head, "{");
  if (open == op.head.end())
    return;
  size_t less = text.find_last_not_of(" \t\r\n", offsetOf(*open));
  int depth = 0;
  const StringRef *close =
      std::find_if(open, op.head.end(), [&](StringRef token) {
        depth += (token == "{") - (token == "}");
        return depth == 0;
      });
  if (text[less] != '<' || close == op.head.end())
    return;
  size_t greater = text.find_first_not_of(" \t\r\n", offsetOf(*close) + 1);
  if (!text.substr(greater).starts_with(">"))
    return;
  copy[less] = copy[greater] = ' ';
  if (op.head.end() - close > 2 && close[1] == "{") {
    copy[offsetOf(close[0])] = close[2] == "}" ? ' ' : ',';
    copy[offsetOf(close[1])] = ' ';
  }
}

//===----------------------------------------------------------------------===//
// Rebuilding ops. They are not verified, and what is amiss is left as it is.
//===----------------------------------------------------------------------===//

Attribute convertClampBound(Attribute integer, Attribute real, Type type) {
  if (auto quantized = dyn_cast<quant::QuantizedType>(type))
    type = quantized.getStorageType();
  if (auto bound = dyn_cast_or_null<FloatAttr>(real);
      bound && isa<FloatType>(type))
    return FloatAttr::get(type, bound.getValueAsDouble());
  auto bound = dyn_cast_or_null<IntegerAttr>(integer);
  if (!bound || !type.isInteger() || type.isInteger(0))
    return {};
  unsigned width = type.getIntOrFloatBitWidth();
  APInt wide = bound.getValue().sext(bound.getValue().getBitWidth() + width);
  if (!type.isUnsignedInteger())
    return IntegerAttr::get(type, wide.truncSSat(width));
  return IntegerAttr::get(type, wide.isNegative() ? APInt::getZero(width)
                                                  : wide.truncUSat(width));
}

static void upgradeClamp(Operation *op) {
  if (op->getNumResults() != 1)
    return;
  for (std::string end : {"min", "max"}) {
    Attribute integer = op->removeAttr(end + "_int"),
              real = op->removeAttr(end + "_fp");
    if (Attribute bound = convertClampBound(
            integer, real, getElementTypeOrSelf(op->getResult(0))))
      op->setAttr(end + "_val", bound);
  }
}

static bool mixesRanks(Operation *op, unsigned operands) {
  SmallVector<int64_t> ranks;
  for (Value operand : op->getOperands().take_front(operands))
    if (auto type = dyn_cast<RankedTensorType>(operand.getType()))
      ranks.push_back(type.getRank());
  return !llvm::all_equal(ranks);
}

/// MLIR 19 broadcast an operand of lower rank.
static void equalizeRanks(ImplicitLocOpBuilder &builder, Operation *op) {
  if (op->getNumOperands() != 2 || !mixesRanks(op, 2))
    return;
  Value lhs = op->getOperand(0), rhs = op->getOperand(1);
  if (succeeded(tosa::EqualizeRanks(builder, lhs, rhs)))
    op->setOperands({lhs, rhs});
}

static void rebuild(Operation *op) {
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  auto append = [&](Value operand, StringRef replaced) {
    op->insertOperands(op->getNumOperands(), operand);
    op->removeAttr(replaced);
  };
  if (isa<tosa::ConstOp>(op) && !op->getAttr("values")) {
    if (Attribute value = op->removeAttr("value"))
      op->setAttr("values", value);
  } else if (isa<tosa::ClampOp>(op) && !op->getAttr("min_val")) {
    upgradeClamp(op);
  } else if (isa<tosa::IntDivOp>(op)) {
    equalizeRanks(builder, op);
  } else if (isa<tosa::MulOp>(op) && op->getNumOperands() == 2) {
    if (auto shift = op->getAttrOfType<IntegerAttr>("shift")) {
      equalizeRanks(builder, op);
      auto type = RankedTensorType::get(1, builder.getI8Type());
      APInt amount = shift.getValue().sextOrTrunc(8);
      append(tosa::ConstOp::create(builder, type,
                                   DenseElementsAttr::get(type, amount)),
             "shift");
    }
  } else if (isa<tosa::ReshapeOp>(op) && op->getNumOperands() == 1) {
    if (auto shape = op->getAttrOfType<DenseI64ArrayAttr>("new_shape"))
      append(
          tosa::getTosaConstShape(builder, tosa::convertFromMlirShape(shape)),
          "new_shape");
  }
}

/// Today's verifier rejects the mixed ranks that remain after `rebuild`.
static absl::Status checkRanks(ModuleOp module, StringRef file) {
  absl::Status status;
  module.walk([&](Operation *op) {
    if (status.ok() && op->hasTrait<OpTrait::tosa::TosaElementwiseOperator>() &&
        op->hasTrait<OpTrait::SameOperandsAndResultRank>() &&
        mixesRanks(op, op->getNumOperands())) {
      auto location = op->getLoc()->findInstanceOf<FileLineColLoc>();
      status = tooOld(file, location ? location.getLine() : 0,
                      op->getName().getStringRef(),
                      "its operands must now have the same rank");
    }
  });
  return status;
}

absl::StatusOr<std::optional<Upgraded>> upgrade(StringRef text, StringRef name,
                                                MLIRContext &context) {
  std::vector<StringRef> tokens = tokenize(text);
  std::string copy = text.str();
  Upgraded upgraded;
  for (const Spelling &op : findSpellings(tokens)) {
    if (std::optional<std::string> change = whatChanged(op))
      return tooOld(
          name, text.take_front(op.name.data() - text.data()).count('\n') + 1,
          op.name, *change);
    if (!canUpgrade(op))
      continue;
    makeParsable(op, text, copy);
    if (!llvm::is_contained(upgraded.ops, op.name))
      upgraded.ops.push_back(op.name.str());
  }
  if (upgraded.ops.empty())
    return std::nullopt;

  FirstError error(context);
  FallbackAsmResourceMap unknownResources;
  upgraded.module = parseSourceString<ModuleOp>(
      copy,
      ParserConfig(&context, /*verifyAfterParse=*/false, &unknownResources),
      name);
  if (!upgraded.module) {
    auto at =
        error.location ? dyn_cast<FileLineColLoc>(*error.location) : nullptr;
    return badInput(formatv("{0}:{1}:{2}: {3}", name, at ? at.getLine() : 0,
                            at ? at.getColumn() : 0, error.message));
  }
  upgraded.module->walk(rebuild);
  if (absl::Status status = checkRanks(*upgraded.module, name); !status.ok())
    return status;
  return upgraded;
}

} // namespace passfuzz::compat
