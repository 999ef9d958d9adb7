//===- Pipeline.cpp - Pass pipelines and stages, as text ------------------===//

#include "passfuzz/support/Pipeline.h"

#include "support/AnalysisCall.h"

#include "absl/strings/str_replace.h"
#include "llvm/ADT/StringExtras.h"

namespace passfuzz {

constexpr StringLiteral stageNames[] = {"source", "linalg",       "affine",
                                        "scf",    "scf-parallel", "llvm"};

StringRef nameOf(Stage stage) { return stageNames[size_t(stage)]; }

absl::StatusOr<Stage> parseStage(StringRef name) {
  const StringLiteral *found = llvm::find(stageNames, name);
  if (found == std::end(stageNames))
    return badInput("unknown stage '" + name + "': use one of " +
                    llvm::join(ArrayRef(stageNames), ", "));
  return Stage(found - stageNames);
}

std::string PassCall::str() const {
  return options && !options->empty() ? name + "{" + *options + "}" : name;
}

/// The place of the first of `stops` that is outside braces and quotes, the
/// size of `text` if there is none, or npos if a brace or quote is left open.
static size_t findOutside(StringRef text, StringRef stops) {
  int depth = 0;
  char quote = 0;
  for (auto [place, c] : llvm::enumerate(text)) {
    if (quote)
      quote = c == quote ? 0 : quote;
    else if (depth == 0 && stops.contains(c))
      return place;
    else if (c == '"' || c == '\'')
      quote = c;
    else
      depth += (c == '{') - (c == '}');
  }
  return depth || quote ? StringRef::npos : text.size();
}

absl::StatusOr<Pipeline> parsePipeline(StringRef text) {
  auto malformed = [&](const Twine &why) {
    return badInput("malformed pipeline '" + text + "': " + why);
  };
  Pipeline pipeline;
  std::vector<std::string> anchors;
  StringRef rest = text.trim();
  if (rest.empty())
    return malformed("it is empty; 'builtin.module()' runs no pass");
  while (!rest.empty()) {
    size_t end = findOutside(rest, ",()");
    if (end == StringRef::npos)
      return malformed("a brace or quote is not closed");
    StringRef item = rest.take_front(end).trim(),
              delimiter = rest.substr(end, 1);
    rest = rest.substr(end + 1);
    if (delimiter == "(") {
      if (item.empty())
        return malformed("'(' must follow the name of an op");
      anchors.push_back(item.str());
      continue;
    }
    if (!item.empty()) {
      auto [name, options] = item.split('{');
      // People paste passes as mlir-opt's flags.
      PassCall call{name.trim().ltrim('-').str()};
      if (item.contains('{')) {
        if (!options.consume_back("}"))
          return malformed("a comma must follow the options of '" + name + "'");
        call.options = options.trim().str();
      }
      call.anchors = anchors;
      if (!anchors.empty() && anchors.front() == "builtin.module")
        call.anchors.erase(call.anchors.begin());
      pipeline.push_back(std::move(call));
    }
    if (delimiter == ")") {
      if (anchors.empty())
        return malformed("')' closes nothing");
      anchors.pop_back();
    }
  }
  if (!anchors.empty())
    return malformed("'" + anchors.back() + "(' is not closed");
  if (pipeline.empty() &&
      absl::StrReplaceAll(text.str(), {{" ", ""}, {"\n", ""}}) !=
          "builtin.module()")
    return malformed("it names no pass; 'builtin.module()' runs none");
  return pipeline;
}

std::string printPipeline(ArrayRef<PassCall> pipeline) {
  // No tool has a pass for it.
  if (!analysisOf(pipeline).empty())
    pipeline = pipeline.drop_back();
  std::string text = "builtin.module(";
  ArrayRef<std::string> open;
  for (const PassCall &call : pipeline) {
    size_t shared =
        std::ranges::mismatch(open, call.anchors).in1 - open.begin();
    text.append(open.size() - shared, ')');
    if (&call != pipeline.begin())
      text += ',';
    open = call.anchors;
    for (const std::string &anchor : open.drop_front(shared))
      text += anchor + "(";
    text += call.takesSchedule()
                ? PassCall{schedulePass.str(), call.options}.str()
                : call.str();
  }
  return text.append(open.size() + 1, ')');
}

SmallVector<StringRef> splitOptions(const PassCall &call) {
  SmallVector<StringRef> options;
  StringRef rest = call.options ? StringRef(*call.options) : "";
  while (!(rest = rest.ltrim()).empty()) {
    options.push_back(rest.take_front(findOutside(rest, " \t\n")));
    rest = rest.drop_front(options.back().size());
  }
  return options;
}

} // namespace passfuzz
