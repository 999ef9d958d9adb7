//===- Pointers.h - Addresses, and what may be reached by them --*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_LLVM_POINTERS_H
#define PASSFUZZ_DIALECTS_LLVM_POINTERS_H

#include "dialects/llvm/Values.h"
#include "passfuzz/semantics/Bytes.h"

#include <deque>

namespace passfuzz::dialects::llvmir {

/// A byte of a buffer, or one outside it that a pointer has moved to.
struct Place {
  /// Null if the pointer leads to no buffer.
  std::shared_ptr<Buffer> buffer;
  int64_t offset = 0;

  Bytes &bytes() const { return *buffer->bytes; }
};

/// What a function may do with some of its caller's memory.
struct Rights {
  bool reads = true, writes = true;

  bool isFull() const { return reads && writes; }
};

/// What a function or a call promises of a pointer argument.
struct PointerPromises {
  bool noAlias = false, noCapture = false;
  Rights rights;
};

/// The pointers of one run: `in.state<AddressSpace>()`.
///
/// A pointer is a 64-bit scalar. Its high bits name its provenance, and no
/// address computation changes them. Each buffer has one provenance, which
/// gives it its addresses. A pointer argument with promises gets another, so
/// that the pointers that are based on it can be told from the rest.
class AddressSpace {
public:
  explicit AddressSpace(Interpreter &in) : in(in), provenances(1) {}

  const Layout &layoutOf(Type type);

  /// Unwritten memory, whose address is aligned to no more than it must be.
  FailureOr<Scalar> allocate(Operation *op, uint64_t size, int64_t alignment,
                             Storage storage);
  FailureOr<Scalar> pointerTo(Operation *op, const Place &place);
  /// `pointer` is exact.
  Place placeOf(const Scalar &pointer) const;
  /// Whether a pointer to `to` can have the provenance of one to `from`.
  static bool areNear(uint64_t from, uint64_t to);

  /// The number that `pointer` compares as.
  Scalar addressOf(const Scalar &pointer) const;
  /// The same, when the program gets to see it: from then on, any pointer may
  /// be based on this one.
  Scalar expose(const Scalar &pointer);
  /// For a pointer that goes where its provenance is not followed.
  void forgetPromises(const Scalar &pointer);
  /// The greatest power of two that an exact pointer is sure to be a multiple
  /// of.
  uint64_t alignmentOf(const Scalar &pointer) const;

  /// Succeeds if `size` bytes at `pointer` are part of a live buffer.
  FailureOr<Place> locate(Operation *op, const Scalar &pointer, uint64_t size);
  LogicalResult checkAlignment(Operation *op, const Scalar &pointer,
                               uint64_t alignment);
  /// The same, and it holds the access against every promise and every race.
  FailureOr<Place> access(Operation *op, const Scalar &pointer, uint64_t size,
                          uint64_t alignment, bool writes);

  FailureOr<Datum> load(Operation *op, const Scalar &pointer, Type type,
                        uint64_t alignment = 1);
  LogicalResult store(Operation *op, const Scalar &pointer, Type type,
                      const Datum &value, uint64_t alignment = 1);
  /// A store that is no access: it gives memory its first contents.
  LogicalResult initialize(Operation *op, const Place &place, Type type,
                           const Datum &value);
  /// Unless `mayOverlap`, the two ranges must be the same or apart.
  LogicalResult copy(Operation *op, const Scalar &target, const Scalar &source,
                     uint64_t size, bool mayOverlap);

  /// Starts or ends the lifetime of a stack buffer.
  void setDormant(Operation *op, Buffer &buffer, bool isDormant);

  /// While one lives, the promises made through it hold.
  class Call {
  public:
    Call(AddressSpace &space, Operation *callee);
    ~Call();
    /// A pointer like this one, with a provenance that has these promises.
    FailureOr<Scalar> promise(const Scalar &pointer, PointerPromises promises);

    /// The callee's rights over memory that is older than the call. Where they
    /// differ, each pointer argument must come from `promise`.
    Rights overArguments, overTheRest;

  private:
    friend AddressSpace;
    struct Argument {
      uint32_t provenance;
      PointerPromises promises;
      /// For each byte of its buffer that has been accessed: how.
      DenseMap<int64_t, uint8_t> uses;
    };
    struct Limit {
      Rights rights;
      /// The attribute that sets it.
      StringRef claim;
    };
    Limit limitOn(uint32_t provenance, const Buffer &buffer) const;
    bool mayHideContents() const;
    LogicalResult check(Operation *op, uint32_t provenance, const Place &place,
                        int64_t size, bool writes);

    AddressSpace &space;
    Operation *callee;
    uint32_t firstOwnBuffer;
    SmallVector<Argument, 0> arguments;
    /// By buffer and byte, if it `mayHideContents`.
    DenseSet<std::pair<uint32_t, int64_t>> written;
  };

private:
  struct Provenance {
    std::shared_ptr<Buffer> buffer;
    /// The pointer to the buffer's first byte.
    uint64_t start = 0;
    /// The buffer's own provenance, and the one that this is based on, or 0.
    uint32_t own = 0, parent = 0;
    bool isExposed = false, isDormant = false;
    /// The callee that promised not to capture it, once that has returned.
    Operation *endedWith = nullptr;
  };

  FailureOr<uint32_t> addProvenance(Operation *op, Provenance provenance);
  /// 0 for none.
  uint32_t provenanceOf(const Scalar &pointer) const;
  bool isBasedOn(uint32_t provenance, uint32_t other) const;
  LogicalResult checkCaptures(Operation *op, uint32_t provenance);
  /// `place`, or a copy of `size` bytes of it. A call that may only write them
  /// reads poison where it has not.
  Place hidePriorContents(Operation *op, const Scalar &pointer,
                          const Place &place, int64_t size);
  FailureOr<Datum> read(Operation *op, const Place &place, int64_t offset,
                        Type type);
  LogicalResult write(Operation *op, const Place &place, int64_t offset,
                      Type type, const Datum &value);
  int64_t offsetOfPart(Type type, int64_t position);

  Interpreter &in;
  Placement &placement = in.state<Placement>();
  std::vector<Provenance> provenances;
  DenseMap<const Buffer *, uint32_t> ownProvenances;
  SmallVector<Call *> calls;
  /// One more than the id of the last buffer that was allocated here.
  uint32_t nextBuffer = 0;
  bool hasStoredPointers = false;
  DenseMap<Type, const Layout *> layouts;
  std::deque<Layout> layoutStore;
};

/// No input is aligned further, in the interpreter or for the JIT.
constexpr int64_t greatestInputAlignment = 64;

/// The buffers behind the entry's plain pointers, whose alignment is settled
/// before the run. That of a memref is whatever the program assumes.
struct PointerInputs : DenseSet<const Buffer *> {};

/// For other dialects, whose ops hold pointers.
inline FailureOr<Datum> load(Interpreter &in, Operation *op,
                             const Datum &pointer, Type type) {
  return in.state<AddressSpace>().load(op, pointer.scalar(), type);
}
inline LogicalResult store(Interpreter &in, Operation *op, const Datum &pointer,
                           Type type, const Datum &value) {
  return in.state<AddressSpace>().store(op, pointer.scalar(), type, value);
}
/// Room on the stack for one value of `type`.
inline FailureOr<Scalar> allocate(Interpreter &in, Operation *op, Type type) {
  auto &space = in.state<AddressSpace>();
  const Layout &layout = space.layoutOf(type);
  return space.allocate(op, layout.stride, layout.alignment, Storage::Stack);
}

} // namespace passfuzz::dialects::llvmir

#endif // PASSFUZZ_DIALECTS_LLVM_POINTERS_H
