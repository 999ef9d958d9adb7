//===- Workloads.h - Programs for passes on the LLVM dialect ----*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_LLVM_WORKLOADS_H
#define PASSFUZZ_DIALECTS_LLVM_WORKLOADS_H

#include "dialects/llvm/Features.h"
#include "passfuzz/Catalogue.h"

namespace passfuzz::dialects {

inline Workload inLLVM(std::vector<Feature> aim, double weight = 1) {
  return {"llvm", std::move(aim), Stage::LLVM, weight};
}

/// The passes that move code need regions, which the lowering would remove.
inline Workload inLLVMRegions(Feature region, double weight = 1) {
  return {"llvm", {region, feature::llvmNumber}, Stage::Source, weight};
}

inline Workload loweredToLLVM(StringRef generator, double weight) {
  return {generator, {}, Stage::LLVM, weight};
}

} // namespace passfuzz::dialects

#endif // PASSFUZZ_DIALECTS_LLVM_WORKLOADS_H
