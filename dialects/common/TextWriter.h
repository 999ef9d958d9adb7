//===- TextWriter.h - Writing a program as text -----------------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_COMMON_TEXTWRITER_H
#define PASSFUZZ_DIALECTS_COMMON_TEXTWRITER_H

#include "passfuzz/generators/Generator.h"

#include "absl/strings/substitute.h"

namespace passfuzz::dialects::common {

/// For generators whose programs are a frame of tasks, launches or the like
/// around a little arithmetic. It writes the entry function line by line. In a
/// format, `$0` to `$9` stand for the arguments. Values go by their names.
class TextWriter {
public:
  using Name = std::string;

  TextWriter(Policy &policy, Random &random) : policy(policy), random(random) {}

  template <typename... Args>
  void line(const char *format, const Args &...args) {
    body += absl::Substitute(format, args...) + "\n";
  }
  /// Writes an op of one result, and gives that.
  template <typename... Args>
  Name let(const char *format, const Args &...args) {
    Name name = fresh();
    body += name + " = ";
    line(format, args...);
    return name;
  }
  Name fresh() { return "%v" + std::to_string(names++); }

  /// These two are defined at the top of the entry function.
  Name constant(int64_t value, const std::string &type = "index");
  Name argument(const std::string &type);
  void addResult(const Name &value, const std::string &type);

  /// Arithmetic on all of `values`, of an integer type or vectors of one. It is
  /// always defined, and their order shows in the result.
  Name mix(ArrayRef<Name> values, const std::string &type);
  /// Every op that `mix` writes.
  static std::vector<StringRef> mixingOps();

  /// Writes `scf.for ... {`, and gives the induction variable.
  Name openLoop(const Name &trips);

  /// The program, without what nothing uses. Null if it does not parse.
  OwningModule finish(MLIRContext &context) const;

  Policy &policy;
  Random &random;
  /// What stands before the entry function.
  std::string definitions;

private:
  std::string constants, body;
  SmallVector<std::string> arguments, results, resultTypes;
  int names = 0;
};

/// A `Generator::grow` that leaves the work to the generator of loops.
LogicalResult growWithLoops(func::FuncOp entry, Policy &policy, Random &random);

/// Whether `module` has an op of `dialect`.
bool usesDialect(ModuleOp module, StringRef dialect);

} // namespace passfuzz::dialects::common

#endif // PASSFUZZ_DIALECTS_COMMON_TEXTWRITER_H
