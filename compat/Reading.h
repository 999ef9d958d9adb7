//===- Reading.h - Workarounds in reading programs --------------*- C++ -*-===//

#ifndef PASSFUZZ_COMPAT_READING_H
#define PASSFUZZ_COMPAT_READING_H

#include "compat/OldSpellings.h"
#include "compat/ParserRecursion.h"
#include "passfuzz/Registry.h"

namespace passfuzz::compat {

/// Makes `loadProgram` use them.
inline void registerReadingWorkarounds(Registry &registry) {
  registry.add(TextCheck{checkNesting});
  registry.add(Upgrader{upgrade});
}

} // namespace passfuzz::compat

#endif // PASSFUZZ_COMPAT_READING_H
