//===- Comparison.cpp - Comparisons and arith.select ----------------------===//

#include "dialects/arith/Families.h"
#include "dialects/arith/generator/Operands.h"
#include "dialects/common/ElementRule.h"
#include "dialects/common/FloatRules.h"
#include "passfuzz/Editing.h"
#include "passfuzz/OracleHints.h"
#include "passfuzz/generators/OpExamples.h"

#include "mlir/Dialect/Index/IR/IndexOps.h"

namespace passfuzz::dialects::arith {

using namespace common;
using namespace scalars;

//===----------------------------------------------------------------------===//
// Meanings
//===----------------------------------------------------------------------===//

/// The predicates of arith.cmpi and index.cmp have the same names.
template <typename OpT>
static Scalar compareIntegers(const Element &e) {
  auto predicate = [&] {
    if constexpr (std::is_same_v<OpT, CmpIOp>)
      return cast<OpT>(e.op).getPredicate();
    else
      return *arith::symbolizeCmpIPredicate(
          stringifyEnum(cast<OpT>(e.op).getPred()));
  }();
  using enum CmpIPredicate;
  switch (predicate) {
  case eq:
    return Scalar::boolean(e.x() == e.y());
  case ne:
    return Scalar::boolean(e.x() != e.y());
  case slt:
    return Scalar::boolean(e.x() < e.y());
  case sle:
    return Scalar::boolean(e.x() <= e.y());
  case sgt:
    return Scalar::boolean(e.x() > e.y());
  case sge:
    return Scalar::boolean(e.x() >= e.y());
  case ult:
    return Scalar::boolean(e.ux() < e.uy());
  case ule:
    return Scalar::boolean(e.ux() <= e.uy());
  case ugt:
    return Scalar::boolean(e.ux() > e.uy());
  case uge:
    return Scalar::boolean(e.ux() >= e.uy());
  }
  llvm_unreachable("unknown predicate");
}

static Scalar compareFloats(const Element &e) {
  using enum CmpFPredicate;
  CmpFPredicate predicate = cast<CmpFOp>(e.op).getPredicate();
  auto among = [&](std::initializer_list<CmpFPredicate> predicates) {
    return predicate == AlwaysTrue || llvm::is_contained(predicates, predicate);
  };
  return floats::compare(
      e.a(), e.b(),
      {.less = among({OLT, OLE, ONE, ORD, ULT, ULE, UNE}),
       .equal = among({OEQ, OLE, OGE, ORD, UEQ, ULE, UGE}),
       .greater = among({OGT, OGE, ONE, ORD, UGT, UGE, UNE}),
       .unordered = among({UEQ, UGT, UGE, ULT, ULE, UNE, UNO})});
}

/// Only the chosen operand's poison matters.
static Scalar choose(const Element &e) {
  if (e.a().isPoison())
    return e.a();
  const Scalar &chosen = e.a().asBool() ? e.b() : e.c();
  const Scalar &other = e.a().asBool() ? e.c() : e.b();
  if (!e.a().isOpen())
    return chosen;
  if (chosen.isPoison() != other.isPoison())
    return (chosen.isPoison() ? other : chosen).opened();
  return join(chosen, other);
}

/// A poison memref may be passed around but not accessed, as a freed one may.
static LogicalResult setPoisonBuffer(Interpreter &in, SelectOp op) {
  MemRef view = in.memRef(op.getTrueValue());
  FailureOr<MemRef> freed =
      in.memory().allocate(op, view.type, view.shape, Storage::Heap);
  if (failed(freed) || failed(in.memory().free(op, *freed)))
    return failure();
  view.buffer = freed->buffer;
  return in.set(op.getResult(), view);
}

static LogicalResult selectValue(Interpreter &in, SelectOp op) {
  const Datum &condition = in.get(op.getCondition());
  const Datum &first = in.get(op.getTrueValue()),
              &second = in.get(op.getFalseValue());
  if (!isa<ShapedType>(op.getType()) && !ScalarType::orComplex(op.getType())) {
    if (condition.scalar().isOpen())
      return in.undecided(op, "open-memref", "an open value chooses an object");
    return in.set(op.getResult(), condition.scalar().isPoison() ? condition
                                  : condition.scalar().asBool() ? first
                                                                : second);
  }
  if (!ScalarType::orComplex(getElementTypeOrSelf(op.getType())) &&
      isa<VectorType>(op.getType()))
    return in.unsupported(op, "its lanes are objects");
  if (!condition.isScalar() || first.isScalar())
    return mapElements(in, op, choose);

  // One condition chooses between whole values, whose shapes may differ.
  Scalar which = condition.scalar();
  auto shapeOf = [](const Datum &datum) {
    return datum.isMemRef() ? datum.memRef().shape : datum.tensor().shape;
  };
  if (in.options().isReference && first.isTensor() && second.isTensor() &&
      shapeOf(first) != shapeOf(second))
    return in.undecided(op, "select-shapes",
                        "the tensors of an elementwise op differ in shape");
  if (!which.isPoison() && !which.isOpen())
    return in.set(op.getResult(), which.asBool() ? first : second);
  if (shapeOf(first) != shapeOf(second))
    return in.undecided(op, "open-shape",
                        "its condition does not tell the shape of the result");
  if (first.isTensor())
    return mapElements(in, op, choose);
  return which.isPoison() ? setPoisonBuffer(in, op)
                          : in.undecided(op, "open-memref",
                                         "an open value chooses a memref");
}

//===----------------------------------------------------------------------===//
// Recipes
//===----------------------------------------------------------------------===//

static Value writeSelect(ScalarWriter &s, StringRef name, Type type) {
  SmallVector<Value, 2> arms = operandPair(s, type);
  return s.create(name, {s.condition(type), arms[0], arms[1]});
}

//===----------------------------------------------------------------------===//
// Repair, mutation and shrinking
//===----------------------------------------------------------------------===//

static SmallVector<Attribute> predicatesOf(Operation *op) {
  if (!isa<CmpIOp, CmpFOp>(op))
    return {};
  // The first and the last predicate of floats ignore the operands.
  int64_t first = isa<CmpFOp>(op);
  int64_t last = first ? getMaxEnumValForCmpFPredicate() - 1
                       : getMaxEnumValForCmpIPredicate();
  return llvm::map_to_vector(llvm::seq_inclusive(first, last),
                             [&](int64_t predicate) -> Attribute {
                               return Builder(op).getI64IntegerAttr(predicate);
                             });
}

static SmallVector<Attribute> indexPredicatesOf(Operation *op) {
  if (!isa<index::CmpOp>(op))
    return {};
  return llvm::map_to_vector(
      llvm::seq_inclusive(0u, index::getMaxEnumValForIndexCmpPredicate()),
      [&](unsigned predicate) -> Attribute {
        return index::IndexCmpPredicateAttr::get(
            op->getContext(), index::IndexCmpPredicate(predicate));
      });
}

constexpr StringLiteral examples = R"(
  func.func @compute(%a: index, %b: index) {
    %less = index.cmp slt(%a, %b)
    %three = index.constant 3
    %true = index.bool.constant true
    %0 = arith.select %less, %three, %a : index
    %1 = arith.xori %less, %true : i1
    return
  })";

static bool selectsDynamicTensors(Operation *op) {
  auto select = dyn_cast<SelectOp>(op);
  auto type = select ? dyn_cast<TensorType>(select.getType()) : nullptr;
  return type && !type.hasStaticShape() &&
         select.getCondition().getType().isInteger();
}

void addComparisonOps(Registry &registry) {
  registry.add(Dispute{
      "two shapes: arith.select may choose between whole tensors, but is "
      "declared elementwise, and so takes them to have one shape",
      [](const DisputedFinding &finding) {
        return finding.isWrongCode &&
               finding.pass == "convert-elementwise-to-linalg" &&
               finding.hasOp(selectsDynamicTensors);
      }});
  addIntegerRules(registry, {{"arith.cmpi", compareIntegers<CmpIOp>},
                             {"index.cmp", compareIntegers<index::CmpOp>}});
  addFloatRules(registry, NamedRule{"arith.cmpf", compareFloats});
  registry.add(ElementRule{"arith.select", choose});
  registry.define<SelectOp>(selectValue).is(OpModel::Objects);
  registry.add(Setting{"predicate", predicatesOf});
  registry.add(Setting{"pred", indexPredicatesOf});

  registry.add<Recipe>({
      {"arith.select", 1.5, writeSelect, types::Integers},
      {"arith.select", 1.5, writeSelect, types::Floats},
      {"arith.select", 1, writeSelect, types::I1},
  });
  registry.add(OpExamples{"index", examples});
}

} // namespace passfuzz::dialects::arith
