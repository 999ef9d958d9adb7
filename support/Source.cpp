//===- Source.cpp - Reading programs as people have them ------------------===//

#include "support/Source.h"

#include "passfuzz/Schedule.h"
#include "passfuzz/support/Context.h"
#include "support/Markdown.h"

#include "absl/strings/str_replace.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace passfuzz {

static bool isBytecode(StringRef contents) {
  return mlir::isBytecode(llvm::MemoryBufferRef(contents, ""));
}

bool holdsCode(StringRef text) {
  return llvm::any_of(llvm::split(text, '\n'), [](StringRef line) {
    return !line.trim().empty() && !line.trim().starts_with("//");
  });
}

absl::StatusOr<std::string> decodeSource(StringRef contents, StringRef name) {
  if (isBytecode(contents))
    return contents.str();

  std::string text;
  ArrayRef<char> bytes(contents.data(), contents.size());
  if (!llvm::hasUTF16ByteOrderMark(bytes))
    text = contents;
  else if (!llvm::convertUTF16ToUTF8String(bytes, text))
    return badInput(name + " starts as UTF-16 but is not: save it as UTF-8");
  // Byte-order marks, line ends, and the spaces of mail archives and web pages.
  absl::StrReplaceAll({{"\uFEFF", ""},
                       {"\u200B", ""},
                       {"\r\n", "\n"},
                       {"\r", "\n"},
                       {"\u00A0", " "},
                       {"\u202F", " "},
                       {"\u2007", " "}},
                      &text);
  if (size_t nul = text.find('\0'); nul != std::string::npos)
    return badInput(formatv("{0} is neither text nor MLIR bytecode: byte {1} "
                            "is NUL; if it is UTF-16, save it as UTF-8",
                            name, nul));
  return text;
}

/// Adds the sections of `text`, which has `lines` lines before it in its file.
static void addSections(StringRef text, size_t lines, StringRef marker,
                        std::vector<std::string> &programs) {
  std::string section;
  size_t start = lines;
  auto close = [&] {
    if (holdsCode(section))
      programs.push_back(std::string(start, '\n') + section);
    section.clear();
    start = lines;
  };
  for (StringRef line : llvm::split(text, '\n')) {
    ++lines;
    if (!marker.empty() && line.trim() == marker.trim())
      close();
    else // A lone fence comes along when a program is copied from a tracker.
      (section += line.ltrim().starts_with("```") ? "" : line) += '\n';
  }
  close();
}

absl::StatusOr<std::vector<std::string>>
splitSource(StringRef contents, StringRef name, StringRef marker) {
  absl::StatusOr<std::string> text = decodeSource(contents, name);
  if (!text.ok())
    return text.status();
  if (isBytecode(*text))
    return std::vector{std::move(*text)};

  std::vector<std::string> programs;
  std::vector<CodeBlock> blocks = findMlirBlocks(*text);
  if (blocks.empty())
    addSections(*text, 0, marker, programs);
  for (const CodeBlock &block : blocks)
    addSections(block.text, block.linesBefore, marker, programs);
  if (programs.empty())
    return badInput(name + " holds no program");
  return programs;
}

std::string fileAndLine(Location location) {
  auto place = location->findInstanceOf<FileLineColLoc>();
  return place ? formatv("{0}:{1}", place.getFilename().getValue(),
                         place.getLine())
                     .str()
               : "";
}

/// Bytecode has no brackets to count.
static bool regionsNestTooDeeply(Operation *root) {
  SmallVector<std::pair<Operation *, int>> pending = {{root, 0}};
  while (!pending.empty()) {
    auto [op, depth] = pending.pop_back_val();
    if (depth > maxNesting)
      return true;
    for (Region &region : op->getRegions())
      for (Operation &child : region.getOps())
        pending.emplace_back(&child, depth + 1);
  }
  return false;
}

static absl::Status describe(const FirstError &error, StringRef name) {
  std::string place = error.location ? fileAndLine(*error.location) : "";
  return badInput((place.empty() ? name : place) + ": " + error.message);
}

absl::StatusOr<Program>
loadProgram(StringRef text, StringRef name, MLIRContext &context,
            function_ref<absl::Status(ModuleOp)> respell) {
  bool bytecode = isBytecode(text);
  const Registry &registry = Registry::of(&context);
  for (const TextCheck &entry : registry.all<TextCheck>())
    if (absl::Status status =
            bytecode ? absl::OkStatus() : entry.check(text, name);
        !status.ok())
      return status;

  ParserConfig config(&context, /*verifyAfterParse=*/false);
  SetupReader reader(config);
  Program program;
  absl::Status complaint;
  {
    FirstError error(context);
    // The copy ends in the NUL that the parser needs.
    program.module = parseSourceString<ModuleOp>(text.str(), config, name);
    if (bytecode && program.module && regionsNestTooDeeply(*program.module)) {
      (void)program.module.release(); // Freeing it would recurse as deeply.
      return badInput(formatv("{0}: regions nest deeper than the limit of {1}",
                              name, maxNesting));
    }
    if (program.module && respell)
      if (absl::Status status = respell(*program.module); !status.ok())
        return badInput(name + ": " + messageOf(status));
    if (!program.module || failed(verify(*program.module)))
      complaint = describe(error, name);
  }

  if (!complaint.ok()) {
    if (bytecode || respell)
      return complaint;
    absl::StatusOr<std::optional<Upgraded>> upgraded = std::nullopt;
    for (const Upgrader &entry : registry.all<Upgrader>())
      if (upgraded.ok() && !*upgraded)
        upgraded = entry.upgrade(text, name, context);
    if (!upgraded.ok() || !*upgraded)
      return upgraded.ok() ? complaint : upgraded.status();
    program.module = std::move((*upgraded)->module);
    program.note =
        "upgraded MLIR 19's spelling of " + llvm::join((*upgraded)->ops, ", ");
    FirstError error(context);
    if (failed(verify(*program.module)))
      return describe(error, name);
    // The parser stopped before it came to the resources.
    if (size_t resources = text.rfind("{-#"); resources != StringRef::npos)
      (void)parseSourceString<ModuleOp>(text.substr(resources).str(), config,
                                        name);
  }

  absl::StatusOr<std::optional<Setup>> setup = reader.finish();
  if (!setup.ok())
    return badInput(name + ": " + messageOf(setup.status()));
  program.setup = std::move(*setup);
  if (const Scheduling *scheduling = Scheduling::find(&context))
    program.schedule = scheduling->takeOut(*program.module);
  if (program.setup)
    giveSchedule(program.setup->pipeline, program.schedule);
  return program;
}

} // namespace passfuzz
