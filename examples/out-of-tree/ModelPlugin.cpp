//===- ModelPlugin.cpp - The example's model as a plugin ------------------===//

#include "Model.h"

extern "C" passfuzz::ModelPluginInfo passfuzzGetModelPluginInfo() {
  return {passfuzz::modelPluginVersion, example::registerModel};
}
