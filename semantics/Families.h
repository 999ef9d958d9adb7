//===- Families.h - The op families of the interpreter ----------*- C++ -*-===//

#ifndef PASSFUZZ_SEMANTICS_FAMILIES_H
#define PASSFUZZ_SEMANTICS_FAMILIES_H

namespace passfuzz {

class OpTable;

/// Every TOSA op: see tosa/.
void addTosaOps(OpTable &table);

/// The dialects that TOSA lowers to and that the loop passes work on: see
/// core/.
void addCoreOps(OpTable &table);

} // namespace passfuzz

#endif // PASSFUZZ_SEMANTICS_FAMILIES_H
