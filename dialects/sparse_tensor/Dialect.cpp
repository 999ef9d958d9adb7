//===- Dialect.cpp - Tensors with an encoding -----------------------------===//

// An encoding says how a tensor is stored, and never changes its values. So a
// sparse tensor is held as a dense one, and other dialects' ops work on it.

#include "dialects/common/FloatRules.h"
#include "dialects/common/Shapes.h"
#include "dialects/common/Workloads.h"
#include "dialects/sparse_tensor/Families.h"
#include "passfuzz/LoweringStep.h"
#include "passfuzz/OpModel.h"
#include "passfuzz/OracleHints.h"
#include "passfuzz/StatedJob.h"
#include "passfuzz/Targets.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SparseTensor/IR/SparseTensor.h"

namespace passfuzz::dialects::sparse_tensor {

using namespace common;
using namespace mlir::sparse_tensor;

static bool isSparse(Type type) {
  return isa<TensorType>(type) && getSparseTensorEncoding(type);
}

static bool touchesSparse(Operation *op) {
  return llvm::any_of(op->getOperandTypes(), isSparse) ||
         llvm::any_of(op->getResultTypes(), isSparse);
}

//===----------------------------------------------------------------------===//
// Meanings
//===----------------------------------------------------------------------===//

/// Whether the encoding lets `tensor` hold any values at all.
static LogicalResult checkEncoding(Interpreter &in, Operation *op, Type type,
                                   const Tensor &tensor) {
  SparseTensorEncodingAttr encoding = getSparseTensorEncoding(type);
  if (!encoding)
    return success();
  if (encoding.getExplicitVal() || encoding.getImplicitVal() ||
      encoding.isSlice() || llvm::any_of(encoding.getLvlTypes(), isNOutOfMLT))
    return in.unsupported(op, "its encoding promises something of its values");
  auto fits = [&](unsigned width) {
    return width == 0 || llvm::isUIntN(width, 2 * tensor.size());
  };
  if (!fits(encoding.getPosWidth()) || !fits(encoding.getCrdWidth()))
    return in.undecided(op, "its positions or coordinates may not fit");
  if (tensor.size() == 0)
    return in.undecided(op, "a sparse tensor needs positive sizes");
  bool isWhole = true;
  if (AffineMap levels = encoding.getDimToLvl())
    for (AffineExpr level : levels.getResults())
      if (auto block = dyn_cast<AffineBinaryOpExpr>(level)) {
        auto dimension = dyn_cast<AffineDimExpr>(block.getLHS());
        auto size = dyn_cast<AffineConstantExpr>(block.getRHS());
        isWhole &= dimension && size && size.getValue() > 0 &&
                   tensor.shape[dimension.getPosition()] % size.getValue() == 0;
      }
  return isWhole ? success()
                 : in.undecided(op, "its blocks do not tile the tensor");
}

/// A zero that is not stored has no sign.
static LogicalResult store(Interpreter &in, Operation *op, Tensor tensor) {
  Value result = op->getResult(0);
  if (failed(checkEncoding(in, op, result.getType(), tensor)))
    return failure();
  for (Scalar &element : tensor.elements) {
    // Each element is tested for zero.
    if (element.isPoison())
      return in.poisonReached(element, "decides what is stored");
    if (element.isFloat())
      element = withEitherZero(element);
  }
  return in.set(result, std::move(tensor));
}

static LogicalResult convert(Interpreter &in, Operation *op) {
  if (typeOf(op->getOperand(0)) != typeOf(op->getResult(0)))
    return in.unsupported(op, "it changes the element type");
  FailureOr<Tensor> copy = updatable(in, op, in.tensor(op->getOperand(0)));
  return failed(copy) ? failure() : store(in, op, std::move(*copy));
}

static LogicalResult concatenate(Interpreter &in, ConcatenateOp op) {
  size_t axis = op.getDimension();
  Dims shape = in.tensor(op.getInputs().front()).shape;
  shape[axis] = 0;
  for (Value input : op.getInputs())
    shape[axis] += in.tensor(input).shape[axis];
  FailureOr<Tensor> whole = tabulate(in, op, shape, [&](Index index) {
    Dims inner(index);
    auto input = op.getInputs().begin();
    for (; inner[axis] >= in.tensor(*input).shape[axis]; ++input)
      inner[axis] -= in.tensor(*input).shape[axis];
    return loadElement(in, op, in.get(*input), inner);
  });
  return failed(whole) ? failure() : store(in, op, std::move(*whole));
}

/// A cast that makes a tensor sparse is a conversion.
static void convertOnCast(OpModel &model) {
  model.meaning = [dense = model.meaning](Interpreter &in, Operation *op) {
    Value result = op->getResult(0);
    if (failed(dense(in, op)))
      return failure();
    return isSparse(result.getType()) && !isSparse(op->getOperand(0).getType())
               ? store(in, op, in.tensor(result))
               : success();
  };
}

/// A new sparse tensor stores nothing, so all its elements are zero.
static void startAtZero(OpModel &model) {
  model.meaning = [dense = model.meaning](Interpreter &in, Operation *op) {
    Value result = op->getResult(0);
    if (failed(dense(in, op)))
      return failure();
    if (!isSparse(result.getType()))
      return success();
    Tensor tensor = in.tensor(result);
    for (Scalar &element : tensor.elements)
      if (element.isPoison())
        element = Scalar::fromBits(0, tensor.type);
    return store(in, op, std::move(tensor));
  };
}

//===----------------------------------------------------------------------===//
// Passes
//===----------------------------------------------------------------------===//

/// Whether `kernel` is sparse, or may be once its producers are fused into it.
static bool mayBeSparse(linalg::LinalgOp kernel) {
  llvm::SetVector<linalg::LinalgOp> fused;
  fused.insert(kernel);
  for (size_t next = 0; next < fused.size(); ++next) {
    linalg::LinalgOp op = fused[next];
    if (touchesSparse(op))
      return true;
    for (Value input : op.getDpsInputs())
      if (auto producer = input.getDefiningOp<linalg::LinalgOp>())
        fused.insert(producer);
  }
  return false;
}

/// The sparsifier skips a product with a zero, whatever the other factor is.
static bool givesNonFinite(Interpreter &in, Operation *op) {
  auto isNonFinite = [&](Value value) {
    const Datum &datum = in.get(value);
    return (datum.isScalar() || datum.isTensor()) &&
           llvm::any_of(elementsOf(datum), [](const Scalar &element) {
             return element.isFloat() && !isFinite(element);
           });
  };
  // The interpreter need not run the body of a named op.
  auto kernel = dyn_cast<linalg::LinalgOp>(op);
  if (!kernel)
    kernel = dyn_cast<linalg::LinalgOp>(op->getParentOp());
  return kernel && mayBeSparse(kernel) &&
         (llvm::any_of(op == kernel ? kernel.getDpsInputs()
                                    : SmallVector<Value>(op->getOperands()),
                       isNonFinite) ||
          llvm::any_of(op->getResults(), isNonFinite));
}

/// It also skips the step that would turn the sign of a zero in the output.
static bool hasNegativeZero(Interpreter &in, Operation *op) {
  auto holdsOne = [&](Value value) {
    const Datum &datum = in.get(value);
    return datum.isTensor() &&
           llvm::any_of(datum.tensor().elements, [](const Scalar &element) {
             return element.isFloat() && element.isExact() &&
                    element.asFloat() == 0 && std::signbit(element.asFloat());
           });
  };
  auto kernel = dyn_cast<linalg::LinalgOp>(op);
  return kernel && touchesSparse(op) &&
         (llvm::any_of(kernel.getDpsInits(), holdsOne) ||
          llvm::any_of(op->getResults(), holdsOne));
}

bool countsZeros(Operation *op) {
  return llvm::any_of(
      cast<linalg::LinalgOp>(op).getRegionOutputArgs(), [](Value partial) {
        return !llvm::all_of(
            partial.getUsers(),
            llvm::IsaPred<arith::AddIOp, arith::AddFOp, arith::SubIOp,
                          arith::SubFOp, arith::OrIOp, arith::XOrIOp,
                          linalg::YieldOp>);
      });
}

static bool reducesOverZeros(Operation *op) {
  return isa<linalg::LinalgOp>(op) && touchesSparse(op) && countsZeros(op);
}

/// Such a kernel gives what its last iteration yields.
static bool ignoresAccumulator(Operation *op) {
  auto kernel = dyn_cast<linalg::LinalgOp>(op);
  return kernel && touchesSparse(op) && kernel.getNumReductionLoops() > 0 &&
         llvm::any_of(kernel.getRegionOutputArgs(),
                      [](Value partial) { return partial.use_empty(); });
}

static bool readsEmptySparse(Operation *op) {
  auto generic = dyn_cast<linalg::LinalgOp>(op);
  return llvm::any_of(op->getOpOperands(), [&](OpOperand &operand) {
    return isSparse(operand.get().getType()) &&
           operand.get().getDefiningOp<mlir::tensor::EmptyOp>() &&
           (!generic || generic.payloadUsesValueFromOperand(&operand));
  });
}

static void addPasses(Registry &registry) {
  const OptionChoice parallelization = {
      "",
      "",
      "",
      "",
      "",
      "",
      "",
      "",
      "parallelization-strategy=dense-outer-loop",
      "parallelization-strategy=any-storage-any-loop"};
  registry.add<PassEntry>({
      {.name = "sparsifier",
       .workloads = {{"sparse", {}, Stage::Source, 3},
                     {"sparse",
                      {feature::sparseCoordinates, feature::sparseToScalar},
                      Stage::Source,
                      2},
                     {"encoded", {}, Stage::Source, 3}},
       .options = {{"enable-runtime-library=false",
                    "enable-runtime-library=false", ""},
                   {"", "vl=2", "vl=4"},
                   {"", "", "enable-buffer-initialization"},
                   {"", "", "enable-index-optimizations"},
                   parallelization},
       .rounding = Rounding::Reassociated,
       .standsAlone = true},
      {.name = "pre-sparsification-rewrite",
       .workloads = {{"sparse", {}, Stage::Source, 2}, {"encoded", {}}},
       .rounding = Rounding::Reassociated,
       .standsAlone = true},
      {.name = "stage-sparse-ops",
       .workloads = {{"sparse", {feature::sparseConcatenate}}},
       .standsAlone = true},
  });
  for (StringRef pass : {"sparsifier", "sparsification-and-bufferization",
                         "sparsification", "pre-sparsification-rewrite"})
    registry.add<PassAssumption>({
        {pass, "the floats of a sparse kernel are finite", givesNonFinite},
        {pass, "the output of a sparse kernel holds no -0.0", hasNegativeZero},
    });
  // A sparse tensor becomes several buffers, or a pointer to the runtime's.
  for (StringRef name : {"sparsifi*", "pre-sparsification-rewrite", "sparse-*",
                         "lower-sparse-*", "stage-sparse-ops"})
    registry.add(StatedJob{name, StatedJob::ChangesSignatures |
                                     StatedJob::LeavesCasts |
                                     StatedJob::DropsFrees});
  registry.add(Dispute{"empty sparse tensor: the sparsifier's tests take it to "
                       "hold zeros, but tensor.empty promises no contents",
                       [](const DisputedFinding &finding) {
                         return finding.isWrongCode &&
                                finding.hasOp(readsEmptySparse);
                       }});
  registry.add(Dispute{
      "stored entries: the sparsifier reduces over the stored entries only, "
      "and its tests rely on that",
      [](const DisputedFinding &finding) {
        return finding.isWrongCode && finding.pass.starts_with("sparsifi") &&
               finding.hasOp(reducesOverZeros);
      }});
  registry.add(Dispute{"no accumulator: linalg does not say which iteration of "
                       "a reduction comes "
                       "last, and this body keeps only that one",
                       [](const DisputedFinding &finding) {
                         return finding.isWrongCode &&
                                finding.pass.starts_with("sparsifi") &&
                                finding.hasOp(ignoresAccumulator);
                       }});
}

void registerDialect(Registry &registry) {
  registry.add(TypeModel{[](Type type) {
    return isSparse(type) ? ScalarType::of(getElementTypeOrSelf(type))
                          : std::nullopt;
  }});
  registry.define<ConvertOp>(convert);
  registry.define<ReorderCOOOp>(convert);
  registry.define<LoadOp>(forwardOperands);
  registry.define<ConcatenateOp>(concatenate);
  convertOnCast(registry.model("tensor.cast"));
  startAtZero(registry.model("tensor.empty"));
  startAtZero(registry.model("bufferization.alloc_tensor"));
  addGenerator(registry);
  addExamples(registry);
  addEncodingGenerator(registry);
  addPasses(registry);
  registry.add(UncompiledOps{"only the sparsifier lowers a sparse tensor, and "
                             "the dense program is its "
                             "reference",
                             touchesSparse});
  registry.add(LoweringStep{Level::Views, "sparse-storage-specifier-to-llvm",
                            "", Anchor::Module, [](const Contents &c) {
                              return c.has(
                                  {"sparse_tensor.storage_specifier.init",
                                   "sparse_tensor.storage_specifier.get"});
                            }});
}

} // namespace passfuzz::dialects::sparse_tensor
