//===- Workloads.h - Programs for the passes of many dialects ---*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_COMMON_WORKLOADS_H
#define PASSFUZZ_DIALECTS_COMMON_WORKLOADS_H

#include "dialects/common/Features.h"
#include "passfuzz/Catalogue.h"

namespace passfuzz::dialects::common {

/// Affine programs with the features `aim`, and now and then the loops that
/// TOSA and linalg programs lower to at `stage`.
inline std::vector<Workload> inLoops(Stage stage,
                                     std::vector<std::vector<Feature>> aims) {
  std::vector<Workload> workloads;
  for (std::vector<Feature> &aim : aims)
    workloads.push_back({"affine", std::move(aim), Stage::Source, 1});
  double rare = 0.03 * workloads.size();
  workloads.push_back({"tosa", {}, stage, rare});
  workloads.push_back({"linalg", {}, stage, rare});
  return workloads;
}

/// Linalg programs with the features `aim`.
inline Workload onTensors(std::vector<Feature> aim, double weight = 1) {
  return {"linalg", std::move(aim), Stage::Source, weight};
}

inline Workload loweredTosa(double weight) {
  return {"tosa", {}, Stage::Linalg, weight};
}

/// Bufferized programs that still hold their linalg ops, after `passes`.
inline std::vector<Workload> bufferized(StringRef passes) {
  return {{"linalg", {}, Stage::Source, 2, passes},
          {"linalg", {feature::control}, Stage::Source, 2, passes},
          {"tosa", {}, Stage::Linalg, 0.5, passes}};
}

/// A macro, so that further passes can be written after it.
#define PASSFUZZ_BUFFERIZE                                                     \
  "convert-elementwise-to-linalg,one-shot-bufferize{bufferize-function-"       \
  "boundaries}"

} // namespace passfuzz::dialects::common

#endif // PASSFUZZ_DIALECTS_COMMON_WORKLOADS_H
