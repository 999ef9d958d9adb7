//===- Conversions.cpp - Builtin values as the LLVM dialect has them ------===//
//
// A converted value is a list of leaves: numbers, pointers and vectors of one
// dimension. Structs, arrays and argument lists only group those, so one rule
// relates a type to what a cast, an argument or a result has made of it.
//
//===----------------------------------------------------------------------===//

#include "dialects/common/Casts.h"
#include "dialects/common/Functions.h"
#include "dialects/llvm/Calls.h"
#include "dialects/llvm/Convention.h"
#include "dialects/llvm/Families.h"

#include "mlir/IR/TypeUtilities.h"

namespace passfuzz::dialects::llvmir {

//===----------------------------------------------------------------------===//
// Types
//===----------------------------------------------------------------------===//

static bool isGroup(Type type) {
  return isa<LLVM::LLVMStructType, LLVM::LLVMArrayType>(type);
}

SmallVector<Type> leavesOf(TypeRange types) {
  constexpr size_t most = 4096;
  SmallVector<Type> leaves;
  auto add = [&](auto &self, Type type) -> void {
    if (!isGroup(type) || leaves.size() + countParts(type, 1) > most)
      return leaves.push_back(type);
    for (int64_t position = 0; position < countParts(type, 1); ++position)
      self(self, typeOfPart(type, position));
  };
  for (Type type : types)
    add(add, type);
  return leaves;
}

/// An `index` may become narrower, and a narrow float becomes an integer.
static bool isNumberFor(Type type, Type leaf) {
  if (!type.isIntOrIndexOrFloat() || !ScalarType::of(type) ||
      !leaf.isIntOrFloat() || !ScalarType::of(leaf))
    return false;
  return type == leaf ||
         (isa<IntegerType>(leaf) &&
          (type.isIndex() || (widthOf(type) == widthOf(leaf) &&
                              (isa<IntegerType>(type) || widthOf(type) <= 8))));
}

static int64_t countRows(VectorType type) {
  return type.getRank() ? elementCount(type.getShape().drop_back()) : 1;
}

/// The lanes in an element of a buffer, or 0 if those have gaps between them.
static int64_t lanesOfElement(ShapedType type) {
  auto vector = dyn_cast<VectorType>(type.getElementType());
  if (!ScalarType::orComplex(type.getElementType()))
    return 0;
  if (!vector)
    return 1;
  unsigned width = widthOf(vector.getElementType());
  return vector.getRank() > 0 && !vector.isScalable() && width >= 8 &&
                 llvm::isPowerOf2_64(width * vector.getShape().back())
             ? vector.getNumElements()
             : 0;
}

/// Takes the leaves that a value of `type` becomes off `leaves`.
static bool consume(Type type, ArrayRef<Type> &leaves, Buffers buffers) {
  auto take = [&](int64_t count, function_ref<bool(Type)> fits) {
    if (int64_t(leaves.size()) < count ||
        !llvm::all_of(leaves.take_front(count), fits))
      return false;
    leaves = leaves.drop_front(count);
    return true;
  };
  auto isIndex = [&](Type leaf) {
    return isNumberFor(IndexType::get(type.getContext()), leaf);
  };
  if (take(1,
           [&](Type leaf) { return leaf == type || isNumberFor(type, leaf); }))
    return true;
  if (isa<FunctionType>(type))
    return take(1, isPointer);
  if (auto complex = dyn_cast<ComplexType>(type))
    return ScalarType::orComplex(type) &&
           take(2, [&](Type leaf) { return leaf == complex.getElementType(); });
  if (auto vector = dyn_cast<VectorType>(type))
    return take(countRows(vector), [&](Type leaf) {
      auto row = dyn_cast<VectorType>(leaf);
      return row && row.getRank() == 1 &&
             row.isScalable() == vector.isScalable() &&
             row.getNumElements() * countRows(vector) ==
                 vector.getNumElements() &&
             isNumberFor(vector.getElementType(), row.getElementType());
    });
  auto buffer = dyn_cast<BaseMemRefType>(type);
  if (!buffer || !lanesOfElement(buffer))
    return false;
  if (!buffer.hasRank())
    return take(1, isIndex) && take(1, isPointer);
  if (!cast<MemRefType>(buffer).isStrided())
    return false;
  if (buffers == Buffers::Bare)
    return take(1, isPointer);
  return take(2, isPointer) && take(1 + 2 * buffer.getRank(), isIndex);
}

bool becomes(TypeRange types, TypeRange converted, Buffers buffers) {
  SmallVector<Type> leaves = leavesOf(converted);
  ArrayRef<Type> rest = leaves;
  return llvm::all_of(
             types, [&](Type type) { return consume(type, rest, buffers); }) &&
         rest.empty();
}

//===----------------------------------------------------------------------===//
// Values
//===----------------------------------------------------------------------===//

namespace {

/// Goes through the leaves of some converted values, from first to last.
class Leaves {
public:
  Leaves(Interpreter &in, Operation *op, TypeRange converted, Buffers buffers)
      : in(in), op(op), space(in.state<AddressSpace>()), buffers(buffers),
        types(leavesOf(converted)) {}

  /// Appends the leaves of a builtin value, and later groups them.
  LogicalResult lower(const Datum &value, Type type);
  FailureOr<Datum> group(Type type);

  /// Appends the leaves of a converted value, and later makes builtin ones.
  void flatten(const Datum &value, Type type);
  FailureOr<Datum> raise(Type type);

private:
  Type nextToFill() const { return types[values.size()]; }
  FailureOr<Scalar> convert(const Scalar &number, Type from, Type to);
  LogicalResult lowerNumber(const Scalar &number, Type type);
  LogicalResult lowerPointer(FailureOr<Scalar> pointer);
  LogicalResult lowerVector(const Tensor &lanes, VectorType type);
  LogicalResult lowerMemRef(const MemRef &view, BaseMemRefType type);
  FailureOr<Datum> raiseVector(VectorType type);
  FailureOr<MemRef> raiseMemRef(BaseMemRefType type);

  Interpreter &in;
  Operation *op;
  AddressSpace &space;
  Buffers buffers;
  SmallVector<Type> types;
  Data values;
  size_t next = 0;
};

} // namespace

FailureOr<Scalar> Leaves::convert(const Scalar &number, Type from, Type to) {
  if (number.isPoison() || from == to)
    return number;
  if (isa<FloatType>(from) || isa<FloatType>(to))
    return regroupBits(in, op, Datum(number), from, to, 1).front().scalar();
  int64_t narrowed = ScalarType::of(to)->wrap(number.asInt());
  if (number.isOpen())
    return Scalar::openInteger(narrowed);
  if (narrowed != number.asInt())
    return in.undecided(
        op, "narrow-index",
        formatv("the index {0} does not fit in {1}", number.asInt(), to));
  return number;
}

LogicalResult Leaves::lowerNumber(const Scalar &number, Type type) {
  return lowerPointer(convert(number, type, nextToFill()));
}

LogicalResult Leaves::lowerPointer(FailureOr<Scalar> pointer) {
  if (succeeded(pointer))
    values.push_back(*pointer);
  return pointer;
}

LogicalResult Leaves::lowerVector(const Tensor &lanes, VectorType type) {
  const Scalar *lane = lanes.elements.data();
  for (int64_t row = 0; row < countRows(type); ++row) {
    Type leaf = nextToFill();
    FailureOr<Datum> value = assemble(in, op, leaf, [&](int64_t) {
      return convert(*lane++, type.getElementType(), typeOfPart(leaf, 0));
    });
    if (failed(value))
      return failure();
    values.push_back(*value);
  }
  return success();
}

LogicalResult Leaves::lowerMemRef(const MemRef &view, BaseMemRefType type) {
  FailureOr<Scalar> allocated = space.pointerTo(op, {view.buffer});
  FailureOr<Scalar> aligned =
      space.pointerTo(op, {view.buffer, view.byteShift});
  if (failed(allocated) || failed(aligned))
    return failure();
  if (type.hasRank() && buffers == Buffers::Bare)
    return lowerPointer(aligned);

  auto vector = dyn_cast<VectorType>(type.getElementType());
  int64_t rank = view.rank() - (vector ? vector.getRank() : 0);
  int64_t lanes = lanesOfElement(type);
  Dims numbers = {view.offset / lanes};
  llvm::append_range(numbers, ArrayRef(view.shape).take_front(rank));
  for (int64_t stride : ArrayRef(view.strides).take_front(rank))
    numbers.push_back(stride / lanes);
  Type index = IndexType::get(op->getContext());
  if (type.hasRank()) {
    values.append({*allocated, *aligned});
    return success(llvm::all_of(numbers, [&](int64_t number) {
      return succeeded(lowerNumber(Scalar::integer(number), index));
    }));
  }

  if (!nextToFill().isInteger(64))
    return in.unsupported(op, "an unranked memref has a narrow index");
  FailureOr<Scalar> descriptor =
      space.allocate(op, 8 * (2 + numbers.size()), 8, Storage::Stack);
  if (failed(descriptor))
    return failure();
  Place place = space.placeOf(*descriptor);
  Type pointer = LLVM::LLVMPointerType::get(op->getContext());
  auto append = [&](Type field, const Scalar &value) {
    (void)space.initialize(op, place, field, value);
    place.offset += 8;
  };
  append(pointer, *allocated);
  append(pointer, *aligned);
  for (int64_t number : numbers)
    append(index, Scalar::integer(number));
  values.append({Scalar::integer(rank), *descriptor});
  return success();
}

LogicalResult Leaves::lower(const Datum &value, Type type) {
  if (nextToFill() == type) {
    values.push_back(value);
    return success();
  }
  if (const auto *named = value.object<common::FunctionValue>())
    return lowerPointer(addressOfSymbol(in, named->function));
  if (isa<FunctionType>(type))
    return lowerPointer(value.scalar());
  if (isa<ComplexType>(type)) {
    values.append({value.scalar().re(), value.scalar().im()});
    return success();
  }
  if (auto vector = dyn_cast<VectorType>(type))
    return lowerVector(value.tensor(), vector);
  if (auto buffer = dyn_cast<BaseMemRefType>(type))
    return lowerMemRef(value.memRef(), buffer);
  return lowerNumber(value.scalar(), type);
}

FailureOr<Datum> Leaves::group(Type type) {
  if (next < types.size() && types[next] == type)
    return values[next++];
  return assemble(in, op, type, [&](int64_t position) {
    return group(typeOfPart(type, position));
  });
}

void Leaves::flatten(const Datum &value, Type type) {
  if (values.size() < types.size() && nextToFill() == type)
    return values.push_back(value);
  for (int64_t position = 0; position < countParts(type, 1); ++position)
    flatten(partOf(value, position), typeOfPart(type, position));
}

FailureOr<Datum> Leaves::raiseVector(VectorType type) {
  FailureOr<Tensor> lanes =
      in.makeTensor(op, *ScalarType::of(type), in.shapeOf(type));
  if (failed(lanes))
    return failure();
  int64_t length = lanes->size() / countRows(type);
  for (auto [position, lane] : llvm::enumerate(lanes->elements)) {
    size_t row = next + position / length;
    lane = *convert(partOf(values[row], position % length).scalar(),
                    typeOfPart(types[row], 0), type.getElementType());
  }
  next += countRows(type);
  return Datum(std::move(*lanes));
}

/// `numbers` are the offset, the sizes and the strides.
static FailureOr<MemRef> viewAt(Interpreter &in, Operation *op,
                                const Scalar &aligned, ArrayRef<Datum> numbers,
                                ScalarType element) {
  Dims fields;
  for (const Datum &number : numbers) {
    FailureOr<int64_t> field = in.concrete(op, number.scalar());
    if (failed(field))
      return failure();
    fields.push_back(*field);
  }
  size_t rank = fields.size() / 2;
  Dims shape(ArrayRef(fields).slice(1, rank));
  if (elementCount(shape) == 0)
    return in.memory().allocate(op, element, shape, Storage::Global);
  auto &space = in.state<AddressSpace>();
  if (failed(in.concrete(op, aligned)))
    return failure();
  Place place = space.placeOf(aligned);
  if (!place.buffer)
    return in.fail(Fault::OutOfBounds, op,
                   "a descriptor's pointer leads to no allocation");
  space.forgetPromises(aligned);
  return MemRef{place.buffer,
                element,
                fields.front(),
                shape,
                Dims(ArrayRef(fields).take_back(rank)),
                place.offset};
}

FailureOr<MemRef> readDescriptor(Interpreter &in, Operation *op,
                                 const Scalar &rank, const Scalar &descriptor,
                                 ScalarType element) {
  FailureOr<int64_t> dimensions = in.concrete(op, rank);
  if (failed(dimensions))
    return failure();
  if (*dimensions < 0 || *dimensions > 64)
    return in.undefined(op, "a descriptor has the rank " + Twine(*dimensions));
  MLIRContext *context = op->getContext();
  SmallVector<Type> fields(2, LLVM::LLVMPointerType::get(context));
  fields.append(1 + 2 * *dimensions, IntegerType::get(context, 64));
  FailureOr<Datum> loaded = load(
      in, op, descriptor, LLVM::LLVMStructType::getLiteral(context, fields));
  if (failed(loaded))
    return failure();
  ArrayRef<Datum> parts = loaded->object<Aggregate>()->parts;
  // A cast has no effect, so it may stand before the stores that fill this.
  if (isa<UnrealizedConversionCastOp>(op) &&
      llvm::any_of(parts.drop_front(),
                   [](const Datum &part) { return part.scalar().isPoison(); }))
    return in.undecided(op, "its descriptor is not yet written");
  return viewAt(in, op, parts[1].scalar(), parts.drop_front(2), element);
}

/// Whether the numbers of a descriptor are those that `type` states, and its
/// elements aligned. The conversions take that for granted.
static bool describes(const MemRef &view, MemRefType type) {
  auto fits = [](int64_t number, int64_t stated) {
    return number == stated || ShapedType::isDynamic(stated);
  };
  Dims strides;
  int64_t offset;
  if (elementCount(view.shape) == 0 ||
      failed(type.getStridesAndOffset(strides, offset)))
    return true;
  auto vector = dyn_cast<VectorType>(type.getElementType());
  uint64_t alignment = vector && vector.getRank() > 0
                           ? llvm::PowerOf2Ceil(vector.getShape().back() *
                                                Memory::sizeOf(view.type))
                           : 1;
  return fits(view.offset, offset) &&
         llvm::equal(view.strides, strides, fits) &&
         llvm::MinAlign(view.buffer->alignment, view.byteShift) >= alignment;
}

FailureOr<MemRef> Leaves::raiseMemRef(BaseMemRefType type) {
  ScalarType element = *ScalarType::orComplex(type.getElementType());
  bool isBare = type.hasRank() && buffers == Buffers::Bare;
  ArrayRef<Datum> own =
      ArrayRef(values).slice(next, isBare           ? 1
                                   : type.hasRank() ? 3 + 2 * type.getRank()
                                                    : 2);
  next += own.size();
  // What a cast makes may never be used.
  if (!isa<FunctionOpInterface>(op) && llvm::any_of(own, isPoison))
    return in.undecided(op, "a descriptor is poison");

  FailureOr<MemRef> view;
  if (!type.hasRank()) {
    if (!types[next - 2].isInteger(64))
      return in.unsupported(op, "an unranked memref has a narrow index");
    view = readDescriptor(in, op, own[0].scalar(), own[1].scalar(), element);
  } else if (isBare) {
    auto [strides, offset] = cast<MemRefType>(type).getStridesAndOffset();
    Data numbers = {Scalar::integer(offset)};
    for (int64_t number :
         llvm::concat<const int64_t>(type.getShape(), ArrayRef(strides)))
      numbers.push_back(Scalar::integer(number));
    if (llvm::any_of(numbers, [](const Datum &number) {
          return ShapedType::isDynamic(number.scalar().asInt());
        }))
      return in.unsupported(op, "a bare pointer does not tell its extent");
    view = viewAt(in, op, own[0].scalar(), numbers, element);
  } else {
    view = viewAt(in, op, own[1].scalar(), own.drop_front(2), element);
  }
  if (succeeded(view) && type.hasRank() && in.options().isReference &&
      !isa<FunctionOpInterface>(op) &&
      !describes(*view, cast<MemRefType>(type)))
    return in.undecided(op, "a descriptor does not fit its memref's type");
  if (auto vector = dyn_cast<VectorType>(type.getElementType());
      vector && succeeded(view)) {
    view->offset *= vector.getNumElements();
    for (int64_t &stride : view->strides)
      stride *= vector.getNumElements();
    llvm::append_range(view->shape, vector.getShape());
    llvm::append_range(view->strides, rowMajorStrides(vector.getShape()));
  }
  return view;
}

FailureOr<Datum> Leaves::raise(Type type) {
  // Rows are of the LLVM dialect, and one that is poison has no lanes yet.
  auto row = dyn_cast<VectorType>(types[next]);
  if (row && row.getRank() == 1 && ScalarType::of(type))
    return raiseVector(cast<VectorType>(type));
  if (types[next] == type)
    return values[next++];
  if (auto buffer = dyn_cast<BaseMemRefType>(type))
    return raiseMemRef(buffer);
  Scalar first = values[next++].scalar();
  if (isa<ComplexType>(type))
    return Datum(Scalar::complex(first, values[next++].scalar()));
  if (!isa<FunctionType>(type) || first.isPoison())
    return convert(first, types[next - 1], type);
  Place place = space.placeOf(first);
  if (!place.buffer || !isa<FunctionOpInterface>(place.buffer->origin))
    return in.undecided(op, "a pointer is not known to lead to a function");
  return Datum::of(
      common::FunctionValue{cast<FunctionOpInterface>(place.buffer->origin)});
}

FailureOr<Data> lowerValues(Interpreter &in, Operation *op,
                            ArrayRef<Datum> values, TypeRange types,
                            TypeRange converted, Buffers buffers) {
  Leaves leaves(in, op, converted, buffers);
  for (auto [value, type] : llvm::zip_equal(values, types))
    if (failed(leaves.lower(value, type)))
      return failure();
  Data grouped;
  for (Type type : converted) {
    FailureOr<Datum> value = leaves.group(type);
    if (failed(value))
      return failure();
    grouped.push_back(*value);
  }
  return grouped;
}

FailureOr<Data> raiseValues(Interpreter &in, Operation *op,
                            ArrayRef<Datum> values, TypeRange converted,
                            TypeRange types, Buffers buffers) {
  Leaves leaves(in, op, converted, buffers);
  for (auto [value, type] : llvm::zip_equal(values, converted))
    leaves.flatten(value, type);
  Data raised;
  for (Type type : types) {
    FailureOr<Datum> value = leaves.raise(type);
    if (failed(value))
      return failure();
    raised.push_back(*value);
  }
  return raised;
}

//===----------------------------------------------------------------------===//
// Casts
//===----------------------------------------------------------------------===//

template <bool Lowers, Buffers How>
static void addCast(Registry &registry) {
  auto appliesTo = [](Operation *op) {
    return Lowers ? becomes(op->getOperandTypes(), op->getResultTypes(), How)
                  : becomes(op->getResultTypes(), op->getOperandTypes(), How);
  };
  auto meaning = [](Interpreter &in, Operation *op) -> LogicalResult {
    FailureOr<Data> results = (Lowers ? lowerValues : raiseValues)(
        in, op, in.get(op->getOperands()), op->getOperandTypes(),
        op->getResultTypes(), How);
    return failed(results) ? failure() : in.set(op->getResults(), *results);
  };
  registry.add(common::CastModel{appliesTo, meaning});
}

void addConversions(Registry &registry) {
  addCast<true, Buffers::Described>(registry);
  addCast<false, Buffers::Described>(registry);
  addCast<true, Buffers::Bare>(registry);
  addCast<false, Buffers::Bare>(registry);
  addConvention(registry);
}

} // namespace passfuzz::dialects::llvmir
