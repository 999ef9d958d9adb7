//===- LibFuzzer.cpp - The bridge to libFuzzer ----------------------------===//

#include "fuzz/engine/LibFuzzer.h"

namespace passfuzz {

// libFuzzer's entry points take no context, and it finds its extra counters by
// their section.
// NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables)
static FuzzClient *installedClient;
/// libFuzzer tells 2^21 features apart, and makes eight of each counter.
__attribute__((used, retain, section("__libfuzzer_extra_counters"),
               aligned(64))) static uint8_t extraCounters[1 << 18];
// NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables)

void installClient(std::unique_ptr<FuzzClient> client) {
  installedClient = client.release();
}

void reportEdges(ArrayRef<uint32_t> edges) {
  // Hit counts are left out: they mostly follow the size of a program, and
  // would fill the corpus with larger copies of what it has. The counter's
  // value serves instead to tell apart the edges that share it.
  constexpr uint8_t onePerFeature[] = {1, 2, 3, 4, 8, 16, 32, 128};
  for (uint32_t edge : edges)
    extraCounters[edge % std::size(extraCounters)] =
        onePerFeature[edge / std::size(extraCounters)];
}

static StringRef asText(const uint8_t *data, size_t size) {
  return {reinterpret_cast<const char *>(data), size};
}

int testOneInput(const uint8_t *data, size_t size) {
  return installedClient->test(asText(data, size)) ? 0 : -1;
}

static size_t mutateInto(uint8_t *out, size_t maxSize, StringRef parent,
                         StringRef donor, unsigned seed) {
  std::string child = installedClient->mutate(parent, donor, maxSize, seed);
  if (child.size() > maxSize)
    return 0;
  return llvm::copy(child, out) - out;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size,
                                          size_t maxSize, unsigned seed) {
  return mutateInto(data, maxSize, asText(data, size), "", seed);
}

extern "C" size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size,
                                            const uint8_t *donor,
                                            size_t donorSize, uint8_t *out,
                                            size_t maxSize, unsigned seed) {
  return mutateInto(out, maxSize, asText(data, size), asText(donor, donorSize),
                    seed);
}

} // namespace passfuzz
