//===- Bytes.cpp - Memory as pointers see it ------------------------------===//

#include "passfuzz/semantics/Bytes.h"

#include "passfuzz/semantics/Interpreter.h"

namespace passfuzz {

Bytes::Bytes(int64_t size, const Scalar &fill)
    : bytes(size, {.kind = Poison, .link = fill.poisonNote()}) {}

Bytes &Bytes::of(Buffer &buffer) {
  if (buffer.bytes)
    return *buffer.bytes;
  int64_t stride = Memory::sizeOf(buffer.type);
  buffer.bytes =
      std::make_shared<Bytes>(buffer.cells.size() * stride, Scalar::poison(0));
  // What pads a cell, as the fourth byte of an i24 does, may be anything.
  llvm::fill(buffer.bytes->bytes, Byte{.kind = Open});
  for (auto [position, cell] : llvm::enumerate(buffer.cells))
    buffer.bytes->write(position * stride, buffer.type, cell);
  buffer.cells = {};
  return *buffer.bytes;
}

Scalar partlyUnwritten(Interpreter &in, Operation *op, ScalarType type) {
  if (in.options().isReference)
    return in.poison(op, "some bits of a value were never written",
                     Fault::Undecided);
  return type.isFloat() ? Scalar::openReal(0) : Scalar::openInteger(0);
}

bool Bytes::holdsWhole(int64_t offset, ScalarType type) const {
  const Byte &first = bytes[offset];
  if (first.kind != Part || wholes[first.link].type != type)
    return false;
  for (int64_t number = 0; number < spanOf(type); ++number) {
    const Byte &byte = bytes[offset + number];
    if (byte.kind != Part || byte.link != first.link || byte.number != number)
      return false;
  }
  return true;
}

Scalar Bytes::read(Interpreter &in, Operation *op, int64_t offset,
                   ScalarType type) const {
  int64_t span = spanOf(type);
  if (type.kind == ScalarType::Complex)
    return Scalar::complex(read(in, op, offset, type.part()),
                           read(in, op, offset + span / 2, type.part()));
  if (holdsWhole(offset, type))
    return wholes[bytes[offset].link].value;

  uint64_t bits = 0;
  bool isOpen = false;
  int64_t unwritten = 0;
  for (int64_t number = 0; number < span; ++number) {
    const Byte &byte = bytes[offset + number];
    if (byte.kind == Poison) {
      Scalar poison = Scalar::poison(byte.link);
      if (in.originOf(poison).kind != Fault::Unwritten || ++unwritten == span)
        return poison;
    }
    bits |= uint64_t(byte.bits) << 8 * number;
    isOpen |= byte.kind != Known;
  }
  if (unwritten > 0)
    return partlyUnwritten(in, op, type);
  Scalar value = Scalar::fromBits(bits, type);
  // Only a store of its own type says what an i1 or an i4 is, but for this.
  isOpen |= bits != type.asUnsigned(bits);
  return isOpen ? value.opened() : value;
}

void Bytes::write(int64_t offset, ScalarType type, const Scalar &value,
                  bool isAddress) {
  int64_t span = spanOf(type);
  if (type.kind == ScalarType::Complex) {
    write(offset, type.part(), value.re());
    write(offset + span / 2, type.part(), value.im());
    return;
  }
  Byte byte{.isAddress = isAddress};
  if (value.isPoison()) {
    byte = {.kind = Poison, .link = value.poisonNote()};
  } else if (type.width % 8 == 0 && value.isOpen()) {
    byte.kind = Open;
  } else if (type.width % 8 != 0 || !value.isExact() || value.mayBeNaN()) {
    // No two places share a whole, so one that is overwritten is free.
    byte.kind = Part;
    byte.link = holdsWhole(offset, type) ? bytes[offset].link : wholes.size();
    wholes.resize(std::max<size_t>(wholes.size(), byte.link + 1));
    wholes[byte.link] = {value, type};
  }
  uint64_t bits = value.isPoison() ? 0 : value.toBits(type);
  for (; byte.number < span; ++byte.number, bits >>= 8) {
    byte.bits = bits;
    bytes[offset + byte.number] = byte;
  }
}

void Bytes::fill(int64_t offset, int64_t count, const Scalar &value) {
  if (count == 0)
    return;
  write(offset, ScalarType::integer(8), value);
  std::fill_n(bytes.begin() + offset, count, bytes[offset]);
}

void Bytes::copy(int64_t offset, const Bytes &source, int64_t from,
                 int64_t count) {
  SmallVector<Byte, 64> moved(ArrayRef(source.bytes).slice(from, count));
  std::optional<uint32_t> last;
  for (Byte &byte : moved) {
    if (byte.kind != Part)
      continue;
    if (std::exchange(last, byte.link) != byte.link)
      wholes.push_back(Whole(source.wholes[byte.link]));
    byte.link = wholes.size() - 1;
  }
  llvm::copy(moved, bytes.begin() + offset);
}

int64_t Bytes::countAddressBytes(int64_t offset, int64_t count) const {
  return llvm::count_if(ArrayRef(bytes).slice(offset, count),
                        std::mem_fn(&Byte::isAddress));
}

static bool haveSameShapes(ArrayRef<Tensor> first, ArrayRef<Tensor> second) {
  return llvm::equal(first, second, [](const Tensor &a, const Tensor &b) {
    return a.shape == b.shape && a.type == b.type;
  });
}

/// Whether two runs differ in no more than the values of elements.
static bool areAlike(const Run &first, const Run &second) {
  auto isLikeEvent = [](const Event &a, const Event &b) {
    return a.name == b.name && haveSameShapes(a.values, b.values);
  };
  auto isLikeAllocation = [](const Allocation &a, const Allocation &b) {
    return a.origin == b.origin && a.fate == b.fate;
  };
  return haveSameShapes(first.results, second.results) &&
         llvm::equal(first.events, second.events, isLikeEvent) &&
         llvm::equal(first.globals, second.globals, isLikeEvent) &&
         llvm::equal(first.allocations, second.allocations, isLikeAllocation);
}

static void openDifferences(std::vector<Tensor> &values,
                            ArrayRef<Tensor> others) {
  for (auto [value, other] : llvm::zip(values, others))
    for (auto [a, b] : llvm::zip(value.elements, other.elements))
      if (!a.isPoison())
        a = a.overlaps(b) ? join(a, b) : a.opened();
}

Run joinPlacements(Operation *entry, Run first, Run second) {
  if (second.fault)
    return second;
  if (!areAlike(first, second))
    return {.fault = Fault{Fault::Undecided, entry,
                           "what it does depends on where its memory lies, or "
                           "on a frozen bit"},
            .steps = first.steps,
            .exemptions = {{Exemption::Undecided, "addresses"}}};
  openDifferences(first.results, second.results);
  for (auto [event, other] :
       llvm::zip(llvm::concat<Event>(first.events, first.globals),
                 llvm::concat<Event>(second.events, second.globals)))
    openDifferences(event.values, other.values);
  for (const Exemption &exemption : second.exemptions)
    if (!llvm::is_contained(first.exemptions, exemption))
      first.exemptions.push_back(exemption);
  return first;
}

} // namespace passfuzz
