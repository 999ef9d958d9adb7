//===- OpParts.h - An op on its way to or from another MLIR -----*- C++ -*-===//

#ifndef PASSFUZZ_COMPAT_OPPARTS_H
#define PASSFUZZ_COMPAT_OPPARTS_H

#include "passfuzz/support/Basics.h"

#include "mlir/IR/Builders.h"

namespace passfuzz::compat {

/// An op in another version's spelling is an unregistered op, with this before
/// its name.
constexpr StringLiteral foreignPrefix = "foreign_";

/// Does nothing if `from` has no attribute of that name.
inline void moveAttribute(NamedAttrList &from, StringRef name,
                          NamedAttrList &to, StringRef newName) {
  if (Attribute value = from.erase(name))
    to.set(newName, value);
}

/// An op while it is respelled.
struct OpParts {
  explicit OpParts(Operation *op);

  void renameProperty(StringRef from, StringRef to) {
    moveAttribute(properties, from, properties, to);
  }

  /// Replaces the op by one of these parts, with `prefix` before its name.
  /// Fails if that op has no place for a property, unless that is false, an
  /// empty list of numbers or an empty set of flags.
  absl::Status rebuild(StringRef prefix);

  ImplicitLocOpBuilder builder;
  Operation *op;
  /// With its dialect, and without `foreignPrefix`.
  StringRef name;
  SmallVector<Value> operands;
  /// Results may be added at the end, and unused ones removed there.
  SmallVector<Type> resultTypes;
  NamedAttrList properties, attributes;
  /// The op is unused, and is not written.
  bool isDropped = false;
};

/// How the versions from `first` to `last` spell an op, or all ops of a
/// dialect.
struct Respelling {
  StringRef opOrDialect;
  int first, last;
  void (*toVersion)(OpParts &parts, int major);
  void (*fromVersion)(OpParts &parts, int major);
};

} // namespace passfuzz::compat

#endif // PASSFUZZ_COMPAT_OPPARTS_H
