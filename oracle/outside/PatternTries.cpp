//===- PatternTries.cpp - The patterns that a tool tries ------------------===//

#include "oracle/outside/PatternTries.h"

#include "llvm/ADT/StringExtras.h"

namespace passfuzz {

PassInTool::PassInTool(PassRunner &runner, const PassCall &call,
                       ModuleOp program)
    : runner(runner), pipeline(printPipeline(call)),
      input(runner.outsideTool()->write(program)) {}

Finished PassInTool::run(const Twine &flag) const {
  return runner.outsideTool()->run({flag.str(), "--pass-pipeline=" + pipeline},
                                   input, runner.outsideToolTime);
}

/// `text` is "NAME (%0 = dialect.op ...", and NAME may have parentheses too.
static PatternTry parseTry(StringRef text) {
  size_t split = text.find(" (");
  while (split != StringRef::npos &&
         text.take_front(split).count('<') > text.take_front(split).count('>'))
    split = text.find(" (", split + 1);
  StringRef op = text.substr(split).ltrim(" (");
  StringRef root =
      (op.starts_with("%") ? op.split("= ").second : op)
          .ltrim('"')
          .take_until([](char c) { return StringRef("\" ()").contains(c); });
  // These print without their dialect.
  if (root == "return" || root == "call" || root == "call_indirect")
    return {text.take_front(split).str(), ("func." + root).str(), op.str()};
  return {text.take_front(split).str(), root.str(), op.str()};
}

std::vector<PatternTry> PassInTool::listTries() const {
  Finished logged = run("--log-actions-to=-");
  std::string log = logged.output + logged.errors;
  std::vector<PatternTry> tries;
  for (StringRef line : llvm::split(log, '\n'))
    if (line.contains(" begins ") && line.contains("`apply-pattern"))
      tries.push_back(parseTry(line.split("pattern: ").second));
  return tries;
}

Finished PassInTool::runFirstTries(size_t count) const {
  return run("--mlir-debug-counter=apply-pattern-skip=0,apply-pattern-count=" +
             Twine(count));
}

} // namespace passfuzz
