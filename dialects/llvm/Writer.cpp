//===- Writer.cpp - A program in the LLVM dialect, being written ----------===//

#include "dialects/llvm/Writer.h"

#include "dialects/common/Appending.h"
#include "dialects/llvm/Families.h"
#include "passfuzz/Editing.h"
#include "passfuzz/generators/Generator.h"
#include "passfuzz/semantics/Constants.h"

#include "mlir/Interfaces/DataLayoutInterfaces.h"
#include "llvm/Support/SaveAndRestore.h"

namespace passfuzz::dialects::llvmir {

using namespace LLVM;

/// Whether an entry may take and give a value of `type`.
static bool isPlain(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  if (vector && (vector.getRank() != 1 || vector.isScalable()))
    return false;
  Type element = vector ? vector.getElementType() : type;
  return (element.isSignlessInteger() || element.isF32() || element.isF64()) &&
         ScalarType::of(type);
}

Writer::Writer(func::ReturnOp exit, Policy &policy, Random &random)
    : ProgramWriter(policy, random), builder(exit),
      pointerType(LLVMPointerType::get(exit.getContext())), exit(exit),
      entry(exit.getParentOp()),
      recipes(recipesFor<Writer>(Registry::of(exit.getContext()))),
      usualInteger(builder.getIntegerType(random.pick({8, 16, 32, 32, 64}))) {
  here.first = &entry.front();
  llvm::copy_if(edit::valuesBefore(exit), std::back_inserter(here.values),
                [](Value value) {
                  return isPlain(value.getType()) &&
                         !edit::isConstant(value.getDefiningOp());
                });
  for (AllocaOp stack : here.first->getOps<AllocaOp>())
    if (edit::integerOf(stack.getArraySize()) == 1 &&
        stack.getElemType() != pointerType &&
        Layout::of(stack.getElemType()).span > 0 &&
        llvm::none_of(stack->getUsers(), llvm::IsaPred<LifetimeEndOp>))
      here.slots.push_back({stack, stack.getElemType(),
                            int64_t(stack.getAlignment().value_or(
                                Layout::of(stack.getElemType()).alignment)),
                            stack});
}

void Writer::step(int count) {
  SmallVector<double, 32> weights;
  for (const Recipe *recipe : recipes)
    weights.push_back(recipe->has(Recipe::Nests) && here.depth >= 2
                          ? 0
                          : policy.weight(recipe->name, recipe->weight));
  for (int tries = 4 * count; count > 0 && tries > 0; --tries) {
    const Recipe &recipe = *recipes[random.weighted(weights)];
    if ((recipe.has(Recipe::Nests) && here.depth >= 2) ||
        failed(recipe.write(*this)))
      continue;
    policy.use(recipe.name);
    --count;
  }
}

LogicalResult Writer::finish() {
  for (const Slot &slot : SmallVector<Slot>(here.slots))
    if (slot.isWritable && (slot.pointer.getDefiningOp<AllocaOp>() ||
                            slot.pointer.getDefiningOp<AddressOfOp>() ||
                            slot.pointer.getDefiningOp<CallOp>()))
      for (int64_t count = hasParts(slot.type) ? random.between(1, 3) : 1;
           count > 0; --count)
        offer(load(drawPart(slot, /*toLeaf=*/true)));
  unsigned before = exit.getNumOperands();
  for (Value value : here.values)
    if (value.use_empty() && isPlain(value.getType()) &&
        (!isa<BlockArgument>(value) || value.getParentBlock() != here.first))
      exit.getOperandsMutable().append(value);
  edit::updateFunctionType(entry);
  return success(exit.getNumOperands() > before);
}

//===----------------------------------------------------------------------===//
// Numbers
//===----------------------------------------------------------------------===//

IntegerType Writer::drawInteger() {
  return random.chance(0.7)
             ? usualInteger
             : builder.getIntegerType(random.pick({8, 16, 32, 64}));
}

Type Writer::drawNumber() {
  if (policy.wants("operand.float", 0.15))
    return random.chance(0.7) ? builder.getF32Type() : builder.getF64Type();
  return drawInteger();
}

Value Writer::write(StringRef name, ValueRange operands, Type type) {
  return builder
      .create(builder.getUnknownLoc(), builder.getStringAttr(name), operands,
              type ? type : operands.front().getType())
      ->getResult(0);
}

Value Writer::constant(Type type, int64_t number) {
  Type element = getElementTypeOrSelf(type);
  TypedAttr value =
      isa<FloatType>(element)
          ? TypedAttr(builder.getFloatAttr(element, number))
          : builder.getIntegerAttr(element,
                                   APInt(widthOf(element), number, true, true));
  if (auto vector = dyn_cast<VectorType>(type))
    value = DenseElementsAttr::get(vector, value);
  return create<ConstantOp>(type, value);
}

Value Writer::drawConstant(Type type) {
  std::optional<ScalarType> element = ScalarType::of(type);
  if (!element || random.chance(0.65))
    return constant(type, random.pick({0, 1, 1, -1, 2, 2, 3, 4, 5, 7, 8, 16, -2,
                                       -4, 15, 127, 255}));
  Flavor flavor = random.pick({Flavor::Boundary, Flavor::Small});
  if (auto vector = dyn_cast<VectorType>(type))
    return create<ConstantOp>(
        type,
        toAttribute(drawTensor(*element, vector.getShape(), flavor, random),
                    vector));
  return create<ConstantOp>(
      type, toAttribute(drawScalar(*element, flavor, random), type));
}

Value Writer::convert(Value value, Type type) {
  Type from = value.getType();
  if (from == type)
    return value;
  bool widens = widthOf(type) > widthOf(from), isSigned = random.chance(0.5);
  if (isa<IntegerType>(from) && isa<IntegerType>(type))
    return write(!widens    ? "llvm.trunc"
                 : isSigned ? "llvm.sext"
                            : "llvm.zext",
                 value, type);
  if (isa<IntegerType>(from))
    return write(isSigned ? "llvm.sitofp" : "llvm.uitofp", value, type);
  if (isa<FloatType>(type))
    return write(widens ? "llvm.fpext" : "llvm.fptrunc", value, type);
  return convert(create<FCmpOp>(FCmpPredicate::ogt, value, drawConstant(from)),
                 type);
}

Value Writer::variable(Type type) {
  auto drawAmong = [&](function_ref<bool(Type)> fits) -> Value {
    SmallVector<Value> found = llvm::filter_to_vector(
        here.values, [&](Value value) { return fits(value.getType()); });
    if (found.empty())
      return nullptr;
    return random.chance(0.5) ? found.back() : random.pick(found);
  };
  bool mayAdd = here.first == &entry.front() && isPlain(type) &&
                entry.getNumArguments() < 6;
  Value value = drawAmong([&](Type other) { return other == type; });
  if (value && !(mayAdd && random.chance(0.2)))
    return value;
  Value other = type.isIntOrFloat() && (!mayAdd || random.chance(0.3))
                    ? drawAmong([](Type t) { return isa<IntegerType>(t); })
                    : nullptr;
  if (other || !mayAdd)
    return other ? convert(other, type) : drawConstant(type);
  Value argument = edit::addArgument(entry, type);
  here.values.insert(here.values.begin(), argument);
  return argument;
}

Value Writer::valueOf(Type type) {
  if (!isa<LLVMStructType, LLVMArrayType>(type))
    return random.chance(0.3) ? drawConstant(type) : variable(type);
  bool isZeroed = countParts(type, 1) > 4 || random.chance(0.3);
  Value whole = isZeroed             ? create<ZeroOp>(type).getResult()
                : random.chance(0.5) ? create<UndefOp>(type).getResult()
                                     : create<PoisonOp>(type).getResult();
  for (int64_t position = 0; position < countParts(type, 1); ++position)
    if (!isZeroed || random.chance(0.3))
      whole = create<InsertValueOp>(whole, valueOf(typeOfPart(type, position)),
                                    position);
  return whole;
}

Value Writer::condition() {
  if (random.chance(0.05))
    return constant(builder.getI1Type(), random.below(2));
  Type type = drawNumber();
  Value left = variable(type), right = valueOf(type);
  if (isa<FloatType>(type))
    return create<FCmpOp>(
        FCmpPredicate(random.between(0, getMaxEnumValForFCmpPredicate())), left,
        right);
  return create<ICmpOp>(
      ICmpPredicate(random.between(0, getMaxEnumValForICmpPredicate())), left,
      right);
}

Value Writer::below(int64_t count) {
  Type type = count > 100 ? builder.getI32Type() : drawInteger();
  return llvm::isPowerOf2_64(count)
             ? write("llvm.and", {variable(type), constant(type, count - 1)})
             : write("llvm.urem", {variable(type), constant(type, count)});
}

//===----------------------------------------------------------------------===//
// Memory
//===----------------------------------------------------------------------===//

bool hasHostLayout(Type type, Operation *op) {
  if (!isa<LLVMStructType, LLVMArrayType>(type))
    return true;
  DataLayout layout = DataLayout::closest(op);
  Layout host = Layout::of(type);
  auto record = dyn_cast<LLVMStructType>(type);
  if (record && record.isOpaque())
    return true;
  uint64_t end = 0;
  for (int64_t position = 0; position < (record ? countParts(type, 1) : 1);
       ++position) {
    Type part = typeOfPart(type, position);
    if (!hasHostLayout(part, op))
      return false;
    if (record && !record.isPacked())
      end = llvm::alignTo(end, layout.getTypeABIAlignment(part));
    if (record && end != uint64_t(host.offsets[position]))
      return false;
    end += layout.getTypeSize(part).getKnownMinValue();
  }
  return layout.getTypeSize(type).getKnownMinValue() == uint64_t(host.span);
}

Type Writer::drawLayout(int depth) {
  if (depth >= 2 || random.chance(depth == 0 ? 0.3 : 0.75)) {
    if (policy.wants("slot.vector", 0.05))
      return VectorType::get(random.pick({2, 4}), drawNumber());
    return drawNumber();
  }
  while (true) {
    SmallVector<Type> fields;
    for (int64_t count = random.between(1, 4); count > 0; --count)
      fields.push_back(drawLayout(depth + 1));
    Type type = random.chance(0.45)
                    ? Type(LLVMArrayType::get(fields.front(),
                                              random.pick({1, 2, 3, 4, 4})))
                    : LLVMStructType::getLiteral(builder.getContext(), fields,
                                                 random.chance(0.1));
    if (hasHostLayout(type, entry))
      return type;
  }
}

void Writer::initialize(const Slot &slot) {
  int64_t size = Layout::of(slot.type).span;
  const Slot *twin = llvm::find_if(
      here.slots, [&](const Slot &other) { return other.type == slot.type; });
  Type byte = builder.getI8Type(), length = builder.getI64Type();
  if (twin != here.slots.end() && policy.wants("bytes.first-copy", 0.6))
    create<MemcpyOp>(slot.pointer, twin->pointer, constant(length, size),
                     false);
  else if (policy.wants("bytes.first-fill", 0.35))
    create<MemsetOp>(slot.pointer, valueOf(byte), constant(length, size),
                     false);
  else if (!isa<LLVMStructType, LLVMArrayType>(slot.type) || random.chance(0.3))
    store(slot, valueOf(slot.type));
  else
    for (int32_t position = 0; position < countParts(slot.type, 1);
         ++position) {
      Type part = typeOfPart(slot.type, position);
      int64_t offset = isa<LLVMArrayType>(slot.type)
                           ? position * Layout::of(part).stride
                           : Layout::of(slot.type).offsets[position];
      initialize({create<GEPOp>(pointerType, slot.type, slot.pointer,
                                ArrayRef<GEPArg>{0, position}),
                  part, int64_t(llvm::MinAlign(slot.alignment, offset))});
    }
}

Slot Writer::newSlot(Type type) {
  Layout layout = Layout::of(type);
  Slot slot{{}, type, layout.alignment};
  {
    OpBuilder::InsertionGuard guard(builder);
    if (random.chance(0.85))
      builder.setInsertionPointToStart(here.first);
    auto stack =
        create<AllocaOp>(pointerType, type, constant(builder.getI64Type(), 1));
    if (policy.wants("slot.aligned", 0.2))
      stack.setAlignment(slot.alignment = random.pick({1, 4, 8, 16, 32}));
    slot.pointer = stack;
    slot.root = stack;
  }
  initialize(slot);
  return slot;
}

Slot Writer::drawSlot(bool toWrite) {
  SmallVector<Slot> found =
      llvm::filter_to_vector(here.slots, [&](const Slot &slot) {
        return slot.isWritable || !toWrite;
      });
  if (!found.empty() && random.chance(0.9))
    return random.chance(0.4) ? found.back() : random.pick(found);
  here.slots.push_back(newSlot(drawLayout()));
  return here.slots.back();
}

static GEPNoWrapFlags drawFlags(Writer &w) {
  using enum GEPNoWrapFlags;
  return w.policy.wants("pointer.flags", 0.3)
             ? w.random.pick({inbounds, inbounds, inbounds | nuw, nusw, nuw})
             : none;
}

Slot Writer::atOffset(const Slot &whole, int64_t offset, Type type) {
  Slot part = whole;
  part.type = type;
  part.alignment = llvm::MinAlign(whole.alignment, offset);
  if (offset == 0 && random.chance(0.7))
    return part;
  Type unit = builder.getIntegerType(
      8 * random.pick<int64_t>({1, int64_t(llvm::MinAlign(8, offset))}));
  int32_t steps = offset / Layout::of(unit).stride;
  auto advance = [&](int32_t count, GEPNoWrapFlags flags) {
    part.pointer = create<GEPOp>(pointerType, unit, part.pointer,
                                 ArrayRef<GEPArg>{count}, flags);
  };
  if (!policy.wants("pointer.detour", 0.25)) {
    advance(steps, drawFlags(*this));
    return part;
  }
  // Unless it is `inbounds`, a pointer may leave its allocation and come back.
  using enum GEPNoWrapFlags;
  int32_t detour = random.pick({-2, -1, 1, 1, 2, 40});
  bool staysInside =
      steps + detour >= 0 &&
      (steps + detour) * Layout::of(unit).stride <= Layout::of(whole.type).span;
  for (int32_t count : {steps + detour, -detour})
    advance(count, random.pick({none, staysInside ? inbounds : nusw}));
  return part;
}

Slot Writer::drawPart(const Slot &whole, bool toLeaf) {
  Slot part = whole;
  SmallVector<GEPArg> path = {0};
  int64_t offset = 0;
  bool isConstant = true;
  while (isa<LLVMStructType, LLVMArrayType>(part.type) &&
         countParts(part.type, 1) > 0 && random.chance(toLeaf ? 0.9 : 0.6)) {
    int32_t position = random.below(countParts(part.type, 1));
    Type inner = typeOfPart(part.type, position);
    int64_t stride = Layout::of(inner).stride;
    if (isa<LLVMArrayType>(part.type) && policy.wants("pointer.dynamic", 0.2)) {
      path.push_back(below(countParts(part.type, 1)));
      part.alignment = llvm::MinAlign(part.alignment, stride);
      isConstant = false;
    } else {
      path.push_back(position);
      offset += isa<LLVMArrayType>(part.type)
                    ? position * stride
                    : Layout::of(part.type).offsets[position];
    }
    part.type = inner;
  }
  if (path.size() > 1 && isConstant && policy.wants("pointer.bytes", 0.2)) {
    part = atOffset(whole, offset, part.type);
  } else if (path.size() > 1) {
    part.pointer = create<GEPOp>(pointerType, whole.type, whole.pointer, path,
                                 drawFlags(*this));
    part.alignment = llvm::MinAlign(part.alignment, offset);
  }
  bool goesOn = toLeaf && isa<LLVMStructType, LLVMArrayType>(part.type) &&
                countParts(part.type, 1) > 0;
  return goesOn ? drawPart(part, toLeaf) : part;
}

/// 0 leaves the alignment to the type.
static unsigned drawAlignment(Writer &w, const Slot &slot) {
  return slot.alignment < Layout::of(slot.type).alignment ||
                 w.random.chance(0.3)
             ? slot.alignment
             : 0;
}

/// Tags `access` as C would, by its type. Bytes may alias anything.
static void drawTag(Writer &w, AliasAnalysisOpInterface access, Type type) {
  if (!type.isIntOrFloat() || !w.policy.wants("access.tbaa", 0.05))
    return;
  MLIRContext *context = type.getContext();
  auto below = [&](TBAANodeAttr parent, Type child) {
    return TBAATypeDescriptorAttr::get(context, formatv("{0}", child).str(),
                                       TBAAMemberAttr::get(parent, 0));
  };
  TBAATypeDescriptorAttr node =
      below(TBAARootAttr::get(context, w.builder.getStringAttr("types")),
            w.builder.getI8Type());
  if (!type.isInteger(8))
    node = below(node, type);
  access.setTBAATags(w.builder.getArrayAttr(TBAATagAttr::get(node, node, 0)));
}

bool Writer::drawVolatile() { return policy.wants("access.volatile", 0.04); }

Value Writer::load(const Slot &slot) {
  auto load = create<LoadOp>(slot.type, slot.pointer,
                             drawAlignment(*this, slot), drawVolatile());
  load.setInvariant(slot.isConstant && policy.wants("access.invariant", 0.3));
  drawTag(*this, load, slot.type);
  return load;
}

void Writer::store(const Slot &slot, Value value) {
  drawTag(*this,
          create<StoreOp>(value, slot.pointer, drawAlignment(*this, slot),
                          drawVolatile()),
          slot.type);
}

//===----------------------------------------------------------------------===//
// Control
//===----------------------------------------------------------------------===//

SmallVector<Value> Writer::body(Block *block, Scope scope, TypeRange types) {
  ++scope.depth;
  llvm::SaveAndRestore inside(here, std::move(scope));
  builder.setInsertionPointToEnd(block);
  step(random.between(1, 3));
  // Nothing else would show what the body has computed.
  if (!here.values.empty() && here.values.back().use_empty() &&
      !llvm::is_contained(types, here.values.back().getType()) &&
      here.values.back().getType().isIntOrFloat() && !here.slots.empty()) {
    Value last = here.values.back();
    if (Slot slot = drawPart(drawSlot(true), true); slot.type.isIntOrFloat())
      store(slot, convert(last, slot.type));
  }
  return llvm::map_to_vector(types, [&](Type type) {
    return hasParts(type) ? valueOf(type) : variable(type);
  });
}

Block *Writer::splitOff(TypeRange types) {
  Block *block = builder.getBlock();
  Block *rest = block->splitBlock(builder.getInsertionPoint());
  for (Type type : types)
    rest->addArgument(type, builder.getUnknownLoc());
  builder.setInsertionPointToEnd(block);
  return rest;
}

void Writer::resumeAt(Block *rest) {
  builder.setInsertionPointToStart(rest);
  offer(rest->getArguments());
}

std::string Writer::freshName(StringRef stem) {
  for (int number = 0;; ++number)
    if (std::string name = (stem + Twine(number)).str();
        !SymbolTable::lookupSymbolIn(entry->getParentOp(), name))
      return name;
}

//===----------------------------------------------------------------------===//
// The generator
//===----------------------------------------------------------------------===//

static LogicalResult append(func::ReturnOp exit, int steps, Policy &policy,
                            Random &random) {
  Writer writer(exit, policy, random);
  writer.step(steps);
  return writer.finish();
}

static int likeness(ModuleOp module) {
  auto uses = [&](StringRef name) { return edit::usesDialect(module, name); };
  return uses("llvm") && !uses("memref") && !uses("affine") ? 15 : 0;
}

void addGenerator(Registry &registry) {
  registry.add(Generator{"llvm", common::writeByAppending<append>,
                         common::growByAppending<append, common::Blocks::Any>,
                         opsWrittenBy<Writer>, likeness});
  registry.add(WrittenOps::by<Writer>(
      {"llvm.alloca",        "llvm.and",         "llvm.fcmp",
       "llvm.fpext",         "llvm.fptrunc",     "llvm.getelementptr",
       "llvm.icmp",          "llvm.insertvalue", "llvm.load",
       "llvm.mlir.constant", "llvm.mlir.poison", "llvm.mlir.undef",
       "llvm.mlir.zero",     "llvm.sext",        "llvm.sitofp",
       "llvm.store",         "llvm.trunc",       "llvm.uitofp",
       "llvm.urem",          "llvm.zext"}));
  addNumberRecipes(registry);
  addPeepholeRecipes(registry);
  addMemoryRecipes(registry);
  addControlRecipes(registry);
}

} // namespace passfuzz::dialects::llvmir
