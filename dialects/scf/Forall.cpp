//===- Forall.cpp - Threads that fill in shared tensors -------------------===//

#include "dialects/common/Shapes.h"
#include "dialects/linalg/Features.h"
#include "dialects/scf/Families.h"
#include "dialects/scf/Tensors.h"
#include "passfuzz/OpModel.h"
#include "passfuzz/OracleHints.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace passfuzz::dialects::scf {

using namespace common;
using namespace tensors;

namespace {

/// A tensor that the threads of an scf.forall fill in. Threads count from 1.
struct SharedOutput {
  /// Elements that a thread takes from the block argument.
  struct Use {
    int64_t thread;
    /// All of them, if there is none.
    std::optional<Slice> slice;
    /// Whether it makes them a destination, which may be updated in place.
    bool mayWrite;
  };

  BlockArgument argument;
  Datum initial;
  Tensor contents;
  /// The thread that wrote each element, or 0.
  std::vector<int64_t> writers;
  static constexpr int64_t severalThreads = -1;
  std::vector<Use> uses;

  LogicalResult insert(Interpreter &in, tensor::ParallelInsertSliceOp op,
                       int64_t thread);
  void noteUses(Interpreter &in, int64_t thread);
  /// Whether another thread writes an element of `use`.
  bool clashes(const Use &use) const;
};

/// The threads of one scf.forall. They all see the outputs as they were at the
/// start, which is wrong only for elements that another thread writes. So if a
/// thread may have read one, all run again with poison in such elements.
class ForallRun {
public:
  ForallRun(Interpreter &in, ForallOp op) : in(in), op(op) {}
  LogicalResult run();

private:
  using View = function_ref<FailureOr<Datum>(size_t output, int64_t thread)>;
  LogicalResult runThreads(View view);
  LogicalResult runAgainWithRaces();

  Interpreter &in;
  ForallOp op;
  SmallVector<LoopRange> ranges;
  SmallVector<SharedOutput, 1> outputs;
};

} // namespace

LogicalResult SharedOutput::insert(Interpreter &in,
                                   tensor::ParallelInsertSliceOp op,
                                   int64_t thread) {
  const Tensor &source = in.tensor(op.getSource());
  FailureOr<Slice> slice =
      resolveSlice(in, op, contents.shape, op.getSourceType());
  if (failed(slice) ||
      failed(
          checkSameShape(in, op, source.shape, slice->reduce(slice->sizes))) ||
      failed(in.charge(op, source.size())))
    return failure();
  std::optional<Scalar> raced;
  slice->forEach(contents.shape, [&](int64_t from, int64_t to) {
    Scalar &element = contents.elements[to];
    if (writers[to] && writers[to] != thread) {
      // A conflict spoils only the elements that the threads share.
      if (!raced)
        raced = in.poison(op, "two threads write one element", Fault::Race);
      in.tolerate(conflictingWrites);
      element = *raced;
      writers[to] = severalThreads;
      return;
    }
    // The insertions of one thread have no order either.
    element = writers[to] ? join(source.elements[from], element)
                          : source.elements[from];
    writers[to] = thread;
  });
  return success();
}

static bool mayWrite(OpOperand &use) {
  Operation *user = use.getOwner();
  if (auto style = dyn_cast<DestinationStyleOpInterface>(user))
    return style.isDpsInit(&use);
  if (isa<RegionBranchOpInterface, CallOpInterface>(user) ||
      user->hasTrait<OpTrait::IsTerminator>())
    return true;
  return llvm::any_of(user->getUses(), [](OpOperand &next) {
    return isa<TensorType>(next.get().getType()) && mayWrite(next);
  });
}

/// Call after the body has run.
void SharedOutput::noteUses(Interpreter &in, int64_t thread) {
  for (OpOperand &use : argument.getUses()) {
    Operation *user = use.getOwner();
    auto insert = dyn_cast<tensor::ParallelInsertSliceOp>(user);
    if (isa<tensor::DimOp>(user) ||
        (insert && &use == &insert.getDestMutable()))
      continue;
    Use &noted = uses.emplace_back(Use{thread, std::nullopt, mayWrite(use)});
    // An op in a nested region may not have run, or have run often.
    if (auto extract = dyn_cast<tensor::ExtractSliceOp>(user);
        extract && user->getBlock() == argument.getOwner())
      noted.slice =
          *resolveSlice(in, extract, contents.shape, extract.getType());
  }
}

bool SharedOutput::clashes(const Use &use) const {
  auto isOther = [&](int64_t writer) { return writer && writer != use.thread; };
  if (!use.slice)
    return llvm::any_of(writers, isOther);
  bool clash = false;
  use.slice->forEach(contents.shape, [&](int64_t, int64_t position) {
    clash |= isOther(writers[position]);
  });
  return clash;
}

LogicalResult ForallRun::runThreads(View view) {
  for (SharedOutput &output : outputs) {
    FailureOr<Tensor> copy = updatable(in, op, output.initial.tensor());
    if (failed(copy))
      return failure();
    output.contents = std::move(*copy);
    output.writers.assign(output.contents.size(), 0);
  }
  int64_t thread = 0;
  return runParallelLoop(in, op, ranges, [&](ArrayRef<Datum> variables) {
    ++thread;
    Data arguments(variables);
    for (size_t number : llvm::seq(outputs.size())) {
      FailureOr<Datum> seen = view(number, thread);
      if (failed(seen))
        return failure();
      arguments.push_back(std::move(*seen));
    }
    if (failed(in.run(op.getRegion(), arguments)))
      return failure();
    for (SharedOutput &output : outputs)
      output.noteUses(in, thread);
    for (Operation &action : op.getTerminator().getYieldingOps()) {
      auto insert = dyn_cast<tensor::ParallelInsertSliceOp>(action);
      if (!insert)
        return in.unsupported(&action, "it combines the results of threads");
      unsigned argument = cast<BlockArgument>(insert.getDest()).getArgNumber();
      if (failed(outputs[argument - op.getRank()].insert(in, insert, thread)))
        return failure();
    }
    return success();
  });
}

LogicalResult ForallRun::runAgainWithRaces() {
  if (!llvm::all_of(op.getBody()->without_terminator(), [](Operation &inner) {
        return isMemoryEffectFree(&inner);
      }))
    return in.undecided(op, "forall-read-with-effects",
                        "a thread may read an element that another writes");
  auto writers = llvm::map_to_vector(
      outputs, [](const SharedOutput &output) { return output.writers; });
  Scalar raced = in.poison(op, "a thread reads an element that another writes",
                           Fault::Race);
  return runThreads([&](size_t number, int64_t thread) -> FailureOr<Datum> {
    FailureOr<Tensor> seen =
        updatable(in, op, outputs[number].initial.tensor());
    if (failed(seen))
      return failure();
    for (auto [element, writer] : llvm::zip(seen->elements, writers[number]))
      if (writer && writer != thread)
        element = raced;
    return Datum(std::move(*seen));
  });
}

LogicalResult ForallRun::run() {
  FailureOr<SmallVector<LoopRange>> resolved = rangesOf(in, op);
  if (failed(resolved))
    return failure();
  ranges = std::move(*resolved);
  for (auto [argument, init] :
       llvm::zip(op.getRegionIterArgs(), op.getOutputs()))
    outputs.push_back({argument, in.get(init)});
  if (failed(runThreads(
          [&](size_t number, int64_t) { return outputs[number].initial; })))
    return failure();

  bool mayRace = false;
  for (SharedOutput &output : outputs)
    for (const SharedOutput::Use &use : output.uses) {
      if ((mayRace && !use.mayWrite) || !output.clashes(use))
        continue;
      // The conflict has left its poison, and writes in place may do the rest.
      if (use.mayWrite &&
          llvm::is_contained(output.writers, SharedOutput::severalThreads)) {
        for (Scalar &element : output.contents.elements)
          element = element.opened();
        break;
      }
      if (use.mayWrite)
        return in.undecided(op, "forall-shared-destination",
                            "a thread may overwrite another's elements");
      mayRace = true;
    }
  if (mayRace && failed(runAgainWithRaces()))
    return failure();
  for (auto [value, output] : llvm::zip(op.getResults(), outputs))
    (void)in.set(Value(value), std::move(output.contents));
  return success();
}

//===----------------------------------------------------------------------===//
// Recipe
//===----------------------------------------------------------------------===//

namespace {

/// How the threads share one dimension.
struct Split {
  enum Kind {
    /// The induction variable counts tiles.
    Normalized,
    /// It is the offset of the tile.
    Stepped,
    /// It counts threads, and their elements alternate.
    Interleaved
  };
  Kind kind;
  int64_t dimension, size, tile;

  int64_t threads() const { return llvm::divideCeilSigned(size, tile); }
  bool isEven() const { return size % tile == 0; }
};

/// The part of a tensor that one thread has.
struct Tile {
  SmallVector<OpFoldResult> offsets, sizes, strides;
  Dims shape;
};

} // namespace

static SmallVector<Split> drawSplits(TensorWriter &w, ArrayRef<int64_t> shape) {
  Dims dimensions = iota(shape.size());
  w.random.shuffle(dimensions);
  bool mayBeUneven = w.policy.wants("tile.partial", 0.3);
  SmallVector<Split> splits;
  for (int64_t d : ArrayRef(dimensions).take_front(w.random.between(1, 2))) {
    Split split{w.random.pick({Split::Normalized, Split::Stepped}), d, shape[d],
                mayBeUneven ? w.random.between(1, shape[d])
                            : w.drawDivisor(shape[d])};
    if (split.isEven() && w.policy.wants(feature::sliceStrided, 0.15))
      split.kind = Split::Interleaved;
    splits.push_back(split);
  }
  return splits;
}

static Tile tileOf(TensorWriter &w, ArrayRef<int64_t> shape,
                   ArrayRef<Split> splits, ValueRange variables) {
  MLIRContext *context = w.builder.getContext();
  Tile tile{getAsIndexOpFoldResult(context, Dims(shape.size(), 0)),
            getAsIndexOpFoldResult(context, shape),
            getAsIndexOpFoldResult(context, Dims(shape.size(), 1)),
            Dims(shape)};
  AffineExpr x = w.builder.getAffineDimExpr(0);
  for (auto [split, variable] : llvm::zip(splits, variables)) {
    int64_t d = split.dimension;
    Value offset = variable;
    if (split.kind == Split::Normalized && split.tile > 1)
      offset = w.create<mlir::affine::AffineApplyOp>(
          AffineMap::get(1, 0, x * split.tile), ValueRange(offset));
    if (split.kind == Split::Interleaved && split.tile > 1)
      tile.strides[d] = w.builder.getIndexAttr(split.threads());
    tile.offsets[d] = offset;
    tile.shape[d] = split.tile;
    tile.sizes[d] = w.builder.getIndexAttr(split.tile);
    if (!split.isEven())
      tile.sizes[d] =
          w.create<mlir::affine::AffineMinOp>(
               AffineMap::get(1, 0,
                              {split.size - x,
                               w.builder.getAffineConstantExpr(split.tile)},
                              context),
               ValueRange(offset))
              .getResult();
  }
  return tile;
}

static ForallOp createLoop(TensorWriter &w, ArrayRef<Split> splits,
                           ValueRange outputs) {
  Dims lowers, uppers, steps;
  for (const Split &split : splits) {
    bool isStepped = split.kind == Split::Stepped;
    steps.push_back(isStepped ? split.tile : 1);
    uppers.push_back(isStepped ? split.size : split.threads());
    // A tile that no thread has keeps what it held.
    lowers.push_back(w.policy.wants(feature::boundOffset, 0.12) ? steps.back()
                                                                : 0);
  }
  SmallVector<OpFoldResult> from = w.mixed(lowers), to = w.mixed(uppers),
                            by = w.mixed(steps);
  return w.create<ForallOp>(from, to, by, outputs, std::nullopt);
}

/// Each thread updates its own tile of the outputs, from that of a source.
static void writeForall(TensorWriter &w) {
  if (w.depth >= maxTensorDepth)
    return;
  Value source = w.input(1);
  Dims shape = w.shapeOf(source);
  SmallVector<Value> outputs = {w.accumulator(elementOf(source), shape)};
  if (w.policy.wants("output.second", 0.15))
    outputs.push_back(w.tensor(elementOf(source), shape));
  SmallVector<Split> splits = drawSplits(w, shape);
  ForallOp op = createLoop(w, splits, outputs);

  w.inside(op.getBody(), [&](TensorWriter::Unused unused) {
    w.builder.setInsertionPoint(op.getTerminator());
    Tile tile = tileOf(w, shape, splits, op.getInductionVars());
    auto partOf = [&](Value whole) {
      return w.note(w.create<tensor::ExtractSliceOp>(whole, tile.offsets,
                                                     tile.sizes, tile.strides),
                    tile.shape);
    };
    // Other recipes need one shape for all the threads.
    bool isFree = llvm::all_of(splits, std::mem_fn(&Split::isEven)) &&
                  w.random.chance(0.6);
    for (Value shared : op.getRegionIterArgs()) {
      Value read = partOf(source), part = partOf(shared);
      if (isFree) {
        w.offer(op.getInductionVar(0));
        w.offer(read, tile.shape);
        part = updateTensor(w, part, unused);
      } else {
        part = w.random.chance(0.2) ? read : w.difference(read, part, part);
      }
      OpBuilder::InsertionGuard guard(w.builder);
      // The insertions need not be in the order of the outputs.
      Block *actions = op.getTerminator().getBody();
      w.builder.setInsertionPoint(
          actions, w.random.chance(0.5) ? actions->begin() : actions->end());
      w.create<tensor::ParallelInsertSliceOp>(part, shared, tile.offsets,
                                              tile.sizes, tile.strides);
    }
  });
  for (Value result : op.getResults())
    w.offer(result, shape);
}

//===----------------------------------------------------------------------===//
// Shrinking
//===----------------------------------------------------------------------===//

/// Replaces a loop with shared outputs by what its first thread does.
static LogicalResult keepFirstThread(ForallOp op) {
  OpBuilder builder(op);
  IRMapping mapping;
  mapping.map(op.getInductionVars(), op.getLowerBound(builder));
  mapping.map(op.getRegionIterArgs(), op.getOutputs());
  for (Operation &inner : op.getBody()->without_terminator())
    builder.clone(inner, mapping);
  SmallVector<Value> results(op.getOutputs());
  for (Operation &action : op.getTerminator().getYieldingOps()) {
    auto shared = dyn_cast<tensor::ParallelInsertSliceOp>(action);
    if (!shared)
      return failure();
    Value &result =
        results[cast<BlockArgument>(shared.getDest()).getArgNumber() -
                op.getRank()];
    auto copy =
        cast<tensor::ParallelInsertSliceOp>(builder.clone(action, mapping));
    result = tensor::InsertSliceOp::create(
        builder, op.getLoc(), copy.getSource(), result, copy.getMixedOffsets(),
        copy.getMixedSizes(), copy.getMixedStrides());
    copy.erase();
  }
  op.replaceAllUsesWith(results);
  op.erase();
  return success();
}

void addForall(Registry &registry) {
  // What these do is done by the loop that holds them.
  registry.defineYields<InParallelOp, tensor::ParallelInsertSliceOp>();
  registry.define<ForallOp>(
      [](Interpreter &in, ForallOp op) { return ForallRun(in, op).run(); });
  registry.add(Recipe{feature::controlForall, 0.6, writeForall});
  registry.add(WrittenOps::by<TensorWriter>(
      {"scf.forall", "scf.forall.in_parallel", "tensor.parallel_insert_slice",
       "affine.apply", "affine.min"}));

  registry.model<ForallOp>().shrinkBy(
      Move::InlineRegion, [](ForallOp op, Edits &edits) {
        if (op.getNumResults() > 0)
          edits.push_back([=](Case &) { return keepFirstThread(op); });
      });
}

} // namespace passfuzz::dialects::scf
