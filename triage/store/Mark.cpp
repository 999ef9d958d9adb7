//===- Mark.cpp - What a person has decided about a finding ---------------===//

#include "triage/store/Mark.h"

#include "triage/store/StoredJson.h"

#include "absl/time/clock.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

namespace passfuzz {

constexpr StringLiteral markFile = "mark.json";
constexpr StringLiteral stateNames[] = {"new",     "reported", "duplicate",
                                        "wontfix", "fixed",    "regression"};

StringRef nameOf(State state) { return stateNames[size_t(state)]; }

std::optional<State> parseState(StringRef name) {
  const StringLiteral *found = llvm::find(stateNames, name);
  return found == std::end(stateNames)
             ? std::nullopt
             : std::optional(State(found - stateNames));
}

std::string Mark::describe() const {
  SmallVector<StringRef> parts = {nameOf(state), url, note};
  llvm::erase(parts, "");
  return llvm::join(parts, ", ");
}

static auto mapMark(Mark &mark) {
  return [&mark](JsonFields &fields) {
    fields.named("state", mark.state, parseState);
    fields.optional("url", mark.url);
    fields.optional("note", mark.note);
    fields.optional("time_us", mark.time);
  };
}

absl::StatusOr<Mark> loadMark(StringRef folder) {
  Mark mark;
  std::string path = joinPath(folder, markFile);
  if (!llvm::sys::fs::exists(path))
    return mark;
  if (absl::Status read = readStoredJson(path, mapMark(mark)); !read.ok())
    return read;
  return mark;
}

absl::Status saveMark(Mark mark, StringRef folder) {
  return writeFile(joinPath(folder, markFile),
                   formatv("{0:2}\n", toStoredJson(mapMark(mark))).str());
}

absl::Status changeState(Mark &mark, State state, StringRef folder) {
  mark.state = state;
  mark.time = absl::ToUnixMicros(absl::Now());
  return saveMark(mark, folder);
}

} // namespace passfuzz
