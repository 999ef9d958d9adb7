//===- CoverageRecord.cpp - The edges and patterns reached ----------------===//

#include "triage/store/CoverageRecord.h"

#include "support/Files.h"

#include "absl/strings/escaping.h"
#include "absl/strings/str_replace.h"
#include "llvm/Support/LEB128.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

namespace passfuzz {

namespace json = llvm::json;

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

static json::Value toJSON(const PassCoverage &pass) {
  json::Array patterns;
  for (const auto &[name, tally] : pass.patterns) {
    json::Object row{{"pattern", jsonText(name.pattern)},
                     {"root", jsonText(name.root)}};
    if (tally.tried > 0) {
      row["tried"] = tally.tried;
      row["fired"] = tally.fired;
    }
    if (!tally.example.empty()) {
      row["example"] = jsonText(llvm::sys::path::filename(tally.example));
      row["example_size"] = tally.exampleSize;
    }
    patterns.push_back(std::move(row));
  }
  return json::Object{{"reached", pass.reached},
                      {"changed", pass.changed},
                      {"patterns", std::move(patterns)}};
}

namespace {
struct PatternRow {
  PatternName name;
  PatternTally tally;
};
bool fromJSON(const json::Value &value, PatternRow &row, json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("pattern", row.name.pattern) &&
         fields.map("root", row.name.root) &&
         fields.mapOptional("tried", row.tally.tried) &&
         fields.mapOptional("fired", row.tally.fired) &&
         fields.mapOptional("example", row.tally.example) &&
         fields.mapOptional("example_size", row.tally.exampleSize);
}
} // namespace

static bool fromJSON(const json::Value &value, PassCoverage &pass,
                     json::Path path) {
  json::ObjectMapper fields(value, path);
  std::vector<PatternRow> rows;
  if (!fields || !fields.map("reached", pass.reached) ||
      !fields.map("changed", pass.changed) || !fields.map("patterns", rows))
    return false;
  for (PatternRow &row : rows)
    pass.patterns.emplace(std::move(row.name), std::move(row.tally));
  return true;
}

json::Value toJSON(const CoverageRecord &record) {
  json::Object edges, passes;
  for (const auto &[name, reached] : record.edges)
    edges[name] = encodeEdges(reached);
  for (const auto &[name, pass] : record.passes)
    passes[name] = toJSON(pass);
  return json::Object{{"counters", record.counters},
                      {"edges", std::move(edges)},
                      {"passes", std::move(passes)}};
}

bool fromJSON(const json::Value &value, CoverageRecord &record,
              json::Path path) {
  json::ObjectMapper fields(value, path);
  std::map<std::string, std::string> edges;
  if (!fields || !fields.map("counters", record.counters) ||
      !fields.map("edges", edges) || !fields.map("passes", record.passes))
    return false;
  for (const auto &[name, text] : edges) {
    if (!decodeEdges(text, record.edges[name])) {
      path.field("edges").report("expected encoded edges");
      return false;
    }
  }
  return true;
}

} // namespace passfuzz
