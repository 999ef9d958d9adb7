//===- Coverage.cpp - Edge counts from the pass under test ----------------===//

#include "fuzz/feedback/Coverage.h"

#include "support/platform/Binary.h"

#include "llvm/Support/Path.h"

#include <link.h>

namespace passfuzz {

void Coverage::addLibrary(StringRef path, uintptr_t bias) {
  std::optional<Binary> binary =
      Binary::open(path.empty() ? "/proc/self/exe" : path);
  if (!binary)
    return;
  auto count = [&](AddressRange range) {
    sizes += (sizes.empty() ? "" : "+") + std::to_string(range.size);
  };
  std::optional<AddressRange> counters = binary->findSection("__sancov_cntrs");
  // BOLT lays out a word for each counter, and a short trailer. The build
  // packs the counters into bytes, at the start.
  if (auto words = binary->findSection(".bolt.instr.counters"))
    counters = {words->start, words->size / sizeof(uint64_t)};
  bool isMlir = llvm::sys::path::filename(path).starts_with("libMLIR.");
  if (counters) {
    if (isMlir) {
      firstOfMlir = countEdges();
      edgesOfMlir = counters->size;
    } else {
      counted.push_back({std::move(*binary), bias, *counters, countEdges()});
    }
    regions.emplace_back(reinterpret_cast<uint8_t *>(bias + counters->start),
                         counters->size);
    count(*counters);
  } else if (auto text = binary->findSection(".text");
             text && !path.empty() && !isMlir && binary->usesMlir()) {
    uncounted.emplace_back(path, bias);
    count(*text);
  }
}

Coverage::Coverage() {
  dl_iterate_phdr(
      [](dl_phdr_info *object, size_t, void *self) {
        static_cast<Coverage *>(self)->addLibrary(object->dlpi_name,
                                                  object->dlpi_addr);
        return 0;
      },
      this);
}

void Coverage::useBreakpoints() {
  for (const auto &[path, bias] : uncounted)
    if (std::optional<Binary> plugin = Binary::open(path))
      breakpoints.add(std::move(*plugin), bias);
  firstOfBreakpoints = countEdges();
  if (!breakpoints.counters().empty())
    regions.push_back(breakpoints.counters());
}

uint32_t Coverage::countEdges() const {
  return llvm::sum_of(
      llvm::map_range(regions, std::mem_fn(&ArrayRef<uint8_t>::size)));
}

SmallVector<const void *> Coverage::symbolsOf(uint32_t edge) {
  if (edge - firstOfBreakpoints < breakpoints.size())
    return breakpoints.symbolsOf(edge - firstOfBreakpoints);
  for (auto &[binary, bias, counters, firstEdge, blocks] : counted) {
    if (edge - firstEdge >= counters.size)
      continue;
    if (blocks.empty())
      blocks = binary.findCountedBlocks(counters);
    return binary.findSymbols(blocks[edge - firstEdge], bias);
  }
  return {};
}

std::vector<std::string> Coverage::opsNamedAt(ArrayRef<uint32_t> edges,
                                              MLIRContext &context) {
  DenseSet<const void *> symbols;
  for (uint32_t edge : edges)
    symbols.insert_range(symbolsOf(edge));
  std::vector<std::string> names;
  if (!symbols.empty())
    for (RegisteredOperationName op : context.getRegisteredOperations())
      if (symbols.contains(op.getTypeID().getAsOpaquePointer()))
        names.push_back(op.getStringRef().str());
  return names;
}

// Counters lie outside any object that AddressSanitizer knows of, and this code
// must not count its own edges.
__attribute__((no_sanitize("address", "coverage"))) void Coverage::clear() {
  breakpoints.arm();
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

void Coverage::dropMlirEdges(EdgeTrace &trace) const {
  auto isMlirs = [&](uint32_t edge) {
    return edge - firstOfMlir < edgesOfMlir;
  };
  if (regions.size() > 1)
    trace.count =
        std::remove_if(trace.hits, trace.hits + trace.count, isMlirs) -
        trace.hits;
}

} // namespace passfuzz
