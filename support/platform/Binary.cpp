//===- Binary.cpp - The functions and blocks of a compiled file -----------===//

#include "support/platform/Binary.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCInstrAnalysis.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/MCTargetOptions.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/TargetSelect.h"

namespace passfuzz {

std::optional<Binary> Binary::open(StringRef path) {
  auto file = llvm::MemoryBuffer::getFile(path, /*IsText=*/false,
                                          /*RequiresNullTerminator=*/false);
  if (!file || !(*file)->getBuffer().starts_with(llvm::ELF::ElfMagic))
    return std::nullopt;
  std::optional<Elf> elf =
      llvm::expectedToOptional(Elf::create((*file)->getBuffer()));
  if (!elf)
    return std::nullopt;
  return Binary(std::move(*file), std::move(*elf));
}

const Binary::Elf::Elf_Shdr *Binary::findHeader(StringRef name) const {
  for (const Elf::Elf_Shdr &section :
       llvm::expectedToOptional(elf.sections()).value_or(Elf::Elf_Shdr_Range()))
    if (llvm::expectedToOptional(elf.getSectionName(section)) == name)
      return &section;
  return nullptr;
}

std::optional<AddressRange> Binary::findSection(StringRef name) const {
  if (const Elf::Elf_Shdr *section = findHeader(name))
    return AddressRange{section->sh_addr, section->sh_size};
  return std::nullopt;
}

bool Binary::usesMlir() const {
  const Elf::Elf_Shdr *names = findHeader(".dynstr");
  return names && file->getBuffer()
                      .substr(names->sh_offset, names->sh_size)
                      .contains("_ZN4mlir");
}

class Binary::Disassembler {
public:
  explicit Disassembler(const llvm::Target &target, const llvm::Triple &triple)
      : registers(target.createMCRegInfo(triple)),
        syntax(target.createMCAsmInfo(*registers, triple, options)),
        subtarget(target.createMCSubtargetInfo(triple, "", "")),
        instructions(target.createMCInstrInfo()),
        analysis(target.createMCInstrAnalysis(instructions.get())),
        context(triple, syntax.get(), registers.get(), subtarget.get()),
        decoder(target.createMCDisassembler(*subtarget, context)) {}

  /// Null unless the host is x86-64.
  static std::unique_ptr<Disassembler> make() {
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetDisassembler();
    llvm::Triple triple("x86_64-unknown-linux-gnu");
    std::string error;
    const llvm::Target *target =
        llvm::TargetRegistry::lookupTarget(triple, error);
    return target ? std::make_unique<Disassembler>(*target, triple) : nullptr;
  }

  /// Where blocks start in `function`, which is at `start`.
  SmallVector<uint64_t> findBlocks(ArrayRef<uint8_t> function,
                                   uint64_t start) const {
    SmallVector<uint64_t> starts, blocks;
    bool followsBranch = false;
    decode(
        function, start,
        [&](const llvm::MCInst &instruction, uint64_t address, uint64_t size) {
          starts.push_back(address);
          // Padding may stand before a block that only a jump table leads to.
          if (instructions->getName(instruction.getOpcode())
                  .starts_with("NOOP"))
            return;
          if (followsBranch)
            blocks.push_back(address);
          followsBranch = analysis->isBranch(instruction) ||
                          analysis->isReturn(instruction);
          if (uint64_t target;
              followsBranch &&
              analysis->evaluateBranch(instruction, address, size, target))
            blocks.push_back(target);
        });
    llvm::erase_if(blocks, [&](uint64_t block) {
      return !llvm::binary_search(starts, block);
    });
    return blocks;
  }

  SmallVector<uint64_t> findData(ArrayRef<uint8_t> block,
                                 uint64_t start) const {
    SmallVector<uint64_t> data;
    decode(
        block, start,
        [&](const llvm::MCInst &instruction, uint64_t address, uint64_t size) {
          if (std::optional<uint64_t> target =
                  analysis->evaluateMemoryOperandAddress(
                      instruction, subtarget.get(), address, size))
            data.push_back(*target);
        });
    return data;
  }

private:
  /// Visits each instruction with its address and its size.
  void decode(ArrayRef<uint8_t> code, uint64_t address,
              function_ref<void(const llvm::MCInst &, uint64_t, uint64_t)>
                  visit) const {
    for (uint64_t size; !code.empty();
         code = code.drop_front(size), address += size) {
      llvm::MCInst instruction;
      if (decoder->getInstruction(instruction, size, code, address,
                                  llvm::nulls()) !=
          llvm::MCDisassembler::Success)
        return;
      visit(instruction, address, size);
    }
  }

  llvm::MCTargetOptions options;
  std::unique_ptr<llvm::MCRegisterInfo> registers;
  std::unique_ptr<llvm::MCAsmInfo> syntax;
  std::unique_ptr<llvm::MCSubtargetInfo> subtarget;
  std::unique_ptr<llvm::MCInstrInfo> instructions;
  std::unique_ptr<llvm::MCInstrAnalysis> analysis;
  llvm::MCContext context;
  std::unique_ptr<llvm::MCDisassembler> decoder;
};

/// It reads the index of the unwinding tables, which stripping leaves in place.
void Binary::forEachFunction(function_ref<void(AddressRange)> visit) const {
  StringRef bytes = file->getBuffer();
  const Elf::Elf_Shdr *index = findHeader(".eh_frame_hdr"),
                      *frames = findHeader(".eh_frame");
  // Version 1 with 32-bit fields, as every linker writes it.
  if (!text || !index || !frames ||
      !bytes.substr(index->sh_offset).starts_with("\x01\x1b\x03\x3b") ||
      elf.getHeader().e_machine != llvm::ELF::EM_X86_64)
    return;
  auto word = [&](uint64_t offset) {
    return offset <= bytes.size() - 4
               ? int32_t(llvm::support::endian::read32le(bytes.data() + offset))
               : 0;
  };
  uint64_t end =
      text->sh_addr + bytes.substr(text->sh_offset, text->sh_size).size();
  constexpr uint64_t headerSize = 12, rowSize = 8, placeOfSize = 12;
  for (uint64_t row = headerSize; row + rowSize <= index->sh_size;
       row += rowSize) {
    uint64_t start = index->sh_addr + word(index->sh_offset + row),
             frame = index->sh_addr + word(index->sh_offset + row + 4);
    uint32_t size =
        word(frame - frames->sh_addr + frames->sh_offset + placeOfSize);
    if (start >= text->sh_addr && start + size <= end)
      visit({start, size});
  }
}

ArrayRef<uint8_t> Binary::bytesOf(AddressRange code) const {
  return llvm::arrayRefFromStringRef(file->getBuffer().substr(
      code.start - text->sh_addr + text->sh_offset, code.size));
}

const Binary::Disassembler *Binary::getDisassembler() const {
  if (!disassembler)
    disassembler = Disassembler::make();
  return disassembler.get();
}

SmallVector<uint64_t> Binary::findBlocks(AddressRange function) const {
  if (!getDisassembler())
    return {};
  return disassembler->findBlocks(bytesOf(function), function.start);
}

/// The size of the `addb $1` or `incb` with this opcode, by which
/// SanitizerCoverage counts; 0 for any other.
static uint64_t sizeOfCounting(uint8_t opcode) {
  return opcode == 0x80 ? 7 : opcode == 0xFE ? 6 : 0;
}

/// Disassembling a whole compiler would take seconds, so it looks at bytes.
std::vector<AddressRange>
Binary::findCountedBlocks(AddressRange counters) const {
  constexpr char relativeToNext = 5;
  std::vector<AddressRange> blocks(counters.size);
  if (!text)
    return blocks;
  StringRef code = llvm::toStringRef(bytesOf({text->sh_addr, text->sh_size}));
  AddressRange *last = nullptr;
  for (size_t at = 0; (at = code.find(relativeToNext, at + 1)) != code.npos &&
                      at + 4 < code.size();) {
    uint64_t start = text->sh_addr + at - 1,
             size = sizeOfCounting(code[at - 1]),
             counter =
                 start + size - counters.start +
                 int32_t(llvm::support::endian::read32le(&code.data()[at + 1]));
    if (size == 0 || counter >= counters.size)
      continue;
    if (last)
      last->size = start - last->start;
    *(last = &blocks[counter]) = {start, 0};
  }
  return blocks;
}

SmallVector<const void *> Binary::findSymbols(AddressRange block,
                                              uintptr_t bias) const {
  constexpr uint64_t longestBlock = 4096;
  SmallVector<const void *> symbols;
  if (!text || block.start - text->sh_addr >= text->sh_size ||
      !getDisassembler())
    return symbols;
  block.size = std::min(block.size, longestBlock);
  for (uint64_t data : disassembler->findData(bytesOf(block), block.start)) {
    auto *place = reinterpret_cast<const void *const *>(bias + data);
    // The address of an exported symbol is loaded from this table.
    bool isInTable = table && data - table->sh_addr < table->sh_size;
    symbols.push_back(isInTable ? *place : place);
  }
  return symbols;
}

} // namespace passfuzz
