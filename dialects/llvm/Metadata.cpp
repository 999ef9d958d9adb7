//===- Metadata.cpp - What an access says of itself -----------------------===//

#include "dialects/llvm/Metadata.h"

#include "dialects/llvm/Families.h"
#include "passfuzz/OracleHints.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/ADT/TypeSwitch.h"

#include <map>

namespace passfuzz::dialects::llvmir {

using namespace LLVM;

static Scalar byteAt(Interpreter &in, Operation *op, const Bytes &bytes,
                     int64_t offset) {
  return bytes.read(in, op, offset, ScalarType::integer(8));
}

static ArrayRef<Attribute> listOf(ArrayAttr attributes) {
  return attributes ? attributes.getValue() : ArrayRef<Attribute>();
}

//===----------------------------------------------------------------------===//
// Accesses that are said not to meet
//===----------------------------------------------------------------------===//

namespace {

using Annotated = AliasAnalysisOpInterface;

struct Access {
  Annotated op;
  bool writes;
  bool operator==(const Access &) const = default;
};

/// By buffer, and then by byte.
using History = DenseMap<uint32_t, DenseMap<int64_t, SmallVector<Access, 2>>>;
/// Those with alias scopes that the running function has made.
struct ScopedAccesses : History {};
/// Those with a TBAA tag, of the whole run.
struct TaggedAccesses : History {};

} // namespace

/// Adds `access` to `history`. It is undefined if it meets one from which it is
/// said to be apart, and one of the two writes.
static LogicalResult record(Interpreter &in, History &history, Access access,
                            const Place &place, int64_t size,
                            bool (*areApart)(Annotated, Annotated),
                            StringRef claim) {
  auto &bytes = history[place.buffer->id];
  for (int64_t byte = place.offset; byte < place.offset + size; ++byte) {
    SmallVectorImpl<Access> &earlier = bytes[byte];
    for (auto [other, wrote] : earlier)
      if ((access.writes || wrote) && areApart(access.op, other))
        return in.undefined(access.op,
                            formatv("meets an earlier {0} despite their {1}",
                                    other->getName(), claim));
    if (!llvm::is_contained(earlier, access))
      earlier.push_back(access);
  }
  return success();
}

/// Whether, in some domain, `other` says that it keeps out of all the scopes
/// that `access` is in.
static bool keepsOutOf(Annotated other, Annotated access) {
  ArrayRef<Attribute> scopes = listOf(access.getAliasScopesOrNull());
  ArrayRef<Attribute> avoided = listOf(other.getNoAliasScopesOrNull());
  auto domainOf = [](Attribute scope) {
    return cast<AliasScopeAttr>(scope).getDomain();
  };
  return llvm::any_of(scopes, [&](Attribute first) {
    return llvm::all_of(scopes, [&](Attribute scope) {
      return domainOf(scope) != domainOf(first) ||
             llvm::is_contained(avoided, scope);
    });
  });
}

static bool areApartByScopes(Annotated a, Annotated b) {
  return keepsOutOf(a, b) || keepsOutOf(b, a);
}

/// Each time that it runs, the scope is a new one.
static LogicalResult declareScope(Interpreter &in, NoAliasScopeDeclOp op) {
  auto names = [&](Access access) {
    return llvm::is_contained(listOf(access.op.getAliasScopesOrNull()),
                              op.getScope()) ||
           llvm::is_contained(listOf(access.op.getNoAliasScopesOrNull()),
                              op.getScope());
  };
  int64_t visited = 0;
  for (auto &bytes : llvm::make_second_range(in.state<ScopedAccesses>())) {
    visited += bytes.size();
    for (auto &accesses : llvm::make_second_range(bytes))
      llvm::erase_if(accesses, names);
  }
  return in.charge(op, visited);
}

FailureOr<Data> callInOwnScopes(Interpreter &in, FunctionOpInterface callee,
                                ArrayRef<Datum> arguments) {
  auto &accesses = in.state<ScopedAccesses>();
  ScopedAccesses ofCaller = std::exchange(accesses, ScopedAccesses());
  FailureOr<Data> results = in.call(callee, arguments);
  accesses = std::move(ofCaller);
  return results;
}

/// Null unless it has just one: the translation to LLVM IR drops a longer list.
static TBAATagAttr tagOf(Annotated op) {
  ArrayRef<Attribute> tags = listOf(op.getTBAATagsOrNull());
  return tags.size() == 1 ? cast<TBAATagAttr>(tags.front()) : nullptr;
}

/// The types that LangRef's parent relation leads through from `tag` to a root,
/// each with the offset of the access in it.
static SmallVector<std::pair<Attribute, int64_t>> pathOf(TBAATagAttr tag) {
  SmallVector<std::pair<Attribute, int64_t>> path = {
      {tag.getBaseType(), tag.getOffset()}};
  while (auto type = dyn_cast<TBAATypeDescriptorAttr>(path.back().first)) {
    int64_t offset = path.back().second;
    auto members = llvm::reverse(type.getMembers());
    auto member = llvm::find_if(members, [&](TBAAMemberAttr field) {
      return field.getOffset() <= offset;
    });
    if (member == members.end())
      break;
    path.emplace_back(member->getTypeDesc(), offset - member->getOffset());
  }
  return path;
}

/// Tags under different roots say nothing of each other.
static bool areApartByTags(Annotated a, Annotated b) {
  TBAATagAttr first = tagOf(a), second = tagOf(b);
  if (first == second)
    return false;
  auto firstPath = pathOf(first), secondPath = pathOf(second);
  auto reaches = [](const auto &path, TBAATagAttr tag) {
    return llvm::is_contained(
        path, std::pair(Attribute(tag.getBaseType()), tag.getOffset()));
  };
  return isa<TBAARootAttr>(firstPath.back().first) &&
         firstPath.back().first == secondPath.back().first &&
         !reaches(firstPath, second) && !reaches(secondPath, first);
}

//===----------------------------------------------------------------------===//
// Invariant memory
//===----------------------------------------------------------------------===//

/// Whether `op` says that what it loads is the same for as long as it exists.
static bool loadsInvariant(Operation *op) {
  auto load = dyn_cast<LoadOp>(op);
  TBAATagAttr tag = load ? tagOf(load) : nullptr;
  return load && (load.getInvariant() || (tag && tag.getConstant()));
}

namespace {

/// Bytes that must keep their values.
struct InvariantRange {
  /// The op that says so.
  Operation *op;
  int64_t offset;
  SmallVector<Scalar, 0> values;
};

struct Invariants {
  /// Whether the program has an invariant load; unknown before its first write.
  std::optional<bool> hasLoads;
  /// By buffer: what it held before its first write.
  std::map<uint32_t, Bytes> firstContents;
  DenseMap<uint32_t, SmallVector<InvariantRange, 0>> ranges;
};

} // namespace

void beforeWrite(Interpreter &in, Operation *op, const Buffer &buffer) {
  auto &invariants = in.state<Invariants>();
  if (!invariants.hasLoads)
    invariants.hasLoads =
        anyOp(op->getParentOfType<ModuleOp>(), loadsInvariant);
  if (*invariants.hasLoads)
    invariants.firstContents.try_emplace(buffer.id, *buffer.bytes);
}

static bool differ(const Scalar &a, const Scalar &b) {
  return a.isPoison() || b.isPoison() ? a.isPoison() != b.isPoison()
                                      : !a.overlaps(b);
}

static LogicalResult checkUnchanged(Interpreter &in,
                                    const InvariantRange &range,
                                    const Bytes &bytes) {
  for (auto [position, value] : llvm::enumerate(range.values))
    if (differ(value, byteAt(in, range.op, bytes, range.offset + position)))
      return in.undefined(range.op, "its memory changes despite 'invariant'");
  return in.charge(range.op, range.values.size() / 8);
}

/// The bytes at `place` must from now on be as they are in `contents`.
static LogicalResult makeInvariant(Interpreter &in, Operation *op,
                                   const Place &place, int64_t size,
                                   const Bytes &contents) {
  auto &ranges = in.state<Invariants>().ranges[place.buffer->id];
  if (isa<LoadOp>(op) && llvm::any_of(ranges, [&](const InvariantRange &old) {
        return old.op == op && old.offset == place.offset;
      }))
    return success();
  InvariantRange &range = ranges.emplace_back(op, place.offset);
  for (int64_t byte = 0; byte < size; ++byte)
    range.values.push_back(byteAt(in, op, contents, place.offset + byte));
  return checkUnchanged(in, range, place.bytes());
}

static LogicalResult checkInvariants(Interpreter &in, Operation *op,
                                     const Place &place, int64_t size,
                                     bool writes) {
  if (!writes && !loadsInvariant(op))
    return success();
  auto &invariants = in.state<Invariants>();
  if (!writes) {
    auto first = invariants.firstContents.find(place.buffer->id);
    return makeInvariant(in, op, place, size,
                         first == invariants.firstContents.end()
                             ? place.bytes()
                             : first->second);
  }
  auto ranges = invariants.ranges.find(place.buffer->id);
  if (ranges != invariants.ranges.end())
    for (const InvariantRange &range : ranges->second)
      if (failed(checkUnchanged(in, range, place.bytes())))
        return failure();
  return success();
}

/// A size of -1 stands for the rest of the buffer.
static LogicalResult startInvariant(Interpreter &in, InvariantStartOp op) {
  int64_t size = op.getSizeAttr().getInt();
  Scalar pointer = in.scalar(op.getPtr());
  FailureOr<Place> place = in.state<AddressSpace>().locate(op, pointer, 0);
  if (failed(place))
    return failure();
  int64_t room = place->bytes().size() - place->offset;
  if (failed(makeInvariant(in, op, *place,
                           size < 0 ? room : std::min(size, room),
                           place->bytes())))
    return failure();
  // Only the matching end may use the result.
  return in.set(op.getResult(), Scalar::openInteger(0));
}

static LogicalResult endInvariant(Interpreter &in, InvariantEndOp op) {
  Operation *start = op.getStart().getDefiningOp<InvariantStartOp>();
  FailureOr<Place> place =
      in.state<AddressSpace>().locate(op, in.scalar(op.getPtr()), 0);
  if (succeeded(place))
    llvm::erase_if(in.state<Invariants>().ranges[place->buffer->id],
                   [&](const InvariantRange &range) {
                     return start ? range.op == start
                                  : isa<InvariantStartOp>(range.op);
                   });
  return place;
}

//===----------------------------------------------------------------------===//
// Volatile accesses
//===----------------------------------------------------------------------===//

static bool isVolatile(Operation *op) {
  return llvm::TypeSwitch<Operation *, bool>(op)
      .Case<LoadOp, StoreOp, AtomicRMWOp, AtomicCmpXchgOp>(
          [](auto access) { return access.getVolatile_(); })
      .Case<MemcpyOp, MemcpyInlineOp, MemmoveOp, MemsetOp, MemsetInlineOp>(
          [](auto access) { return access.getIsVolatile(); })
      .Default([](Operation *) { return false; });
}

/// The event holds the bytes that have been read or written.
static LogicalResult noteVolatile(Interpreter &in, Operation *op,
                                  const Place &place, int64_t size,
                                  bool writes) {
  // An event is kept, and takes as much room as this many elements do.
  FailureOr<Tensor> bytes;
  if (failed(in.chargeElements(op, {64})) ||
      failed(bytes = in.makeTensor(op, ScalarType::integer(8), {size})))
    return failure();
  for (auto [position, byte] : llvm::enumerate(bytes->elements)) {
    int64_t offset = place.offset + position;
    byte = place.bytes().countAddressBytes(offset, 1) > 0
               ? Scalar::openInteger(0)
               : byteAt(in, op, place.bytes(), offset);
  }
  in.noteEvent({op,
                writes ? "a volatile write" : "a volatile read",
                {std::move(*bytes)},
                in.memory().isShared()});
  return success();
}

//===----------------------------------------------------------------------===//
// Accesses
//===----------------------------------------------------------------------===//

LogicalResult checkMetadata(Interpreter &in, Operation *op,
                            const Scalar &pointer, uint64_t size, bool writes) {
  if (size == 0)
    return success();
  Place place = in.state<AddressSpace>().placeOf(pointer);
  if (auto annotated = dyn_cast<Annotated>(op)) {
    Access access{annotated, writes};
    if ((annotated.getAliasScopesOrNull() ||
         annotated.getNoAliasScopesOrNull()) &&
        failed(record(in, in.state<ScopedAccesses>(), access, place, size,
                      areApartByScopes, "alias scopes")))
      return failure();
    if (tagOf(annotated) &&
        failed(record(in, in.state<TaggedAccesses>(), access, place, size,
                      areApartByTags, "TBAA tags")))
      return failure();
  }
  if (failed(checkInvariants(in, op, place, size, writes)))
    return failure();
  return isVolatile(op) ? noteVolatile(in, op, place, size, writes) : success();
}

void forgetAccesses(Interpreter &in, const Buffer &buffer) {
  in.state<ScopedAccesses>().erase(buffer.id);
  in.state<TaggedAccesses>().erase(buffer.id);
  auto &invariants = in.state<Invariants>();
  invariants.firstContents.erase(buffer.id);
  invariants.ranges.erase(buffer.id);
}

void addMetadataOps(Registry &registry) {
  registry.define<NoAliasScopeDeclOp>(declareScope);
  define<InvariantStartOp>(registry, startInvariant);
  define<InvariantEndOp>(registry, endInvariant);
}

} // namespace passfuzz::dialects::llvmir
