//===- Wire.h - Messages between forks of one process -----------*- C++ -*-===//

#ifndef PASSFUZZ_SUPPORT_WIRE_H
#define PASSFUZZ_SUPPORT_WIRE_H

#include "passfuzz/support/Pipeline.h"

#include <cstring>
#include <tuple>

/// Both ends of a message are the same program, so the encoding is the values'
/// own bytes, and has no version. Nothing in this form is ever stored.
///
/// A struct that is not trivially copyable takes part through a function
/// `auto fieldsOf(T &)`, found by its namespace, that ties its members.
namespace passfuzz {

inline auto fieldsOf(PassCall &call) {
  return std::tie(call.name, call.options, call.anchors, call.schedule);
}

namespace wire {

template <typename T>
concept Optional = std::same_as<T, std::optional<typename T::value_type>>;

/// Moves `value` through `bytes(pointer, size)`, which either reads or writes.
template <typename T, typename Bytes>
void transfer(T &value, Bytes &bytes) {
  if constexpr (requires { fieldsOf(value); }) {
    std::apply([&](auto &...fields) { (transfer(fields, bytes), ...); },
               fieldsOf(value));
  } else if constexpr (std::is_trivially_copyable_v<T>) {
    bytes(&value, sizeof(value));
  } else if constexpr (Optional<T>) {
    bool present = value.has_value();
    transfer(present, bytes);
    if (present)
      transfer(value ? *value : value.emplace(), bytes);
  } else {
    size_t size = value.size();
    transfer(size, bytes);
    value.resize(size);
    if constexpr (std::is_trivially_copyable_v<typename T::value_type>)
      bytes(value.data(), size * sizeof(typename T::value_type));
    else
      for (auto &element : value)
        transfer(element, bytes);
  }
}

template <typename T>
std::string encode(const T &value) {
  std::string message;
  auto write = [&](const void *from, size_t size) {
    message.append(static_cast<const char *>(from), size);
  };
  transfer(const_cast<T &>(value), write);
  return message;
}

/// `message` must come from `encode<T>`.
template <typename T>
T decode(StringRef message) {
  T value{};
  auto read = [&](void *into, size_t size) {
    if (size > message.size())
      llvm::report_fatal_error("a message between processes is cut short");
    std::copy_n(message.data(), size, static_cast<char *>(into));
    message = message.drop_front(size);
  };
  transfer(value, read);
  return value;
}

/// Writes `message` to a socket, after its length. Fails if the peer is gone.
LogicalResult send(int socket, StringRef message);

/// Waits for a whole message. Gives nothing if the peer goes first.
std::optional<std::string> receive(int socket);

} // namespace wire
} // namespace passfuzz

#endif // PASSFUZZ_SUPPORT_WIRE_H
