//===- CaseBuffer.h - A case that outlasts its process ----------*- C++ -*-===//

#ifndef PASSFUZZ_FUZZ_ENGINE_CASEBUFFER_H
#define PASSFUZZ_FUZZ_ENGINE_CASEBUFFER_H

#include "fuzz/engine/LibFuzzer.h"

namespace passfuzz {

/// Plain data, for shared memory.
class CaseBuffer {
public:
  /// A text that is too long leaves it empty.
  void set(StringRef text) {
    size = text.size() <= maxCaseSize ? text.size() : 0;
    std::copy_n(text.data(), size, bytes);
  }
  StringRef text() const { return {bytes, size}; }

private:
  size_t size;
  char bytes[maxCaseSize];
};

} // namespace passfuzz

#endif // PASSFUZZ_FUZZ_ENGINE_CASEBUFFER_H
