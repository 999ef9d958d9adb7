//===- Mark.h - What a person has decided about a finding -------*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_STORE_MARK_H
#define PASSFUZZ_TRIAGE_STORE_MARK_H

#include "passfuzz/support/Basics.h"

namespace passfuzz {

enum class State : uint8_t {
  New,
  Reported,
  Duplicate,
  WontFix,
  Fixed,
  /// It was marked fixed, and a campaign has found it again.
  Regression,
};
StringRef nameOf(State state);
std::optional<State> parseState(StringRef name);

/// The contents of a finding's mark.json. It is a file of its own, so that a
/// running campaign, which rewrites finding.json, cannot undo a mark.
struct Mark {
  State state = State::New;
  std::string url, note;
  /// Microseconds since 1970; 0 if it was never marked.
  int64_t time = 0;

  /// "reported, https://..., a note".
  std::string describe() const;

  /// Whether it still waits for someone to look at it.
  bool isOpen() const {
    return state == State::New || state == State::Regression;
  }
};

inline auto fieldsOf(Mark &m) {
  return std::tie(m.state, m.url, m.note, m.time);
}

/// The default mark if the finding in `folder` has none.
absl::StatusOr<Mark> loadMark(StringRef folder);
absl::Status saveMark(Mark mark, StringRef folder);

/// Sets the state and the time of `mark`, and saves it.
absl::Status changeState(Mark &mark, State state, StringRef folder);

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_STORE_MARK_H
