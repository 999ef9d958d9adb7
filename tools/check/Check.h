//===- Check.h - passfuzz check ---------------------------------*- C++ -*-===//

#ifndef PASSFUZZ_TOOLS_CHECK_CHECK_H
#define PASSFUZZ_TOOLS_CHECK_CHECK_H

#include "tools/Command.h"

namespace passfuzz {

std::unique_ptr<Command> makeCheckCommand();

} // namespace passfuzz

#endif // PASSFUZZ_TOOLS_CHECK_CHECK_H
