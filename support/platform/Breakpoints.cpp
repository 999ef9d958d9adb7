//===- Breakpoints.cpp - Counters for a library that has none -------------===//

#include "support/platform/Breakpoints.h"

#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

namespace passfuzz {

constexpr uint8_t breakpoint = 0xCC;

// A signal handler takes no context.
// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables)
static Breakpoints *armed;

void Breakpoints::add(Binary library, uintptr_t bias) {
  size_t before = blocks.size();
  auto addBlock = [&](uint64_t address) {
    auto *start = reinterpret_cast<uint8_t *>(bias + address);
    if (*start != breakpoint)
      blocks.push_back({start, *start});
  };
  library.forEachFunction([&](AddressRange function) {
    addBlock(function.start);
    llvm::for_each(library.findBlocks(function), addBlock);
  });
  if (blocks.size() == before)
    return;
  AddressRange text = *library.findSection(".text");
  uintptr_t page = llvm::alignDown(bias + text.start, getpagesize());
  auto *start = reinterpret_cast<uint8_t *>(page);
  // Where the system forbids writing to code, the library has no counters.
  if (mprotect(start, bias + text.start + text.size - page,
               PROT_READ | PROT_WRITE | PROT_EXEC) != 0)
    blocks.resize(before);
  std::ranges::sort(blocks, {}, &Block::start);
  blocks.erase(std::ranges::unique(blocks, {}, &Block::start).begin(),
               blocks.end());
  reached.resize(blocks.size());
  libraries.push_back({std::move(library), bias});
}

SmallVector<const void *> Breakpoints::symbolsOf(size_t counter) const {
  uint8_t *start = blocks[counter].start;
  uint64_t size =
      counter + 1 < blocks.size() ? blocks[counter + 1].start - start : 0;
  SmallVector<const void *> symbols;
  for (const auto &[binary, bias] : libraries)
    symbols.append(binary.findSymbols(
        {reinterpret_cast<uintptr_t>(start) - bias, size}, bias));
  return symbols;
}

void Breakpoints::onTrap(int number, siginfo_t *info, void *context) {
#ifdef __x86_64__
  greg_t &next = static_cast<ucontext_t *>(context)->uc_mcontext.gregs[REG_RIP];
  auto *start = reinterpret_cast<uint8_t *>(next - 1);
  auto block =
      std::ranges::lower_bound(armed->blocks, start, {}, &Block::start);
  if (info->si_code == SI_KERNEL && block != armed->blocks.end() &&
      block->start == start) {
    *start = block->original;
    armed->reached[block - armed->blocks.begin()] = 1;
    --next;
    return;
  }
#endif
  if (armed->displaced.sa_flags & SA_SIGINFO)
    return armed->displaced.sa_sigaction(number, info, context);
  sigaction(number, &armed->displaced, nullptr);
  raise(number);
}

void Breakpoints::arm() {
  if (blocks.empty())
    return;
  if (!std::exchange(armed, this)) {
    struct sigaction action{};
    action.sa_sigaction = onTrap;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    sigaction(SIGTRAP, &action, &displaced);
    for (Block &block : blocks)
      *block.start = breakpoint;
  }
  for (auto counter = reached.begin();
       (counter = std::find(counter, reached.end(), uint8_t(1))) !=
       reached.end();
       ++counter)
    if (Block &block = blocks[counter - reached.begin()];
        ++block.runs < UINT8_MAX)
      *block.start = breakpoint;
}

} // namespace passfuzz
