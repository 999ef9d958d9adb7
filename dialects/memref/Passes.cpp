//===- Passes.cpp - The catalogue of memref passes ------------------------===//

#include "dialects/builtin/Features.h"
#include "dialects/common/Workloads.h"
#include "dialects/memref/Families.h"
#include "dialects/memref/Features.h"
#include "dialects/vector/Workloads.h"

namespace passfuzz::dialects::memref {

using namespace common;

void addPasses(Registry &registry) {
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
