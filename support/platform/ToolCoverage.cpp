//===- ToolCoverage.cpp - Feedback from a tool as it was built ------------===//

#include "support/platform/ToolCoverage.h"

#include "support/platform/Binary.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/xxhash.h"

namespace passfuzz {

static bool usesMlir(StringRef path) {
  std::optional<Binary> binary = Binary::open(path);
  return binary && binary->usesMlir();
}

std::vector<MappedFile> findMlirBinaries(pid_t process) {
  std::vector<MappedFile> files;
  auto maps =
      llvm::MemoryBuffer::getFileAsStream(formatv("/proc/{0}/maps", process));
  if (!maps)
    return files;
  for (StringRef line : llvm::split((*maps)->getBuffer(), '\n')) {
    // start-end permissions offset device inode path
    SmallVector<StringRef> fields;
    line.split(fields, ' ', /*MaxSplit=*/5);
    uint64_t start, offset;
    if (fields.size() < 6 || fields[0].consumeInteger(16, start) ||
        fields[2].getAsInteger(16, offset) || offset != 0)
      continue;
    StringRef path = fields[5].trim();
    if (path.starts_with("/") &&
        llvm::none_of(
            files, [&](const MappedFile &file) { return file.path == path; }) &&
        (llvm::sys::fs::equivalent(path, formatv("/proc/{0}/exe", process)) ||
         usesMlir(path)))
      files.push_back({path.str(), start});
  }
  return files;
}

/// Addresses are those of the file, unless they say otherwise.
struct ToolCoverage::Watched {
  Binary binary;
  /// What the process adds to each address.
  uint64_t bias;
  /// Its counters, or else its code.
  AddressRange range;
  /// The size of each function that has yet to run.
  DenseMap<uint64_t, uint32_t> functions{0};
};

void ToolCoverage::want(uint64_t address) {
  if (state.wantedCount < std::size(state.wanted))
    state.wanted[state.wantedCount++] = address;
}

void ToolCoverage::watch(const MappedFile &mapped) {
  std::optional<Binary> binary = Binary::open(mapped.path);
  if (!binary || files.size() == PASSFUZZ_MOST_RANGES)
    return;
  uint64_t bias = binary->isRelocated() ? mapped.start : 0;
  std::optional<AddressRange> counters = binary->findSection("__sancov_cntrs");
  DenseMap<uint64_t, uint32_t> functions;
  if (!counters)
    binary->forEachFunction([&](AddressRange function) {
      functions[function.start] = function.size;
      want(bias + function.start);
    });
  if (!counters && functions.empty())
    return;
  AddressRange range = counters ? *counters : *binary->findSection(".text");
  (counters ? state.counters[state.countersCount++]
            : state.code[state.codeCount++]) = {bias + range.start, range.size};
  files.push_back({std::move(*binary), bias, range, std::move(functions)});
}

ToolCoverage::ToolCoverage(pid_t server, ForkServerState &state)
    : state(state) {
  for (const MappedFile &file : findMlirBinaries(server))
    watch(file);
}

ToolCoverage::~ToolCoverage() = default;

void ToolCoverage::collect(function_ref<void(uint32_t)> onEdge) {
  for (uint64_t reached : ArrayRef(state.reached, state.reachedCount)) {
    for (auto &[binary, bias, range, functions] : files) {
      uint64_t address = reached - bias, offset = address - range.start;
      if (offset >= range.size)
        continue;
      uint64_t key[] = {range.size, offset};
      onEdge(llvm::xxh3_64bits(
          StringRef(reinterpret_cast<char *>(key), sizeof(key))));
      if (uint32_t size = functions.lookup(address)) {
        functions.erase(address);
        for (uint64_t block : binary.findBlocks({address, size}))
          want(bias + block);
      }
    }
  }
}

} // namespace passfuzz
