//===- ControlRecipes.cpp - Branches, loops and calls ---------------------===//

#include "dialects/llvm/Features.h"
#include "dialects/llvm/Writer.h"
#include "passfuzz/Editing.h"
#include "passfuzz/OpModel.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Transforms/RegionUtils.h"

namespace passfuzz::dialects::llvmir {

using namespace LLVM;

static SmallVector<Type> drawTypes(Writer &w) {
  SmallVector<Type> types;
  for (int64_t count = w.random.between(0, 2); count > 0; --count)
    types.push_back(w.drawNumber());
  return types;
}

static SmallVector<Value> valuesOf(Writer &w, TypeRange types) {
  return llvm::map_to_vector(types, [&](Type type) { return w.valueOf(type); });
}

/// Bodies need memory from outside to leave their marks in.
static void provideSlot(Writer &w) {
  if (w.here.slots.empty() && w.random.chance(0.7))
    w.drawSlot(/*toWrite=*/true);
}

//===----------------------------------------------------------------------===//
// Blocks
//===----------------------------------------------------------------------===//

static Block *newBlockBefore(Writer &w, Block *next, TypeRange types = {}) {
  OpBuilder::InsertionGuard guard(w.builder);
  return w.builder.createBlock(
      next, types,
      SmallVector<Location>(types.size(), w.builder.getUnknownLoc()));
}

namespace {
struct Edge {
  Block *target;
  SmallVector<Value> operands;
};
} // namespace

/// A way to `join`: straight there if `mayBeDirect`, or through a block. LLVM
/// takes only one edge with operands between two blocks.
static Edge drawArm(Writer &w, Block *join, bool mayBeDirect) {
  if (mayBeDirect && w.random.chance(0.5))
    return {join, valuesOf(w, join->getArgumentTypes())};
  Block *arm = newBlockBefore(w, join);
  OpBuilder::InsertionGuard guard(w.builder);
  w.create<BrOp>(w.body(arm, w.here, join->getArgumentTypes()), join);
  return {arm};
}

/// As where a `select` has become a branch.
static Value frozenCondition(Writer &w) {
  Value risky = drawPoisonAtTimes(w);
  return w.create<FreezeOp>(
      w.create<ICmpOp>(w.random.pick({ICmpPredicate::eq, ICmpPredicate::slt,
                                      ICmpPredicate::ugt}),
                       risky, w.valueOf(risky.getType()))
          .getResult());
}

static bool writeDiamond(Writer &w) {
  if (!w.here.mayBranch)
    return false;
  provideSlot(w);
  Value condition =
      w.policy.wants("block.frozen", 0.08) ? frozenCondition(w) : w.condition();
  Block *join = w.splitOff(drawTypes(w));
  std::array arms = {drawArm(w, join, false), drawArm(w, join, true)};
  w.random.shuffle(arms);
  w.create<CondBrOp>(condition, arms[0].target, arms[0].operands,
                     arms[1].target, arms[1].operands);
  w.resumeAt(join);
  return true;
}

static bool writeSwitch(Writer &w) {
  if (!w.here.mayBranch)
    return false;
  provideSlot(w);
  Value flag =
      w.random.chance(0.15) ? w.drawConstant(w.drawInteger()) : w.below(4);
  Block *join = w.splitOff(drawTypes(w));
  SmallVector<Edge, 3> arms = {drawArm(w, join, true)};
  SmallVector<APInt> cases;
  for (int number = 0; number < 3; ++number)
    if (w.random.chance(0.55)) {
      cases.emplace_back(widthOf(flag.getType()), number);
      arms.push_back(drawArm(w, join, false));
    }
  w.random.shuffle(arms);
  Edge fallback = arms.pop_back_val();
  w.create<SwitchOp>(
      flag, fallback.target, fallback.operands, cases,
      llvm::map_to_vector(arms, [](Edge &arm) { return arm.target; }),
      llvm::map_to_vector(arms,
                          [](Edge &arm) { return ValueRange(arm.operands); }));
  w.resumeAt(join);
  return true;
}

/// At most 3, and at times 0.
static Value drawTrips(Writer &w) {
  return w.random.chance(0.6)
             ? w.below(4)
             : w.constant(w.drawInteger(), w.random.between(0, 3));
}

static bool writeLoop(Writer &w) {
  if (!w.here.mayBranch)
    return false;
  provideSlot(w);
  Value trips = drawTrips(w);
  Type counter = trips.getType();
  SmallVector<Type> types = drawTypes(w), all = types;
  all.push_back(counter);
  SmallVector<Value> first = valuesOf(w, types);
  first.push_back(w.constant(counter, 0));
  Block *rest = w.splitOff(types), *header = newBlockBefore(w, rest, all);
  Block *body = newBlockBefore(w, rest);
  w.create<BrOp>(first, header);

  w.builder.setInsertionPointToEnd(header);
  Value count = header->getArguments().back();
  w.create<CondBrOp>(w.create<ICmpOp>(ICmpPredicate::slt, count, trips), body,
                     ValueRange(), rest, header->getArguments().drop_back());
  Writer::Scope scope = w.here;
  llvm::append_range(scope.values, llvm::reverse(header->getArguments()));
  SmallVector<Value> next = w.body(body, scope, types);
  next.push_back(w.create<AddOp>(count, w.constant(counter, 1)));
  w.create<BrOp>(next, header);
  w.resumeAt(rest);
  return true;
}

//===----------------------------------------------------------------------===//
// Regions, for the passes that move code
//===----------------------------------------------------------------------===//

static void fillRegion(Writer &w, Block *block, TypeRange types) {
  OpBuilder::InsertionGuard guard(w.builder);
  block->clear();
  Writer::Scope scope = w.here;
  scope.mayBranch = false;
  if (w.random.chance(0.6))
    llvm::append_range(scope.values, block->getArguments());
  w.create<scf::YieldOp>(w.body(block, scope, types));
}

static void writeRegionLoop(Writer &w) {
  provideSlot(w);
  Value trips = drawTrips(w);
  SmallVector<Type> types = {w.drawNumber()};
  auto loop =
      w.create<scf::ForOp>(w.constant(trips.getType(), 0), trips,
                           w.constant(trips.getType(), 1), valuesOf(w, types));
  fillRegion(w, loop.getBody(), types);
  w.offer(loop.getResults());
}

static void writeRegionChoice(Writer &w) {
  provideSlot(w);
  // As deep as the regions, or this recipe could choose itself without end.
  ++w.here.depth;
  w.step(1);
  --w.here.depth;
  SmallVector<Type> types = {w.drawNumber()};
  auto choice = w.create<scf::IfOp>(types, w.condition(), true);
  fillRegion(w, choice.thenBlock(), types);
  fillRegion(w, choice.elseBlock(), types);
  w.offer(choice.getResults());
}

//===----------------------------------------------------------------------===//
// Calls
//===----------------------------------------------------------------------===//

/// True promises about `slot`, which is then what the callee sees.
static DictionaryAttr drawAttributes(Writer &w, Slot &slot, bool isAlone) {
  NamedAttrList attributes;
  auto add = [&](StringRef feature, double chance, StringRef name,
                 Attribute value) {
    bool isWanted = w.policy.wants(feature, chance);
    if (isWanted)
      attributes.set(name, value);
    return isWanted;
  };
  Attribute unit = w.builder.getUnitAttr();
  bool isStated = add("callee.align", 0.2, LLVMDialect::getAlignAttrName(),
                      w.builder.getI64IntegerAttr(slot.alignment));
  if (add("callee.byval", 0.3, LLVMDialect::getByValAttrName(),
          TypeAttr::get(slot.type))) {
    // The alignment of the copy is up to the target unless it is stated.
    if (!isStated)
      slot.alignment =
          std::min(slot.alignment, Layout::of(slot.type).alignment);
    attributes.set(LLVMDialect::getAlignAttrName(),
                   w.builder.getI64IntegerAttr(slot.alignment));
    slot.isWritable = true;
    slot.isConstant = false;
  } else if (isAlone) {
    add("callee.noalias", 0.4, LLVMDialect::getNoAliasAttrName(), unit);
  }
  if (add("callee.readonly", 0.15, LLVMDialect::getReadonlyAttrName(), unit))
    slot.isWritable = false;
  add("callee.nonnull", 0.1, LLVMDialect::getNonNullAttrName(), unit);
  add("callee.dereferenceable", 0.1, LLVMDialect::getDereferenceableAttrName(),
      w.builder.getI64IntegerAttr(Layout::of(slot.type).span));
  return attributes.getDictionary(w.builder.getContext());
}

/// Writes the body of `callee`, whose first arguments point to `slots`. It
/// also writes `global`, unless that is null.
static void fillCallee(Writer &w, LLVMFuncOp callee,
                       MutableArrayRef<Slot> slots, GlobalOp global) {
  OpBuilder::InsertionGuard guard(w.builder);
  Writer::Scope scope{.depth = w.here.depth,
                      .first = callee.addEntryBlock(w.builder)};
  for (auto [slot, argument] : llvm::zip(slots, callee.getArguments()))
    slot.pointer = argument;
  scope.slots.assign(slots.begin(), slots.end());
  llvm::append_range(scope.values,
                     callee.getArguments().drop_front(slots.size()));

  // Each pointer is used, and the first is read again after the others.
  std::swap(scope, w.here);
  w.builder.setInsertionPointToEnd(w.here.first);
  for (const Slot &slot : slots) {
    Slot part = w.drawPart(slot, /*toLeaf=*/true);
    if (slot.isWritable && w.random.chance(0.7))
      w.store(part, w.valueOf(part.type));
    else
      w.offer(w.load(part));
  }
  if (global) {
    Slot part = w.drawPart({w.create<AddressOfOp>(global), global.getType(),
                            Layout::of(global.getType()).alignment, global},
                           /*toLeaf=*/true);
    w.store(part, w.valueOf(part.type));
  }
  if (!slots.empty() && w.random.chance(0.6))
    w.offer(w.load(w.drawPart(slots.front(), /*toLeaf=*/true)));
  Block *last = w.here.first;
  if (w.policy.wants("callee.two-returns", 0.2)) {
    Value condition = w.condition();
    last = w.splitOff({});
    Block *early = newBlockBefore(w, last);
    w.create<CondBrOp>(condition, early, last);
    w.create<ReturnOp>(w.body(early, w.here, callee.getResultTypes()));
  }
  w.create<ReturnOp>(w.body(last, w.here, callee.getResultTypes()));
  std::swap(scope, w.here);
}

/// Whether nothing but stores and fills uses `pointer`, or a part of it.
static bool isOnlyWritten(Value pointer) {
  return llvm::all_of(pointer.getUses(), [](OpOperand &use) {
    Operation *user = use.getOwner();
    if (auto part = dyn_cast<GEPOp>(user))
      return isOnlyWritten(part);
    return isa<MemsetOp, MemsetInlineOp>(user) ||
           (isa<StoreOp>(user) && use.getOperandNumber() == 1);
  });
}

/// True promises about what `callee` does with its first `count` arguments. It
/// keeps none of them.
static void describeUses(Writer &w, LLVMFuncOp callee, size_t count) {
  Attribute unit = w.builder.getUnitAttr();
  for (BlockArgument pointer : callee.getArguments().take_front(count)) {
    unsigned position = pointer.getArgNumber();
    if (w.policy.wants("callee.nocapture", 0.1))
      callee.setArgAttr(position, LLVMDialect::getNoCaptureAttrName(), unit);
    if (isOnlyWritten(pointer) &&
        !callee.getArgAttr(position, LLVMDialect::getReadonlyAttrName()) &&
        w.policy.wants("callee.writeonly", 0.3))
      callee.setArgAttr(position, LLVMDialect::getWriteOnlyAttrName(), unit);
  }
}

static LLVMFuncOp newCallee(Writer &w, Type result, ValueRange arguments) {
  OpBuilder outside = w.outside();
  return LLVMFuncOp::create(
      outside, outside.getUnknownLoc(), w.freshName("callee"),
      LLVMFunctionType::get(result, llvm::to_vector(arguments.getTypes())),
      Linkage::Internal);
}

/// A pointer that outlives the call that it is passed to: the callee returns
/// it, or leaves it in its caller's memory.
static void writeCapture(Writer &w) {
  Slot slot = w.drawSlot(/*toWrite=*/true);
  SmallVector<Value> arguments = {slot.pointer};
  bool isStored = w.random.chance(0.4);
  if (isStored)
    arguments.push_back(w.create<AllocaOp>(
        w.pointerType, w.pointerType, w.constant(w.builder.getI64Type(), 1)));
  LLVMFuncOp callee = newCallee(
      w, isStored ? LLVMVoidType::get(w.builder.getContext()) : w.pointerType,
      arguments);
  {
    OpBuilder::InsertionGuard guard(w.builder);
    Writer::Scope scope{.first = callee.addEntryBlock(w.builder)};
    std::swap(scope, w.here);
    w.builder.setInsertionPointToEnd(w.here.first);
    slot.pointer = callee.getArgument(0);
    slot = w.drawPart(slot, /*toLeaf=*/true);
    if (isStored)
      w.create<StoreOp>(slot.pointer, callee.getArgument(1));
    w.create<ReturnOp>(isStored ? ValueRange() : ValueRange(slot.pointer));
    std::swap(scope, w.here);
  }
  auto call = w.create<CallOp>(callee, arguments);
  slot.pointer = isStored ? w.create<LoadOp>(w.pointerType, arguments.back())
                          : call.getResult();
  w.here.slots.push_back(slot);
  w.store(slot, w.valueOf(slot.type));
}

static void writeCall(Writer &w) {
  SmallVector<Slot> slots;
  // The callee may reach its first argument by name as well, unless a function
  // around the call may have promised that nothing does.
  GlobalOp global;
  if (w.here.depth == 0 && w.policy.wants("callee.named-argument", 0.12)) {
    slots.push_back(drawGlobal(w));
    if (slots[0].isWritable)
      global = *llvm::find_if(
          w.globals, [&](GlobalOp known) { return slots[0].root == known; });
  }
  for (int64_t count = w.random.between(0, 2 - slots.size()); count > 0;
       --count)
    slots.push_back(!slots.empty() && w.random.chance(0.35)
                        ? slots.front()
                        : w.drawPart(w.drawSlot(/*toWrite=*/false), false));
  SmallVector<Value> arguments =
      llvm::map_to_vector(slots, [](Slot &slot) { return slot.pointer; });
  llvm::append_range(arguments, valuesOf(w, drawTypes(w)));
  Type result = !slots.empty() && w.random.chance(0.25)
                    ? LLVMVoidType::get(w.builder.getContext())
                    : w.drawNumber();
  LLVMFuncOp callee = newCallee(w, result, arguments);
  bool areApart = llvm::all_of(slots, [](Slot &slot) { return slot.root; }) &&
                  (slots.size() < 2 || slots[0].root != slots[1].root);
  bool onlyReads = w.policy.wants("callee.memory-effects", global ? 0.6 : 0.2);
  for (auto [position, slot] : llvm::enumerate(slots)) {
    callee.setArgAttrs(position, drawAttributes(w, slot, areApart && !global));
    slot.isWritable &= !onlyReads;
  }
  if (onlyReads) {
    using enum ModRefInfo;
    callee.setMemoryEffectsAttr(MemoryEffectsAttr::get(
        w.builder.getContext(), ModRef, Ref, ModRef, ModRef, ModRef, ModRef));
  }
  fillCallee(w, callee, slots, global);
  describeUses(w, callee, slots.size());

  for (int64_t count = w.random.chance(0.25) ? 2 : 1; count > 0; --count) {
    SmallVector<Value> operands = arguments;
    bool isIndirect = w.policy.wants("callee.indirect", 0.08);
    if (isIndirect)
      operands.insert(operands.begin(), w.create<AddressOfOp>(callee));
    auto call = isIndirect
                    ? w.create<CallOp>(callee.getFunctionType(), operands)
                    : w.create<CallOp>(callee, operands);
    if (callee.getArgAttrs())
      call.setArgAttrsAttr(callee.getArgAttrsAttr());
    w.offer(call.getResults());
  }
}

static void writeAssumption(Writer &w) {
  Value small = w.below(8);
  w.create<AssumeOp>(w.create<ICmpOp>(ICmpPredicate::ult, small,
                                      w.constant(small.getType(), 8))
                         .getResult());
  w.offer(small);
}

//===----------------------------------------------------------------------===//
// Shrinking
//===----------------------------------------------------------------------===//

/// Merges each block of `region` into its only predecessor, if that just jumps.
static void straighten(Region &region) {
  IRRewriter rewriter(region.getContext());
  (void)eraseUnreachableBlocks(rewriter, region);
  for (Block &block : llvm::make_early_inc_range(llvm::drop_begin(region))) {
    Block *before = block.getSinglePredecessor();
    auto jump = before ? dyn_cast<BrOp>(before->getTerminator()) : nullptr;
    if (!jump || before == &block)
      continue;
    SmallVector<Value> operands(jump.getDestOperands());
    jump.erase();
    rewriter.mergeBlocks(&block, before, operands);
  }
}

static void offerJumps(BranchOpInterface branch, Edits &edits) {
  for (unsigned way = 0; way < branch->getNumSuccessors(); ++way)
    edits.push_back([branch, way](Case &) mutable {
      Region &region = *branch->getParentRegion();
      OpBuilder builder(branch);
      BrOp::create(builder, branch.getLoc(),
                   branch.getSuccessorOperands(way).getForwardedOperands(),
                   branch->getSuccessor(way));
      branch.erase();
      straighten(region);
      return success();
    });
}

static void offerToInline(CallOp call, Edits &edits) {
  auto callee = dyn_cast_if_present<LLVMFuncOp>(
      call.getCallee() ? call.resolveCallable() : nullptr);
  if (callee && callee.getBody().hasOneBlock() && !callee->isAncestor(call) &&
      !callee.isVarArg() && isa<ReturnOp>(callee.front().getTerminator()))
    edits.push_back([call, callee](Case &) mutable {
      return edit::replaceByBody(call, callee.front(), call.getArgOperands());
    });
}

/// Takes one attribute off an argument, in the function and in its calls.
static void offerToDropAttributes(LLVMFuncOp function, Edits &edits) {
  for (unsigned position = 0; position < function.getNumArguments(); ++position)
    for (NamedAttribute attribute :
         function_interface_impl::getArgAttrs(function, position))
      edits.push_back([=](Case &c) mutable {
        function.removeArgAttr(position, attribute.getName());
        c.module->walk([&](CallOp call) {
          if (call.getCallee() == function.getName())
            call.setArgAttrsAttr(function.getArgAttrsAttr());
        });
        return success();
      });
}

static Cost costOfFunction(LLVMFuncOp function) {
  Cost cost;
  for (unsigned position = 0; position < function.getNumArguments(); ++position)
    cost.attributes +=
        function_interface_impl::getArgAttrs(function, position).size();
  return cost;
}

void addControlRecipes(Registry &registry) {
  registry.add<Recipe>({
      {"block.diamond", 1.5, writeDiamond, types::Any, Recipe::Nests},
      {"block.switch", 0.5, writeSwitch, types::Any, Recipe::Nests},
      {"block.loop", 1.2, writeLoop, types::Any, Recipe::Nests},
      {feature::llvmRegionFor, 0.3, writeRegionLoop, types::Any, Recipe::Nests},
      {feature::llvmRegionIf, 0.3, writeRegionChoice, types::Any,
       Recipe::Nests},
      {"callee.call", 3, writeCall, types::Any, Recipe::Nests},
      {"callee.capture", 0.5, writeCapture},
      {"number.assumed", 0.2, writeAssumption},
  });
  registry.add(WrittenOps::by<Writer>(
      {"llvm.br", "llvm.call", "llvm.cond_br", "llvm.func", "llvm.intr.assume",
       "llvm.return", "llvm.switch", "scf.for", "scf.if", "scf.yield"}));
  for (OpModel *model : modelsOf<BrOp, CondBrOp, SwitchOp>(registry))
    model->shrinkBy(Move::SimplifyBranches, offerJumps);
  registry.model<CallOp>().shrinkBy(Move::InlineCall, offerToInline);
  registry.model<LLVMFuncOp>()
      .is(OpModel::Glue)
      .shrinkBy(Move::DefaultAttribute, offerToDropAttributes)
      .cost = costOfFunction;
}

} // namespace passfuzz::dialects::llvmir
