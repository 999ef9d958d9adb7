//===- Generator.cpp - Kernels on sparse tensors --------------------------===//

#include "dialects/common/TextWriter.h"
#include "dialects/sparse_tensor/Families.h"

#include "llvm/ADT/StringExtras.h"

namespace passfuzz::dialects::sparse_tensor {

using namespace common;

namespace {

/// Writes a linalg kernel of the kind that the sparsifier accepts, and gives
/// its tensors random encodings. All arguments and results are dense.
class SparseWriter : TextWriter {
public:
  using TextWriter::TextWriter;
  OwningModule write(MLIRContext &context);

private:
  struct Operand {
    Name name;
    Dims shape;
    /// Empty if it is dense.
    std::string encoding;
    bool isDynamic = false;
  };

  std::string typeOf(const Operand &operand) const;
  std::string drawEncoding(ArrayRef<int64_t> shape, ArrayRef<int64_t> order) {
    return sparse_tensor::drawEncoding(shape, order, policy, random);
  }
  Dims drawOrder(size_t rank);
  /// Mostly zeros.
  Operand constantOf(const Dims &shape);
  Operand converted(const Operand &source, std::string encoding,
                    bool isDynamic = false);
  Operand densified(const Operand &source);
  Operand sparseOf(const Dims &shape, const Dims &order);
  Name combine(ArrayRef<Name> terms);
  Operand kernel();
  Operand product();

  std::string element;
  bool isFloat;
};

} // namespace

std::string SparseWriter::typeOf(const Operand &operand) const {
  std::string type = "tensor<";
  for (int64_t size : operand.shape)
    type += operand.isDynamic ? "?x" : std::to_string(size) + "x";
  return type + element + (operand.encoding.empty() ? "" : ", ") +
         operand.encoding + ">";
}

Dims SparseWriter::drawOrder(size_t rank) {
  Dims order = llvm::to_vector<6>(llvm::seq<int64_t>(rank));
  if (policy.wants("sparse.permuted", 0.25))
    random.shuffle(order);
  return order;
}

SparseWriter::Operand SparseWriter::constantOf(const Dims &shape) {
  double density = random.pick({0.2, 0.5, 0.5, 0.8});
  std::function<std::string(ArrayRef<int64_t>)> print =
      [&](ArrayRef<int64_t> sizes) -> std::string {
    if (sizes.empty())
      return std::to_string(random.chance(density) ? random.between(-9, 9)
                                                   : 0) +
             (isFloat ? ".0" : "");
    SmallVector<std::string> rows(sizes.front());
    for (std::string &row : rows)
      row = print(sizes.drop_front());
    return "[" + llvm::join(rows, ", ") + "]";
  };
  Operand operand{"", shape};
  operand.name =
      let("arith.constant dense<$0> : $1", print(shape), typeOf(operand));
  return operand;
}

SparseWriter::Operand SparseWriter::converted(const Operand &source,
                                              std::string encoding,
                                              bool isDynamic) {
  Operand result{"", source.shape, std::move(encoding),
                 isDynamic || source.isDynamic};
  result.name = let("sparse_tensor.convert $0 : $1 to $2", source.name,
                    typeOf(source), typeOf(result));
  return result;
}

/// Mostly through a call: a conversion right after a kernel is folded into it,
/// and the kernel then has no sparse output.
SparseWriter::Operand SparseWriter::densified(const Operand &source) {
  if (random.chance(0.1))
    return converted(source, "");
  Operand result{"", source.shape};
  definitions += absl::Substitute(R"mlir(
    func.func private @densify(%sparse: $0) -> $1 {
      %dense = sparse_tensor.convert %sparse : $0 to $1
      return %dense : $1
    }
  )mlir",
                                  typeOf(source), typeOf(result));
  result.name = let("func.call @densify($0) : ($1) -> $2", source.name,
                    typeOf(source), typeOf(result));
  return result;
}

SparseWriter::Operand SparseWriter::sparseOf(const Dims &shape,
                                             const Dims &order) {
  auto anyOf = [&](const Dims &sizes) {
    return converted(constantOf(sizes),
                     drawEncoding(sizes, drawOrder(sizes.size())));
  };
  Operand result{"", shape, drawEncoding(shape, order)};
  size_t axis = random.below(shape.size());
  if (shape[axis] > 1 && policy.wants(feature::sparseConcatenate, 0.08)) {
    Dims first = shape, second = shape;
    first[axis] = random.between(1, shape[axis] - 1);
    second[axis] -= first[axis];
    Operand a = anyOf(first),
            b = random.chance(0.7) ? anyOf(second) : constantOf(second);
    result.name =
        let("sparse_tensor.concatenate $0, $1 {dimension = $2 : index} : $3, "
            "$4 to $5",
            a.name, b.name, axis, typeOf(a), typeOf(b), typeOf(result));
    return result;
  }
  if (shape.size() == 2 && policy.wants(feature::sparseReshape, 0.08)) {
    Operand flat = anyOf({shape[0] * shape[1]});
    result.name =
        let("tensor.expand_shape $0 [[0, 1]] output_shape $1 : $2 into $3",
            flat.name, dimsToString(shape), typeOf(flat), typeOf(result));
    return result;
  }
  Operand source = policy.wants("sparse.reconverted", 0.12) ? anyOf(shape)
                                                            : constantOf(shape);
  if (source.encoding.empty() && !isFloat && random.chance(0.3))
    source.name = argument(typeOf(source));
  return converted(source, result.encoding,
                   policy.wants("sparse.dynamic", 0.12));
}

TextWriter::Name SparseWriter::combine(ArrayRef<Name> terms) {
  Name result = terms.front();
  for (const Name &term : terms.drop_front())
    result = let("arith.$0 $1, $2 : $3",
                 isFloat ? random.pick({"mulf", "mulf", "addf", "subf"})
                         : random.pick({"muli", "muli", "muli", "addi", "addi",
                                        "subi", "andi", "ori", "xori"}),
                 result, term, element);
  if (policy.wants("sparse.constant", 0.2))
    result = let("arith.$0$1 $2, $3 : $4", random.pick({"mul", "add", "sub"}),
                 isFloat ? "f" : "i", result, constant(3, element), element);
  if (policy.wants("sparse.unary", 0.1))
    result = let("$0 $1 : $2", isFloat ? "arith.negf" : "math.absi", result,
                 element);
  return result;
}

SparseWriter::Operand SparseWriter::kernel() {
  // A list of coordinates needs two levels, and an operand that they index.
  bool wantsList = policy.aimsAt(feature::sparseCoordinates);
  Dims sizes(random.pick({wantsList ? 2 : 1, 2, 2, 2, 3}));
  for (int64_t &size : sizes)
    size = sizes.size() == 3 ? random.between(2, 4)
                             : random.pick({1, 2, 4, 5, 6, 7});
  SmallVector<std::string> loops, maps, names, types, iterators;
  for (size_t loop = 0; loop < sizes.size(); ++loop)
    loops.push_back("d" + std::to_string(loop));
  // Notes the map of an operand, and gives its shape. Levels that follow the
  // order of the loops keep the kernel free of cycles.
  auto index = [&](function_ref<bool(size_t)> usesLoop, Dims &order) {
    Dims used, shape;
    llvm::copy_if(llvm::seq(sizes.size()), std::back_inserter(used), usesLoop);
    order = drawOrder(used.size());
    Dims subscripts = used;
    if (random.chance(0.8))
      for (auto [loop, d] : llvm::zip(used, order))
        subscripts[d] = loop;
    for (int64_t loop : subscripts)
      shape.push_back(sizes[loop]);
    maps.push_back(absl::Substitute(
        "affine_map<($0) -> ($1)>", llvm::join(loops, ", "),
        llvm::join(llvm::map_range(subscripts,
                                   [&](int64_t loop) { return loops[loop]; }),
                   ", ")));
    return shape;
  };

  Dims order;
  SmallVector<Name> terms;
  std::string arguments;
  for (int64_t count = random.pick({wantsList ? 2 : 1, 2, 2, 2, 3}); count > 0;
       --count) {
    Dims shape = index(
        [&](size_t) { return terms.empty() || random.chance(0.6); }, order);
    Operand input = !shape.empty() && (terms.empty() ||
                                       random.chance(wantsList ? 0.15 : 0.45))
                        ? sparseOf(shape, order)
                        : constantOf(shape);
    names.push_back(input.name);
    types.push_back(typeOf(input));
    arguments += terms.emplace_back(fresh()) + ": " + element + ", ";
  }
  double keeps = policy.wants(feature::sparseToScalar, 0.15) ? 0 : 0.7;
  Dims shape = index(
      [&](size_t) {
        bool isParallel = random.chance(keeps);
        iterators.push_back(isParallel ? "\"parallel\"" : "\"reduction\"");
        return isParallel;
      },
      order);
  Operand output{"", shape};
  if (!shape.empty() && policy.wants("sparse.output", 0.3)) {
    output.encoding = drawEncoding(shape, order);
    output.name = let("tensor.empty() : $0", typeOf(output));
  } else {
    output = constantOf(shape);
  }

  Name partial = fresh();
  output.name = let("linalg.generic {indexing_maps = [$0], iterator_types = "
                    "[$1]} ins($2 : $3) "
                    "outs($4 : $5) {\n^bb0($6$7: $8):",
                    llvm::join(maps, ", "), llvm::join(iterators, ", "),
                    llvm::join(names, ", "), llvm::join(types, ", "),
                    output.name, typeOf(output), arguments, partial, element);
  if (!isFloat && policy.wants("sparse.index", 0.1))
    terms.push_back(let(
        "arith.index_cast $0 : index to $1",
        let("linalg.index $0 : index", random.below(sizes.size())), element));
  Name result = combine(terms);
  if (shape.size() < sizes.size() ||
      (output.encoding.empty() && random.chance(0.3)))
    result = let("arith.$0 $1, $2 : $3",
                 isFloat ? "addf"
                         : random.pick({"addi", "addi", "addi", "addi", "addi",
                                        "addi", "subi", "ori", "xori"}),
                 partial, result, element);
  line("linalg.yield $0 : $1\n} -> $2", result, element, typeOf(output));
  return output;
}

SparseWriter::Operand SparseWriter::product() {
  int64_t rows = random.between(1, 6), inner = random.between(1, 6),
          columns = random.between(1, 6);
  bool isMatrix = random.chance(0.6);
  Dims right = {inner}, shape = {rows};
  if (isMatrix) {
    right.push_back(columns);
    shape.push_back(columns);
  }
  Operand a = sparseOf({rows, inner}, drawOrder(2)),
          b = random.chance(0.5) ? sparseOf(right, drawOrder(right.size()))
                                 : constantOf(right),
          output = constantOf(shape);
  output.name = let("linalg.$0 ins($1, $2 : $3, $4) outs($5 : $6) -> $6",
                    isMatrix ? "matmul" : "matvec", a.name, b.name, typeOf(a),
                    typeOf(b), output.name, typeOf(output));
  return output;
}

OwningModule SparseWriter::write(MLIRContext &context) {
  element =
      random.pick({"i32", "i32", "i32", "i64", "i16", "i8", "f32", "f64"});
  isFloat = element.starts_with('f');
  Operand result = policy.wants("sparse.product", 0.15) ? product() : kernel();
  if (!result.encoding.empty())
    result = densified(result);
  addResult(result.name, typeOf(result));
  return finish(context);
}

static std::vector<StringRef> ops(const Registry &) {
  std::vector<StringRef> names = TextWriter::mixingOps();
  llvm::append_values(
      names, "sparse_tensor.convert", "sparse_tensor.concatenate", "func.call",
      "tensor.empty", "tensor.expand_shape", "linalg.generic", "linalg.matmul",
      "linalg.matvec", "linalg.index", "linalg.yield", "arith.andi",
      "arith.ori", "arith.addf", "arith.subf", "arith.mulf", "arith.negf",
      "arith.index_cast", "math.absi");
  return names;
}

void addGenerator(Registry &registry) {
  registry.add(
      Generator{"sparse",
                [](MLIRContext &context, Policy &policy, Random &random) {
                  return SparseWriter(policy, random).write(context);
                },
                growWithLoops, ops,
                [](ModuleOp module) {
                  return usesDialect(module, "sparse_tensor") ? 40 : 0;
                }});
}

} // namespace passfuzz::dialects::sparse_tensor
