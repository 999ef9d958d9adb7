//===- Writer.cpp - A program in the LLVM dialect, being written ----------===//

#include "dialects/llvm/Writer.h"

#include "dialects/common/Appending.h"
#include "dialects/llvm/Families.h"
#include "passfuzz/Editing.h"
#include "passfuzz/generators/Generator.h"
#include "passfuzz/semantics/Constants.h"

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
