//===- Context.cpp - MLIR contexts, parsing and printing ------------------===//

#include "passfuzz/support/Context.h"

#include "support/Source.h"

#include "mlir/Parser/Parser.h"

namespace passfuzz {

namespace {
/// Has no ops. It lets whatever has IR at hand reach the registry.
struct RegistryDialect : Dialect {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(RegistryDialect)

  explicit RegistryDialect(MLIRContext *context)
      : Dialect(getDialectNamespace(), context,
                TypeID::get<RegistryDialect>()) {}
  static StringRef getDialectNamespace() { return "passfuzz_registry"; }

  const Registry *registry = nullptr;
  bool *hasAbandoned = nullptr;
};
} // namespace

const Registry &Registry::of(MLIRContext *context) {
  return *context->getLoadedDialect<RegistryDialect>()->registry;
}

void abandon(OwningModule &module) {
  MLIRContext *context = module.release().getContext();
  if (bool *flag = context->getLoadedDialect<RegistryDialect>()->hasAbandoned)
    *flag = true;
}

void watchAbandoning(MLIRContext &context, bool &flag) {
  context.getLoadedDialect<RegistryDialect>()->hasAbandoned = &flag;
}

std::unique_ptr<MLIRContext> makeContext(const Registry &registry) {
  auto context = std::make_unique<MLIRContext>(
      registry.dialects, MLIRContext::Threading::DISABLED);
  context->printOpOnDiagnostic(false);
  context->allowUnregisteredDialects(
      !registry.all<AllowsUnregisteredDialects>().empty());
  context->getDiagEngine().registerHandler([](Diagnostic &) {});
  context->getOrLoadDialect<RegistryDialect>()->registry = &registry;
  for (const LoadedDialect &dialect : registry.all<LoadedDialect>())
    context->getOrLoadDialect(dialect.name);
  return context;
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

} // namespace passfuzz
