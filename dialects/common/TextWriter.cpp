//===- TextWriter.cpp - Writing a program as text -------------------------===//

#include "dialects/common/TextWriter.h"

#include "passfuzz/OracleHints.h"
#include "passfuzz/generators/Sweep.h"
#include "passfuzz/support/Context.h"

#include "llvm/ADT/StringExtras.h"

namespace passfuzz::dialects::common {

using Name = TextWriter::Name;

Name TextWriter::constant(int64_t value, const std::string &type) {
  Name name = fresh();
  StringRef element = StringRef(type).rtrim('>');
  std::string number = std::to_string(value);
  if (element.ends_with("f32") || element.ends_with("f64"))
    number += ".0";
  constants += absl::Substitute(
      "$0 = arith.constant $1 : $2\n", name,
      element == type ? number : "dense<" + number + ">", type);
  return name;
}

Name TextWriter::argument(const std::string &type) {
  Name name = fresh();
  arguments.push_back(name + ": " + type);
  return name;
}

void TextWriter::addResult(const Name &value, const std::string &type) {
  results.push_back(value);
  resultTypes.push_back(type);
}

Name TextWriter::mix(ArrayRef<Name> values, const std::string &type) {
  Name state = values.front();
  if (values.size() == 1 || random.chance(0.3))
    state = let("arith.muli $0, $1 : $2", state,
                constant(random.pick({3, 5, -7}), type), type);
  for (const Name &value : values.drop_front())
    state = let("arith.$0 $1, $2 : $3", random.pick({"addi", "subi", "xori"}),
                state, value, type);
  return state;
}

std::vector<StringRef> TextWriter::mixingOps() {
  return {"arith.constant", "arith.addi", "arith.subi", "arith.muli",
          "arith.xori"};
}

Name TextWriter::openLoop(const Name &trips) {
  Name counter = fresh();
  line("scf.for $0 = $1 to $2 step $3 {", counter, constant(0), trips,
       constant(1));
  return counter;
}

/// Erases what nothing uses, and keeps one of each constant.
static void sweep(ModuleOp module, func::FuncOp entry) {
  DenseMap<Attribute, Value> constants;
  for (auto constant : entry.getOps<arith::ConstantOp>())
    if (auto [first, isNew] =
            constants.try_emplace(constant.getValue(), constant);
        !isNew)
      constant.replaceAllUsesWith(first->second);
  eraseDeadOpsAndArguments(module, entry);
}

OwningModule TextWriter::finish(MLIRContext &context) const {
  std::string types = llvm::join(resultTypes, ", ");
  absl::StatusOr<OwningModule> module = parseModule(
      absl::Substitute(
          "$0func.func @$1($2) -> ($3) {\n$4$5return $6$7\n}", definitions,
          entryName.str(), llvm::join(arguments, ", "), types, constants, body,
          llvm::join(results, ", "), types.empty() ? "" : " : " + types),
      context);
  if (!module.ok())
    return nullptr;
  sweep(**module, (*module)->lookupSymbol<func::FuncOp>(entryName));
  return std::move(*module);
}

LogicalResult growWithLoops(func::FuncOp entry, Policy &policy,
                            Random &random) {
  return (*findGenerator(Registry::of(entry.getContext()), "affine"))
      ->grow(entry, policy, random);
}

bool usesDialect(ModuleOp module, StringRef dialect) {
  return anyOp(module, [&](Operation *op) {
    return op->getName().getDialectNamespace() == dialect;
  });
}

} // namespace passfuzz::dialects::common
