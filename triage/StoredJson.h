//===- StoredJson.h - Reading stored JSON files -----------------*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_STOREDJSON_H
#define PASSFUZZ_TRIAGE_STOREDJSON_H

#include "passfuzz/support/Basics.h"

#include "llvm/Support/JSON.h"

namespace passfuzz {

/// Has `readFields` map the object in the file `path`. Refuses a newer format.
/// Errors name the path, and the field as one of a `what`.
absl::Status
readStoredJson(StringRef path, StringRef what,
               function_ref<bool(llvm::json::ObjectMapper &)> readFields);

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_STOREDJSON_H
