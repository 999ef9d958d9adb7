//===- NarrowTypes.cpp - Recipes on integers and floats of odd widths -----===//

#include "dialects/affine/generator/Statements.h"
#include "dialects/builtin/Families.h"
#include "dialects/builtin/Features.h"
#include "dialects/memref/Buffers.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace passfuzz::dialects::builtin {

using namespace loops;

/// `element`, or now and then a vector of it.
static Type maybeVector(LoopWriter &w, Type element) {
  return w.random.chance(0.3)
             ? VectorType::get(w.random.pick({2, 4, 8}), element)
             : element;
}

static Type withElement(Type type, Type element) {
  auto vector = dyn_cast<VectorType>(type);
  return vector ? vector.clone(element) : element;
}

/// Offers the elements of `value`.
static void offerElements(LoopWriter &w, Value value) {
  auto vector = dyn_cast<VectorType>(value.getType());
  if (!vector)
    return w.scalars.offer(value);
  for (int count = 0; count < 2; ++count)
    w.scalars.offer(w.create<vector::ExtractOp>(
                         value, w.random.below(vector.getNumElements()))
                        .getResult());
}

/// Arithmetic at a width that no machine has.
static void writeIntegers(LoopWriter &w) {
  Type type = maybeVector(w, w.builder.getIntegerType(
                                 w.random.pick({2, 3, 4, 4, 4, 5, 7, 13, 33})));
  Type i64 = w.builder.getI64Type();
  auto draw = [&] { return w.scalars.convert(w.scalars.variable(i64), type); };
  Value value = draw();
  for (int64_t count = w.random.between(1, 3); count > 0; --count) {
    StringRef name = w.random.pick<StringRef>(
        {"arith.addi", "arith.subi", "arith.muli", "arith.andi", "arith.xori",
         "arith.maxsi", "arith.minui", "arith.shli", "arith.shrsi",
         "arith.shrui"});
    value = w.scalars.create(
        name, {value, name.starts_with("arith.sh") ? w.scalars.number(type, 1)
                      : w.random.chance(0.5) ? w.scalars.drawConstant(type)
                                             : draw()});
  }
  offerElements(w, w.scalars.convert(value, withElement(type, i64)));
}

/// A value, rounded to a float of at most 8 bits. Only arith-expand lowers any
/// of those, so mostly the interpreter alone judges.
static void writeFloats(LoopWriter &w) {
  MLIRContext *context = w.builder.getContext();
  Type narrow = w.random.pick<Type>(
      {Float4E2M1FNType::get(context), Float4E2M1FNType::get(context),
       Float4E2M1FNType::get(context), Float8E8M0FNUType::get(context),
       Float6E2M3FNType::get(context), Float6E3M2FNType::get(context),
       Float8E4M3FNType::get(context), Float8E5M2Type::get(context),
       Float8E4M3FNUZType::get(context)});
  Type element = w.random.chance(0.8) ? w.builder.getF32Type()
                                      : Type(w.builder.getF16Type());
  Type type = maybeVector(w, element);
  Value value = w.scalars.convert(w.scalars.operand(element), type);
  // Quarters of small integers are often halfway between two narrow values.
  if (w.random.chance(0.5))
    value = w.scalars.create("arith.divf", {value, w.scalars.number(type, 4)});
  value = w.create<arith::TruncFOp>(withElement(type, narrow), value);
  if (w.random.chance(0.15))
    value = w.scalars.create(
        w.random.pick<StringRef>({"arith.addf", "arith.mulf"}), {value, value});
  offerElements(w, w.create<arith::ExtFOp>(type, value));
}

/// A new buffer of `type`, at times with a dynamic size, and its allocation.
/// That may have another shape, since a view that changes nothing is folded
/// before any pattern sees it.
static std::pair<Value, Value> allocate(LoopWriter &w, MemRefType type) {
  auto ofShape = [&](ArrayRef<int64_t> shape) -> Value {
    return w.create<mlir::memref::AllocOp>(cast<MemRefType>(type.clone(shape)));
  };
  int64_t count = type.getNumElements();
  if (w.random.chance(0.2)) {
    Shape hidden(type.getShape());
    int64_t &size = hidden[w.random.below(hidden.size())];
    Value length = w.index(std::exchange(size, ShapedType::kDynamic));
    Value whole = w.create<mlir::memref::AllocOp>(
        cast<MemRefType>(type.clone(hidden)), length);
    return {whole, whole};
  }
  if (w.random.chance(0.65)) {
    Value whole = ofShape(type.getShape());
    return {whole, whole};
  }
  ReassociationIndices both = {0, 1};
  if (type.getRank() == 2) {
    Value row = ofShape(count);
    return {w.create<mlir::memref::ExpandShapeOp>(type.getShape(), row, both),
            row};
  }
  if (count % 2 == 0 && w.random.chance(0.5)) {
    Value rows = ofShape({2, count / 2});
    return {w.create<mlir::memref::CollapseShapeOp>(rows, both), rows};
  }
  Value longer = ofShape(count + w.random.between(1, 4));
  return {w.create<mlir::memref::ReinterpretCastOp>(type, longer, 0,
                                                    type.getShape(), Shape{1}),
          longer};
}

/// A view that gives each element of `buffer` its old subscripts, or a copy.
static Value renamed(LoopWriter &w, Value buffer) {
  auto type = cast<MemRefType>(buffer.getType());
  switch (w.random.below(4)) {
  case 0: {
    SmallVector<int64_t> zeros(type.getRank()), ones(type.getRank(), 1);
    return w.create<mlir::memref::SubViewOp>(buffer, zeros, type.getShape(),
                                             ones);
  }
  case 1:
    return w.create<mlir::memref::AssumeAlignmentOp>(buffer, 1);
  case 2: {
    MemRefType far = MemRefType::Builder(type).setMemorySpace(
        w.builder.getI64IntegerAttr(1));
    return w.create<mlir::memref::MemorySpaceCastOp>(
        type, w.create<mlir::memref::MemorySpaceCastOp>(far, buffer));
  }
  default:
    Value copy = w.create<mlir::memref::AllocOp>(type);
    w.create<mlir::memref::CopyOp>(buffer, copy);
    return copy;
  }
}

/// A local array of elements that are smaller than a byte.
static void writeMemory(LoopWriter &w) {
  Type element = w.builder.getIntegerType(w.random.pick({2, 4, 4})),
       i32 = w.builder.getI32Type();
  Shape shape = w.random.pick<Shape>({{8}, {12}, {7}, {2, 4}, {3, 5}});
  auto [buffer, allocation] = allocate(w, MemRefType::get(shape, element));
  auto subscripts = [&](ArrayRef<int64_t> index) {
    return llvm::map_to_vector(index, [&](int64_t n) { return w.index(n); });
  };
  // A run of the last row, which is written whole and then in part.
  int64_t length = w.random.between(2, 4);
  Shape start = shape;
  for (int64_t &subscript : start)
    --subscript;
  start.back() = w.random.between(0, shape.back() - length);
  auto drawElement = [&] {
    Shape index = start;
    index.back() += w.random.below(length);
    return subscripts(index);
  };
  auto vectorType = VectorType::get(length, element);
  SmallVector<Value> values;
  for (int64_t i = 0; i < length; ++i)
    values.push_back(w.scalars.convert(w.scalars.operand(i32), element));
  auto drawMask = [&]() -> Value {
    return w.create<vector::ConstantMaskOp>(
        vectorType.clone(w.builder.getI1Type()), w.random.between(1, length));
  };
  if (w.random.chance(0.5)) {
    w.create<vector::StoreOp>(
        w.create<vector::FromElementsOp>(vectorType, values), buffer,
        subscripts(start));
  } else {
    Shape index = start;
    for (Value value : values) {
      w.create<mlir::memref::StoreOp>(value, buffer, subscripts(index));
      ++index.back();
    }
  }
  if (w.random.chance(0.5))
    w.create<mlir::memref::StoreOp>(w.scalars.drawConstant(element), buffer,
                                    drawElement());
  if (w.random.chance(0.25))
    w.create<vector::MaskedStoreOp>(buffer, subscripts(start), drawMask(),
                                    w.scalars.drawConstant(vectorType));

  bool isStatic = cast<MemRefType>(buffer.getType()).hasStaticShape();
  Value source = isStatic && w.random.chance(0.4) ? renamed(w, buffer) : buffer,
        read;
  switch (w.random.weighted({3, 2, 1, 1})) {
  case 0:
    read = w.create<mlir::memref::LoadOp>(source, drawElement());
    break;
  case 1:
    read = w.create<vector::LoadOp>(vectorType, source, subscripts(start));
    break;
  case 2:
    read = w.create<vector::TransferReadOp>(
        vectorType, source, subscripts(start), w.scalars.drawConstant(element));
    break;
  default:
    read = w.create<vector::MaskedLoadOp>(vectorType, source, subscripts(start),
                                          drawMask(),
                                          w.scalars.drawConstant(vectorType));
  }
  if (dialects::memref::wantsFrees(w)) {
    w.create<mlir::memref::DeallocOp>(allocation);
    if (source != buffer && source.getDefiningOp<mlir::memref::AllocOp>())
      w.create<mlir::memref::DeallocOp>(source);
  }
  offerElements(w, w.scalars.convert(read, withElement(read.getType(), i32)));
}

/// A local array of 64-bit products, which a pass may split into halves without
/// changing the signature.
static void writeWideMemory(LoopWriter &w) {
  Type i32 = w.builder.getI32Type(), i64 = w.builder.getI64Type();
  auto draw = [&] { return w.scalars.convert(w.scalars.variable(i32), i64); };
  int64_t length = w.random.between(1, 3);
  Value buffer = w.create<mlir::memref::AllocOp>(MemRefType::get(length, i64));
  for (int64_t i = 0; i < length; ++i)
    w.create<mlir::memref::StoreOp>(
        w.scalars.create("arith.muli", {draw(), draw()}), buffer, w.index(i));
  Value read =
      w.create<mlir::memref::LoadOp>(buffer, w.index(w.random.below(length)));
  if (dialects::memref::wantsFrees(w))
    w.create<mlir::memref::DeallocOp>(buffer);
  Value shift = w.scalars.number(i64, w.random.pick({0, 16, 32}));
  w.scalars.offer(
      w.scalars.convert(w.scalars.create("arith.shrui", {read, shift}), i32));
}

void addNarrowTypes(Registry &registry) {
  registry.add<Recipe>({
      {"narrow.integers", 0.2, writeIntegers},
      {feature::narrowFloats, 0.025, writeFloats},
      {feature::narrowMemory, 0.01, writeMemory},
      {feature::wideMemory, 0.01, writeWideMemory},
  });
  registry.add(WrittenOps::by<LoopWriter>(
      {"vector.constant_mask", "vector.maskedload", "vector.maskedstore"}));
}

} // namespace passfuzz::dialects::builtin
