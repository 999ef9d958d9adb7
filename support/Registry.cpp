//===- Registry.cpp - All that is known of ops and passes -----------------===//

#include "passfuzz/Registry.h"

#include "passfuzz/OpModel.h"

namespace passfuzz {

Registry::Registry() = default;
Registry::~Registry() = default;

OpModel &Registry::model(StringRef op) {
  std::unique_ptr<OpModel> &model = models[op];
  if (!model)
    model = std::make_unique<OpModel>();
  return *model;
}

const OpModel *Registry::findModel(StringRef op) const {
  auto entry = models.find(op);
  return entry == models.end() ? nullptr : entry->second.get();
}

OpModel &Registry::define(StringRef op, Meaning meaning) {
  OpModel &defined = model(op);
  defined.meaning = std::move(meaning);
  return defined;
}

std::vector<StringRef> Registry::definedOps() const {
  std::vector<StringRef> names;
  for (const auto &entry : models)
    if (entry.second->meaning)
      names.push_back(entry.first());
  llvm::sort(names);
  return names;
}

} // namespace passfuzz
