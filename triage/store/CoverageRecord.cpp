//===- CoverageRecord.cpp - The edges and patterns reached ----------------===//

#include "triage/store/CoverageRecord.h"

#include "triage/store/StoredJson.h"

#include "absl/strings/escaping.h"
#include "absl/strings/str_replace.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/LEB128.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

namespace passfuzz {

PatternName PatternName::ofPattern(StringRef debugName, StringRef root) {
  if (debugName.empty() || debugName.contains("FnPattern"))
    return {("pattern for " + root).str(), root.str()};
  return {absl::StrReplaceAll(debugName.str(), {{"(anonymous namespace)::", ""},
                                                {"{anonymous}::", ""},
                                                {"mlir::", ""}}),
          root.str()};
}

PatternName PatternName::ofFold(StringRef op) {
  return {("fold of " + op).str(), op.str()};
}

uint64_t PatternName::id() const {
  // The top bit stays clear, for hash tables that reserve the largest keys.
  return llvm::xxh3_64bits(pattern + "\n" + root) >> 1;
}

PatternTally &PatternTally::operator+=(const PatternTally &other) {
  tried += other.tried;
  fired += other.fired;
  if (!other.example.empty() &&
      (example.empty() || other.exampleSize < exampleSize)) {
    example = other.example;
    exampleSize = other.exampleSize;
  }
  return *this;
}

std::string PatternCounts::str() const {
  return formatv("{0} of {1} patterns fired ({2} were tried), and {3} fold{4}",
                 fired, offered, tried, foldsFired, foldsFired == 1 ? "" : "s");
}

PatternCounts countPatterns(const std::map<PatternName, PatternTally> &all) {
  PatternCounts counts;
  for (const auto &[name, tally] : all) {
    if (name.isFold()) {
      counts.foldsFired += tally.fired > 0;
      continue;
    }
    ++counts.offered;
    counts.tried += tally.tried > 0;
    counts.fired += tally.fired > 0;
  }
  return counts;
}

CoverageRecord &CoverageRecord::operator+=(const CoverageRecord &other) {
  if (counters.empty())
    counters = other.counters;
  if (counters == other.counters)
    for (const auto &[pass, reached] : other.edges)
      edges[pass] |= reached;
  for (const auto &[name, pass] : other.passes) {
    PassCoverage &sum = passes[name];
    sum.reached += pass.reached;
    sum.changed += pass.changed;
    for (const auto &[pattern, tally] : pass.patterns)
      sum.patterns[pattern] += tally;
  }
  for (const auto &[producer, consumers] : other.pairs)
    pairs[producer].insert(consumers.begin(), consumers.end());
  return *this;
}

llvm::BitVector CoverageRecord::allEdges() const {
  llvm::BitVector all;
  for (const llvm::BitVector &reached : llvm::make_second_range(edges))
    all |= reached;
  return all;
}

std::map<PatternName, PatternTally> CoverageRecord::allPatterns() const {
  std::map<PatternName, PatternTally> all;
  for (const PassCoverage &pass : llvm::make_second_range(passes))
    for (const auto &[name, tally] : pass.patterns)
      all[name] += tally;
  return all;
}

//===----------------------------------------------------------------------===//
// JSON
//===----------------------------------------------------------------------===//

/// The distance of each edge from the one before, as ULEB128, in Base64.
static std::string encodeEdges(const llvm::BitVector &edges) {
  std::string bytes;
  llvm::raw_string_ostream stream(bytes);
  unsigned last = 0;
  for (unsigned edge : edges.set_bits())
    llvm::encodeULEB128(edge - std::exchange(last, edge), stream);
  return absl::Base64Escape(bytes);
}

static bool decodeEdges(const std::string &text, llvm::BitVector &edges) {
  constexpr uint64_t mostEdges = 1 << 24;
  std::string bytes;
  if (!absl::Base64Unescape(text, &bytes))
    return false;
  auto *next = reinterpret_cast<const uint8_t *>(bytes.data());
  uint64_t edge = 0;
  for (const uint8_t *end = next + bytes.size(); next < end;) {
    const char *error = nullptr;
    uint64_t distance = llvm::decodeULEB128AndInc(next, end, &error);
    if (error || distance >= mostEdges - edge)
      return false;
    edge += distance;
    edges.resize(edge + 1);
    edges.set(edge);
  }
  return true;
}

using PatternRow = std::pair<PatternName, PatternTally>;

static void mapFields(JsonFields &fields, PatternRow &row) {
  auto &[name, tally] = row;
  fields.required("pattern", name.pattern);
  fields.required("root", name.root);
  if (fields.isReading || tally.tried > 0) {
    fields.optional("tried", tally.tried);
    fields.optional("fired", tally.fired);
  }
  if (fields.isReading || !tally.example.empty()) {
    tally.example = llvm::sys::path::filename(tally.example).str();
    fields.optional("example", tally.example);
    fields.optional("example_size", tally.exampleSize);
  }
}

static void mapFields(JsonFields &fields, PassCoverage &pass) {
  std::vector<PatternRow> rows(pass.patterns.begin(), pass.patterns.end());
  fields.required("reached", pass.reached);
  fields.required("changed", pass.changed);
  fields.required("patterns", rows);
  if (fields.isReading)
    pass.patterns.insert(rows.begin(), rows.end());
}

void mapFields(JsonFields &fields, CoverageRecord &record) {
  std::map<std::string, std::string> edges;
  for (const auto &[name, reached] : record.edges)
    edges[name] = encodeEdges(reached);
  fields.required("counters", record.counters);
  fields.required("edges", edges);
  fields.required("passes", record.passes);
  for (const auto &[name, text] : edges)
    if (fields.isReading && !decodeEdges(text, record.edges[name]))
      fields.fail("the edges of " + name + " cannot be decoded");

  // One string for each producer, of names without their dialect.
  std::map<std::string, std::string> pairs;
  for (const auto &[producer, consumers] : record.pairs)
    pairs[producer] = llvm::join(
        llvm::map_range(consumers,
                        [](StringRef op) { return op.split('.').second; }),
        " ");
  fields.optional("pairs", pairs);
  if (fields.isReading)
    for (const auto &[producer, names] : pairs)
      for (StringRef name : llvm::split(names, ' '))
        record.addPair(
            producer,
            name.empty()
                ? ""
                : (StringRef(producer).split('.').first + "." + name).str());
}

} // namespace passfuzz
