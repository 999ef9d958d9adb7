//===- LoopWriter.cpp - The state of a function being written -------------===//

#include "dialects/affine/generator/LoopWriter.h"

#include "dialects/affine/generator/Statements.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"

namespace passfuzz::dialects::loops {

/// These keep a run to a few hundred ops.
constexpr int deepestRegion = 3;
constexpr int64_t mostTripsAroundLoop = 30;

LoopWriter::LoopWriter(func::FuncOp function, bool ownsSignature, Type element,
                       Policy &policy, Random &random)
    : ProgramWriter(policy, random), function(function),
      ownsSignature(ownsSignature), element(element),
      builder(function.getContext(), this), loc(builder.getUnknownLoc()),
      scalars(builder, policy, random), indices(*function.getContext()),
      allRecipes(recipesFor<LoopWriter>(Registry::of(function.getContext()))) {
  scalars.input = [this](Type type) { return argument(type); };
  scalars.constantsInPlace = policy.wants(feature::constantInPlace, 0.1);
}

LoopWriter::Scope::Scope(LoopWriter &writer, Block *block)
    : writer(writer), guard(writer.builder), saved(writer.here),
      mark(writer.scalars.mark()) {
  if (block->mightHaveTerminator())
    writer.builder.setInsertionPoint(&block->back());
  else
    writer.builder.setInsertionPointToEnd(block);
  ++writer.here.depth;
}

LoopWriter::Scope::~Scope() {
  writer.here = std::move(saved);
  writer.scalars.forget(mark);
}

void LoopWriter::moveOutTo(Region &region) {
  while (builder.getBlock()->getParent() != &region)
    builder.setInsertionPoint(builder.getBlock()->getParentOp());
}

//===----------------------------------------------------------------------===//
// Statements
//===----------------------------------------------------------------------===//

void LoopWriter::statement(bool preferAimed) {
  bool mayNest = hasRoom() && here.depth < deepestRegion &&
                 here.trips <= mostTripsAroundLoop;
  SmallVector<const Recipe *, 64> recipes, aimed;
  for (const Recipe *recipe : allRecipes) {
    bool nests = recipe->has(Recipe::Nests);
    if (nests && !mayNest)
      continue;
    recipes.push_back(recipe);
    if (policy.aimsAt(recipe->name) && (here.depth == 0 || !nests))
      aimed.push_back(recipe);
  }
  auto writeOneOf = [&](ArrayRef<const Recipe *> some) {
    return succeeded(
        policy.choose(llvm::make_pointee_range(some)).write(*this));
  };
  if (preferAimed && !aimed.empty() && writeOneOf(aimed))
    return;
  for (int attempt = 0; attempt < 4; ++attempt)
    if (writeOneOf(recipes))
      return;
  scalars.compute(element);
}

SmallVector<Value> LoopWriter::body(TypeRange types) {
  size_t mark = scalars.mark();
  do {
    // Most loops that passes are written for do little but move elements.
    if (types.empty() && random.chance(0.45))
      update(*this);
    else
      statement(/*preferAimed=*/random.chance(0.5));
  } while (hasRoom() && random.chance(0.3));

  if (types.empty())
    drain(mark);
  SmallVector<Value> values;
  for (Type type : types)
    values.push_back(values.empty() ? scalars.gather(type, mark)
                                    : scalars.operand(type, values.back()));
  return values;
}

SmallVector<Type> LoopWriter::drawResultTypes(double chanceOfAny) {
  SmallVector<Type> types;
  if (!canWrite() || random.chance(chanceOfAny))
    types.assign(random.pick({1, 1, 2}), element);
  return types;
}

bool LoopWriter::canWrite() const {
  return here.owned || (ownsSignature && here.level == 0) ||
         llvm::any_of(llvm::concat<const Array>(arguments, here.arrays),
                      [&](const Array &array) {
                        return mayUse(*this, array, Use::Write);
                      });
}

void LoopWriter::drain(size_t mark) {
  if (scalars.unused(mark).empty())
    return;
  Access target = drawAccess(*this, Use::Write);
  // What the element held is kept, or only the last trip would count.
  load(*this, target);
  store(*this, scalars.gather(target.array.type().getElementType(), mark),
        target);
}

//===----------------------------------------------------------------------===//
// Values
//===----------------------------------------------------------------------===//

Value LoopWriter::addArgument(Type type) {
  Value value = function.front().addArgument(type, loc);
  function.setType(builder.getFunctionType(function.front().getArgumentTypes(),
                                           function.getResultTypes()));
  return value;
}

Value LoopWriter::argument(Type type) {
  if (isa<ShapedType>(type))
    return {};
  auto present =
      llvm::filter_to_vector(function.getArguments(), [&](Value value) {
        return value.getType() == type;
      });
  if (ownsSignature && random.chance(std::pow(0.45, present.size())))
    return addArgument(type);
  return present.empty() ? Value() : random.pick(present);
}

std::string LoopWriter::freshName(StringRef stem) {
  for (int number = 0;; ++number) {
    std::string name = (stem + Twine(number)).str();
    if (!SymbolTable::lookupSymbolIn(function->getParentOp(), name))
      return name;
  }
}

Value LoopWriter::index(int64_t value) {
  return scalars.constant(builder.getIndexAttr(value));
}

Value LoopWriter::symbol() {
  auto computed = llvm::filter_to_vector(
      here.indices, [](Value value) { return affine::isValidSymbol(value); });
  if (!computed.empty() && random.chance(0.3))
    return random.pick(computed);
  if (!policy.wants("operand.constant-symbol", 0.06))
    if (Value value = argument(builder.getIndexType());
        value && indices.rangeOf(value))
      return value;
  return index(random.between(1, 7));
}

/// `expr` in arith ops, or null if it is not a term and a constant.
static Value spellOut(LoopWriter &w, AffineExpr expr) {
  if (Value value = w.indices.valueOf(expr))
    return value;
  auto binary = dyn_cast<AffineBinaryOpExpr>(expr);
  bool isSum = expr.getKind() == AffineExprKind::Add;
  if (!isSum && expr.getKind() != AffineExprKind::Mul)
    return {};
  auto constant = dyn_cast<AffineConstantExpr>(binary.getRHS());
  Value left = constant ? spellOut(w, binary.getLHS()) : Value();
  return left ? w.scalars.create(isSum ? "arith.addi" : "arith.muli",
                                 {left, w.index(constant.getValue())})
              : left;
}

Value LoopWriter::materialize(AffineExpr expr) {
  if (auto constant = dyn_cast<AffineConstantExpr>(expr))
    return index(constant.getValue());
  if (Value value = indices.valueOf(expr))
    return value;
  if (Value value = random.chance(0.7) ? spellOut(*this, expr) : Value())
    return value;
  BoundMap bound = indices.bind(expr);
  return create<affine::AffineApplyOp>(bound.map, bound.operands);
}

void LoopWriter::offerIndex(Value value) {
  if (indices.rangeOf(value))
    here.indices.push_back(value);
  scalars.offer(value);
}

} // namespace passfuzz::dialects::loops
