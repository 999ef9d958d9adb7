//===- Binary.h - The functions and blocks of a compiled file ---*- C++ -*-===//

#ifndef PASSFUZZ_SUPPORT_PLATFORM_BINARY_H
#define PASSFUZZ_SUPPORT_PLATFORM_BINARY_H

#include "passfuzz/support/Basics.h"
#include "support/platform/Protocol.h"

#include "llvm/Object/ELF.h"
#include "llvm/Support/MemoryBuffer.h"

namespace passfuzz {

/// An ELF file, which may be stripped. Addresses are those of the file.
class Binary {
public:
  static std::optional<Binary> open(StringRef path);

  bool usesMlir() const;
  /// Whether a process adds the address at which it has mapped the file.
  bool isRelocated() const {
    return elf.getHeader().e_type == llvm::ELF::ET_DYN;
  }
  std::optional<AddressRange> findSection(StringRef name) const;

  /// There are none unless the file is for x86-64, the one architecture whose
  /// breakpoints passfuzz knows.
  void forEachFunction(function_ref<void(AddressRange)> visit) const;
  /// Where the blocks of such a function start, but for the first.
  SmallVector<uint64_t> findBlocks(AddressRange function) const;
  /// By byte of `counters`: the code from the instruction that sets it to the
  /// next that sets one. It is empty where no such instruction is found.
  std::vector<AddressRange> findCountedBlocks(AddressRange counters) const;
  /// What the instructions of `block` load or point to, in this process, which
  /// must have loaded the file at `bias`.
  SmallVector<const void *> findSymbols(AddressRange block,
                                        uintptr_t bias) const;

private:
  using Elf = llvm::object::ELF64LEFile;
  class Disassembler;

  Binary(std::unique_ptr<llvm::MemoryBuffer> file, Elf elf)
      : file(std::move(file)), elf(std::move(elf)), text(findHeader(".text")),
        table(findHeader(".got")) {}
  const Elf::Elf_Shdr *findHeader(StringRef name) const;
  ArrayRef<uint8_t> bytesOf(AddressRange code) const;
  /// Null unless the host is x86-64. It is made when it is first needed.
  const Disassembler *getDisassembler() const;

  std::unique_ptr<llvm::MemoryBuffer> file;
  Elf elf;
  const Elf::Elf_Shdr *text, *table;
  mutable std::shared_ptr<Disassembler> disassembler;
};

} // namespace passfuzz

#endif // PASSFUZZ_SUPPORT_PLATFORM_BINARY_H
