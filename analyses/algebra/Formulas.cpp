//===- Formulas.cpp - Expressions as programs -----------------------------===//

#include "analyses/algebra/Formulas.h"

#include "dialects/common/EmptyProgram.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/IntegerSet.h"

namespace passfuzz::analyses {

using Kind = AffineExprKind;

//===----------------------------------------------------------------------===//
// Writing
//===----------------------------------------------------------------------===//

namespace {

class FormulaWriter {
public:
  FormulaWriter(func::FuncOp function, unsigned dims, unsigned symbols);

  Value write(const Tree &tree);
  /// An affine.if that gives whether each of `trees` is zero, or not negative.
  Value writeTest(ArrayRef<Tree> trees, ArrayRef<bool> equalities);
  void addResult(Value value);

private:
  /// The operands of one map or set.
  struct Operands {
    SmallVector<Value> dims, symbols;
    SmallVector<Value> all() const {
      return llvm::to_vector(llvm::concat<const Value>(dims, symbols));
    }
  };
  AffineExpr use(const Tree &tree, Operands &operands);

  func::FuncOp function;
  OpBuilder builder;
  Location loc;
  unsigned firstDim, firstSymbol;
  std::map<Tree, Value> written;
};

} // namespace

FormulaWriter::FormulaWriter(func::FuncOp function, unsigned dims,
                             unsigned symbols)
    : function(function), builder(function.front().getTerminator()),
      loc(builder.getUnknownLoc()), firstDim(function.getNumArguments()),
      firstSymbol(firstDim + dims) {
  for (unsigned count = 0; count < dims + symbols; ++count)
    (void)function.insertArgument(function.getNumArguments(),
                                  builder.getIndexType(), {}, loc);
}

AffineExpr FormulaWriter::use(const Tree &tree, Operands &operands) {
  SmallVectorImpl<Value> &list =
      tree->hasDims ? operands.dims : operands.symbols;
  list.push_back(write(tree));
  return tree->hasDims ? builder.getAffineDimExpr(list.size() - 1)
                       : builder.getAffineSymbolExpr(list.size() - 1);
}

Value FormulaWriter::write(const Tree &tree) {
  if (tree->isLeaf() && !tree->isConstant())
    return function.getArgument((tree->hasDims ? firstDim : firstSymbol) +
                                tree->value);
  Value &value = written[tree];
  if (value)
    return value;
  if (tree->isLeaf())
    return value = arith::ConstantIndexOp::create(builder, loc, tree->value);

  Operands operands;
  AffineExpr lhs = use(tree->lhs, operands);
  // MLIR would drop an operator on 0 or 1.
  int64_t number = tree->rhs->value;
  AffineExpr rhs =
      tree->rhs->kind == Kind::Constant && number != 0 && number != 1
          ? builder.getAffineConstantExpr(number)
          : use(tree->rhs, operands);
  return value = affine::AffineApplyOp::create(
             builder, loc,
             AffineMap::get(operands.dims.size(), operands.symbols.size(),
                            getAffineBinaryOpExpr(tree->kind, lhs, rhs)),
             operands.all());
}

Value FormulaWriter::writeTest(ArrayRef<Tree> trees,
                               ArrayRef<bool> equalities) {
  Operands operands;
  SmallVector<AffineExpr> constraints;
  for (const Tree &tree : trees)
    constraints.push_back(use(tree, operands));
  auto test = affine::AffineIfOp::create(
      builder, loc, builder.getI1Type(),
      IntegerSet::get(operands.dims.size(), operands.symbols.size(),
                      constraints, equalities),
      operands.all(), /*withElseRegion=*/true);
  for (bool holds : {true, false}) {
    auto inside = OpBuilder::atBlockEnd(holds ? test.getThenBlock()
                                              : test.getElseBlock());
    affine::AffineYieldOp::create(
        inside, loc,
        Value(arith::ConstantIntOp::create(inside, loc, holds, 1)));
  }
  return test.getResult(0);
}

void FormulaWriter::addResult(Value value) {
  Operation *exit = function.front().getTerminator();
  exit->insertOperands(exit->getNumOperands(), value);
  (void)function.insertResult(function.getNumResults(), value.getType(), {});
}

void writeFormula(func::FuncOp function, const Tree &tree, unsigned dims,
                  unsigned symbols) {
  FormulaWriter writer(function, dims, symbols);
  writer.addResult(writer.write(tree));
}

//===----------------------------------------------------------------------===//
// Drawing
//===----------------------------------------------------------------------===//

namespace {

/// Draws trees that share their parts and their few constants, since nearly
/// every rule of simplification looks for two things that are equal.
class Drawer {
public:
  Drawer(Policy &policy, Random &random);
  Tree draw(int depth);

  unsigned dims, symbols;

private:
  Tree leaf();
  Tree number();
  Tree divisor();
  Tree combine(int depth);
  Tree identity(int depth);
  Tree perturb(const Tree &tree);

  Policy &policy;
  Random &random;
  bool isSemiAffine;
  SmallVector<int64_t> factors;
  std::vector<Tree> drawn;
};

} // namespace

static Tree operator+(const Tree &a, const Tree &b) {
  return makeNode(Kind::Add, a, b);
}
static Tree operator*(const Tree &a, const Tree &b) {
  return makeNode(Kind::Mul, a, b);
}
static Tree operator-(const Tree &a, const Tree &b) {
  return a + b * makeConstant(-1);
}
static Tree operator%(const Tree &a, const Tree &b) {
  return makeNode(Kind::Mod, a, b);
}

constexpr Kind operators[] = {Kind::Add, Kind::Mul, Kind::Mod, Kind::FloorDiv,
                              Kind::CeilDiv};

Drawer::Drawer(Policy &policy, Random &random)
    : policy(policy), random(random),
      isSemiAffine(policy.wants("formula.semi-affine", 0.5)) {
  dims = random.between(isSemiAffine ? 0 : 1, 2);
  symbols = random.between(isSemiAffine, dims == 2 ? 1 : 2);
  int64_t a = random.between(2, 5), b = random.between(2, 8);
  factors = {a, a, b, a * b, 2 * a};
}

Tree Drawer::leaf() {
  size_t position = random.below(dims + symbols);
  return position < dims ? makeLeaf(Kind::DimId, position)
                         : makeLeaf(Kind::SymbolId, position - dims);
}

Tree Drawer::number() {
  return makeConstant(
      random.chance(0.4) ? random.between(-2, 2)
                         : random.pick(factors) * random.pick({1, 1, -1}) +
                               (random.chance(0.2) ? random.pick({1, -1}) : 0));
}

Tree Drawer::divisor() {
  Tree constant = makeConstant(random.chance(0.05) ? 1 : random.pick(factors));
  if (!isSemiAffine || random.chance(0.4))
    return constant;
  Tree symbol = makeLeaf(Kind::SymbolId, random.below(symbols));
  return random.chance(0.8)   ? symbol
         : random.chance(0.7) ? symbol * divisor()
                              : symbol + constant;
}

Tree Drawer::combine(int depth) {
  Tree lhs = draw(depth - 1);
  switch (random.below(7)) {
  case 0:
    return lhs + number();
  case 1:
    return lhs + draw(random.below(depth));
  case 2:
    return lhs - draw(random.below(depth));
  case 3:
    return lhs * (random.chance(0.5) ? number() : divisor());
  default:
    return makeNode(random.pick(ArrayRef(operators).drop_front(2)), lhs,
                    divisor());
  }
}

/// One side of a law of division.
Tree Drawer::identity(int depth) {
  Tree x = draw(depth - 1), q = divisor();
  Tree other = random.chance(0.5) ? q : divisor();
  Kind division = random.pick(ArrayRef(operators).drop_front(2));
  Tree rounded = makeNode(Kind::FloorDiv, x, q) * q;
  switch (random.below(8)) {
  case 0:
    return x - rounded;
  case 1:
    return (draw(0) + x) +
           makeNode(Kind::FloorDiv, x, q) * (q * makeConstant(-1));
  case 2:
    return rounded + x % other;
  case 3:
    return makeNode(division, x * q, other);
  case 4:
    return makeNode(division, x * q + draw(random.below(depth)), other);
  case 5:
    return makeNode(
        division,
        makeNode(random.pick(ArrayRef(operators).drop_front(2)), x, q), other);
  case 6:
    return makeNode(division, x - x % q, other);
  default:
    return x * q + x * number();
  }
}

/// Changes one operator or one operand. A rule that forgets to look at it still
/// takes the tree for its own.
Tree Drawer::perturb(const Tree &tree) {
  if (tree->isLeaf())
    return tree->isConstant() ? number() : leaf();
  Kind kind = tree->kind;
  Tree lhs = tree->lhs, rhs = tree->rhs;
  if (size_t place = random.below(tree->size + 2); place < lhs->size)
    lhs = perturb(lhs);
  else if (place < lhs->size + rhs->size)
    rhs = perturb(rhs);
  else
    kind = random.pick(operators);
  bool divides = kind != Kind::Add && kind != Kind::Mul;
  Number atOne = evaluate(rhs, Dims(dims + symbols, 1), dims);
  return isAffine(kind, lhs, rhs) && (!divides || atOne.value > 0)
             ? makeNode(kind, lhs, rhs)
             : tree;
}

Tree Drawer::draw(int depth) {
  constexpr unsigned largest = 40;
  if (!drawn.empty() && random.chance(0.2))
    return random.pick(drawn);
  if (depth == 0)
    return leaf();
  bool isLaw = policy.wants("formula.law", 0.4);
  Tree tree = isLaw ? identity(depth) : combine(depth);
  if (isLaw && random.chance(0.6))
    tree = perturb(tree);
  if (tree->size > largest)
    return leaf();
  drawn.push_back(tree);
  return tree;
}

static LogicalResult grow(func::FuncOp entry, Policy &policy, Random &random) {
  if (!entry.getBody().hasOneBlock())
    return failure();
  Drawer drawer(policy, random);
  FormulaWriter writer(entry, drawer.dims, drawer.symbols);
  if (!policy.wants("formula.set", 0.25)) {
    for (int64_t count = random.between(1, 3); count > 0; --count)
      writer.addResult(writer.write(drawer.draw(random.between(1, 3))));
    return success();
  }

  // A set that only just holds one point is the likeliest to be called empty.
  Dims point;
  for (unsigned count = 0; count < drawer.dims + drawer.symbols; ++count)
    point.push_back(random.between(1, 3));
  SmallVector<Tree> constraints;
  SmallVector<bool> equalities;
  for (int64_t count = random.between(1, 4); count > 0; --count) {
    Tree tree = drawer.draw(random.between(0, 2));
    if (random.chance(0.5))
      tree = tree * makeConstant(-1);
    constraints.push_back(
        tree + makeConstant(-evaluate(tree, point, drawer.dims).value));
    equalities.push_back(random.chance(0.4));
  }
  writer.addResult(writer.writeTest(constraints, equalities));
  return success();
}

void addFormulaGenerator(Registry &registry) {
  registry.add(Generator{
      "formula",
      [](MLIRContext &context, Policy &policy, Random &random) {
        dialects::common::EmptyProgram program(context);
        (void)grow(program.entry, policy, random);
        return std::move(program.module);
      },
      grow,
      [](const Registry &) -> std::vector<StringRef> {
        return {"affine.apply", "affine.if", "affine.yield", "arith.constant"};
      }});
}

} // namespace passfuzz::analyses
