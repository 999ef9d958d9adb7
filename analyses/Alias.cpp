//===- Alias.cpp - NoAlias and MustAlias hold of the buffers --------------===//
//
// MLIR's local analysis follows views to the buffer that they are taken of. So
// `MustAlias` is held to mean one buffer, and `NoAlias` no common element: of
// the two readings of each, the weaker.
//
//===----------------------------------------------------------------------===//

#include "analyses/Analyses.h"
#include "analyses/Support.h"
#include "dialects/common/Workloads.h"
#include "dialects/memref/Features.h"

#include "mlir/Analysis/AliasAnalysis.h"
#include "mlir/Dialect/Bufferization/Transforms/BufferViewFlowAnalysis.h"
#include "mlir/IR/Dominance.h"

namespace passfuzz::analyses {

namespace {

/// What is claimed of a memref and an earlier one.
struct Pair {
  enum Kind : uint8_t { NoAlias, MustAlias, SameOrigin, OtherOrigin } kind;
  Value earlier;
};

class AliasClaims : public Claims {
public:
  AliasClaims(ModuleOp module, function_ref<void()> nextQuery);
  void defined(Value value, RunView &run) override;

private:
  DenseMap<Value, std::vector<Pair>> pairs;
};

} // namespace

AliasClaims::AliasClaims(ModuleOp module, function_ref<void()> nextQuery) {
  constexpr size_t mostPartners = 32;
  AliasAnalysis aliases(module);
  BufferOriginAnalysis origins(module);
  DominanceInfo dominance;
  SmallVector<Value> earlier;
  forEachValue(module, [&](Value value) {
    if (!isa<BaseMemRefType>(value.getType()))
      return;
    nextQuery();
    for (Value other : ArrayRef(earlier).take_back(mostPartners)) {
      if (!isKnownAt(other, value, dominance))
        continue;
      if (AliasResult result = aliases.alias(other, value);
          result.isNo() || result.isMust())
        pairs[value].push_back(
            {result.isNo() ? Pair::NoAlias : Pair::MustAlias, other});
      if (std::optional<bool> same = origins.isSameAllocation(other, value))
        pairs[value].push_back(
            {*same ? Pair::SameOrigin : Pair::OtherOrigin, other});
    }
    earlier.push_back(value);
  });
}

static bool shareElement(const MemRef &a, const MemRef &b) {
  auto forEachStart = [](const MemRef &view, function_ref<bool(int64_t)> ends) {
    return failed(forEachIndex(view.shape, [&](ArrayRef<int64_t> index) {
      return failure(ends(view.byteShift + Memory::offsetOf(view, index) *
                                               Memory::sizeOf(view.type)));
    }));
  };
  std::set<int64_t> starts;
  forEachStart(a, [&](int64_t start) { return starts.insert(start), false; });
  return forEachStart(b, [&](int64_t start) { return starts.contains(start); });
}

/// Marks `value` for MLIR's test pass, and gives a pattern for the name that
/// the pass prints.
static std::string markForTest(Value value, StringRef name) {
  constexpr StringLiteral mark = "test.ptr";
  Operation *op = ownerOf(value);
  if (!op->hasAttr(mark))
    op->setAttr(mark, StringAttr::get(op->getContext(), name));
  name = op->getAttrOfType<StringAttr>(mark);
  if (auto result = dyn_cast<OpResult>(value))
    return formatv("{0}#{1}", name, result.getResultNumber());
  return formatv("{0}.region{1}#{2}", name,
                 value.getParentRegion()->getRegionNumber(),
                 cast<BlockArgument>(value).getArgNumber());
}

static FalseClaim refutationOf(Value value, Pair pair, bool isOneBuffer) {
  constexpr StringLiteral kinds[] = {"NoAlias", "MustAlias", "same origin",
                                     "other origin"},
                          claims[] = {"do not alias", "must alias",
                                      "come from one allocation",
                                      "come from different allocations"};
  FalseClaim found{ownerOf(value), kinds[pair.kind].str(),
                   formatv("{0} and {1} {2}", describeValue(pair.earlier),
                           describeValue(value), claims[pair.kind]),
                   isOneBuffer ? "they are views of one buffer"
                               : "they are views of different buffers"};
  if (pair.kind == Pair::NoAlias || pair.kind == Pair::MustAlias)
    found.show = [=, result = kinds[pair.kind]](const IRMapping &copy) {
      std::string a = markForTest(copy.lookup(pair.earlier), "a"),
                  b = markForTest(copy.lookup(value), "b");
      return Demonstration{
          "test-alias-analysis",
          formatv("({0} <-> {1}|{1} <-> {0}): {2}", a, b, result)};
    };
  return found;
}

void AliasClaims::defined(Value value, RunView &run) {
  auto found = pairs.find(value);
  const Datum *own = found == pairs.end() ? nullptr : run.find(value);
  if (!own || !own->isMemRef())
    return;
  for (const Pair &pair : found->second) {
    const Datum *other = run.find(pair.earlier);
    if (!other || !other->isMemRef())
      continue;
    const MemRef &a = other->memRef(), &b = own->memRef();
    // An allocator may hand out freed memory again, as a realloc does.
    if (!a.buffer->alive || !b.buffer->alive)
      continue;
    bool isOneBuffer = a.buffer == b.buffer;
    if (pair.kind == Pair::NoAlias       ? isOneBuffer && shareElement(a, b)
        : pair.kind == Pair::OtherOrigin ? isOneBuffer
                                         : !isOneBuffer)
      return run.refute(refutationOf(value, pair, isOneBuffer));
    if (pair.kind == Pair::NoAlias && isOneBuffer)
      run.hold(&pair, 0, distance(a.offset, b.offset));
    else
      run.hold(&pair);
  }
}

void addAlias(Registry &registry) {
  namespace feature = dialects::feature;
  std::vector<Workload> workloads = dialects::common::bufferized(
      "convert-elementwise-to-linalg,one-shot-bufferize{bufferize-function-"
      "boundaries}");
  workloads.push_back(
      {"affine", {feature::memory, feature::accessView}, Stage::Source, 2});
  workloads.push_back({"affine",
                       {feature::memory, feature::scf, feature::cf,
                        feature::carry, feature::call, feature::buffer},
                       Stage::Source,
                       3});
  workloads.push_back({"flow", {}, Stage::Source, 12});
  addFlowGenerator(registry);
  addAnalysis(
      registry,
      {.name = "alias",
       .ask = [](ModuleOp module,
                 function_ref<void()> nextQuery) -> std::unique_ptr<Claims> {
         return std::make_unique<AliasClaims>(module, nextQuery);
       },
       .workloads = std::move(workloads),
       .believers = {"buffer-deallocation-simplification", "affine-scalrep",
                     "scf-parallel-loop-fusion"}});
}

} // namespace passfuzz::analyses
