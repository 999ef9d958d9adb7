//===- Model.cpp - What has been learned from seeds -----------------------===//

#include "generators/learned/Model.h"

namespace passfuzz::learned {

static void addOnce(std::vector<std::string> &list, const std::string &text) {
  if (!llvm::is_contained(list, text))
    list.push_back(text);
}

bool Model::add(Fragment fragment) {
  std::vector<Fragment> &list =
      fragment.op.empty() ? seeds : examples[fragment.op];
  if (llvm::any_of(
          list, [&](const Fragment &old) { return old.text == fragment.text; }))
    return false;
  for (const AttributeText &setting : fragment.settings)
    addOnce(values[setting.op][setting.name], setting.value);
  for (const std::string &type :
       llvm::concat<std::string>(fragment.inputs, fragment.outputs))
    addOnce(types, type);
  list.push_back(std::move(fragment));
  return true;
}

double Model::trust(StringRef edit) const {
  Tally tally = edits.lookup(edit);
  if (tally.isTooCostly)
    return 0;
  // A program has several edits, and one that is refused wastes them all.
  double share = (tally.accepted + 0.5) / (tally.tried + 1);
  return std::clamp(1.3 * share * share, 0.02, 1.0);
}

ArrayRef<std::string> Model::valuesOf(StringRef op, StringRef name) const {
  auto attributes = values.find(op);
  if (attributes == values.end())
    return {};
  auto found = attributes->second.find(name);
  return found == attributes->second.end() ? ArrayRef<std::string>()
                                           : ArrayRef(found->second);
}

} // namespace passfuzz::learned
