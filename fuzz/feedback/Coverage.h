//===- Coverage.h - Edge counts from the pass under test --------*- C++ -*-===//

#ifndef PASSFUZZ_FUZZ_FEEDBACK_COVERAGE_H
#define PASSFUZZ_FUZZ_FEEDBACK_COVERAGE_H

#include "support/platform/Breakpoints.h"

namespace passfuzz {

/// The edges that one case reached. Plain data, so that forks can share it.
struct EdgeTrace {
  /// Edge numbers are below this.
  static constexpr uint32_t edgeLimit = 1 << 21;

  /// Numbers from here up stand for what a pass has touched: see Footprint.h.
  static constexpr uint32_t firstFootprint = edgeLimit - (1 << 16);

  void add(uint32_t edge) {
    if (count < std::size(hits))
      hits[count++] = edge;
  }
  /// Adds the number that stands for `hash`.
  void addFeature(uint64_t hash) {
    add(firstFootprint + hash % (edgeLimit - firstFootprint));
  }
  ArrayRef<uint32_t> edges() const { return {hits, count}; }

  uint32_t count;
  /// An edge appears once for each pass that reached it.
  uint32_t hits[1 << 18];
};

/// The byte counters in this process: BOLT's, in the instrumented libMLIR, and
/// SanitizerCoverage's, in plugins or in an MLIR that was built with it. A
/// plugin with neither may get `Breakpoints`.
class Coverage {
public:
  /// Finds the counters of every library that is loaded now.
  Coverage();
  /// From now on `clear` is for a sandbox alone: see `Breakpoints::arm`.
  void useBreakpoints();

  /// The same wherever edges are numbered alike; empty if there are none.
  const std::string &id() const { return sizes; }

  /// Call just before a pass under test, and just after it. Whatever else runs
  /// MLIR's code is thereby left out.
  void clear();
  void collect(EdgeTrace &trace) const;

  /// Takes libMLIR's edges out of `trace`, if other code has counters too.
  void dropMlirEdges(EdgeTrace &trace) const;

  /// The ops whose classes the code at `edges` mentions, as `isa` does.
  /// libMLIR's code does not tell.
  std::vector<std::string> opsNamedAt(ArrayRef<uint32_t> edges,
                                      MLIRContext &context);

private:
  struct CountedLibrary {
    Binary binary;
    uintptr_t bias;
    AddressRange counters;
    uint32_t firstEdge;
    /// By counter. They are looked for when they are first needed.
    std::vector<AddressRange> blocks;
  };

  SmallVector<const void *> symbolsOf(uint32_t edge);
  void addLibrary(StringRef path, uintptr_t bias);
  uint32_t countEdges() const;

  std::vector<MutableArrayRef<uint8_t>> regions;
  std::vector<CountedLibrary> counted;
  /// The numbers of libMLIR's edges: the first, and how many.
  uint32_t firstOfMlir = 0, edgesOfMlir = 0;
  /// The path of each plugin that has no counters, and its bias.
  std::vector<std::pair<std::string, uintptr_t>> uncounted;
  Breakpoints breakpoints;
  uint32_t firstOfBreakpoints = 0;
  std::string sizes;
};

} // namespace passfuzz

#endif // PASSFUZZ_FUZZ_FEEDBACK_COVERAGE_H
