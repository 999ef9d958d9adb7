//===- StoredJson.h - Reading stored JSON files -----------------*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_STORE_STOREDJSON_H
#define PASSFUZZ_TRIAGE_STORE_STOREDJSON_H

#include "support/Files.h"

namespace passfuzz {

inline llvm::json::Array jsonTexts(ArrayRef<std::string> texts) {
  return llvm::json::Array(llvm::map_range(texts, jsonText));
}

/// Has `readFields` map the object in the file `path`. Refuses a newer format.
/// Errors name the path, and the field as one of a `what`.
absl::Status
readStoredJson(StringRef path, StringRef what,
               function_ref<bool(llvm::json::ObjectMapper &)> readFields);

/// Whether `status`, from reading a stored file, says that the file is damaged.
/// The work can then go on without it, as it cannot with one of a newer format.
inline bool isDamage(const absl::Status &status) {
  return !status.ok() && !absl::IsFailedPrecondition(status);
}

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_STORE_STOREDJSON_H
