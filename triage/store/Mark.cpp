//===- Mark.cpp - What a person has decided about a finding ---------------===//

#include "triage/store/Mark.h"

#include "support/CaseFile.h"
#include "support/Files.h"
#include "triage/store/StoredJson.h"

#include "absl/time/clock.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

namespace passfuzz {

namespace json = llvm::json;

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

absl::StatusOr<Mark> loadMark(StringRef folder) {
  Mark mark;
  std::string path = joinPath(folder, markFile), state;
  if (!llvm::sys::fs::exists(path))
    return mark;
  absl::Status read =
      readStoredJson(path, "mark", [&](json::ObjectMapper &fields) {
        return fields.map("state", state) &&
               fields.mapOptional("url", mark.url) &&
               fields.mapOptional("note", mark.note) &&
               fields.mapOptional("time_us", mark.time);
      });
  if (!read.ok())
    return read;
  if (!parseState(state))
    return badInput(path + ": unknown state '" + state + "'");
  mark.state = *parseState(state);
  return mark;
}

absl::Status saveMark(const Mark &mark, StringRef folder) {
  json::Value value = json::Object{{"format", formatVersion},
                                   {"state", nameOf(mark.state)},
                                   {"url", jsonText(mark.url)},
                                   {"note", jsonText(mark.note)},
                                   {"time_us", mark.time}};
  return writeFile(joinPath(folder, markFile), formatv("{0:2}\n", value).str());
}

absl::Status changeState(Mark &mark, State state, StringRef folder) {
  mark.state = state;
  mark.time = absl::ToUnixMicros(absl::Now());
  return saveMark(mark, folder);
}

} // namespace passfuzz
