//===- Allocations.cpp - Allocating buffers -------------------------------===//

#include "dialects/common/Shapes.h"
#include "dialects/memref/Buffers.h"
#include "passfuzz/Editing.h"
#include "passfuzz/StridedBuffer.h"
#include "passfuzz/semantics/Constants.h"
#include "passfuzz/semantics/Inputs.h"
#include "passfuzz/semantics/Layout.h"
#include "passfuzz/semantics/Opaque.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace passfuzz::dialects::memref {

using namespace common;
using namespace loops;

//===----------------------------------------------------------------------===//
// Meanings
//===----------------------------------------------------------------------===//

static void align(const MemRef &view, std::optional<uint64_t> promised) {
  view.buffer->alignment =
      std::max<int64_t>(view.buffer->alignment, promised.value_or(1));
}

/// `type`, with `symbols` for the dynamic offset and strides of its layout.
static FailureOr<MemRefType> bindLayout(Interpreter &in, Operation *op,
                                        MemRefType type, ValueRange symbols) {
  auto layout = dyn_cast<StridedLayoutAttr>(type.getLayout());
  if (symbols.empty())
    return type;
  if (!layout)
    return in.unsupported(op, "its layout map has symbols");
  Dims steps = {layout.getOffset()};
  llvm::append_range(steps, layout.getStrides());
  FailureOr<Dims> bound = resolve(in, op, steps, symbols);
  if (failed(bound))
    return failure();
  ArrayRef<int64_t> strides = ArrayRef(*bound).drop_front();
  if (bound->front() < 0 ||
      llvm::any_of(strides, [](int64_t stride) { return stride <= 0; }))
    return in.undecided(op, "descending-layout", "its layout does not ascend");
  return MemRefType(MemRefType::Builder(type).setLayout(
      StridedLayoutAttr::get(op->getContext(), bound->front(), strides)));
}

template <typename OpT>
static LogicalResult allocate(Interpreter &in, OpT op) {
  MemRefType type = op.getType();
  Storage storage =
      std::is_same_v<OpT, AllocaOp> ? Storage::Stack : Storage::Heap;
  FailureOr<Dims> shape =
      resolveShape(in, op, type.getShape(), op.getDynamicSizes());
  if (failed(shape))
    return failure();
  auto vector = dyn_cast<VectorType>(type.getElementType());
  if (vector && !type.getLayout().isIdentity())
    return in.unsupported(op, "it holds vectors, and has a layout");
  if (vector)
    llvm::append_range(*shape, in.shapeOf(vector));
  FailureOr<MemRefType> bound =
      bindLayout(in, op, type, op.getSymbolOperands());
  if (failed(bound))
    return failure();
  FailureOr<MemRef> view = in.memory().allocate(op, *bound, *shape, storage);
  if (succeeded(view))
    align(*view, op.getAlignment());
  return setResult(in, op, view);
}

static LogicalResult reallocate(Interpreter &in, ReallocOp op) {
  if (holdsVectors(op.getType()))
    return in.unsupported(op, "its elements are vectors");
  const MemRef &old = in.memRef(op.getSource());
  FailureOr<Dims> shape = resolveShape(in, op, op.getType().getShape(),
                                       op->getOperands().drop_front());
  FailureOr<Tensor> contents;
  FailureOr<MemRef> view;
  if (failed(shape) || failed(contents = in.memory().read(op, old)) ||
      failed(view =
                 in.memory().allocate(op, old.type, *shape, Storage::Heap)) ||
      failed(in.memory().free(op, old)))
    return failure();
  align(*view, op.getAlignment());
  std::copy_n(contents->elements.begin(),
              std::min(contents->size(), shape->front()),
              view->buffer->cells.begin());
  return setResult(in, op, view);
}

static FailureOr<MemRef> createGlobal(Interpreter &in, GetGlobalOp op,
                                      GlobalOp global) {
  MemRefType type = op.getType();
  if (!global || holdsVectors(type))
    return in.unsupported(op, "the contents of the global are not known");
  // `alloca_to_global` is documented to give its globals no initial value.
  bool isOpaque = in.environment().runsOpaqueOps,
       isScratch = !isOpaque && !in.options().isReference && global.isPrivate();
  if (global.isExternal() && !((isOpaque || isScratch) && laneTypeOf(type)))
    return in.unsupported(op, "the contents of the global are not known");
  FailureOr<MemRef> view =
      in.memory().allocate(global, type, type.getShape(), Storage::Global);
  if (failed(view) || global.isUninitialized())
    return view;
  FailureOr<Datum> contents =
      global.isExternal()
          ? FailureOr<Datum>(drawOpaqueContents(in, op, global.getName(), type))
          : in.constant(op, global.getInitialValueAttr());
  if (failed(contents))
    return failure();
  bool isOpen = global.isExternal() && isScratch;
  // No iteration of a parallel loop writes these, though one may come first.
  auto next = contents->tensor().elements.begin();
  (void)forEachIndex(view->shape, [&](Index index) {
    view->buffer->cells[Memory::offsetOf(*view, index)] =
        isOpen ? next->opened() : *next;
    ++next;
    return success();
  });
  if (global.getConstant())
    view->buffer->storage = Storage::Constant;
  return view;
}

static LogicalResult getGlobal(Interpreter &in, GetGlobalOp op) {
  auto global = dyn_cast_or_null<GlobalOp>(in.lookUp(op, op.getNameAttr()));
  if (!global || !in.global(global)) {
    FailureOr<MemRef> view = createGlobal(in, op, global);
    if (failed(view))
      return failure();
    align(*view, global.getAlignment());
    in.global(global) = *view;
  }
  return in.set(op.getResult(), *in.global(global));
}

/// Whether nothing is done with `address` but to test it for equality. The
/// deallocation passes first store it in a table, which they give to a helper.
static bool isOnlyCompared(Value address) {
  // Each is an address, or a table of them.
  llvm::SmallSetVector<Value, 8> holders;
  holders.insert(address);
  auto follow = [&](OpOperand &use) {
    Operation *user = use.getOwner();
    if (auto compare = dyn_cast<arith::CmpIOp>(user))
      return compare.getPredicate() == arith::CmpIPredicate::eq ||
             compare.getPredicate() == arith::CmpIPredicate::ne;
    if (auto store = dyn_cast<StoreOp>(user)) {
      if (&use != &store.getValueMutable())
        return &use == &store.getMemrefMutable();
      holders.insert(store.getMemref());
      return isa_and_present<AllocOp, AllocaOp>(
          store.getMemref().getDefiningOp());
    }
    if (isa<func::CallOp>(user)) {
      auto callee = dyn_cast_if_present<func::FuncOp>(
          cast<CallOpInterface>(user).resolveCallable());
      if (!callee || callee.isExternal())
        return false;
      holders.insert(callee.getArgument(use.getOperandNumber()));
      return true;
    }
    if (isa<CastOp, LoadOp>(user))
      holders.insert(user->getResult(0));
    return isa<CastOp, LoadOp, DimOp, DeallocOp>(user) &&
           use.getOperandNumber() == 0;
  };
  for (size_t next = 0; next < holders.size(); ++next)
    if (!llvm::all_of(holders[next].getUses(), follow))
      return false;
  return true;
}

/// Of an address, only whether it equals another is known.
static LogicalResult addressOf(Interpreter &in,
                               ExtractAlignedPointerAsIndexOp op) {
  // No program has a reason to compare an address with a number like these.
  constexpr int64_t firstAddress = 0x5a5a'0000'0000;
  const Buffer &buffer = *in.memRef(op.getSource()).buffer;
  Scalar address = Scalar::integer(firstAddress + buffer.id);
  // A freed buffer's address may have been given to another.
  bool known = buffer.alive && isOnlyCompared(op);
  return in.set(op.getResult(), known ? address : address.opened());
}

//===----------------------------------------------------------------------===//
// Recipes
//===----------------------------------------------------------------------===//

IntegerAttr drawAlignment(LoopWriter &w) {
  return w.policy.wants("local.aligned", 0.04)
             ? w.builder.getI64IntegerAttr(w.random.pick({16, 64}))
             : nullptr;
}

Value assumeAligned(LoopWriter &w, Value buffer, IntegerAttr alignment) {
  return alignment ? w.create<AssumeAlignmentOp>(buffer, alignment.getInt())
                   : buffer;
}

Array allocateArray(LoopWriter &w, ArrayRef<int64_t> shape, bool onStack) {
  Dims declared(shape);
  SmallVector<Value> sizes;
  if (w.policy.wants("local.dynamic", shape.size() > 1 ? 0.5 : 0.1))
    for (int64_t &size : declared)
      if (w.random.chance(0.6))
        sizes.push_back(w.index(std::exchange(size, ShapedType::kDynamic)));
  auto type = MemRefType::get(declared, w.element);
  IntegerAttr alignment = drawAlignment(w);
  Value memref = onStack
                     ? w.create<AllocaOp>(type, sizes, alignment).getResult()
                     : w.create<AllocOp>(type, sizes, alignment).getResult();
  return {assumeAligned(w, memref, alignment), Shape(shape), memref, false,
          w.here.level};
}

void workOn(LoopWriter &w, const Array &array) {
  w.here.arrays.push_back(array);
  do
    w.statement(/*preferAimed=*/w.random.chance(0.5));
  while (w.hasRoom() && w.random.chance(0.3));
  auto isStale = [&](const Array &other) { return other.root == array.root; };
  llvm::erase_if(w.here.arrays, isStale);
  llvm::erase_if(w.here.accesses,
                 [&](const Access &access) { return isStale(access.array); });
}

void summarize(LoopWriter &w, const Array &array) {
  w.scalars.offer(
      writeNest(w, LoopKind::Affine, countTo(w, array.shape[0]),
                w.scalars.number(w.element, 1), [&](ValueRange sum) {
                  Value term = load(w, alongCounters(w, array));
                  return SmallVector<Value>{w.scalars.mix(sum[0], term)};
                }));
}

bool wantsFrees(LoopWriter &w) {
  return w.policy.aimsAt(feature::alwaysFreed) ||
         (!w.policy.aimsAt(feature::neverFreed) && w.random.chance(0.5));
}

void maybeFree(LoopWriter &w, const Array &array) {
  if (array.root.getDefiningOp<AllocOp>() && wantsFrees(w))
    w.create<DeallocOp>(array.root);
}

/// A few variables, mostly on the stack.
static bool writeCell(LoopWriter &w) {
  Shape shape = w.policy.wants("local.matrix", 0.25)
                    ? w.random.pick<Shape>({{1, 2}, {1, 2, 3}, {1, 2, 3}})
                    : w.random.pick<Shape>({{}, {}, {1}, {2}});
  w.random.shuffle(shape);
  bool onStack = shape.size() < 2 || w.random.chance(0.5);
  Array array = allocateArray(w, shape, onStack);
  SmallVector<Access> elements;
  (void)forEachIndex(shape, [&](ArrayRef<int64_t> index) {
    elements.push_back({array});
    for (int64_t position : index)
      elements.back().subscripts.push_back(w.indices.number(position));
    store(w, w.scalars.operand(w.element), elements.back());
    return success();
  });
  workOn(w, array);
  for (const Access &element : elements)
    load(w, element);
  maybeFree(w, array);
  return true;
}

static bool writeLocal(LoopWriter &w) {
  bool onStack = w.random.chance(0.25);
  Array array = allocateArray(w, {w.random.between(3, 6)}, onStack);
  if (w.random.chance(0.3))
    w.create<CopyOp>(newArray(w, array.shape).memref, array.memref);
  else
    writeNest(w, LoopKind::Affine, countTo(w, array.shape[0]), [&] {
      Access source = drawAccess(w, Use::Read);
      assign(w, alongCounters(w, array), source);
    });
  workOn(w, array);
  summarize(w, array);
  llvm::erase_if(w.here.accesses, [&](const Access &access) {
    return access.array.root == array.root;
  });
  maybeFree(w, array);
  return true;
}

static bool writeGlobal(LoopWriter &w) {
  if (w.here.level > 0)
    return false;
  Array array = newGlobal(w, {w.random.between(3, 8)}, /*isConstant=*/false);
  workOn(w, array);
  summarize(w, array);
  return true;
}

//===----------------------------------------------------------------------===//
// Editing
//===----------------------------------------------------------------------===//

static LogicalResult initialize(Operation *op, Fault::Kind fault,
                                Random &random) {
  auto type = cast<ShapedType>(op->getResult(0).getType());
  Type element = type.getElementType();
  if (fault != Fault::Unwritten || !element.isSignlessIntOrIndexOrFloat() ||
      !ScalarType::of(element))
    return failure();
  OpBuilder builder(op);
  Value filler = edit::makeConstant(
      builder, element,
      drawTensor(*ScalarType::of(element), {}, Flavor::Tame, random));
  builder.setInsertionPointAfter(op);
  Value fresh = op->getResult(0);
  if (!type.hasStaticShape()) {
    mlir::linalg::FillOp::create(builder, op->getLoc(), filler, fresh);
    return success();
  }
  mlir::affine::buildAffineLoopNest(
      builder, op->getLoc(), Dims(type.getRank(), 0), type.getShape(),
      Dims(type.getRank(), 1),
      [&](OpBuilder &inner, Location loc, ValueRange index) {
        mlir::affine::AffineStoreOp::create(inner, loc, filler, fresh, index);
      });
  return success();
}

/// A view of a longer row. The gaps hold a number that is unlikely to be in it.
static Value writeStridedConstant(OpBuilder &builder, Type type,
                                  const Tensor &contents, uint64_t layout) {
  auto buffer = dyn_cast<MemRefType>(type);
  Dims strides;
  int64_t offset;
  if (!buffer || !buffer.getElementType().isIntOrIndexOrFloat() ||
      buffer.getLayout().isIdentity() ||
      failed(buffer.getStridesAndOffset(strides, offset)))
    return nullptr;
  int64_t span = chooseLayout(contents.shape, layout, strides, offset);
  constexpr int64_t longestRow = 1 << 16;
  if (offset < 0 || offset + span > longestRow ||
      llvm::any_of(strides, [](int64_t stride) { return stride <= 0; }))
    return nullptr;
  Tensor row{contents.type, {offset + span}};
  row.elements.resize(offset + span,
                      contents.type.isFloat()
                          ? Scalar::real(96)
                          : Scalar::integer(contents.type.wrap(99)));
  MemRef view{nullptr, contents.type, offset, contents.shape, strides};
  (void)forEachIndex(contents.shape, [&](ArrayRef<int64_t> index) {
    row.elements[Memory::offsetOf(view, index)] = contents.at(index);
    return success();
  });
  auto typeOf = [&](ArrayRef<int64_t> shape, MemRefLayoutAttrInterface layout) {
    return MemRefType::get(shape, buffer.getElementType(), layout,
                           buffer.getMemorySpace());
  };
  Location loc = builder.getUnknownLoc();
  Value part = ReinterpretCastOp::create(
      builder, loc,
      typeOf(contents.shape,
             StridedLayoutAttr::get(type.getContext(), offset, strides)),
      edit::makeConstant(builder, typeOf(row.shape, {}), row), offset,
      contents.shape, strides);
  return part.getType() == type ? part
                                : CastOp::create(builder, loc, type, part);
}

/// A constant buffer is a new global, which may be written.
static Value writeConstant(OpBuilder &builder, Type type,
                           const Tensor &contents) {
  auto buffer = dyn_cast<BaseMemRefType>(type);
  if (!buffer || !buffer.getElementType().isIntOrIndexOrFloat())
    return nullptr;
  Location loc = builder.getUnknownLoc();
  Type element = buffer.getElementType();
  auto plain =
      MemRefType::get(contents.shape, element, MemRefLayoutAttrInterface(),
                      buffer.getMemorySpace());
  if (plain != type && !CastOp::areCastCompatible(Type(plain), type))
    return writeStridedConstant(builder, type, contents, /*layout=*/0);
  auto module = builder.getBlock()->getParent()->getParentOfType<ModuleOp>();
  OpBuilder detached(builder.getContext());
  auto global = GlobalOp::create(
      detached, loc, "input", builder.getStringAttr("private"), plain,
      toAttribute(contents, RankedTensorType::get(contents.shape, element)),
      /*constant=*/false, /*alignment=*/nullptr);
  Operation *user = module.getBody()->findAncestorOpInBlock(
      *builder.getBlock()->getParentOp());
  StringAttr name = SymbolTable(module).insert(
      global, user ? user->getIterator() : module.begin());
  Value value = GetGlobalOp::create(builder, loc, plain, name.getValue());
  return plain == type ? value : CastOp::create(builder, loc, type, value);
}

static LogicalResult retypeGlobal(GlobalOp op, function_ref<Type(Type)> map) {
  op.setType(cast<MemRefType>(map(op.getType())));
  return edit::conformContents(op, getTensorTypeFromMemRefType(op.getType()));
}

static void addGlobalTraits(Operation *op, TraitWords &words) {
  op->getParentWithTrait<OpTrait::IsIsolatedFromAbove>()->walk(
      [&](GetGlobalOp other) {
        if (other != op && other.getName() == cast<GetGlobalOp>(op).getName())
          words.companions.insert("aliased global");
      });
}

void addAllocations(Registry &registry) {
  registry.define<AllocOp>(allocate<AllocOp>);
  registry.define<AllocaOp>(allocate<AllocaOp>);
  registry.define<AllocaScopeOp>([](Interpreter &in, AllocaScopeOp op) {
    Memory::StackFrame frame(in.memory());
    return runForResults(in, op, op.getBodyRegion());
  });
  registry.defineYields<AllocaScopeReturnOp>();
  registry.define<DeallocOp>([](Interpreter &in, DeallocOp op) {
    return in.memory().free(op, in.memRef(op.getMemref()));
  });
  registry.define<ReallocOp>(reallocate);
  registry.define<GetGlobalOp>(getGlobal).addTraits = addGlobalTraits;
  registry.define<ExtractAlignedPointerAsIndexOp>(addressOf);

  registry.add<Recipe>({
      {feature::memoryCell, 0.8, writeCell, types::Any, Recipe::Nests},
      {feature::memoryLocal, 0.5, writeLocal, types::Any, Recipe::Nests},
      {"memory.global", 0.3, writeGlobal, types::Any, Recipe::Nests},
  });
  registry.add(WrittenOps::by<LoopWriter>(
      {"memref.alloc", "memref.alloca", "memref.dealloc", "memref.get_global",
       "memref.global"}));

  addProperties<AllocOp, AllocaOp, DeallocOp, GlobalOp, GetGlobalOp>(
      registry, OpModel::Glue | OpModel::AnyRank);
  for (OpModel *model : modelsOf<AllocOp, AllocaOp>(registry))
    model->is(OpModel::NoContents).repair = initialize;
  registry.add(Siblings{.names = {"memref.alloc", "memref.alloca"}});
  registry.model<AllocaScopeOp>().is(OpModel::Choice);

  OpModel &global = registry.model<GlobalOp>();
  global.initialValue = "initial_value";
  global.retype = retypeGlobal;
  registry.add(Setting{"constant",
                       [](Operation *op) -> SmallVector<Attribute> {
                         if (!isa<GlobalOp>(op))
                           return {};
                         return {Attribute(), UnitAttr::get(op->getContext())};
                       },
                       /*isPromise=*/true});
  registry.add(ConstantWriter{writeConstant});
  registry.add(StridedBufferWriter{writeStridedConstant});
}

} // namespace passfuzz::dialects::memref
