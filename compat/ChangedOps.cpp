//===- ChangedOps.cpp - Other ops that differ between versions ------------===//

#include "compat/ChangedOps.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

namespace passfuzz::compat {

constexpr int latest = std::numeric_limits<int>::max();

static void keep(OpParts &, int) {}

//===--- Kinds of reduction ---===//

/// The generic form gives a kind by its number, which was its place here.
constexpr StringRef olderKinds[] = {
    "addf", "addi", "assign", "maximumf", "maxs", "maxu",    "minimumf", "mins",
    "minu", "mulf", "muli",   "ori",      "andi", "maxnumf", "minnumf"};

static void renumberKinds(OpParts &parts,
                          function_ref<int64_t(int64_t)> renumber) {
  AttrTypeReplacer replacer;
  replacer.addReplacement([&](IntegerAttr kind) {
    return IntegerAttr::get(kind.getType(), renumber(kind.getInt()));
  });
  for (StringRef name : {"kind", "reductions"})
    if (Attribute kinds = parts.properties.get(name))
      parts.properties.set(name, replacer.replace(kinds));
}

/// A kind that the version lacks gets a number that it refuses.
static void writeKinds(OpParts &parts, int) {
  renumberKinds(parts, [](int64_t kind) {
    return llvm::find(olderKinds, stringifyEnum(arith::AtomicRMWKind(kind))) -
           olderKinds;
  });
}

static void readKinds(OpParts &parts, int) {
  renumberKinds(parts, [](int64_t kind) -> int64_t {
    return size_t(kind) < std::size(olderKinds)
               ? int64_t(*arith::symbolizeAtomicRMWKind(olderKinds[kind]))
               : -1;
  });
}

//===--- Attributes that became properties ---===//

// A newer parser takes these from among the attributes too, so only the one
// that was renamed must be written in another way.

static void readAsAttributes(OpParts &parts, int) {
  for (StringRef name : {"sym_name", "sym_visibility", "workgroup_attributions",
                         "src_map", "dst_map", "tag_map"})
    moveAttribute(parts.properties, name, parts.attributes, name);
}

static void writeKernel(OpParts &parts, int) {
  moveAttribute(parts.attributes, "gpu.kernel", parts.properties, "kernel");
}

static void readKernel(OpParts &parts, int) {
  moveAttribute(parts.properties, "kernel", parts.attributes, "gpu.kernel");
}

//===--- New operands and results ---===//

constexpr StringLiteral segmentsName = "operandSegmentSizes";

static SmallVector<int32_t> segmentsOf(const OpParts &parts) {
  auto sizes =
      dyn_cast_or_null<DenseI32ArrayAttr>(parts.properties.get(segmentsName));
  return SmallVector<int32_t>(sizes ? sizes.asArrayRef() : ArrayRef<int32_t>());
}

static void setSegments(OpParts &parts, ArrayRef<int32_t> sizes) {
  parts.properties.set(segmentsName, parts.builder.getDenseI32ArrayAttr(sizes));
}

static void addLastSegment(OpParts &parts, int) {
  SmallVector<int32_t> sizes = segmentsOf(parts);
  sizes.push_back(0);
  setSegments(parts, sizes);
}

/// If the new operand is there, the op stays one that is refused.
static void dropLastSegment(OpParts &parts, int) {
  if (SmallVector<int32_t> sizes = segmentsOf(parts);
      !sizes.empty() && sizes.back() == 0)
    setSegments(parts, ArrayRef(sizes).drop_back());
}

static void writeTiling(OpParts &parts, int) {
  parts.renameProperty("interchange", "static_interchange");
  setSegments(parts, {1, int32_t(parts.operands.size() - 1), 0, 0, 0});
}

static void readTiling(OpParts &parts, int) {
  parts.renameProperty("static_interchange", "interchange");
  if (ArrayRef<int32_t>(segmentsOf(parts)).take_back(3).equals({0, 0, 0}))
    parts.properties.erase(segmentsName);
}

static void addCopyHandle(OpParts &parts, int) {
  parts.resultTypes.push_back(
      parseType("!transform.op<\"linalg.copy\">", parts.op->getContext()));
}

static void dropCopyHandle(OpParts &parts, int) {
  if (parts.op->getNumResults() > 0 &&
      parts.op->getResults().back().use_empty())
    parts.resultTypes.pop_back();
}

//===--- Other changes ---===//

static void writePassthrough(OpParts &parts, int) {
  moveAttribute(parts.attributes, "passthrough", parts.attributes,
                "llvm.passthrough");
}

static void readPassthrough(OpParts &parts, int) {
  moveAttribute(parts.attributes, "llvm.passthrough", parts.attributes,
                "passthrough");
}

static void readThreadLocal(OpParts &parts, int) {
  if (parts.properties.get("tls_mode") == parts.builder.getI64IntegerAttr(0))
    parts.properties.erase("tls_mode");
}

static void dropDefaultScope(OpParts &parts, int) {
  auto scope = dyn_cast_or_null<OpaqueAttr>(parts.properties.get("scope"));
  if (scope && scope.getAttrData() == "barrier_scope<workgroup>")
    parts.properties.erase("scope");
}

template <unsigned width>
static void setAlignmentWidth(OpParts &parts, int) {
  auto alignment =
      dyn_cast_or_null<IntegerAttr>(parts.properties.get("alignment"));
  parts.properties.set("alignment", parts.builder.getIntegerAttr(
                                        parts.builder.getIntegerType(width),
                                        alignment ? alignment.getInt() : 0));
}

constexpr Respelling respellings[] = {
    {"affine.parallel", 19, 21, writeKinds, readKinds},
    {"memref.atomic_rmw", 19, 21, writeKinds, readKinds},
    {"affine.dma_start", 23, latest, keep, readAsAttributes},
    {"affine.dma_wait", 23, latest, keep, readAsAttributes},
    {"func.func", 23, latest, writePassthrough, readPassthrough},
    {"gpu.barrier", 23, latest, keep, dropDefaultScope},
    {"gpu.func", 23, latest, keep, readAsAttributes},
    {"gpu.func", 23, latest, writeKernel, readKernel},
    {"gpu.launch", 23, latest, keep, readAsAttributes},
    {"gpu.launch", 24, latest, addLastSegment, dropLastSegment},
    {"llvm.intr.masked.gather", 24, latest, setAlignmentWidth<64>,
     setAlignmentWidth<32>},
    {"llvm.intr.masked.load", 24, latest, setAlignmentWidth<64>,
     setAlignmentWidth<32>},
    {"llvm.intr.masked.scatter", 24, latest, setAlignmentWidth<64>,
     setAlignmentWidth<32>},
    {"llvm.intr.masked.store", 24, latest, setAlignmentWidth<64>,
     setAlignmentWidth<32>},
    {"llvm.mlir.global", 24, latest, keep, readThreadLocal},
    {"transform.structured.fuse", 23, latest, addLastSegment, dropLastSegment},
    {"transform.structured.lower_unpack", 23, latest, addCopyHandle,
     dropCopyHandle},
    {"transform.structured.tile_using_for", 24, latest, writeTiling,
     readTiling}};

ArrayRef<Respelling> changedOps() { return respellings; }

Replacements changedAttributes(int major) {
  Replacements changes;
  if (major == 19 || major == 20)
    for (StringRef name : {"conv", "matmul", "pad", "unary"})
      changes.emplace_back(formatv("#{0}tosa.{1}_quant<", foreignPrefix, name),
                           formatv("#tosa.{0}_quant<", name));
  if (major >= 23)
    changes.emplace_back(formatv("#{0}gpu.barrier_scope<", foreignPrefix),
                         "#gpu.barrier_scope<");
  if (major >= 24)
    for (StringRef name :
         {"gpu.all_reduce_op", "gpu.broadcast", "gpu.dim", "gpu.shuffle_mode",
          "index.cmp_predicate", "sparse_tensor.CrdTransDirection",
          "sparse_tensor.SparseTensorSortAlgorithm", "sparse_tensor.kind"}) {
      auto [dialect, mnemonic] = name.split('.');
      changes.emplace_back(formatv("#{0}<{1} ", dialect, mnemonic),
                           formatv("#{0}<", name));
    }
  return changes;
}

} // namespace passfuzz::compat
