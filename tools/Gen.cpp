//===- Gen.cpp - passfuzz gen ---------------------------------------------===//

#include "mutators/Shrink.h"
#include "passfuzz/generators/Generator.h"
#include "support/Context.h"
#include "support/Files.h"
#include "tools/Command.h"

namespace passfuzz {
namespace {

class GenCommand : public Command {
public:
  GenCommand() : Command("gen", "Write well-typed, defined programs") {}
  absl::StatusOr<Exit> run(Toolchain &toolchain) override;

private:
  cl::opt<std::string> generatorName{
      "generator", cl::sub(sub), cl::value_desc("G"),
      cl::desc("tosa, affine, linalg or vector")};
  cl::opt<uint64_t> seed{
      "seed", cl::sub(sub), cl::value_desc("N"),
      cl::desc("The same seed gives the same programs (default: 0)")};
  cl::opt<unsigned> count{"count", cl::sub(sub), cl::init(1),
                          cl::value_desc("N"),
                          cl::desc("How many (default: 1)")};
  cl::opt<std::string> folder{
      "o", cl::sub(sub), cl::value_desc("DIR"),
      cl::desc("Write a file each here (default: standard output)")};
  cl::opt<bool> json{"json", cl::sub(sub),
                     cl::desc("Print a JSON line per program")};
};

} // namespace

absl::StatusOr<Exit> GenCommand::run(Toolchain &toolchain) {
  if (generatorName.empty())
    return badInput("gen needs --generator tosa, affine, linalg or vector");
  absl::StatusOr<const Generator *> generator =
      findGenerator(toolchain.registry, generatorName);
  if (!generator.ok())
    return generator.status();
  if (absl::Status made =
          folder.empty() ? absl::OkStatus() : makeFolder(folder);
      !made.ok())
    return made;

  constexpr unsigned programsPerContext = 2000;
  Random random(seed);
  std::unique_ptr<MLIRContext> context;
  for (unsigned number = 0; number < count; ++number) {
    if (number % programsPerContext == 0)
      context = makeContext(toolchain.registry);
    // Defined on the inputs that `replay` draws when it is given no seed.
    OwningModule module =
        generate(**generator, *context, random, /*inputSeed=*/0);
    std::string text = printModule(*module);
    llvm::json::Object line{{"generator", (*generator)->name},
                            {"seed", uint64_t(seed)},
                            {"number", number},
                            {"ops", countOps(*module)}};
    if (folder.empty()) {
      line["program"] = text;
    } else {
      std::string path =
          joinPath(folder, formatv("{0}-{1}-{2:D4}.mlir", (*generator)->name,
                                   uint64_t(seed), number));
      if (absl::Status written = writeFile(path, text); !written.ok())
        return written;
      line["file"] = jsonText(path);
    }
    if (json)
      llvm::outs() << llvm::json::Value(std::move(line)) << "\n";
    else if (folder.empty())
      llvm::outs() << (number > 0 ? "\n// -----\n\n" : "") << text;
  }
  return Exit::NoFinding;
}

std::unique_ptr<Command> makeGenCommand() {
  return std::make_unique<GenCommand>();
}

} // namespace passfuzz
