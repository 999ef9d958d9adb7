//===- LibFuzzer.h - The bridge to libFuzzer --------------------*- C++ -*-===//

#ifndef PASSFUZZ_FUZZ_ENGINE_LIBFUZZER_H
#define PASSFUZZ_FUZZ_ENGINE_LIBFUZZER_H

#include "passfuzz/fuzz/Standalone.h"

namespace passfuzz {

/// The longest case that libFuzzer should keep. Its default is too small for
/// text.
constexpr size_t maxCaseSize = 32 << 10;

/// What stands behind libFuzzer's entry points.
class FuzzClient {
public:
  virtual ~FuzzClient() = default;

  /// The next case after `parent`, which may be any bytes. `donor` is another
  /// entry of the corpus, or empty. One longer than `maxSize` is dropped.
  virtual std::string mutate(StringRef parent, StringRef donor, size_t maxSize,
                             uint64_t seed) = 0;

  /// Tries a case, and calls `reportEdges`. False keeps it out of the corpus.
  virtual bool test(StringRef text) = 0;
};

/// Makes `client` the one that libFuzzer's entry points call, for good.
void installClient(std::unique_ptr<FuzzClient> client);

/// Tells libFuzzer that the case at hand has reached `edges`.
void reportEdges(ArrayRef<uint32_t> edges);

} // namespace passfuzz

#endif // PASSFUZZ_FUZZ_ENGINE_LIBFUZZER_H
