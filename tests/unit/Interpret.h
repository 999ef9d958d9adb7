//===- Interpret.h - Running a snippet in the interpreter -------*- C++ -*-===//

#ifndef PASSFUZZ_TESTS_UNIT_INTERPRET_H
#define PASSFUZZ_TESTS_UNIT_INTERPRET_H

#include "dialects/Dialects.h"
#include "passfuzz/generators/Generator.h"
#include "passfuzz/semantics/Reference.h"
#include "passfuzz/support/Context.h"
#include "semantics/Entries.h"

#include "llvm/ADT/StringExtras.h"
#include "gmock/gmock.h"

namespace passfuzz::test {

inline const Registry &registry() {
  static const struct Upstream : Registry {
    Upstream() { passfuzz::dialects::registerUpstream(*this); }
  } shared;
  return shared;
}

inline const Generator &generatorNamed(StringRef name) {
  return **findGenerator(registry(), name);
}

/// One context for all the tests of an executable, since loading one is slow.
inline MLIRContext &context() {
  static const std::unique_ptr<MLIRContext> shared =
      makeContext(test::registry());
  return *shared;
}

/// Parses a program that the test expects to verify.
inline OwningModule parse(const Twine &text) {
  absl::StatusOr<OwningModule> module = parseModule(text.str(), context());
  if (!module.ok())
    llvm::report_fatal_error(messageOf(module.status()) + " in\n" + text,
                             false);
  return std::move(*module);
}

/// Runs a program without arguments. `Fault::op` dangles afterwards.
inline Run run(const Twine &text, const RunOptions &options = {}) {
  OwningModule module = parse(text);
  return interpret(findEntries(*module).front(), {}, options);
}

/// A run's nominal results, as in "1 2 | 0.5 ?", or its fault, as in
/// "undefined: shift amount 37 is outside 0..31".
inline std::string describe(const Run &run) {
  if (run.fault) {
    constexpr const char *kinds[] = {
        "undefined", "out of bounds", "lifetime",  "race", "poison",
        "unwritten", "unsupported",   "undecided", "limit"};
    return kinds[run.fault->kind] + (": " + run.fault->message);
  }
  std::vector<std::string> results;
  for (const Tensor &result : run.results)
    results.push_back(llvm::join(llvm::map_range(result.elements,
                                                 [&](const Scalar &element) {
                                                   return element.str(
                                                       result.type);
                                                 }),
                                 " "));
  return llvm::join(results, " | ");
}

inline std::string evaluate(const Twine &text) { return describe(run(text)); }

} // namespace passfuzz::test

#endif // PASSFUZZ_TESTS_UNIT_INTERPRET_H
