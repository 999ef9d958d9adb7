//===- StatedJob.cpp - What a pass is meant to change ---------------------===//

#include "passfuzz/StatedJob.h"

namespace passfuzz {

bool hasJob(const Registry &registry, ArrayRef<PassCall> pipeline,
            StatedJob::Kind job) {
  return llvm::any_of(pipeline, [&](const PassCall &call) {
    std::string text = call.str() + "\n" + call.schedule;
    return llvm::any_of(registry.all<StatedJob>(), [&](const StatedJob &entry) {
      return (entry.kinds & job) && StringRef(text).contains(entry.name);
    });
  });
}

} // namespace passfuzz
