//===- OptTool.cpp - Running passes in an mlir-opt-like binary ------------===//

#include "oracle/outside/OptTool.h"

#include "compat/OtherVersion.h"
#include "oracle/outside/ToolErrors.h"
#include "oracle/verdict/Compare.h"
#include "passfuzz/Schedule.h"
#include "support/Source.h"
#include "support/platform/ForkServer.h"

#include "absl/strings/match.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"

#include <fstream>
#include <unistd.h>

namespace passfuzz {

constexpr absl::Duration readingTime = absl::Seconds(20);

static std::string flagFor(ArrayRef<PassCall> passes) {
  return "--pass-pipeline=" + printPipeline(passes);
}

OptTool::OptTool(const Toolchain &toolchain, MLIRContext &context)
    : toolchain(toolchain), context(context),
      isScript(std::ifstream(toolchain.optTool).get() == '#') {}

OptTool::~OptTool() = default;

std::vector<std::string>
OptTool::commandWith(ArrayRef<std::string> flags) const {
  // For the last, see `namedStack`.
  std::vector<std::string> command = {
      toolchain.optTool, "--mlir-disable-threading", "--mlir-print-op-generic",
      "--disable-symbolication"};
  // Printing an op that a pass has broken may end the tool.
  if (toolchain.toolHasOption("mlir-print-op-on-diagnostic"))
    command.push_back("--mlir-print-op-on-diagnostic=false");
  llvm::append_range(command, toolchain.pluginFlags);
  llvm::append_range(command, toolchain.testFlags);
  llvm::append_range(command, flags);
  return command;
}

ForkServer *OptTool::findServer(ArrayRef<std::string> flags, bool observed) {
  constexpr size_t mostServers = 6;
  if (std::exchange(owner, getpid()) != getpid() && !forksShareServers)
    servers.clear();
  if (!attachable.ok())
    return nullptr;
  std::vector<std::string> command =
      commandWith(isScript ? flags : ArrayRef<std::string>());
  auto found = llvm::find_if(servers, [&](const Server &server) {
    return server.observed == observed && server.command == command;
  });
  if (found != servers.end()) {
    servers.splice(servers.begin(), servers, found);
    return found->process.get();
  }
  absl::StatusOr<std::unique_ptr<ForkServer>> started =
      ForkServer::start(command, observed);
  if (!(attachable = started.status()).ok())
    return nullptr;
  if (servers.size() == mostServers)
    servers.pop_back();
  servers.push_front({std::move(command), observed, std::move(*started)});
  return servers.front().process.get();
}

absl::Status OptTool::attach() {
  // A fork leaves without the destructors of globals, which a tool may need in
  // order to write its output.
  bool hasServers =
      (owner == getpid() || forksShareServers) && !servers.empty();
  if (attachable.ok() && !hasServers && findServer({}, /*observed=*/false) &&
      !StringRef(run({}, "", readingTime).output).contains("module"))
    attachable = badInput("its forks write nothing");
  return attachable;
}

void OptTool::startForSandbox() {
  forksShareServers = true;
  if (attach().ok() && onEdge)
    findServer({}, /*observed=*/true);
}

std::vector<std::string> OptTool::binaries() {
  ForkServer *server = findServer({}, /*observed=*/false);
  if (!server)
    return {toolchain.optTool};
  std::vector<std::string> paths;
  for (MappedFile &file : findMlirBinaries(server->id()))
    paths.push_back(std::move(file.path));
  return paths;
}

Finished OptTool::run(ArrayRef<std::string> flags, StringRef input,
                      absl::Duration limit, bool observed) {
  observed &= bool(onEdge);
  if (ForkServer *server =
          attach().ok() ? findServer(flags, observed) : nullptr) {
    // A pass may print to standard output, so the program goes elsewhere.
    std::vector<std::string> words = {"-o", ForkServer::resultFile.str()};
    if (!isScript)
      llvm::append_range(words, flags);
    if (std::optional<Finished> finished =
            server->run(words, input, limit, onEdge)) {
      finished->errors += std::exchange(finished->output, server->result());
      return *finished;
    }
    servers.pop_front();
  }
  return runCommand(commandWith(flags), input, limit);
}

bool OptTool::mayKnowDialect(StringRef name) {
  if (!dialects) {
    Finished listing = run({"--show-dialects"}, "", readingTime);
    std::string text = listing.output + listing.errors;
    SmallVector<StringRef> names;
    llvm::SplitString(StringRef(text).split(':').second, names, ", \n");
    dialects.emplace(llvm::from_range, names);
  }
  return dialects->empty() || dialects->contains(name);
}

std::string OptTool::write(ModuleOp module) const {
  return compat::printForVersion(module, toolchain.majorVersion()) + "\n";
}

absl::StatusOr<Program> OptTool::parseProgram(StringRef output,
                                              MLIRContext &into) const {
  return compat::loadFromVersion(output, "its output", toolchain.majorVersion(),
                                 into);
}

absl::StatusOr<OwningModule> OptTool::parseOutput(StringRef output) const {
  absl::StatusOr<Program> program = parseProgram(output, context);
  if (!program.ok())
    return program.status();
  return std::move(program->module);
}

absl::StatusOr<Program> OptTool::read(StringRef text, StringRef name,
                                      MLIRContext &into) {
  Finished parse = run({}, text, readingTime);
  // Tests use unregistered ops to make values and to keep them alive.
  if (StringRef(parse.errors).contains("allow-unregistered-dialect"))
    parse = run({"--allow-unregistered-dialect"}, text, readingTime);
  if (parse.status == 0) {
    absl::StatusOr<Program> program = parseProgram(parse.output, into);
    if (!program.ok())
      return absl::UnimplementedError(
          (name + ": the tool reads it, but passfuzz cannot read " +
           messageOf(program.status()))
              .str());
    return program;
  }
  StringRef line = StringRef(parse.errors)
                       .split("<stdin>:")
                       .second.take_while(llvm::isDigit);
  return badInput(
      name + (line.empty() ? "" : ":") + line + ": " +
      (parse.status == 1 ? firstError(parse.errors) : "the tool dies on it"));
}

void OptTool::runAhead(ArrayRef<PassCall> passes,
                       ArrayRef<OwningModule> modules, absl::Duration limit) {
  if (attach().ok())
    return;
  std::vector<std::string> programs;
  for (const OwningModule &module : modules)
    programs.push_back(write(*module));
  constexpr StringLiteral marker = "// -----\n";
  std::string flag = flagFor(passes);
  Finished batch =
      run({"--split-input-file", flag}, llvm::join(programs, marker), limit);
  SmallVector<StringRef> outputs;
  StringRef(batch.output).split(outputs, marker);
  if ((batch.status != 0 && batch.status != 1) ||
      outputs.size() != programs.size() ||
      !findFatalError(batch.errors).empty())
    return;
  for (auto [program, output] : llvm::zip_equal(programs, outputs))
    if (!output.trim().empty())
      outputsAhead[flag + program] = output;
}

/// Tells ops apart by what another version of MLIR may lack.
static size_t kindOf(Operation *op) {
  llvm::hash_code kind =
      llvm::hash_combine(op->getName(), op->getNumOperands());
  for (NamedAttribute attribute : op->getAttrDictionary()) {
    Attribute value = attribute.getValue();
    bool isData = !isa<BoolAttr>(value) &&
                  isa<TypedAttr, TypeAttr, DenseArrayAttr, AffineMapAttr,
                      ArrayAttr, IntegerSetAttr>(value);
    kind = llvm::hash_combine(kind, attribute.getName(),
                              isData ? Attribute() : value);
  }
  return kind;
}

bool OptTool::canRead(ModuleOp module) {
  if (toolchain.majorVersion() == LLVM_VERSION_MAJOR)
    return true;
  constexpr double mostFailures = 2;
  auto check = [&](Operation *op) {
    size_t kind = kindOf(op);
    return failuresToCross.lookup(kind) >= mostFailures &&
                   !kindsThatCross.contains(kind)
               ? WalkResult::interrupt()
               : WalkResult::advance();
  };
  return !module.walk(check).wasInterrupted() &&
         checkRoundTrip(module, write(module), readingTime).ok();
}

/// Another version drops in silence the properties that it does not know, and
/// the pass would be blamed for that.
absl::Status OptTool::checkRoundTrip(ModuleOp module, StringRef text,
                                     absl::Duration limit) {
  SmallVector<size_t> kinds;
  bool hasToolsOwnOps = false;
  module.walk([&](Operation *op) {
    hasToolsOwnOps |= !op->isRegistered();
    if (size_t kind = kindOf(op); !kindsThatCross.contains(kind))
      kinds.push_back(kind);
  });
  // Such a program is judged only by what the tool makes of it, on both sides.
  if (kinds.empty() || hasToolsOwnOps)
    return absl::OkStatus();
  for (size_t kind : kinds)
    failuresToCross[kind] += 1.0 / kinds.size();
  Finished echo = run({}, text, limit);
  if (echo.status != 0)
    return badInput(unreadable + firstError(echo.errors));
  absl::StatusOr<Program> returned = parseProgram(echo.output, context);
  if (!returned.ok())
    return badInput("cannot read " + messageOf(returned.status()));
  OwningModule sent = module.clone();
  if (Scheduling::find(&context)->takeOut(*sent) != returned->schedule ||
      structuralHash(*sent) != structuralHash(*returned->module))
    return badInput("the tool changes the program just by reading it");
  kindsThatCross.insert_range(kinds);
  return absl::OkStatus();
}

/// The errors of a crash like `failed`, with the names of its frames. Naming
/// them takes as long as a hundred runs, so it is done once for each stack.
std::string OptTool::namedStack(ArrayRef<PassCall> passes, StringRef input,
                                const Finished &failed, absl::Duration limit) {
  std::string key = unnamedStackKey(failed.errors);
  if (key.empty())
    return failed.errors;
  key = '\0' + key + '\0';
  std::string known = namedStacks.contents();
  if (StringRef rest = StringRef(known).split(key).second; !rest.empty())
    return rest.split('\0').first.str();
  Finished again = run({"--disable-symbolication=false", flagFor(passes)},
                       input, limit + readingTime);
  const std::string &named = StringRef(again.errors).contains("Stack dump")
                                 ? again.errors
                                 : failed.errors;
  namedStacks.refill(known + key + named);
  return named;
}

/// The tool exits with 1 alike on a program that it cannot read, a decline, IR
/// that does not verify and a sanitizer's report.
PassFailure OptTool::explain(ArrayRef<PassCall> passes, StringRef input,
                             const Finished &failed, absl::Duration limit) {
  auto fail = [&](PassFailure::Kind kind, const Twine &message,
                  PassFailure::Detail detail = PassFailure::None,
                  std::string frame = "") {
    return PassFailure{.kind = kind,
                       .pass = passes.empty() ? "the tool" : passes.back().name,
                       .message = message.str(),
                       .frame = std::move(frame),
                       .detail = detail};
  };
  if (Finished parse = passes.empty() ? failed : run({}, input, limit);
      parse.status != 0)
    return fail(PassFailure::Foreign, unreadable + firstError(parse.errors),
                PassFailure::Unreadable);
  for (size_t count = 1; count < passes.size(); ++count)
    if (Finished part = run(flagFor(passes.take_front(count)), input, limit);
        part.status != 0)
      return explain(passes.take_front(count), input, part, limit);

  StringRef errors = failed.errors;
  // Naming the frames of a crash can take long.
  if (failed.timedOut && !errors.contains("Stack dump"))
    return fail(PassFailure::TimedOut,
                "runs for more than " + absl::FormatDuration(limit),
                PassFailure::TooSlow);
  std::string fatal = findFatalError(errors);
  if (failed.status != 1 || !fatal.empty()) {
    std::string stack = namedStack(passes, input, failed, limit);
    if (absl::StrContains(stack, "mlir::verify(") ||
        absl::StrContains(stack, "OperationVerifier"))
      return fail(PassFailure::InvalidIR, "the verifier dies on it",
                  PassFailure::VerifierDies);
    std::string frame = findTellingFrame(stack);
    std::string cause =
        fatal + (fatal.empty() || frame.empty() ? "" : " in ") + frame;
    return fail(PassFailure::Crashed,
                "dies in the outside tool" +
                    (cause.empty() ? "" : ": " + cause),
                PassFailure::None, cause);
  }
  if (errors.contains("failed to add") || errors.contains("registered pass"))
    return fail(PassFailure::Foreign, firstError(errors));
  // A decline fails with the verifier off too, and in the same words.
  Finished unverified =
      run({"--verify-each=false", flagFor(passes)}, input, limit);
  return fail(unverified.status == 1 && !unverified.timedOut &&
                      firstError(unverified.errors) == firstError(errors) &&
                      unverified.output.empty()
                  ? PassFailure::Declined
                  : PassFailure::InvalidIR,
              firstError(errors));
}

std::optional<PassFailure> OptTool::runPasses(ArrayRef<PassCall> passes,
                                              OwningModule &module,
                                              absl::Duration limit,
                                              bool underTest) {
  auto foreign = [&](const Twine &message) {
    return PassFailure{PassFailure::Foreign,
                       passes.empty() ? "the tool" : passes.back().name,
                       message.str()};
  };
  std::string text = write(*module);
  if (underTest && toolchain.majorVersion() != LLVM_VERSION_MAJOR)
    if (absl::Status crosses = checkRoundTrip(*module, text, limit);
        !crosses.ok())
      return foreign(messageOf(crosses));

  std::string flag = flagFor(passes);
  Finished finished{.status = 0};
  if (auto ahead = outputsAhead.find(flag + text);
      ahead != outputsAhead.end()) {
    finished.output = std::move(ahead->second);
    outputsAhead.erase(ahead);
  } else {
    finished = run(flag, text, limit, /*observed=*/underTest);
  }
  // UndefinedBehaviorSanitizer reports and goes on.
  if (finished.status != 0 ||
      StringRef(finished.errors).contains(": runtime error: "))
    return explain(passes, text, finished, limit);

  absl::StatusOr<OwningModule> output = parseOutput(finished.output);
  if (output.ok()) {
    module = std::move(*output);
    return std::nullopt;
  }
  // The verifier overlooks some faults that the parser does not. Without a
  // server, the output may also hold what a pass has printed.
  if (attachable.ok() && !passes.empty())
    if (Finished again = run({}, finished.output, limit);
        again.status == 1 && !StringRef(again.errors).contains("unregistered"))
      return PassFailure{PassFailure::InvalidIR, passes.back().name,
                         firstError(again.errors)};
  return foreign("cannot read " + messageOf(output.status()));
}

} // namespace passfuzz
