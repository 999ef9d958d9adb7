//===- ModelPlugin.cpp - Loading what a user says of a dialect ------------===//

#include "oracle/ModelPlugin.h"
#include "passfuzz/Plugin.h"

#include "llvm/Support/DynamicLibrary.h"
#include "llvm/Support/FileSystem.h"

namespace passfuzz {

absl::Status loadModelPlugin(StringRef path, Registry &registry) {
  // The loader would not look for a bare name in the current folder.
  SmallString<128> file(path);
  if (llvm::sys::fs::exists(path))
    (void)llvm::sys::fs::make_absolute(file);
  std::string error;
  auto library =
      llvm::sys::DynamicLibrary::getPermanentLibrary(file.c_str(), &error);
  if (!library.isValid())
    return badInput("cannot load the model plugin: " + error);
  auto *getInfo = reinterpret_cast<decltype(&passfuzzGetModelPluginInfo)>(
      library.getAddressOfSymbol("passfuzzGetModelPluginInfo"));
  if (!getInfo)
    return badInput(path +
                    " is no model plugin: it lacks passfuzzGetModelPluginInfo");
  ModelPluginInfo info = getInfo();
  if (info.version != modelPluginVersion)
    return badInput(path + " was built for another version of passfuzz");
  info.registerModels(registry);
  registry.add(LoadedModelPlugin{std::string(file)});
  return absl::OkStatus();
}

} // namespace passfuzz
