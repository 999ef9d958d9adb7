//===- Library.cpp - The C and MLIR functions that lowerings call ---------===//

#include "dialects/llvm/Calls.h"
#include "dialects/llvm/Families.h"
#include "passfuzz/LibraryFunction.h"

#include "llvm/ADT/APSInt.h"

namespace passfuzz::dialects::llvmir {

/// What glibc's malloc promises on 64-bit targets.
constexpr int64_t mallocAlignment = 16;

static Scalar argument(Interpreter &in, Operation *call, unsigned position) {
  return in.scalar(call->getOperand(position));
}

//===----------------------------------------------------------------------===//
// The heap
//===----------------------------------------------------------------------===//

/// Gives the result of `call` as many bytes as the product of `factors`.
static FailureOr<Place> allocateFor(Interpreter &in, Operation *call,
                                    ValueRange factors,
                                    uint64_t alignment = mallocAlignment) {
  uint64_t size = 1;
  for (Value factor : factors) {
    FailureOr<uint64_t> number = concreteUnsigned(in, call, factor);
    if (failed(number))
      return failure();
    size = llvm::SaturatingMultiply(size, *number);
  }
  auto &space = in.state<AddressSpace>();
  FailureOr<Scalar> pointer =
      space.allocate(call, size, alignment, Storage::Heap);
  if (failed(pointer) || failed(give(in, call, Datum(*pointer))))
    return failure();
  return space.placeOf(*pointer);
}

static LogicalResult allocatePlain(Interpreter &in, Operation *call) {
  return allocateFor(in, call, call->getOperands());
}

static LogicalResult allocateZeroed(Interpreter &in, Operation *call) {
  FailureOr<Place> place = allocateFor(in, call, call->getOperands());
  if (succeeded(place))
    place->bytes().fill(0, place->bytes().size(), Scalar());
  return place;
}

static LogicalResult allocateAligned(Interpreter &in, Operation *call) {
  FailureOr<uint64_t> alignment =
      concreteUnsigned(in, call, call->getOperand(0));
  if (failed(alignment))
    return failure();
  if (!llvm::isPowerOf2_64(*alignment) || *alignment > 1 << 20)
    return in.undecided(call, "the allocator may refuse the alignment " +
                                  Twine(*alignment));
  return allocateFor(in, call, call->getOperand(1),
                     std::max<uint64_t>(*alignment, mallocAlignment));
}

static LogicalResult release(Interpreter &in, Operation *call) {
  Scalar pointer = argument(in, call, 0);
  FailureOr<int64_t> address = in.concrete(call, pointer);
  if (failed(address) || *address == 0)
    return address;
  Place place = in.state<AddressSpace>().placeOf(pointer);
  if (!place.buffer || place.offset != 0)
    return in.fail(Fault::Lifetime, call,
                   "frees a pointer that no allocation gave");
  return in.memory().free(call, {place.buffer});
}

static LogicalResult reallocate(Interpreter &in, Operation *call) {
  Scalar old = argument(in, call, 0);
  FailureOr<Place> place = allocateFor(in, call, call->getOperand(1));
  if (failed(place) || failed(release(in, call)))
    return failure();
  if (Place from = in.state<AddressSpace>().placeOf(old); from.buffer)
    place->bytes().copy(0, from.bytes(), 0,
                        std::min(place->bytes().size(), from.bytes().size()));
  return success();
}

/// The functions of string.h give their first argument.
static LogicalResult giveTarget(Interpreter &in, Operation *call,
                                LogicalResult done) {
  return succeeded(done) && call->getNumResults() == 1
             ? give(in, call, in.get(call->getOperand(0)))
             : done;
}

static LogicalResult measureString(Interpreter &in, Operation *call) {
  FailureOr<int64_t> start = in.concrete(call, argument(in, call, 0));
  if (failed(start))
    return failure();
  Type byte = IntegerType::get(call->getContext(), 8);
  for (int64_t length = 0;; ++length) {
    FailureOr<Datum> loaded =
        load(in, call, Scalar::integer(*start + length), byte);
    FailureOr<int64_t> letter;
    if (failed(loaded) || failed(in.charge(call, 1)) ||
        failed(letter = in.concrete(call, loaded->scalar())))
      return failure();
    if (*letter == 0)
      return give(
          in, call,
          Datum(Scalar::integer(
              ScalarType::of(call->getResult(0).getType())->wrap(length))));
  }
}

//===----------------------------------------------------------------------===//
// Intrinsics that have no op
//===----------------------------------------------------------------------===//

/// A conversion to the nearest integer that fits; NaN gives zero.
static LogicalResult saturate(Interpreter &in, Operation *call, bool isSigned) {
  Scalar x = argument(in, call, 0);
  if (x.isPoison() || !x.isFloat())
    return x.isPoison() ? give(in, call, Datum(x))
                        : in.unsupported(call, "its operand is no float");
  auto convert = [&](double number) {
    llvm::APSInt result(widthOf(call->getResult(0).getType()), !isSigned);
    bool isExact = false;
    APFloat(number).convertToInteger(result, APFloat::rmTowardZero, &isExact);
    return Scalar::integer(result.getSExtValue());
  };
  Scalar result = convert(x.asFloat());
  if (!x.isNaN())
    result = join(join(result, convert(x.low())), convert(x.high()));
  return give(in, call, Datum(x.mayBeNaN() ? join(result, Scalar()) : result));
}

//===----------------------------------------------------------------------===//
// MLIR's runner libraries
//===----------------------------------------------------------------------===//

/// `pointer` leads to the rank, and then to a pointer to the descriptor.
static FailureOr<MemRef> readUnranked(Interpreter &in, Operation *call,
                                      const Scalar &pointer,
                                      ScalarType element) {
  MLIRContext *context = call->getContext();
  FailureOr<Datum> pair =
      load(in, call, pointer,
           LLVM::LLVMStructType::getLiteral(
               context, {IntegerType::get(context, 64),
                         LLVM::LLVMPointerType::get(context)}));
  if (failed(pair))
    return failure();
  return readDescriptor(in, call, partOf(*pair, 0).scalar(),
                        partOf(*pair, 1).scalar(), element);
}

static LogicalResult copyMemRef(Interpreter &in, Operation *call) {
  FailureOr<int64_t> size = in.concrete(call, argument(in, call, 0));
  FailureOr<MemRef> from, to;
  ScalarType byte = ScalarType::integer(8);
  if (failed(size) ||
      failed(from = readUnranked(in, call, argument(in, call, 1), byte)) ||
      failed(to = readUnranked(in, call, argument(in, call, 2), byte)))
    return failure();
  if (from->rank() != to->rank())
    return in.undefined(call, "its memrefs differ in rank");
  auto &space = in.state<AddressSpace>();
  return forEachIndex(from->shape, [&](ArrayRef<int64_t> index) {
    auto pointerIn = [&](const MemRef &view) {
      return space.pointerTo(
          call, {view.buffer,
                 int64_t(view.byteShift +
                         uint64_t(Memory::offsetOf(view, index)) * *size)});
    };
    FailureOr<Scalar> source = pointerIn(*from), target = pointerIn(*to);
    return success(succeeded(source) && succeeded(target) &&
                   succeeded(in.charge(call, 1)) &&
                   succeeded(space.copy(call, *target, *source, *size, false)));
  });
}

static Type typeFor(MLIRContext *context, ScalarType type) {
  Builder builder(context);
  switch (type.kind) {
  case ScalarType::F16:
    return builder.getF16Type();
  case ScalarType::BF16:
    return builder.getBF16Type();
  case ScalarType::F32:
    return builder.getF32Type();
  case ScalarType::F64:
    return builder.getF64Type();
  default:
    return builder.getIntegerType(type.width);
  }
}

static LogicalResult printMemRef(Interpreter &in, Operation *call,
                                 ScalarType element) {
  FailureOr<MemRef> view =
      call->getNumOperands() == 1
          ? readUnranked(in, call, argument(in, call, 0), element)
          : readDescriptor(in, call, argument(in, call, 0),
                           argument(in, call, 1), element);
  if (failed(view))
    return failure();
  return in.print(call, *view, typeFor(call->getContext(), element));
}

/// A 16-bit float is passed as its bits.
static LogicalResult printScalar(Interpreter &in, Operation *call,
                                 ScalarType element) {
  Type type = typeFor(call->getContext(), element);
  Value value = call->getOperand(0);
  return in.print(
      call,
      value.getType() == type
          ? in.get(value)
          : regroupBits(in, call, in.get(value), value.getType(), type, 1)
                .front(),
      type);
}

/// `types` has a letter for each operand, ":", and one for the result: "p" for
/// a pointer, "i" for an integer, and "n" for any number.
static void addFunction(Registry &registry, const Twine &name, StringRef types,
                        Meaning meaning) {
  auto matches = [](Type type, char letter) {
    return letter == 'p' ? isPointer(type)
                         : !isPointer(type) && scalarTypeOf(type) &&
                               (letter == 'n' || isa<IntegerType>(type));
  };
  auto fits = [=](Operation *call) {
    auto [operands, results] = types.split(':');
    return llvm::equal(call->getOperandTypes(), operands, matches) &&
           llvm::equal(call->getResultTypes(), results, matches);
  };
  registry.add(LibraryFunction{name.str(), fits, std::move(meaning)});
}

static void addPrinters(Registry &registry) {
  constexpr ScalarType i64{ScalarType::Integer, 64};
  constexpr std::pair<StringRef, ScalarType> elements[] = {
      {"I8", {ScalarType::Integer, 8}},
      {"I16", {ScalarType::Integer, 16}},
      {"I32", {ScalarType::Integer, 32}},
      {"I64", i64},
      {"U64", i64},
      {"Ind", i64},
      {"F16", {ScalarType::F16, 16}},
      {"BF16", {ScalarType::BF16, 16}},
      {"F32", {ScalarType::F32, 32}},
      {"F64", {ScalarType::F64, 64}}};
  for (auto [suffix, element] : elements) {
    auto ofMemRef = [element](Interpreter &in, Operation *call) {
      return printMemRef(in, call, element);
    };
    addFunction(registry, "printMemref" + suffix, "ip:", ofMemRef);
    addFunction(registry, "_mlir_ciface_printMemref" + suffix, "p:", ofMemRef);
    addFunction(registry, "print" + suffix,
                "n:", [element](Interpreter &in, Operation *call) {
                  return printScalar(in, call, element);
                });
  }
  // Text is no result.
  auto ignore = [](Interpreter &, Operation *) { return success(); };
  for (StringRef name :
       {"printNewline", "printOpen", "printClose", "printComma"})
    addFunction(registry, name, ":", ignore);
  for (StringRef name : {"printString", "puts"})
    addFunction(registry, name, "p:", ignore);
}

void addLibrary(Registry &registry) {
  for (StringRef prefix : {"", "_mlir_memref_to_llvm_"}) {
    addFunction(registry, prefix + (prefix.empty() ? "malloc" : "alloc"), "i:p",
                allocatePlain);
    addFunction(registry, prefix + "aligned_alloc", "ii:p", allocateAligned);
    addFunction(registry, prefix + "free", "p:", release);
  }
  addFunction(registry, "calloc", "ii:p", allocateZeroed);
  addFunction(registry, "realloc", "pi:p", reallocate);
  for (auto [name, mayOverlap] :
       {std::pair("memcpy", false), {"memmove", true}}) {
    auto copy = [mayOverlap](Interpreter &in, Operation *call) {
      return giveTarget(in, call, copyMemory(in, call, mayOverlap));
    };
    addFunction(registry, name, "ppi:p", copy);
    addFunction(registry, Twine("llvm.") + name, "ppii:", copy);
  }
  auto set = [](Interpreter &in, Operation *call) {
    return giveTarget(in, call, setMemory(in, call));
  };
  addFunction(registry, "memset", "pii:p", set);
  addFunction(registry, "llvm.memset", "piii:", set);
  addFunction(registry, "strlen", "p:i", measureString);
  for (auto [name, isSigned] :
       {std::pair("llvm.fptosi.sat", true), {"llvm.fptoui.sat", false}})
    addFunction(registry, name, "n:i",
                [isSigned](Interpreter &in, Operation *call) {
                  return saturate(in, call, isSigned);
                });
  for (StringRef name : {"llvm.donothing", "llvm.sideeffect"})
    addFunction(registry, name, ":",
                [](Interpreter &, Operation *) { return success(); });
  addFunction(registry, "abort", ":", [](Interpreter &in, Operation *call) {
    return in.undefined(call, "the program aborts");
  });
  addFunction(registry, "memrefCopy", "ipp:", copyMemRef);
  addPrinters(registry);
}

} // namespace passfuzz::dialects::llvmir
