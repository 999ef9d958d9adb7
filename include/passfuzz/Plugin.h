//===- Plugin.h - Telling passfuzz of your own dialects ---------*- C++ -*-===//

#ifndef PASSFUZZ_PLUGIN_H
#define PASSFUZZ_PLUGIN_H

#include <cstdint>

namespace passfuzz {

class Registry;

/// Adds dialects, op models, recipes, lowering steps and catalogue entries. It
/// is called once, after the upstream ones have been added.
using RegisterModels = void (*)(Registry &registry);

/// Rises whenever an installed header changes in a way that needs plugins to be
/// built again.
constexpr uint32_t modelPluginVersion = 2;

struct ModelPluginInfo {
  /// `modelPluginVersion`, as it was when the plugin was built.
  uint32_t version;
  RegisterModels registerModels;
};

} // namespace passfuzz

/// The entry point of a library for `--load-model-plugin`. Link that library
/// with `passfuzz::headers`: passfuzz's own functions come from the program
/// that loads it.
extern "C" passfuzz::ModelPluginInfo passfuzzGetModelPluginInfo();

#endif // PASSFUZZ_PLUGIN_H
