//===- SourceRuns.cpp - One side of a case, through C ---------------------===//

#include "oracle/jit/SourceRuns.h"

#include "passfuzz/OracleHints.h"
#include "passfuzz/semantics/Aliasing.h"
#include "passfuzz/semantics/Inputs.h"
#include "passfuzz/support/Context.h"
#include "support/Files.h"
#include "support/Process.h"

#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"

#include <csignal>

namespace passfuzz {

const SourceTranslation *findTranslation(ModuleOp module) {
  MLIRContext *context = module.getContext();
  for (const auto &translation : Registry::of(context).all<SourceTranslation>())
    if (context->getLoadedDialect(translation.dialect) &&
        anyOp(module, [&](Operation *op) {
          return op->getName().getDialectNamespace() == translation.dialect;
        }))
      return &translation;
  return nullptr;
}

//===----------------------------------------------------------------------===//
// The frame
//===----------------------------------------------------------------------===//

constexpr StringLiteral head = R"c(#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/types.h>
#ifdef __cplusplus
#include <cmath>
#include <tuple>
#endif
#define main program_main
)c";

constexpr StringLiteral helpers = R"c(#undef main
static void set_bits(void *to, size_t size, uint64_t bits) { memcpy(to, &bits, size); }
static void show_bits(const void *from, size_t size) {
  uint64_t bits = 0;
  memcpy(&bits, from, size);
  printf("%lld\n", (long long)(bits << (64 - 8 * size)) >> (64 - 8 * size));
}
#define show_integer(x) (show_bits(&(x), sizeof(x)), show_bits(&(x), sizeof(x)))
#define show_float(x) (printf("%g\n", (double)(x)), show_bits(&(x), sizeof(x)))
int main(int count, char **words) {
)c";

/// Empty if C has no such type.
static std::string nameInC(Type type) {
  if (auto integer = dyn_cast<IntegerType>(type))
    return integer.getWidth() == 1 ? "bool"
           : llvm::is_contained({8U, 16U, 32U, 64U}, integer.getWidth())
               ? formatv("{0}int{1}_t", integer.isUnsigned() ? "u" : "",
                         integer.getWidth())
                     .str()
               : "";
  return type.isIndex() ? "size_t"
         : type.isF32() ? "float"
         : type.isF64() ? "double"
                        : "";
}

/// "a1[0][2]" for each element of an argument.
static SmallVector<std::string> elementsOf(size_t position,
                                           ArrayRef<int64_t> shape) {
  SmallVector<std::string> names;
  (void)forEachIndex(shape, [&](ArrayRef<int64_t> index) {
    names.push_back(formatv("a{0}", position));
    for (int64_t subscript : index)
      names.back() += formatv("[{0}]", subscript);
    return success();
  });
  return names;
}

static void writeCall(raw_ostream &out, StringRef entry, FunctionType type,
                      const Input &input) {
  auto show = [&](Type element, const Twine &name) {
    out << "    show_" << (element.isFloat() ? "float(" : "integer(") << name
        << ");\n";
  };
  SmallVector<std::string> arguments;
  for (auto [position, argument, value] :
       llvm::enumerate(type.getInputs(), input)) {
    if (size_t first = findFirstAlias(type.getInputs(), input, position);
        first != position) {
      out << formatv("    __auto_type {0} = a{1};\n",
                     arguments.emplace_back(formatv("a{0}", position)), first);
      continue;
    }
    out << "    static " << nameInC(getElementTypeOrSelf(argument)) << " "
        << arguments.emplace_back(formatv("a{0}", position));
    for (int64_t size : value.shape)
      out << "[" << size << "]";
    out << ";\n";
    for (auto [name, element] :
         llvm::zip(elementsOf(position, value.shape), value.elements))
      out << formatv("    set_bits(&{0}, sizeof({0}), {1}u);\n", name,
                     element.toBits(value.type));
  }
  out << (type.getNumResults() ? "    __auto_type r = " : "    ")
      << (entry == "main" ? "program_main" : entry) << "("
      << llvm::join(arguments, ", ") << ");\n";
  for (auto [position, result] : llvm::enumerate(type.getResults()))
    show(result, type.getNumResults() == 1
                     ? "r"
                     : formatv("std::get<{0}>(r)", position).str());
  for (auto [position, argument, value] :
       llvm::enumerate(type.getInputs(), input))
    if (isa<MemRefType>(argument))
      for (const std::string &name : elementsOf(position, value.shape))
        show(getElementTypeOrSelf(argument), name);
}

std::optional<SourceFrame> writeSourceFrame(StringRef entry, FunctionType type,
                                            ArrayRef<Input> inputs,
                                            StringRef firstLine) {
  auto isScalar = [](Type scalar) { return !nameInC(scalar).empty(); };
  auto isArgument = [&](Type argument) {
    auto array = dyn_cast<MemRefType>(argument);
    return array ? array.getRank() > 0 && array.hasStaticShape() &&
                       array.getLayout().isIdentity() &&
                       isScalar(array.getElementType())
                 : isScalar(argument);
  };
  if (!llvm::all_of(type.getInputs(), isArgument) ||
      !llvm::all_of(type.getResults(), isScalar) ||
      !llvm::all_of(entry, [](char c) { return llvm::isAlnum(c) || c == '_'; }))
    return std::nullopt;
  SourceFrame frame{head.str(), helpers.str()};
  llvm::raw_string_ostream out(frame.tail);
  out << "  puts(\"" << firstLine << "\");\n";
  for (auto [number, input] : llvm::enumerate(inputs)) {
    out << "  if (atoi(words[1]) == " << number << ") {\n";
    writeCall(out, entry, type, input);
    out << "  }\n";
  }
  out << "}\n";
  return frame;
}

std::vector<std::string> sourceCompilerFlags(StringRef source) {
  return {"-w",
          "-ffp-contract=off",
          "-fno-exceptions",
          "-fsanitize=signed-integer-overflow,integer-divide-by-zero",
          "-fsanitize=shift,array-bounds",
          "-fsanitize-trap=all",
          "-x",
          source.contains("std::") ? "c++" : "c",
          "-",
          "-lm"};
}

//===----------------------------------------------------------------------===//
// Running
//===----------------------------------------------------------------------===//

static Execution readResults(const Finished &run, ArrayRef<Tensor> like) {
  // That is how the checks for undefined behaviour end it.
  if (run.status != 0)
    return {.trap = Trap{Trap::Signal, SIGILL}};
  Execution execution{like.vec()};
  StringRef rest = StringRef(run.output).split('\n').second, line;
  for (Tensor &result : execution.results) {
    for (Scalar &element : result.elements) {
      std::tie(line, rest) = rest.split('\n').second.split('\n');
      int64_t bits = 0;
      if (line.getAsInteger(10, bits))
        return {.trap = Trap{Trap::BadResult}};
      element = Scalar::fromBits(bits & llvm::maxUIntN(result.type.width),
                                 result.type);
    }
  }
  return execution;
}

/// The program in C, if the passes on the way keep its meaning. Where they do
/// not, that is for a campaign on those passes to report.
static absl::StatusOr<std::string>
translate(Oracle &oracle, const Case &testCase, const OracleOptions &options,
          OwningModule module, const SourceTranslation &translation, Side side,
          const Observations &seen) {
  Pipeline passes = translation.completion(*module);
  for (const PassCall &call : passes) {
    if (std::optional<PassFailure> failure =
            oracle.passes().lower(call, *module, /*verify=*/true)) {
      abandon(module);
      return badInput(failure->pass + ": " + failure->message);
    }
  }
  oracle.progress.enter(Phase::Interpreter);
  for (const InputRuns &input : seen.inputs)
    if (!(side == With && input.transformed && input.transformed->isBroken()) &&
        checkRefinement(*module, testCase.entryPoint(), input.trial,
                        options.limits, /*vscale=*/1)
                .status != Refinement::Holds)
      return badInput("its conversion to " + translation.dialect +
                      " cannot be checked, or changes it");

  oracle.progress.enter(Phase::Codegen);
  FirstError error(oracle.context());
  std::string source;
  llvm::raw_string_ostream out(source);
  if (failed(translation.translate(*module, out)))
    return badInput("it cannot be translated to C: " + error.message);
  return source;
}

void translateAndRun(Oracle &oracle, const Case &testCase,
                     const OracleOptions &options, OwningModule module,
                     const SourceTranslation &translation, Side side,
                     Observations &seen) {
  llvm::scope_exit backToHarness(
      [&] { oracle.progress.enter(Phase::Harness); });
  auto stop = [&](const Twine &obstacle) {
    seen.compilations[side].obstacle = obstacle.str();
  };
  if (!seen.hasReference())
    return stop("only what the interpreter has run is compiled as C");
  // Each input costs a process. Those in doubt come before the others.
  SmallVector<InputRuns *> chosen;
  for (bool holds : {false, true})
    for (InputRuns &input : seen.inputs)
      if (chosen.size() < inputsPerProgram &&
          holds == (!input.transformed ||
                    input.transformed->status == Refinement::Holds))
        chosen.push_back(&input);
  std::vector<Input> inputs;
  for (const InputRuns *input : chosen)
    inputs.push_back(input->trial.input);
  std::optional<SourceFrame> frame =
      writeSourceFrame(testCase.entry, seen.type, inputs, /*firstLine=*/"");
  if (!frame)
    return stop("its signature cannot be written in C");
  absl::StatusOr<std::string> source = translate(
      oracle, testCase, options, std::move(module), translation, side, seen);
  if (!source.ok())
    return stop(messageOf(source.status()));

  ScratchFolder folder;
  std::vector<std::string> command = sourceCompilerFlags(*source);
  command.insert(command.begin(), {joinPath(stockToolFolder(), "clang"), "-o",
                                   folder / "program"});
  Finished compiler = runCommand(command, frame->head + *source + frame->tail,
                                 absl::Seconds(20));
  if (compiler.status != 0)
    return stop("clang does not compile its translation: " +
                StringRef(compiler.errors).split('\n').first);
  for (auto [number, input] :
       llvm::enumerate(llvm::make_pointee_range(chosen))) {
    oracle.progress.enter(Phase::Codegen);
    Finished run = runCommand({folder / "program", std::to_string(number)}, "",
                              std::max(absl::Seconds(1), 5 * options.runTime));
    // The interpreter has seen it end, so the machine may only be busy.
    if (run.timedOut)
      return stop("its translation does not end in time");
    input.compiled[side] = readResults(run, input.trial.reference.results);
    seen.compilations[side].ran = true;
  }
}

} // namespace passfuzz
