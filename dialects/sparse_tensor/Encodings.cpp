//===- Encodings.cpp - Random encodings, for linalg's programs too --------===//

#include "dialects/sparse_tensor/Families.h"
#include "passfuzz/Editing.h"
#include "passfuzz/OracleHints.h"
#include "passfuzz/generators/Generator.h"

#include "absl/strings/substitute.h"
#include "mlir/AsmParser/AsmParser.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SparseTensor/IR/SparseTensor.h"
#include "llvm/ADT/StringExtras.h"

namespace passfuzz::dialects::sparse_tensor {

using mlir::sparse_tensor::ConvertOp;

std::string drawEncoding(ArrayRef<int64_t> shape, ArrayRef<int64_t> order,
                         Policy &policy, Random &random) {
  size_t rank = shape.size();
  // From this level on, the tensor is a list of coordinates.
  size_t list = rank > 1 && policy.wants(feature::sparseCoordinates, 0.25)
                    ? random.below(rank - 1)
                    : rank;
  bool isSplit = policy.wants("sparse.structure-of-arrays", 0.25),
       hasBlocks = list == rank && policy.wants("sparse.blocks", 0.03);
  SmallVector<std::string> dimensions, levels, inner;
  for (auto [level, d] : llvm::enumerate(order)) {
    dimensions.push_back("d" + std::to_string(level));
    std::string format =
        level < list
            ? (policy.wants("sparse.loose", 0.05)
                   ? "loose_compressed"
                   : random.pick({"dense", "compressed", "compressed"}))
        : level == list ? "compressed(nonunique)"
        : level + 1 < rank
            ? (isSplit ? "singleton(nonunique, soa)" : "singleton(nonunique)")
            : (isSplit ? "singleton(soa)" : "singleton");
    bool isBlocked = hasBlocks && shape[d] > 0 && shape[d] % 2 == 0;
    levels.push_back(absl::Substitute("d$0$1 : $2", d,
                                      isBlocked ? " floordiv 2" : "", format));
    if (isBlocked)
      inner.push_back(absl::Substitute("d$0 mod 2 : dense", d));
  }
  levels.append(inner);
  std::string widths;
  if (int width = random.pick({8, 16, 32, 64});
      policy.wants("sparse.widths", 0.2))
    widths = absl::Substitute(", posWidth = $0, crdWidth = $0", width);
  return absl::Substitute("#sparse_tensor.encoding<{map = ($0) -> ($1)$2}>",
                          llvm::join(dimensions, ", "),
                          llvm::join(levels, ", "), widths);
}

//===----------------------------------------------------------------------===//
// The programs of the linalg generator
//===----------------------------------------------------------------------===//

/// Whether the sparsifier knows what `op` makes of a zero that is not stored.
static bool isInLattice(Operation *op) {
  using namespace arith;
  if (isa<DivFOp, DivSIOp, DivUIOp, ShLIOp, ShRSIOp, ShRUIOp>(op))
    return edit::isConstant(op->getOperand(1).getDefiningOp());
  return isa<ConstantOp, AddIOp, AddFOp, SubIOp, SubFOp, MulIOp, MulFOp, AndIOp,
             OrIOp, XOrIOp, NegFOp, CmpIOp, CmpFOp, CastOpInterface,
             linalg::IndexOp, linalg::YieldOp>(op) ||
         llvm::is_contained({"math.absf", "math.absi", "math.ceil",
                             "math.floor", "math.sqrt", "math.expm1",
                             "math.log1p", "math.sin", "math.tanh"},
                            op->getName().getStringRef());
}

/// Whether the sparsifier takes `op`, and it gives on sparse operands what it
/// does on dense ones. It is up to the user to reduce only where zeros do not
/// count.
static bool isKernel(linalg::LinalgOp op) {
  return op.hasPureTensorSemantics() && op.getNumDpsInits() == 1 &&
         op.getMatchingIndexingMap(op.getDpsInitOperand(0))
             .isProjectedPermutation() &&
         !countsZeros(op) &&
         llvm::all_of(llvm::make_pointer_range(*op.getBlock()), isInLattice);
}

static bool mayBeSparse(linalg::LinalgOp op, OpOperand &operand) {
  auto type = dyn_cast<RankedTensorType>(operand.get().getType());
  return type && type.getRank() > 0 && !type.getEncoding() &&
         !llvm::is_contained(type.getShape(), 0) &&
         type.getElementType().isIntOrFloat() &&
         op.getMatchingIndexingMap(&operand).isProjectedPermutation();
}

/// The type of `operand`, with an encoding whose levels mostly follow the
/// loops.
static RankedTensorType drawSparseType(linalg::LinalgOp op, OpOperand &operand,
                                       Policy &policy, Random &random) {
  auto type = cast<RankedTensorType>(operand.get().getType());
  AffineMap map = op.getMatchingIndexingMap(&operand);
  auto order = llvm::to_vector(llvm::seq(type.getRank()));
  llvm::sort(order, [&](int64_t a, int64_t b) {
    return map.getDimPosition(a) < map.getDimPosition(b);
  });
  if (policy.wants("sparse.permuted", 0.15))
    random.shuffle(order);
  return type.cloneWithEncoding(parseAttribute(
      drawEncoding(type.getShape(), order, policy, random), op.getContext()));
}

/// `dense`, with zeros in random places if its shape is known.
static Value thinOut(ImplicitLocOpBuilder &builder, Value dense,
                     Random &random) {
  auto type = cast<RankedTensorType>(dense.getType());
  if (!type.hasStaticShape())
    return dense;
  double density = random.pick({0.2, 0.5, 0.5, 0.8});
  Attribute zero = builder.getZeroAttr(type.getElementType()),
            one = builder.getOneAttr(type.getElementType());
  SmallVector<Attribute> factors(type.getNumElements());
  for (Attribute &factor : factors)
    factor = random.chance(density) ? one : zero;
  // The conversion may be folded into this op, and a `select` has no lattice.
  Value mask =
      arith::ConstantOp::create(builder, DenseElementsAttr::get(type, factors));
  Value result = mlir::tensor::EmptyOp::create(builder, type, ValueRange());
  return linalg::MulOp::create(builder, ValueRange{mask, dense}, result)
      .getResult(0);
}

/// Has `op` write a new sparse tensor, which its users see as a dense one.
static void encodeResult(linalg::LinalgOp op, Policy &policy, Random &random) {
  OpOperand &output = *op.getDpsInitOperand(0);
  auto empty = output.get().getDefiningOp<mlir::tensor::EmptyOp>();
  if (!empty || !mayBeSparse(op, output) || op.getNumReductionLoops() > 0 ||
      op.payloadUsesValueFromOperand(&output) ||
      !policy.wants("sparse.output", 0.3))
    return;
  Type sparse = drawSparseType(op, output, policy, random);
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  output.set(
      mlir::tensor::EmptyOp::create(builder, sparse, empty.getDynamicSizes()));
  Value result = op->getResult(0);
  builder.setInsertionPointAfter(op);
  auto dense = ConvertOp::create(builder, result.getType(), result);
  result.replaceAllUsesExcept(dense, dense);
  result.setType(sparse);
}

/// Says whether some input of `op` has become sparse.
static bool encode(linalg::LinalgOp op, Policy &policy, Random &random) {
  SmallVector<OpOperand *> inputs =
      llvm::filter_to_vector(op.getDpsInputOperands(), [&](OpOperand *input) {
        return mayBeSparse(op, *input) && op.payloadUsesValueFromOperand(input);
      });
  if (inputs.empty())
    return false;
  random.shuffle(inputs);
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  for (OpOperand *input : inputs)
    if (input == inputs.front() || random.chance(0.45)) {
      Type sparse = drawSparseType(op, *input, policy, random);
      input->set(ConvertOp::create(builder, sparse,
                                   thinOut(builder, input->get(), random)));
    }
  encodeResult(op, policy, random);
  return true;
}

/// Stops returning what no sparse tensor has a part in, unless that is all.
static void dropDenseResults(func::FuncOp entry) {
  DenseSet<Value> reached;
  auto isReached = [&](Operation *op) {
    return isa<ConvertOp>(op) ||
           llvm::any_of(op->getOperands(),
                        [&](Value value) { return reached.contains(value); });
  };
  for (Operation &op : entry.front())
    if (anyOp(&op, isReached))
      reached.insert_range(op.getResults());
  Operation *exit = entry.front().getTerminator();
  auto kept = llvm::filter_to_vector(exit->getOperands(), [&](Value value) {
    return reached.contains(value);
  });
  if (!kept.empty())
    exit->setOperands(kept);
  edit::updateFunctionType(entry);
}

static const Generator &denseGenerator(const Registry &registry) {
  return **findGenerator(registry, "linalg");
}

static OwningModule write(MLIRContext &context, Policy &policy,
                          Random &random) {
  // A policy may have switched off every recipe that writes a kernel.
  std::optional<Policy> fresh;
  while (true) {
    OwningModule module = denseGenerator(Registry::of(&context))
                              .write(context, fresh ? *fresh : policy, random);
    SmallVector<linalg::LinalgOp> kernels;
    module->walk([&](linalg::LinalgOp op) {
      if (isKernel(op))
        kernels.push_back(op);
    });
    random.shuffle(kernels);
    bool isSparse = false;
    for (linalg::LinalgOp kernel : kernels)
      if (!isSparse || random.chance(0.3))
        isSparse |= encode(kernel, policy, random);
    if (isSparse) {
      auto entry = module->lookupSymbol<func::FuncOp>(entryName);
      if (random.chance(0.8))
        dropDenseResults(entry);
      edit::removeDeadCode(entry);
      return module;
    }
    fresh.emplace(random, Aim());
  }
}

void addEncodingGenerator(Registry &registry) {
  registry.add(
      Generator{"encoded", write,
                [](func::FuncOp entry, Policy &policy, Random &random) {
                  return denseGenerator(Registry::of(entry.getContext()))
                      .grow(entry, policy, random);
                },
                [](const Registry &all) {
                  std::vector<StringRef> names = denseGenerator(all).ops(all);
                  names.push_back(ConvertOp::getOperationName());
                  return names;
                }});
}

} // namespace passfuzz::dialects::sparse_tensor
