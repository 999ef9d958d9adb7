//===- Coverage.cpp - Edge counts from the pass under test ----------------===//

#include "fuzz/feedback/Coverage.h"

#include "llvm/Object/ObjectFile.h"

#include <link.h>

namespace passfuzz {

static void findCounters(StringRef path, uintptr_t base,
                         std::vector<MutableArrayRef<uint8_t>> &regions) {
  auto file = llvm::object::ObjectFile::createObjectFile(path);
  if (!file)
    return llvm::consumeError(file.takeError());
  for (const llvm::object::SectionRef &section :
       file->getBinary()->sections()) {
    StringRef name = llvm::expectedToOptional(section.getName()).value_or("");
    auto *start = reinterpret_cast<uint8_t *>(base + section.getAddress());
    if (name == "__sancov_cntrs")
      regions.emplace_back(start, section.getSize());
    // BOLT lays out a word for each counter, and a short trailer. The build
    // packs the counters into bytes, at the start.
    if (name == ".bolt.instr.counters")
      regions.emplace_back(start, section.getSize() / sizeof(uint64_t));
  }
}

Coverage::Coverage() {
  dl_iterate_phdr(
      [](dl_phdr_info *object, size_t, void *self) {
        findCounters(*object->dlpi_name ? object->dlpi_name : "/proc/self/exe",
                     object->dlpi_addr, static_cast<Coverage *>(self)->regions);
        return 0;
      },
      this);
}

size_t Coverage::size() const {
  size_t total = 0;
  for (ArrayRef<uint8_t> region : regions)
    total += region.size();
  return total;
}

std::string Coverage::id() const {
  std::string sizes;
  for (ArrayRef<uint8_t> region : regions)
    sizes += (sizes.empty() ? "" : "+") + std::to_string(region.size());
  return sizes;
}

// Counters lie outside any object that AddressSanitizer knows of, and this code
// must not count its own edges.
__attribute__((no_sanitize("address", "coverage"))) void Coverage::clear() {
  for (MutableArrayRef<uint8_t> region : regions)
    std::memset(region.data(), 0, region.size());
}

__attribute__((no_sanitize("address", "coverage"))) void
Coverage::collect(EdgeTrace &trace) const {
  uint32_t first = 0;
  for (ArrayRef<uint8_t> region : regions) {
    const uint8_t *counters = region.data();
    // Nearly all are zero, so skip them a cache line at a time.
    constexpr size_t line = 64;
    for (size_t start = 0, size = region.size(); start < size; start += line) {
      uint64_t words[line / 8] = {}, any = 0;
      if (start + line <= size)
        __builtin_memcpy_inline(words, counters + start, line);
      for (uint64_t word : words)
        any |= word;
      if (!any && start + line <= size)
        continue;
      for (size_t edge = start; edge < std::min(start + line, size); ++edge)
        if (counters[edge])
          trace.add((first + edge) % EdgeTrace::firstFootprint);
    }
    first += region.size();
  }
}

} // namespace passfuzz
