//===- Bytes.h - Memory as pointers see it ----------------------*- C++ -*-===//

#ifndef PASSFUZZ_SEMANTICS_BYTES_H
#define PASSFUZZ_SEMANTICS_BYTES_H

#include "passfuzz/semantics/Memory.h"

namespace passfuzz {

/// The contents of a buffer, little-endian. Each byte is known, open, poison,
/// unwritten, or part of a value whose bits are not known, such as a NaN. The
/// caller checks bounds.
class Bytes {
public:
  /// `fill` is poison.
  Bytes(int64_t size, const Scalar &fill);
  /// Those of `buffer`, which are made of its cells at the first call.
  static Bytes &of(Buffer &buffer);

  int64_t size() const { return bytes.size(); }
  /// The bytes that a load or a store of `type` touches.
  static int64_t spanOf(ScalarType type) { return (type.width + 7) / 8; }

  Scalar read(Interpreter &in, Operation *op, int64_t offset,
              ScalarType type) const;
  /// `isAddress` marks the bytes as those of a pointer.
  void write(int64_t offset, ScalarType type, const Scalar &value,
             bool isAddress = false);
  /// Sets each byte to `value`, an i8.
  void fill(int64_t offset, int64_t count, const Scalar &value);
  /// The two ranges may overlap.
  void copy(int64_t offset, const Bytes &source, int64_t from, int64_t count);
  /// How many bytes of the range are those of a pointer.
  int64_t countAddressBytes(int64_t offset, int64_t count) const;

  /// The address of the first byte, once the program has seen it as a number.
  std::optional<uint64_t> address;

private:
  enum Kind : uint8_t { Known, Open, Poison, Part };
  struct Byte {
    uint8_t bits = 0;
    Kind kind = Known;
    /// For a `Part`: its place in the whole.
    uint8_t number = 0;
    bool isAddress = false;
    /// The note of `Poison`, or where in `wholes` the whole of a `Part` is.
    uint32_t link = 0;
  };
  struct Whole {
    Scalar value;
    ScalarType type;
  };

  bool holdsWhole(int64_t offset, ScalarType type) const;

  std::vector<Byte> bytes;
  std::vector<Whole> wholes;
};

/// The result of mixing the bits of `unwritten` memory with known ones, as
/// code that sets a bit field does. A reference run does not follow the bits.
Scalar partlyUnwritten(Interpreter &in, Operation *op, ScalarType type);

/// The state of a run that says where memory lies, and how it is laid out. A
/// reference run that depends on that is made again with `isSecond` set, and
/// what the two disagree on is open.
struct Placement {
  bool isSecond = false;
  bool matters = false;
};

/// A run that allows for both of these, which differ in their `Placement`.
Run joinPlacements(Operation *entry, Run first, Run second);

} // namespace passfuzz

#endif // PASSFUZZ_SEMANTICS_BYTES_H
