//===- Passes.cpp - The catalogue of memref passes ------------------------===//

#include "dialects/affine/generator/Statements.h"
#include "dialects/builtin/Features.h"
#include "dialects/common/Workloads.h"
#include "dialects/memref/Families.h"
#include "dialects/memref/Features.h"
#include "dialects/vector/Workloads.h"
#include "passfuzz/OracleHints.h"

namespace passfuzz::dialects::memref {

using namespace common;

constexpr Feature mappedLayout("mapped.layout");

/// A local array whose layout map tiles, permutes, shifts or skews it. Most
/// such maps do not lower, so only a pass that aims at them gets one.
static bool writeMappedArray(loops::LoopWriter &w) {
  if (!w.policy.aimsAt(mappedLayout))
    return false;
  loops::Shape shape = {w.random.between(2, 7), w.random.between(2, 7)};
  SmallVector<AffineExpr> places = {w.builder.getAffineDimExpr(0),
                                    w.builder.getAffineDimExpr(1)};
  // No step brings two elements to one place.
  for (int64_t count = w.random.between(1, 2); count > 0; --count) {
    w.random.shuffle(places);
    AffineExpr last = places.pop_back_val();
    int64_t n = w.random.between(2, 4);
    llvm::append_range(places, w.random.pick<SmallVector<AffineExpr>>(
                                   {{last.floorDiv(n), last % n},
                                    {last % n, last.floorDiv(n)},
                                    {last * n},
                                    {last + n},
                                    {last + places[0]}}));
  }
  Value buffer = w.create<mlir::memref::AllocOp>(MemRefType::get(
      shape, w.element, AffineMap::get(2, 0, places, w.builder.getContext())));
  loops::Array array{buffer, shape, buffer, false, w.here.level};
  // No other statement may take it for an array that it can view or read.
  size_t known = w.here.accesses.size();
  SmallVector<loops::Access> elements;
  for (int64_t count = w.random.between(2, 4); count > 0; --count) {
    elements.push_back(loops::drawAccess(w, array));
    loops::store(w, w.scalars.operand(w.element), elements.back());
  }
  for (const loops::Access &element : elements)
    loops::load(w, element);
  w.here.accesses.truncate(known);
  return true;
}

/// Its callers would have to move the elements of that buffer.
static bool exposesLayout(Operation *op) {
  auto hasLayout = [](Type type) {
    auto buffer = dyn_cast<MemRefType>(type);
    return buffer && !buffer.getLayout().isIdentity();
  };
  auto function = dyn_cast<FunctionOpInterface>(op);
  return function && function.isPublic() &&
         (llvm::any_of(function.getArgumentTypes(), hasLayout) ||
          llvm::any_of(function.getResultTypes(), hasLayout));
}

void addPasses(Registry &registry) {
  registry.add(Recipe{mappedLayout, 0.5, writeMappedArray});
  registry.add(PassPrecondition{
      "normalize-memrefs",
      "each buffer in a public signature has the default layout",
      exposesLayout});

  const std::vector<Workload> views = {
      {"affine",
       {feature::scf, feature::memory, feature::accessView,
        feature::accessMemref},
       Stage::Source,
       1},
      {"affine", {feature::vector, feature::accessView}, Stage::Source, 2},
      {"affine",
       {feature::accessView, feature::accessMemref, Feature("view.collapse"),
        Feature("view.thin")},
       Stage::Source,
       0.5},
      {"affine", {feature::bytesViewed}, Stage::Source, 0.2},
      {"affine", {Feature("view.hidden")}, Stage::Source, 0.2},
      onVectors({feature::arrayView, feature::vectorLoad, feature::vectorStore,
                 feature::vectorMaskedLoad, feature::vectorMaskedStore,
                 feature::vectorTransferRead, feature::vectorTransferWrite},
                2),
      {"linalg", {}, Stage::Scf, 0.2},
      {"tosa", {}, Stage::Scf, 0.1}};
  const std::vector<Workload> sizes = {
      onTensors(
          {feature::size, feature::layout, feature::reshape, feature::subset},
          2),
      onTensors({feature::size}, 2),
      onTensors({feature::size, feature::control})};

  registry.add<PassEntry>({
      {.name = "reify-result-shapes",
       .workloads = {onTensors({feature::sizeDynamic, feature::layout})}},
      {.name = "resolve-ranked-shaped-type-result-dims", .workloads = sizes},
      {.name = "resolve-shaped-type-result-dims", .workloads = sizes},
      {.name = "fold-memref-alias-ops", .workloads = views},
      {.name = "expand-strided-metadata", .workloads = views},
      {.name = "flatten-memref", .workloads = views},
      {.name = "bubble-down-memory-space-casts",
       .workloads = {{"affine",
                      {feature::accessView, feature::accessMemref,
                       Feature("view.other-space")}},
                     {"affine",
                      {feature::accessView, feature::vector,
                       Feature("view.other-space")}}}},
      {.name = "normalize-memrefs",
       .workloads = {{"affine", {mappedLayout}, Stage::Source, 3},
                     {"affine",
                      {feature::accessView, Feature("view.reinterpret")}}},
       .standsAlone = true},
      {.name = "memref-expand",
       .workloads = {{"affine",
                      {feature::memory, feature::accessView,
                       feature::viewReshape}}}},
      {.name = "memref-emulate-wide-int",
       .workloads = {{"affine", {feature::wideMemory, feature::neverFreed}}}},
      {.name = "expand-realloc",
       .workloads = {{"affine", {feature::bufferResized}}},
       .options = {{"", "emit-deallocs=false"}}},
  });
}

} // namespace passfuzz::dialects::memref
