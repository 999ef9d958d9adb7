//===- Workloads.h - Vector programs for the catalogue ----------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_VECTOR_WORKLOADS_H
#define PASSFUZZ_DIALECTS_VECTOR_WORKLOADS_H

#include "dialects/vector/Features.h"
#include "passfuzz/Catalogue.h"

namespace passfuzz::dialects {

/// Vector programs with the features `aim`, after the passes `after`.
inline Workload onVectors(std::vector<Feature> aim, double weight = 1,
                          StringRef after = "") {
  return {"vector", std::move(aim), Stage::Source, weight, after};
}

/// The same with writes and reads that meet in one array.
inline Workload onTransfers(std::vector<Feature> aim, double weight = 1) {
  aim.insert(aim.end(), {feature::chainWriteRead, feature::chainReadWrite,
                         feature::chainWriteWrite});
  return onVectors(std::move(aim), weight);
}

} // namespace passfuzz::dialects

#endif // PASSFUZZ_DIALECTS_VECTOR_WORKLOADS_H
