//===- StoredJson.h - Structs as stored JSON files --------------*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_STORE_STOREDJSON_H
#define PASSFUZZ_TRIAGE_STORE_STOREDJSON_H

#include "support/Files.h"

namespace passfuzz {

/// Reads the fields of a struct from a JSON object, or writes them to one. As
/// with LLVM's YAML I/O, one function lists them for both directions:
/// `void mapFields(JsonFields &, T &)`, found by the namespace of `T`.
struct JsonFields {
  template <typename T>
  void required(StringLiteral key, T &value) {
    if (!isReading)
      object[key] = write(value);
    else if (!object.get(key))
      fail("'" + key + "' is missing");
    else if (!read(*object.get(key), value))
      fail("'" + key + "' has the wrong type");
  }

  /// The files of an earlier release may lack it.
  template <typename T>
  void optional(StringLiteral key, T &value) {
    if (!isReading || object.get(key))
      required(key, value);
  }

  /// For an enum, whose values have the names that `nameOf` gives.
  template <typename T>
  void named(StringLiteral key, T &value, std::optional<T> parse(StringRef)) {
    std::string name = nameOf(value).str();
    required(key, name);
    if (!parse(name))
      fail("unknown " + key + " '" + name + "'");
    value = parse(name).value_or(value);
  }

  void fail(const Twine &why) { error = error.empty() ? why.str() : error; }

  template <typename T>
  static llvm::json::Value write(T &value) {
    llvm::json::Object object;
    if constexpr (requires(JsonFields f) { mapFields(f, value); }) {
      JsonFields fields{object, /*isReading=*/false};
      mapFields(fields, value);
      return object;
    } else if constexpr (std::is_same_v<T, std::string>) {
      return jsonText(value);
    } else if constexpr (requires { value.has_value(); }) {
      return value ? write(*value) : nullptr;
    } else if constexpr (requires { typename T::mapped_type; }) {
      for (auto &[key, entry] : value)
        object[key] = write(entry);
      return object;
    } else if constexpr (requires { typename T::value_type; }) {
      return llvm::json::Array(
          llvm::map_range(value, write<typename T::value_type>));
    } else {
      return value;
    }
  }

  /// An optional that cannot be read is left empty, and is no error.
  template <typename T>
  bool read(llvm::json::Value &json, T &value) {
    llvm::json::Object *inner = json.getAsObject();
    if constexpr (requires { mapFields(*this, value); }) {
      if (!inner)
        return false;
      JsonFields fields{*inner, /*isReading=*/true};
      mapFields(fields, value);
      fail(fields.error);
      return fields.error.empty();
    } else if constexpr (requires { value.has_value(); }) {
      if (!JsonFields{object, /*isReading=*/true}.read(json, value.emplace()))
        value.reset();
      return true;
    } else if constexpr (requires { typename T::mapped_type; }) {
      return inner && llvm::all_of(*inner, [&](auto &entry) {
               return read(entry.second, value[entry.first.str()]);
             });
    } else if constexpr (requires { value.emplace_back(); }) {
      return json.getAsArray() &&
             llvm::all_of(*json.getAsArray(), [&](llvm::json::Value &element) {
               return read(element, value.emplace_back());
             });
    } else {
      llvm::json::Path::Root root;
      return llvm::json::fromJSON(json, value, root);
    }
  }

  llvm::json::Object &object;
  const bool isReading;
  /// The first.
  std::string error;
};

/// Has `map` read the object in the file `path`. Refuses a newer format. Errors
/// name the path.
absl::Status readStoredJson(StringRef path,
                            function_ref<void(JsonFields &)> map);

/// The object that `map` writes, with the version of the format.
llvm::json::Value toStoredJson(function_ref<void(JsonFields &)> map);

/// Whether `status`, from reading a stored file, says that the file is damaged.
/// The work can then go on without it, as it cannot with one of a newer format.
inline bool isDamage(const absl::Status &status) {
  return !status.ok() && !absl::IsFailedPrecondition(status);
}

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_STORE_STOREDJSON_H
