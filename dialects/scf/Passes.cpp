//===- Passes.cpp - The catalogue of scf passes ---------------------------===//

#include "dialects/common/Workloads.h"
#include "dialects/scf/Families.h"

namespace passfuzz::dialects::scf {

using namespace common;

void addPasses(Registry &registry) {
  auto serial = [](std::vector<std::vector<Feature>> aims) {
    std::vector<Workload> workloads = inLoops(Stage::Scf, std::move(aims));
    workloads.push_back(
        {"affine", {feature::nest, feature::bound}, Stage::Scf, 0.3});
    return workloads;
  };
  auto parallel = [](std::vector<std::vector<Feature>> aims) {
    return inLoops(Stage::ScfParallel, std::move(aims));
  };
  const std::vector<Workload> foralls = {{"affine", {feature::scfForall}}};
  std::vector<Workload> tilesAndSizes =
      serial({{feature::scfFor, feature::scfParallel, feature::mapTileSize,
               feature::boundStep}});
  tilesAndSizes.push_back(onTensors({feature::control, feature::size}));

  registry.add<PassEntry>({
      // These two leave affine ops where they are not valid, so none may
      // remain.
      {.name = "convert-scf-to-cf",
       .workloads = {{"affine", {feature::scf}, Stage::Scf},
                     {"tosa", {}, Stage::ScfParallel, 0.05},
                     {"linalg", {}, Stage::Scf, 0.05}},
       .needsItsStage = true},
      {.name = "lift-cf-to-scf",
       .workloads =
           {{"affine", {feature::cf}, Stage::Scf, 2},
            {"affine", {feature::scf}, Stage::Scf, 1, "convert-scf-to-cf"}},
       .needsItsStage = true},
      {.name = "scf-for-loop-canonicalization", .workloads = tilesAndSizes},
      {.name = "scf-for-loop-peeling",
       .workloads = serial({{feature::scfFor, feature::scfNest,
                             feature::boundStep, feature::boundSymbolic},
                            {feature::scfFor, feature::scfNarrowFor,
                             feature::mapTileSize, feature::boundStep}}),
       .options = {{"", "", "peel-front"}, {"", "skip-partial=false"}}},
      {.name = "scf-for-loop-range-folding",
       .workloads = serial({{feature::scfFor, feature::counterDerived},
                            {feature::scfNarrowFor, feature::counterDerived}})},
      {.name = "scf-for-loop-specialization",
       .workloads = {{"affine",
                      {feature::scfFor, feature::scfNest,
                       feature::boundMinMax}}}},
      {.name = "scf-for-to-while",
       .workloads = serial({{feature::scfFor, feature::scfNest,
                             feature::scfNarrowFor, feature::carry}})},
      {.name = "scf-forall-to-for", .workloads = foralls},
      {.name = "scf-forall-to-parallel", .workloads = foralls},
      {.name = "scf-parallel-for-to-nested-fors",
       .workloads = parallel({{feature::scfParallel}})},
      {.name = "scf-parallel-loop-fusion",
       .workloads =
           parallel({{feature::scfParallelPair},
                     {feature::scfParallelPair, feature::accessCall,
                      feature::accessVector},
                     {feature::scfParallelPair, feature::accessView}})},
      {.name = "scf-parallel-loop-specialization",
       .workloads = {{"affine", {feature::scfParallel, feature::boundMinMax}}}},
      {.name = "scf-parallel-loop-tiling",
       .workloads = parallel(
           {{feature::scfParallel},
            {feature::scfParallel, feature::boundStep, feature::boundOffset}}),
       .options = {{"parallel-loop-tile-sizes=2", "parallel-loop-tile-sizes=3",
                    "parallel-loop-tile-sizes=2,2",
                    "parallel-loop-tile-sizes=4,3"},
                   {"", "no-min-max-bounds"}}},
  });
}

} // namespace passfuzz::dialects::scf
