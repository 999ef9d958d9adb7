//===- ToolCoverage.cpp - Feedback from a tool as it was built ------------===//

#include "support/platform/ToolCoverage.h"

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
#include "llvm/Object/ELF.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Support/xxhash.h"

namespace passfuzz {

using Elf = llvm::object::ELF64LEFile;

static std::unique_ptr<llvm::MemoryBuffer> mapFile(const Twine &path) {
  auto buffer = llvm::MemoryBuffer::getFile(path, /*IsText=*/false,
                                            /*RequiresNullTerminator=*/false);
  return buffer ? std::move(*buffer) : nullptr;
}

static const Elf::Elf_Shdr *findSection(const Elf &elf, StringRef name) {
  for (const Elf::Elf_Shdr &section :
       llvm::expectedToOptional(elf.sections()).value_or(Elf::Elf_Shdr_Range()))
    if (llvm::expectedToOptional(elf.getSectionName(section)) == name)
      return &section;
  return nullptr;
}

static bool usesMlir(StringRef path) {
  std::unique_ptr<llvm::MemoryBuffer> file = mapFile(path);
  if (!file || !file->getBuffer().starts_with(llvm::ELF::ElfMagic))
    return false;
  std::optional<Elf> elf =
      llvm::expectedToOptional(Elf::create(file->getBuffer()));
  const Elf::Elf_Shdr *names = elf ? findSection(*elf, ".dynstr") : nullptr;
  return names && file->getBuffer()
                      .substr(names->sh_offset, names->sh_size)
                      .contains("_ZN4mlir");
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
struct ToolCoverage::Binary {
  std::unique_ptr<llvm::MemoryBuffer> file;
  /// What the process adds to each address.
  uint64_t bias;
  /// Its counters, or else its code.
  AddressRange watched;
  ArrayRef<uint8_t> code;
  /// The size of each function that has yet to run.
  DenseMap<uint64_t, uint32_t> functions{0};
};

class ToolCoverage::Disassembler {
public:
  explicit Disassembler(const llvm::Target &target, const llvm::Triple &triple)
      : registers(target.createMCRegInfo(triple)),
        syntax(target.createMCAsmInfo(*registers, triple, options)),
        subtarget(target.createMCSubtargetInfo(triple, "", "")),
        instructions(target.createMCInstrInfo()),
        analysis(target.createMCInstrAnalysis(instructions.get())),
        context(triple, syntax.get(), registers.get(), subtarget.get()),
        decoder(target.createMCDisassembler(*subtarget, context)) {}

  /// Null unless the host is x86-64, the one whose breakpoints Preload.c knows.
  static std::unique_ptr<Disassembler> make() {
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetDisassembler();
    llvm::Triple triple("x86_64-unknown-linux-gnu");
    std::string error;
    const llvm::Target *target =
        llvm::TargetRegistry::lookupTarget(triple, error);
    return target ? std::make_unique<Disassembler>(*target, triple) : nullptr;
  }

  /// Where blocks start in `function`, which is at `address`.
  SmallVector<uint64_t> findBlocks(ArrayRef<uint8_t> function,
                                   uint64_t address) const {
    SmallVector<uint64_t> starts, blocks;
    bool followsBranch = false;
    for (uint64_t size; !function.empty();
         function = function.drop_front(size), address += size) {
      llvm::MCInst instruction;
      if (decoder->getInstruction(instruction, size, function, address,
                                  llvm::nulls()) !=
          llvm::MCDisassembler::Success)
        break;
      starts.push_back(address);
      // Padding may stand before a block that only a jump table leads to.
      if (instructions->getName(instruction.getOpcode()).starts_with("NOOP"))
        continue;
      if (followsBranch)
        blocks.push_back(address);
      followsBranch =
          analysis->isBranch(instruction) || analysis->isReturn(instruction);
      if (uint64_t target;
          followsBranch &&
          analysis->evaluateBranch(instruction, address, size, target))
        blocks.push_back(target);
    }
    llvm::erase_if(blocks, [&](uint64_t block) {
      return !llvm::binary_search(starts, block);
    });
    return blocks;
  }

private:
  llvm::MCTargetOptions options;
  std::unique_ptr<llvm::MCRegisterInfo> registers;
  std::unique_ptr<llvm::MCAsmInfo> syntax;
  std::unique_ptr<llvm::MCSubtargetInfo> subtarget;
  std::unique_ptr<llvm::MCInstrInfo> instructions;
  std::unique_ptr<llvm::MCInstrAnalysis> analysis;
  llvm::MCContext context;
  std::unique_ptr<llvm::MCDisassembler> decoder;
};

/// Calls `visit` with each function in the index of the unwinding tables, which
/// stripping leaves in place.
static void forEachFunction(const Elf &elf, StringRef file,
                            function_ref<void(uint64_t, uint32_t size)> visit) {
  const Elf::Elf_Shdr *index = findSection(elf, ".eh_frame_hdr"),
                      *frames = findSection(elf, ".eh_frame");
  // Version 1 with 32-bit fields, as every linker writes it.
  if (!index || !frames ||
      !file.substr(index->sh_offset).starts_with("\x01\x1b\x03\x3b"))
    return;
  auto word = [&](uint64_t offset) {
    return offset <= file.size() - 4
               ? int32_t(llvm::support::endian::read32le(file.data() + offset))
               : 0;
  };
  constexpr uint64_t headerSize = 12, rowSize = 8, placeOfSize = 12;
  for (uint64_t row = headerSize; row + rowSize <= index->sh_size;
       row += rowSize) {
    uint64_t frame = index->sh_addr + word(index->sh_offset + row + 4);
    visit(index->sh_addr + word(index->sh_offset + row),
          word(frame - frames->sh_addr + frames->sh_offset + placeOfSize));
  }
}

void ToolCoverage::want(uint64_t address) {
  if (state.wantedCount < std::size(state.wanted))
    state.wanted[state.wantedCount++] = address;
}

void ToolCoverage::watch(const MappedFile &mapped) {
  std::unique_ptr<llvm::MemoryBuffer> file = mapFile(mapped.path);
  StringRef bytes = file ? file->getBuffer() : "";
  std::optional<Elf> elf = llvm::expectedToOptional(Elf::create(bytes));
  if (!elf || binaries.size() == PASSFUZZ_MOST_RANGES)
    return;
  Binary binary{std::move(file), elf->getHeader().e_type == llvm::ELF::ET_DYN
                                     ? mapped.start
                                     : 0};

  const Elf::Elf_Shdr *counters = findSection(*elf, "__sancov_cntrs"),
                      *section =
                          counters ? counters : findSection(*elf, ".text");
  if (!section || (!counters && (!disassembler || elf->getHeader().e_machine !=
                                                      llvm::ELF::EM_X86_64)))
    return;
  binary.watched = {section->sh_addr, section->sh_size};
  (counters ? state.counters[state.countersCount++]
            : state.code[state.codeCount++]) = {binary.bias + section->sh_addr,
                                                section->sh_size};
  if (!counters) {
    binary.code = llvm::arrayRefFromStringRef(
        bytes.substr(section->sh_offset, section->sh_size));
    forEachFunction(*elf, bytes, [&](uint64_t start, uint32_t size) {
      if (start < section->sh_addr ||
          start + size > section->sh_addr + binary.code.size())
        return;
      binary.functions[start] = size;
      want(binary.bias + start);
    });
  }
  binaries.push_back(std::move(binary));
}

ToolCoverage::ToolCoverage(pid_t server, ForkServerState &state)
    : state(state), disassembler(Disassembler::make()) {
  for (const MappedFile &file : findMlirBinaries(server))
    watch(file);
}

ToolCoverage::~ToolCoverage() = default;

void ToolCoverage::collect(function_ref<void(uint32_t)> onEdge) {
  for (uint64_t reached : ArrayRef(state.reached, state.reachedCount)) {
    for (Binary &binary : binaries) {
      uint64_t address = reached - binary.bias,
               offset = address - binary.watched.start;
      if (offset >= binary.watched.size)
        continue;
      uint64_t key[] = {binary.watched.size, offset};
      onEdge(llvm::xxh3_64bits(
          StringRef(reinterpret_cast<char *>(key), sizeof(key))));
      if (uint32_t size = binary.functions.lookup(address)) {
        binary.functions.erase(address);
        for (uint64_t block :
             disassembler->findBlocks(binary.code.slice(offset, size), address))
          want(binary.bias + block);
      }
    }
  }
}

} // namespace passfuzz
