//===- Template.h - Filling in Mustache templates ---------------*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_REPRO_TEMPLATE_H
#define PASSFUZZ_TRIAGE_REPRO_TEMPLATE_H

#include "passfuzz/support/Basics.h"

#include "llvm/Support/JSON.h"

namespace passfuzz {

/// `{{name}}` is escaped for HTML, and `{{{name}}}` is put in as it is.
std::string render(StringRef mustache, llvm::json::Object data);

/// `word`, quoted if a shell would make anything else of it.
std::string shellQuote(StringRef word);

/// `text` as a Markdown code block that nothing in it can close.
std::string codeBlock(StringRef text, StringRef language);

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_REPRO_TEMPLATE_H
