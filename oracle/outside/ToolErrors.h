//===- ToolErrors.h - Reading what a tool says as it fails ------*- C++ -*-===//

#ifndef PASSFUZZ_ORACLE_OUTSIDE_TOOLERRORS_H
#define PASSFUZZ_ORACLE_OUTSIDE_TOOLERRORS_H

#include "passfuzz/support/Basics.h"

namespace passfuzz {

/// The first line of a tool's complaints that says what went wrong.
std::string firstError(StringRef errors);

/// A failed assertion, a fatal error or a sanitizer's report, without the
/// addresses and numbers of one run. Empty if `errors` has none.
std::string findFatalError(StringRef errors);

/// The innermost function of the first stack in `errors` that belongs to no
/// runtime library. Empty if there is none.
std::string findTellingFrame(StringRef errors);

/// What tells one stack from another, in a dump that has no names. Empty if
/// `errors` has no such dump.
std::string unnamedStackKey(StringRef errors);

} // namespace passfuzz

#endif // PASSFUZZ_ORACLE_OUTSIDE_TOOLERRORS_H
