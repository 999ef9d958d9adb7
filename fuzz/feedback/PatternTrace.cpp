//===- PatternTrace.cpp - What patterns did on one case -------------------===//

#include "fuzz/feedback/PatternTrace.h"

namespace passfuzz {

/// A class's name without its template arguments.
static StringRef templateOf(StringRef pattern) {
  return pattern.split('<').first;
}

StringRef bareNameOf(StringRef pattern) {
  StringRef name = templateOf(pattern);
  return name.contains("::") ? name.rsplit("::").second : name;
}

bool isNamed(const PatternName &pattern, StringRef name) {
  return name == pattern.pattern || name == templateOf(pattern.pattern) ||
         name == bareNameOf(pattern.pattern);
}

} // namespace passfuzz
