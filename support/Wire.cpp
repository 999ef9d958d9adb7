//===- Wire.cpp - Messages between forks of one process -------------------===//

#include "support/Wire.h"

#include "llvm/Support/Errno.h"

#include <sys/socket.h>

namespace passfuzz::wire {

LogicalResult send(int socket, StringRef message) {
  std::string framed = encode(message.size()) + message.str();
  for (StringRef rest = framed; !rest.empty();) {
    ssize_t sent = llvm::sys::RetryAfterSignal(-1, ::send, socket, rest.data(),
                                               rest.size(), MSG_NOSIGNAL);
    if (sent < 0)
      return failure();
    rest = rest.drop_front(sent);
  }
  return success();
}

static bool receiveAll(int socket, void *into, size_t size) {
  for (char *next = static_cast<char *>(into); size > 0;) {
    ssize_t got =
        llvm::sys::RetryAfterSignal(-1, ::recv, socket, next, size, 0);
    if (got <= 0)
      return false;
    next += got;
    size -= got;
  }
  return true;
}

std::optional<std::string> receive(int socket) {
  size_t size;
  if (!receiveAll(socket, &size, sizeof(size)))
    return std::nullopt;
  std::string message(size, 0);
  return receiveAll(socket, message.data(), size)
             ? std::optional(std::move(message))
             : std::nullopt;
}

} // namespace passfuzz::wire
