//===- ModelPlugin.h - Loading what a user says of a dialect ----*- C++ -*-===//

#ifndef PASSFUZZ_ORACLE_MODELPLUGIN_H
#define PASSFUZZ_ORACLE_MODELPLUGIN_H

#include "passfuzz/Registry.h"

namespace passfuzz {

/// An entry of the registry: a library that has added to it.
struct LoadedModelPlugin {
  std::string path;
};

/// Lets the library at `path` add to `registry`: see passfuzz/Plugin.h. The
/// library stays loaded.
absl::Status loadModelPlugin(StringRef path, Registry &registry);

} // namespace passfuzz

#endif // PASSFUZZ_ORACLE_MODELPLUGIN_H
