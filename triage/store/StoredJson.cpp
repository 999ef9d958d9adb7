//===- StoredJson.cpp - Structs as stored JSON files ----------------------===//

#include "triage/store/StoredJson.h"

#include "support/CaseFile.h"

namespace passfuzz {

namespace json = llvm::json;

absl::Status readStoredJson(StringRef path,
                            function_ref<void(JsonFields &)> map) {
  absl::StatusOr<json::Object> object = readJsonObject(path);
  if (!object.ok())
    return object.status();
  if (int64_t format = object->getInteger("format").value_or(0);
      format > formatVersion)
    return absl::FailedPreconditionError(
        formatv("{0} has format version {1}, and this passfuzz reads up to {2}",
                path, format, formatVersion)
            .str());
  JsonFields fields{*object, /*isReading=*/true};
  map(fields);
  return fields.error.empty() ? absl::OkStatus()
                              : badInput(path + ": " + fields.error);
}

json::Value toStoredJson(function_ref<void(JsonFields &)> map) {
  json::Object object{{"format", formatVersion}};
  JsonFields fields{object, /*isReading=*/false};
  map(fields);
  return object;
}

} // namespace passfuzz
