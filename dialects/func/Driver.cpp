//===- Driver.cpp - The function that prints what @main gives -------------===//

#include "dialects/func/Families.h"
#include "passfuzz/OpModel.h"

#include "mlir/Support/IndentedOstream.h"
#include "llvm/ADT/StringExtras.h"

namespace passfuzz::dialects::func {

// Not vector.print: lowering it runs the greedy driver, which would fold the
// program on both sides.
constexpr StringLiteral printers = R"mlir(func.func @show_line(%value: i64) {
  llvm.call @printI64(%value) : (i64) -> ()
  llvm.call @printNewline() : () -> ()
  return
}
func.func @show_integer(%value: i64) {
  call @show_line(%value) : (i64) -> ()
  call @show_line(%value) : (i64) -> ()
  return
}
func.func @show_float(%value: f64, %bits: i64) {
  llvm.call @printF64(%value) : (f64) -> ()
  llvm.call @printNewline() : () -> ()
  call @show_line(%bits) : (i64) -> ()
  return
}
llvm.func @printI64(i64)
llvm.func @printF64(f64)
llvm.func @printNewline()
)mlir";

namespace {

class ShowWriter {
public:
  explicit ShowWriter(raw_ostream &stream) : out(stream) {}

  void write(FunctionType type, ArrayRef<Tensor> right, StringRef marker);

private:
  /// Writes `%name = <op>` and gives the name.
  std::string define(const Twine &op) {
    std::string name = "%" + std::to_string(values++);
    out << name << " = " << op << "\n";
    return name;
  }
  std::string constant(int64_t value) {
    return define(formatv("arith.constant {0} : index", value));
  }
  void printScalar(std::string value, Type type);
  void printShaped(std::string value, ShapedType type, const Tensor &right);

  raw_indented_ostream out;
  int values = 0;
};

} // namespace

void ShowWriter::printScalar(std::string value, Type type) {
  if (auto complex = dyn_cast<ComplexType>(type)) {
    for (StringRef part : {"re", "im"})
      printScalar(define(formatv("complex.{0} {1} : {2}", part, value, type)),
                  complex.getElementType());
    return;
  }
  ScalarType scalar = *ScalarType::of(type);
  if (!type.isIntOrIndexOrFloat())
    value = define(
        formatv("quant.scast {0} : {1} to i{2}", value, type, +scalar.width));
  else if (type.isIndex())
    value = define(formatv("arith.index_cast {0} : index to i64", value));
  else if (!scalar.isFloat() && !type.isSignlessInteger())
    value =
        define(formatv("builtin.unrealized_conversion_cast {0} : {1} to i{2}",
                       value, type, +scalar.width));
  auto widen = [&](const std::string &narrow) {
    return scalar.width == 64
               ? narrow
               : define(formatv("arith.ext{0}i {1} : i{2} to i64",
                                scalar.width == 1 ? "u" : "s", narrow,
                                +scalar.width));
  };
  if (!scalar.isFloat()) {
    value = widen(value);
    out << "func.call @show_integer(" << value << ") : (i64) -> ()\n";
    return;
  }
  std::string bits = widen(define(
      formatv("arith.bitcast {0} : {1} to i{2}", value, type, +scalar.width)));
  if (scalar.width < 64)
    value = define(formatv("arith.extf {0} : {1} to f64", value, type));
  out << formatv("func.call @show_float({0}, {1}) : (f64, i64) -> ()\n", value,
                 bits);
}

void ShowWriter::printShaped(std::string value, ShapedType type,
                             const Tensor &right) {
  if (isa<VectorType>(type)) {
    (void)forEachIndex(right.shape, [&](ArrayRef<int64_t> index) {
      printScalar(define(formatv("vector.extract {0}{1} : {2} from {3}", value,
                                 dimsToString(index), type.getElementType(),
                                 Type(type))),
                  type.getElementType());
      return success();
    });
    return;
  }

  StringRef dialect = isa<TensorType>(type) ? "tensor" : "memref";
  if (!type.hasRank()) {
    ShapedType ranked =
        type.clone(Dims(right.rank() - isa<ComplexType>(type.getElementType()),
                        ShapedType::kDynamic));
    value = define(formatv("{0}.cast {1} : {2} to {3}", dialect, value,
                           Type(type), Type(ranked)));
    type = ranked;
  }
  SmallVector<std::string> sizes, index;
  for (auto [d, size] : llvm::enumerate(type.getShape())) {
    if (ShapedType::isStatic(size)) {
      sizes.push_back(constant(size));
      continue;
    }
    sizes.push_back(define(formatv("{0}.dim {1}, {2} : {3}", dialect, value,
                                   constant(d), Type(type))));
    printScalar(sizes.back(), IndexType::get(type.getContext()));
  }
  for (const std::string &size : sizes) {
    index.push_back(formatv("%i{0}", index.size()));
    out << formatv("scf.for {0} = %c0 to {1} step %c1 {{\n", index.back(),
                   size);
    out.indent();
  }
  printScalar(
      define(formatv("{0} {1}[{2}] : {3}",
                     isa<TensorType>(type) ? "tensor.extract" : "memref.load",
                     value, llvm::join(index, ", "), Type(type))),
      type.getElementType());
  for (size_t d = 0; d < sizes.size(); ++d)
    out.unindent() << "}\n";
}

void ShowWriter::write(FunctionType type, ArrayRef<Tensor> right,
                       StringRef marker) {
  out << "func.func @show() {\n";
  out.indent()
      << "%c0 = arith.constant 0 : index\n%c1 = arith.constant 1 : index\n";
  if (type.getNumResults() > 0)
    out << "%r:" << type.getNumResults() << " = ";
  out << "func.call @main() : " << type << "\n";
  std::string first = define("arith.constant " + marker + " : i64");
  out << "llvm.call @printNewline() : () -> ()\n"
      << "func.call @show_line(" << first << ") : (i64) -> ()\n";
  for (auto [number, resultType] : llvm::enumerate(type.getResults())) {
    std::string value = formatv("%r#{0}", number);
    if (auto shaped = dyn_cast<ShapedType>(resultType))
      printShaped(value, shaped, right[number]);
    else
      printScalar(value, resultType);
  }
  out << "return\n";
  out.unindent() << "}\n";
}

static std::string writeDriver(FunctionType type, ArrayRef<Tensor> right,
                               StringRef marker) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  ShowWriter(stream).write(type, right, marker);
  return text + printers.str();
}

void addDriverWriter(Registry &registry) {
  registry.add(DriverWriter{writeDriver});
}

} // namespace passfuzz::dialects::func
