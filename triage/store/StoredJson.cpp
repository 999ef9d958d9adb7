//===- StoredJson.cpp - Reading stored JSON files -------------------------===//

#include "triage/store/StoredJson.h"

#include "support/CaseFile.h"
#include "support/Files.h"

namespace passfuzz {

namespace json = llvm::json;

absl::Status
readStoredJson(StringRef path, StringRef what,
               function_ref<bool(json::ObjectMapper &)> readFields) {
  absl::StatusOr<json::Object> object = readJsonObject(path);
  if (!object.ok())
    return object.status();
  if (int64_t format = object->getInteger("format").value_or(0);
      format > formatVersion)
    return absl::FailedPreconditionError(
        formatv("{0} has format version {1}, and this passfuzz reads up to {2}",
                path, format, formatVersion)
            .str());

  json::Value value = std::move(*object);
  json::Path::Root root(what);
  json::ObjectMapper fields(value, root);
  return readFields(fields)
             ? absl::OkStatus()
             : badInput(path + ": " + llvm::toString(root.getError()));
}

} // namespace passfuzz
