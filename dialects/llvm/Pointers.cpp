//===- Pointers.cpp - Addresses, and what may be reached by them ----------===//

#include "dialects/llvm/Pointers.h"

#include "dialects/llvm/Metadata.h"

namespace passfuzz::dialects::llvmir {

/// Each provenance has a region of addresses, with its buffer in the middle.
constexpr int regionBits = 40;
constexpr uint32_t regions = 1 << 23;
constexpr ScalarType i8{ScalarType::Integer, 8}, i64{ScalarType::Integer, 64};

//===----------------------------------------------------------------------===//
// Addresses
//===----------------------------------------------------------------------===//

const Layout &AddressSpace::layoutOf(Type type) {
  const Layout *&layout = layouts[type];
  if (!layout)
    layout = &layoutStore.emplace_back(Layout::of(type, in.options().vscale));
  return *layout;
}

FailureOr<uint32_t> AddressSpace::addProvenance(Operation *op,
                                                Provenance provenance) {
  uint32_t number = provenances.size();
  if (number == regions - 1)
    return in.fail(Fault::Limit, op, "the run has too many allocations");
  // The second placement has the buffers in the other order, and further
  // aligned. Its base differs in each byte, so that no part of an address
  // passes for exact.
  uint64_t region = placement.isSecond ? regions - 1 - number : number;
  const Buffer &buffer = *provenance.buffer;
  bool isMemRefInput = buffer.storage == Storage::Argument &&
                       !in.state<PointerInputs>().contains(&buffer);
  uint64_t skew =
      std::max(buffer.alignment, isMemRefInput ? greatestInputAlignment : 1) *
      (placement.isSecond ? 2 * (number * 0x9E37 % 4093) : 1);
  uint64_t base = uint64_t(1) << (regionBits - 1);
  if (placement.isSecond)
    base = llvm::alignDown(base - (1 << 22), buffer.alignment);
  uint64_t inRegion =
      provenance.own ? provenances[provenance.own].start : base + skew;
  provenance.start =
      region << regionBits | (inRegion & llvm::maxUIntN(regionBits));
  if (!provenance.own)
    provenance.own = number;
  provenances.push_back(std::move(provenance));
  return number;
}

uint32_t AddressSpace::provenanceOf(const Scalar &pointer) const {
  uint64_t region = uint64_t(pointer.asInt()) >> regionBits;
  uint64_t number = placement.isSecond ? regions - 1 - region : region;
  return number < provenances.size() ? number : 0;
}

bool AddressSpace::isBasedOn(uint32_t provenance, uint32_t other) const {
  while (provenance > other)
    provenance = provenances[provenance].parent;
  return provenance == other;
}

bool AddressSpace::areNear(uint64_t from, uint64_t to) {
  return from >> regionBits == to >> regionBits;
}

FailureOr<Scalar> AddressSpace::allocate(Operation *op, uint64_t size,
                                         int64_t alignment, Storage storage) {
  // Eight bytes count as an element. The slack is for aligning by hand.
  int64_t elements = std::max<int64_t>(size / 8 - 16, 0);
  FailureOr<MemRef> view;
  if (failed(in.chargeElements(op, {elements})) ||
      failed(view = in.memory().allocate(op, i8, {0}, storage)))
    return failure();
  view->buffer->bytes = std::make_shared<Bytes>(size, in.unwritten(op));
  view->buffer->alignment = alignment;
  nextBuffer = view->buffer->id + 1;
  return pointerTo(op, {view->buffer});
}

FailureOr<Scalar> AddressSpace::pointerTo(Operation *op, const Place &place) {
  uint32_t &own = ownProvenances[place.buffer.get()];
  if (!own) {
    Bytes::of(*place.buffer);
    FailureOr<uint32_t> number = addProvenance(op, {place.buffer});
    if (failed(number))
      return failure();
    own = *number;
  }
  return Scalar::integer(provenances[own].start + place.offset);
}

Place AddressSpace::placeOf(const Scalar &pointer) const {
  const Provenance &provenance = provenances[provenanceOf(pointer)];
  return {provenance.buffer, int64_t(pointer.asInt() - provenance.start)};
}

Scalar AddressSpace::addressOf(const Scalar &pointer) const {
  if (!pointer.isExact())
    return pointer;
  const Provenance &provenance = provenances[provenanceOf(pointer)];
  return Scalar::integer(pointer.asInt() - provenance.start +
                         provenances[provenance.own].start);
}

void AddressSpace::forgetPromises(const Scalar &pointer) {
  for (uint32_t number = provenanceOf(pointer); number;
       number = provenances[number].parent)
    provenances[number].isExposed = true;
}

Scalar AddressSpace::expose(const Scalar &pointer) {
  if (uint32_t number = pointer.isExact() ? provenanceOf(pointer) : 0) {
    const Provenance &own = provenances[provenances[number].own];
    own.buffer->bytes->address = own.start;
    placement.matters = true;
    forgetPromises(pointer);
  }
  return addressOf(pointer);
}

uint64_t AddressSpace::alignmentOf(const Scalar &pointer) const {
  // The first placement gives no buffer more than it was promised. If that is
  // by chance enough further on, the program cannot know it without looking.
  Place place = placeOf(pointer);
  uint64_t known = !place.buffer || place.bytes().address
                       ? llvm::MinAlign(0, pointer.asInt())
                       : llvm::MinAlign(place.buffer->alignment, place.offset);
  return known ? known : uint64_t(1) << 63;
}

void AddressSpace::setDormant(Operation *op, Buffer &buffer, bool isDormant) {
  provenances[ownProvenances.lookup(&buffer)].isDormant = isDormant;
  forgetAccesses(in, buffer);
  buffer.bytes->fill(
      0, buffer.bytes->size(),
      isDormant ? in.poison(op, "stack memory is read outside its lifetime")
                : in.unwritten(op));
}

//===----------------------------------------------------------------------===//
// Accesses
//===----------------------------------------------------------------------===//

FailureOr<Place> AddressSpace::locate(Operation *op, const Scalar &pointer,
                                      uint64_t size) {
  if (failed(in.concrete(op, pointer)))
    return failure();
  Place place = placeOf(pointer);
  if (!place.buffer)
    return in.fail(Fault::OutOfBounds, op,
                   pointer.asInt() == 0 ? "the pointer is null"
                                        : "the pointer leads to no allocation");
  if (!place.buffer->alive)
    return in.fail(Fault::Lifetime, op,
                   place.buffer->storage == Storage::Stack
                       ? "uses stack memory after its scope has ended"
                       : "uses memory after it was freed");
  uint64_t room = place.bytes().size();
  if (size > room || uint64_t(place.offset) > room - size)
    return in.fail(Fault::OutOfBounds, op,
                   formatv("{0} bytes at offset {1} leave an allocation of {2}",
                           size, place.offset, room));
  return place;
}

LogicalResult AddressSpace::checkAlignment(Operation *op, const Scalar &pointer,
                                           uint64_t alignment) {
  if (alignment <= 1)
    return success();
  if (failed(in.concrete(op, pointer)))
    return failure();
  uint64_t known = alignmentOf(pointer);
  if (known >= alignment)
    return success();
  return in.undefined(
      op, formatv("states an alignment of {0} bytes where only {1} is known",
                  alignment, known));
}

FailureOr<Place> AddressSpace::access(Operation *op, const Scalar &pointer,
                                      uint64_t size, uint64_t alignment,
                                      bool writes) {
  FailureOr<Place> place = locate(op, pointer, size);
  if (failed(place) || failed(checkAlignment(op, pointer, alignment)) ||
      failed(in.charge(op, size / 8)))
    return failure();
  uint32_t provenance = provenanceOf(pointer);
  if (writes && provenances[provenances[provenance].own].isDormant)
    return in.fail(Fault::Lifetime, op,
                   "writes stack memory outside its lifetime");
  if (failed(checkCaptures(op, provenance)))
    return failure();
  for (Call *call : calls)
    if (failed(call->check(op, provenance, *place, size, writes)))
      return failure();

  Buffer &buffer = *place->buffer;
  if (writes)
    beforeWrite(in, op, buffer);
  bool isWatched = in.memory().isShared() || !buffer.watchers.empty() ||
                   buffer.storage == Storage::Constant;
  int64_t width = Memory::sizeOf(buffer.type), end = place->offset + size;
  for (int64_t cell = place->offset / width; isWatched && cell * width < end;
       ++cell)
    if (failed(in.memory().touch(op, buffer, cell, {cell}, writes)))
      return failure();
  return place;
}

int64_t AddressSpace::offsetOfPart(Type type, int64_t position) {
  if (isa<LLVM::LLVMStructType>(type))
    return layoutOf(type).offsets[position];
  const Layout &part = layoutOf(typeOfPart(type, 0));
  return position * (isa<VectorType>(type) ? part.span : part.stride);
}

/// Whether `type` is a wide integer, or a vector whose lanes share bytes.
static bool isPacked(Type type) {
  if (auto vector = dyn_cast<VectorType>(type))
    return widthOf(vector.getElementType()) % 8 != 0;
  return isa<IntegerType>(type) && widthOf(type) > 64;
}

static LogicalResult lacks(Interpreter &in, Operation *op, Type type) {
  return in.unsupported(op,
                        formatv("the interpreter lacks the type {0}", type));
}

FailureOr<Datum> AddressSpace::read(Operation *op, const Place &place,
                                    int64_t offset, Type type) {
  const Bytes &bytes = place.bytes();
  if (std::optional<ScalarType> scalar = scalarTypeOf(type)) {
    Scalar value = bytes.read(in, op, offset, *scalar);
    int64_t ofPointers =
        hasStoredPointers
            ? bytes.countAddressBytes(offset, Bytes::spanOf(*scalar))
            : 0;
    if (ofPointers > 0 && !isPointer(type)) {
      placement.matters = true;
      if (ofPointers == 8 && *scalar == i64)
        value = expose(value);
    }
    if (isPointer(type) && ofPointers == 0 && !provenanceOf(value) &&
        place.buffer->storage == Storage::Argument)
      return in.unsupported(op, "no pointer can be drawn for an argument's "
                                "memory to hold");
    return Datum(value);
  }
  if (isPacked(type)) {
    Data raw;
    for (int64_t byte = 0; byte < layoutOf(type).span; ++byte)
      raw.push_back(bytes.read(in, op, offset + byte, i8));
    placement.matters |= bytes.countAddressBytes(offset, raw.size()) > 0;
    Type byteType = IntegerType::get(type.getContext(), 8);
    if (!hasParts(type))
      return regroupBits(in, op, raw, byteType, type, 1).front();
    Data lanes = regroupBits(in, op, raw, byteType, typeOfPart(type, 0),
                             countParts(type, in.options().vscale));
    return assemble(in, op, type, [&](int64_t lane) { return lanes[lane]; });
  }
  if (!hasParts(type))
    return lacks(in, op, type);
  return assemble(in, op, type, [&](int64_t position) {
    return read(op, place, offset + offsetOfPart(type, position),
                typeOfPart(type, position));
  });
}

LogicalResult AddressSpace::write(Operation *op, const Place &place,
                                  int64_t offset, Type type,
                                  const Datum &value) {
  Bytes &bytes = place.bytes();
  if (std::optional<ScalarType> scalar = scalarTypeOf(type)) {
    bool isAddress = isPointer(type) && value.scalar().isExact() &&
                     provenanceOf(value.scalar());
    hasStoredPointers |= isAddress;
    placement.matters |=
        isAddress && place.buffer->storage == Storage::Argument;
    bytes.write(offset, *scalar, value.scalar(), isAddress);
    return success();
  }
  const Layout &layout = layoutOf(type);
  if (isPoison(value)) {
    bytes.fill(offset, layout.span, value.scalar());
    return success();
  }
  if (isPacked(type)) {
    Data lanes;
    bool isVector = hasParts(type);
    for (int64_t lane = 0;
         lane < (isVector ? countParts(type, in.options().vscale) : 1); ++lane)
      lanes.push_back(partOf(value, lane));
    for (auto [position, byte] : llvm::enumerate(
             regroupBits(in, op, lanes, isVector ? typeOfPart(type, 0) : type,
                         IntegerType::get(type.getContext(), 8), layout.span)))
      // A load may find that only some of the lanes in the byte are poison.
      bytes.write(offset + position, i8,
                  isPoison(byte) && !llvm::all_of(lanes, isPoison)
                      ? in.poison(op, "a byte holds poison and other lanes",
                                  Fault::Undecided)
                      : byte.scalar());
    return success();
  }
  if (!hasParts(type))
    return lacks(in, op, type);
  for (int64_t position = 0, count = countParts(type, in.options().vscale);
       position < count; ++position) {
    Type part = typeOfPart(type, position);
    int64_t start = offsetOfPart(type, position);
    if (failed(write(op, place, offset + start, part, partOf(value, position))))
      return failure();
    int64_t end = start + layoutOf(part).span;
    int64_t next =
        position + 1 < count ? offsetOfPart(type, position + 1) : layout.span;
    if (next > end)
      bytes.fill(offset + end, next - end, Scalar::openInteger(0));
  }
  return success();
}

FailureOr<Datum> AddressSpace::load(Operation *op, const Scalar &pointer,
                                    Type type, uint64_t alignment) {
  int64_t size = layoutOf(type).span;
  FailureOr<Place> place =
      access(op, pointer, size, alignment, /*writes=*/false);
  if (failed(place))
    return failure();
  Place seen = hidePriorContents(op, pointer, *place, size);
  return read(op, seen, seen.offset, type);
}

LogicalResult AddressSpace::store(Operation *op, const Scalar &pointer,
                                  Type type, const Datum &value,
                                  uint64_t alignment) {
  FailureOr<Place> place =
      access(op, pointer, layoutOf(type).span, alignment, /*writes=*/true);
  return failed(place) ? failure() : initialize(op, *place, type, value);
}

LogicalResult AddressSpace::initialize(Operation *op, const Place &place,
                                       Type type, const Datum &value) {
  return write(op, place, place.offset, type, value);
}

LogicalResult AddressSpace::copy(Operation *op, const Scalar &target,
                                 const Scalar &source, uint64_t size,
                                 bool mayOverlap) {
  if (size == 0)
    return success();
  FailureOr<Place> from = access(op, source, size, 1, /*writes=*/false);
  if (failed(from))
    return failure();
  Place seen = hidePriorContents(op, source, *from, size);
  FailureOr<Place> to = access(op, target, size, 1, /*writes=*/true);
  if (failed(to))
    return failure();
  uint64_t distance = std::abs(to->offset - from->offset);
  if (!mayOverlap && to->buffer == from->buffer && distance > 0 &&
      distance < size)
    return in.undefined(
        op, formatv("copies {0} bytes to a place {1} away", size, distance));
  to->bytes().copy(to->offset, seen.bytes(), seen.offset, size);
  placement.matters |= to->buffer->storage == Storage::Argument &&
                       to->bytes().countAddressBytes(to->offset, size) > 0;
  return success();
}

} // namespace passfuzz::dialects::llvmir
