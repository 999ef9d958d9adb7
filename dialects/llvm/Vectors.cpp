//===- Vectors.cpp - Lanes, reductions and masked accesses ----------------===//

#include "dialects/common/FloatRules.h"
#include "dialects/common/Reduction.h"
#include "dialects/llvm/Families.h"
#include "dialects/llvm/Pointers.h"
#include "passfuzz/OracleHints.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace passfuzz::dialects::llvmir {

using namespace LLVM;
using common::Combiner;

static int64_t countLanes(Interpreter &in, Value vector) {
  return countParts(vector.getType(), in.options().vscale);
}

static LogicalResult giveLanes(Interpreter &in, Operation *op, PartRule lane) {
  return give(in, op, assemble(in, op, op->getResult(0).getType(), lane));
}

//===----------------------------------------------------------------------===//
// Moving lanes
//===----------------------------------------------------------------------===//

/// The lane of `vector` that `position` names, or the poison that it gives.
static FailureOr<Scalar> laneAt(Interpreter &in, Operation *op, Value vector,
                                Value position) {
  if (isPoison(in.get(position)))
    return in.scalar(position);
  FailureOr<uint64_t> lane = concreteUnsigned(in, op, position);
  if (failed(lane))
    return failure();
  if (*lane < uint64_t(countLanes(in, vector)))
    return Scalar::integer(*lane);
  return in.poison(op, formatv("lane {0} is outside a vector of {1}", *lane,
                               countLanes(in, vector)));
}

static LogicalResult extractElement(Interpreter &in, ExtractElementOp op) {
  FailureOr<Scalar> lane = laneAt(in, op, op.getVector(), op.getPosition());
  if (failed(lane))
    return failure();
  return give(in, op,
              lane->isPoison() ? Datum(*lane)
                               : partOf(in.get(op.getVector()), lane->asInt()));
}

static LogicalResult insertElement(Interpreter &in, InsertElementOp op) {
  FailureOr<Scalar> lane = laneAt(in, op, op.getVector(), op.getPosition());
  if (failed(lane) || lane->isPoison())
    return failed(lane) ? failure() : give(in, op, Datum(*lane));
  const Datum &vector = in.get(op.getVector()), &value = in.get(op.getValue());
  return giveLanes(in, op, [&](int64_t position) {
    return position == lane->asInt() ? value : partOf(vector, position);
  });
}

static LogicalResult shuffle(Interpreter &in, ShuffleVectorOp op) {
  const Datum &first = in.get(op.getV1()), &second = in.get(op.getV2());
  int64_t count = countLanes(in, op.getV1());
  ArrayRef<int32_t> mask = op.getMask();
  return giveLanes(in, op, [&](int64_t position) -> Datum {
    int64_t lane = mask[position % mask.size()];
    if (lane < 0 || lane >= 2 * count)
      return in.poison(op, "its mask leaves a lane poison");
    return lane < count ? partOf(first, lane) : partOf(second, lane - count);
  });
}

/// Where `part` starts in `whole`, or nothing if it does not fit there.
static std::optional<int64_t> startOf(Interpreter &in, Value part, Value whole,
                                      uint64_t position) {
  if (cast<VectorType>(part.getType()).isScalable())
    position *= in.options().vscale;
  if (position > INT32_MAX ||
      int64_t(position) + countLanes(in, part) > countLanes(in, whole))
    return std::nullopt;
  return position;
}

static LogicalResult extractVector(Interpreter &in, vector_extract op) {
  std::optional<int64_t> start = startOf(in, op, op.getSrcvec(), op.getPos());
  return giveLanes(in, op, [&](int64_t lane) -> Datum {
    return start ? partOf(in.get(op.getSrcvec()), *start + lane)
                 : in.poison(op, "the part is not inside the vector");
  });
}

static LogicalResult insertVector(Interpreter &in, vector_insert op) {
  Value part = op.getSrcvec();
  std::optional<int64_t> start = startOf(in, part, op, op.getPos());
  return giveLanes(in, op, [&](int64_t lane) -> Datum {
    if (!start)
      return in.poison(op, "the part is not inside the vector");
    return lane >= *start && lane < *start + countLanes(in, part)
               ? partOf(in.get(part), lane - *start)
               : partOf(in.get(op.getDstvec()), lane);
  });
}

static LogicalResult deinterleave(Interpreter &in, Operation *op) {
  Type pair = op->getResult(0).getType();
  return giveLanes(in, op, [&](int64_t half) {
    return assemble(in, op, typeOfPart(pair, half), [&](int64_t lane) {
      return partOf(in.get(op->getOperand(0)), 2 * lane + half);
    });
  });
}

static LogicalResult activeLanes(Interpreter &in, GetActiveLaneMaskOp op) {
  FailureOr<uint64_t> base, end;
  if (failed(base = concreteUnsigned(in, op, op.getBase())) ||
      failed(end = concreteUnsigned(in, op, op.getN())))
    return failure();
  return giveLanes(in, op, [&](uint64_t lane) -> Datum {
    return Scalar::boolean(*base < *end && lane < *end - *base);
  });
}

static Datum numberOf(Operation *op, uint64_t value) {
  return toDatum(APInt(widthOf(getElementTypeOrSelf(op->getResult(0))), value,
                       /*isSigned=*/false, /*implicitTrunc=*/true));
}

//===----------------------------------------------------------------------===//
// Reductions and matrices
//===----------------------------------------------------------------------===//

static LogicalResult reduce(Interpreter &in, Operation *op, Combiner combiner) {
  const Tensor &lanes = in.tensor(op->getOperands().back());
  if (failed(in.charge(op, lanes.size())))
    return failure();
  ArrayRef<Scalar> terms = lanes.elements;
  Scalar inOrder = op->getNumOperands() == 2 ? in.scalar(op->getOperand(0))
                                             : terms.consume_front();
  common::Reduction inAnyOrder(combiner, lanes.type, inOrder);
  for (const Scalar &term : terms) {
    inOrder = common::combine(combiner, lanes.type, inOrder, term);
    inAnyOrder.add(term);
  }
  using enum arith::FastMathFlags;
  bool isOrdered = op->getNumOperands() == 2 &&
                   !common::hasFastMath(op, reassoc) &&
                   !permits(in.options().rounding, Rounding::Reassociated);
  Scalar result = isOrdered ? inOrder : inAnyOrder.result();
  return give(in, op,
              Datum(common::hasFastMath(op, nnan | ninf | nsz) ? result.opened()
                                                               : result));
}

/// The operands are a first term, the lanes, a mask, and how many lanes count.
static LogicalResult reduceChosen(Interpreter &in, Operation *op,
                                  Combiner combiner) {
  const Tensor &lanes = in.tensor(op->getOperand(1));
  FailureOr<Dims> mask = in.concrete(op, in.tensor(op->getOperand(2)));
  FailureOr<uint64_t> count = concreteUnsigned(in, op, op->getOperand(3));
  if (failed(mask) || failed(count) || failed(in.charge(op, lanes.size())))
    return failure();
  if (*count > lanes.elements.size())
    return in.undefined(op, "it counts more lanes than there are");
  Scalar result = in.scalar(op->getOperand(0));
  for (uint64_t lane = 0; lane < *count; ++lane)
    if ((*mask)[lane])
      result =
          common::combine(combiner, lanes.type, result, lanes.elements[lane]);
  return give(in, op, Datum(result));
}

/// Matrices are in column-major order.
static LogicalResult multiplyMatrices(Interpreter &in, MatrixMultiplyOp op) {
  const Tensor &left = in.tensor(op.getLhs()), &right = in.tensor(op.getRhs());
  int64_t rows = op.getLhsRows(), inner = op.getLhsColumns();
  int64_t columns = op.getRhsColumns();
  if (left.size() != rows * inner || right.size() != inner * columns ||
      countLanes(in, op) != rows * columns)
    return in.undefined(op, "its sizes are not those of its vectors");
  if (failed(in.charge(op, rows * inner * columns)))
    return failure();
  bool isFloat = left.type.isFloat();
  return giveLanes(in, op, [&](int64_t lane) -> Datum {
    auto term = [&](int64_t k) {
      const Scalar &a = left.elements[k * rows + lane % rows];
      const Scalar &b = right.elements[lane / rows * inner + k];
      Scalar product = common::combine(
          isFloat ? Combiner::mulf : Combiner::muli, left.type, a, b);
      // The product may be fused into the sum.
      return isFloat && !product.isPoison() ? join(product, floats::mul(a, b))
                                            : product;
    };
    common::Reduction sum(isFloat ? Combiner::addf : Combiner::addi, left.type,
                          term(0));
    for (int64_t k = 1; k < inner; ++k)
      sum.add(term(k));
    return sum.result();
  });
}

static LogicalResult transposeMatrix(Interpreter &in, MatrixTransposeOp op) {
  int64_t rows = op.getRows(), columns = op.getColumns();
  if (countLanes(in, op) != rows * columns ||
      countLanes(in, op.getMatrix()) != rows * columns)
    return in.undefined(op, "its sizes are not those of its vectors");
  return giveLanes(in, op, [&](int64_t lane) {
    return partOf(in.get(op.getMatrix()),
                  lane % columns * rows + lane / columns);
  });
}

//===----------------------------------------------------------------------===//
// Masked accesses
//===----------------------------------------------------------------------===//

namespace {

/// A load or a store of the lanes that a mask chooses.
struct MaskedAccess {
  /// One pointer, or one for each lane.
  Value pointer, mask;
  /// What is stored, or what a load gives in the other lanes; it may be null.
  Value value;
  uint64_t alignment = 1;
  /// The chosen lanes lie next to each other in memory.
  bool isCompressed = false;

  LogicalResult run(Interpreter &in, Operation *op) const;
};

} // namespace

LogicalResult MaskedAccess::run(Interpreter &in, Operation *op) const {
  bool isLoad = op->getNumResults() == 1;
  Type type = typeOfPart((isLoad ? op->getResult(0) : value).getType(), 0);
  bool isScattered = isa<VectorType>(pointer.getType());
  if (widthOf(type) % 8 != 0 && !isScattered)
    return in.unsupported(op, "its lanes share bytes");
  auto &space = in.state<AddressSpace>();
  Data lanes;
  int64_t done = 0;
  for (int64_t lane = 0; lane < countLanes(in, mask); ++lane) {
    lanes.push_back(value ? partOf(in.get(value), lane)
                          : in.poison(op, "a lane is masked off"));
    FailureOr<int64_t> isChosen =
        in.concrete(op, partOf(in.get(mask), lane).scalar());
    if (failed(isChosen))
      return failure();
    if (!*isChosen)
      continue;
    Scalar address = partOf(in.get(pointer), lane).scalar();
    if (failed(in.concrete(op, address)) ||
        failed(space.checkAlignment(op, address, alignment)))
      return failure();
    if (!isScattered)
      address =
          Scalar::integer(address.asInt() + (isCompressed ? done++ : lane) *
                                                space.layoutOf(type).span);
    FailureOr<Datum> loaded = lanes.back();
    if (isLoad ? failed(loaded = space.load(op, address, type))
               : failed(space.store(op, address, type, lanes.back())))
      return failure();
    lanes.back() = *loaded;
  }
  return isLoad ? giveLanes(in, op, [&](int64_t lane) { return lanes[lane]; })
                : success();
}

static uint64_t alignmentOfArgument(Operation *op, unsigned position) {
  auto all = op->getAttrOfType<ArrayAttr>("arg_attrs");
  auto alignment =
      all && position < all.size()
          ? cast<DictionaryAttr>(all[position])
                .getAs<IntegerAttr>(LLVMDialect::getAlignAttrName())
          : nullptr;
  return alignment ? alignment.getInt() : 1;
}

static void addMaskedAccesses(Registry &registry) {
  define<MaskedLoadOp>(registry, [](Interpreter &in, MaskedLoadOp op) {
    return MaskedAccess{op.getData(), op.getMask(), op.getPassThru(),
                        op.getAlignment()}
        .run(in, op);
  });
  define<MaskedStoreOp>(registry, [](Interpreter &in, MaskedStoreOp op) {
    return MaskedAccess{op.getData(), op.getMask(), op.getValue(),
                        op.getAlignment()}
        .run(in, op);
  });
  define<masked_gather>(registry, [](Interpreter &in, masked_gather op) {
    return MaskedAccess{op.getPtrs(), op.getMask(),
                        op.getPassThru().empty() ? Value()
                                                 : op.getPassThru().front(),
                        op.getAlignment()}
        .run(in, op);
  });
  define<masked_scatter>(registry, [](Interpreter &in, masked_scatter op) {
    return MaskedAccess{op.getPtrs(), op.getMask(), op.getValue(),
                        op.getAlignment()}
        .run(in, op);
  });
  define(registry, "llvm.intr.masked.expandload",
         [](Interpreter &in, Operation *op) {
           return MaskedAccess{op->getOperand(0), op->getOperand(1),
                               op->getOperand(2), alignmentOfArgument(op, 0),
                               /*isCompressed=*/true}
               .run(in, op);
         });
  define(registry, "llvm.intr.masked.compressstore",
         [](Interpreter &in, Operation *op) {
           return MaskedAccess{op->getOperand(1), op->getOperand(2),
                               op->getOperand(0), alignmentOfArgument(op, 1),
                               /*isCompressed=*/true}
               .run(in, op);
         });
}

void addVectorOps(Registry &registry) {
  define<ExtractElementOp>(registry, extractElement);
  define<InsertElementOp>(registry, insertElement);
  define<ShuffleVectorOp>(registry, shuffle);
  define<vector_extract>(registry, extractVector);
  define<vector_insert>(registry, insertVector);
  define(registry, "llvm.intr.vector.deinterleave2", deinterleave);
  define(registry, "llvm.intr.vector.interleave2",
         [](Interpreter &in, Operation *op) {
           return giveLanes(in, op, [&](int64_t lane) {
             return partOf(in.get(op->getOperand(lane % 2)), lane / 2);
           });
         });
  define<GetActiveLaneMaskOp>(registry, activeLanes);
  define(registry, "llvm.intr.stepvector", [](Interpreter &in, Operation *op) {
    return giveLanes(in, op, [&](int64_t lane) { return numberOf(op, lane); });
  });
  define(registry, "llvm.intr.vscale", [](Interpreter &in, Operation *op) {
    return give(in, op, numberOf(op, in.options().vscale));
  });
  registry.add(VscaleOp{"llvm.intr.vscale"});

  constexpr std::pair<StringRef, Combiner> reductions[] = {
      {"add", Combiner::addi},          {"mul", Combiner::muli},
      {"and", Combiner::andi},          {"or", Combiner::ori},
      {"xor", Combiner::xori},          {"smax", Combiner::maxs},
      {"smin", Combiner::mins},         {"umax", Combiner::maxu},
      {"umin", Combiner::minu},         {"fadd", Combiner::addf},
      {"fmul", Combiner::mulf},         {"fmax", Combiner::maxnumf},
      {"fmin", Combiner::minnumf},      {"fmaximum", Combiner::maximumf},
      {"fminimum", Combiner::minimumf},
  };
  for (auto [name, combiner] : reductions) {
    registry.define(("llvm.intr.vector.reduce." + name).str(),
                    [combiner](Interpreter &in, Operation *op) {
                      return reduce(in, op, combiner);
                    });
    if (!name.ends_with("imum"))
      registry.define(("llvm.intr.vp.reduce." + name).str(),
                      [combiner](Interpreter &in, Operation *op) {
                        return reduceChosen(in, op, combiner);
                      });
  }
  registry.define<MatrixMultiplyOp>(multiplyMatrices);
  registry.define<MatrixTransposeOp>(transposeMatrix);
  registry.add(UncompiledOps{"LLVM's code generator takes no matrix intrinsic",
                             [](Operation *op) {
                               return isa<MatrixMultiplyOp, MatrixTransposeOp>(
                                   op);
                             },
                             /*evenIfNew=*/true});
  addMaskedAccesses(registry);
}

} // namespace passfuzz::dialects::llvmir
