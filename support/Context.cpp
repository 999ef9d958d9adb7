//===- Context.cpp - MLIR contexts, parsing and printing ------------------===//

#include "support/Context.h"

#include "mlir/IR/Verifier.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"

namespace passfuzz {

void registerUpstreamDialects(DialectRegistry &registry) {
  registerAllDialects(registry);
  registerAllExtensions(registry);
  registerBuiltinDialectTranslation(registry);
  registerLLVMDialectTranslation(registry);
}

std::unique_ptr<MLIRContext> makeContext(const DialectRegistry &registry) {
  auto context =
      std::make_unique<MLIRContext>(registry, MLIRContext::Threading::DISABLED);
  context->printOpOnDiagnostic(false);
  context->getDiagEngine().registerHandler([](Diagnostic &) {});
  for (StringRef name : {"affine", "arith", "bufferization", "cf", "func",
                         "index", "linalg", "llvm", "math", "memref",
                         "ml_program", "scf", "tensor", "tosa", "ub", "vector"})
    context->getOrLoadDialect(name);
  return context;
}

std::unique_ptr<MLIRContext> makeContext() {
  DialectRegistry registry;
  registerUpstreamDialects(registry);
  return makeContext(registry);
}

FirstError::FirstError(MLIRContext &context)
    : ScopedDiagnosticHandler(&context) {
  setHandler([this](Diagnostic &diagnostic) {
    if (diagnostic.getSeverity() == DiagnosticSeverity::Error && !location) {
      message = diagnostic.str();
      location = diagnostic.getLocation();
    }
  });
}

absl::StatusOr<OwningModule> parseModule(StringRef text, MLIRContext &context) {
  FirstError error(context);
  // The copy ends in the NUL that the parser needs.
  OwningModule module =
      parseSourceString<ModuleOp>(text.str(), ParserConfig(&context), "case");
  if (!module)
    return badInput(error.message);
  return module;
}

std::string printModule(ModuleOp module) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  OpPrintingFlags flags = OpPrintingFlags().assumeVerified();
  module.print(stream, flags);
  if (!StringRef(text).ends_with("\n"))
    text += '\n';

  // Aliases stand before the module and resources after it.
  constexpr StringLiteral opening = "module {\n", closing = "\n}\n";
  size_t start = StringRef(text).starts_with(opening)
                     ? 0
                     : text.find(("\n" + opening).str());
  if (start == std::string::npos || !module.getOps<ModuleOp>().empty())
    return text;
  auto [aliases, rest] = StringRef(text).split(opening);
  if (rest.starts_with("}"))
    return text;
  auto [body, resources] = rest.split(closing);
  std::string bare = aliases.str();
  for (StringRef line : llvm::split(body, '\n')) {
    line.consume_front("  ");
    bare += line;
    bare += '\n';
  }
  return bare + resources.str();
}

absl::Status verifyModule(Operation *op) {
  FirstError error(*op->getContext());
  return succeeded(verify(op)) ? absl::OkStatus() : badInput(error.message);
}

} // namespace passfuzz
