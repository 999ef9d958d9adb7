//===- Aliasing.cpp - Buffer arguments that are one buffer ----------------===//

#include "passfuzz/semantics/Aliasing.h"

#include "passfuzz/OracleHints.h"
#include "passfuzz/Registry.h"

#include "llvm/ADT/MapVector.h"

namespace passfuzz {

/// None for an argument that `Environment::aliases` has no room for.
static uint64_t bitOf(size_t position) {
  return position < 64 ? uint64_t(1) << position : 0;
}

size_t findFirstAlias(TypeRange types, const Input &input, size_t position) {
  uint64_t aliases = input.environment.aliases;
  if (aliases & bitOf(position) && isa<BaseMemRefType>(types[position]))
    for (size_t first = 0; first < position; ++first)
      if (aliases & bitOf(first) && types[first] == types[position])
        return first;
  return position;
}

Input settleAliases(TypeRange types, Input input) {
  uint64_t aliases = 0;
  for (size_t position = 0; position < types.size(); ++position)
    if (size_t first = findFirstAlias(types, input, position);
        first != position) {
      aliases |= bitOf(first) | bitOf(position);
      input[position] = input[first];
    }
  input.environment.aliases = aliases;
  return input;
}

std::string describeAliases(const Input &input) {
  SmallVector<size_t> positions = listAliases(input);
  if (positions.empty())
    return "";
  return formatv("arguments {0:$[ and ]} are one buffer",
                 llvm::make_range(positions.begin(), positions.end()));
}

void addAlias(Input &input, size_t position) {
  input.environment.aliases |= bitOf(position);
}

SmallVector<size_t> listAliases(const Input &input) {
  return llvm::filter_to_vector(llvm::seq(input.size()), [&](size_t position) {
    return input.environment.aliases & bitOf(position);
  });
}

SmallVector<uint64_t> findAliasings(EntryPoint entry) {
  llvm::SmallMapVector<Type, SmallVector<uint64_t>, 4> buffers;
  for (auto [position, type] : llvm::enumerate(entry.getArgumentTypes()))
    // An attribute may be a promise, which only a convention would check.
    if (isa<BaseMemRefType>(type) && bitOf(position) &&
        (entry.getConvention() || entry.getArgAttrs(position).empty()))
      buffers[type].push_back(bitOf(position));

  SmallVector<uint64_t> aliasings;
  for (ArrayRef<uint64_t> bits : llvm::make_second_range(buffers)) {
    if (bits.size() > 2)
      aliasings.push_back(llvm::sum_of(bits));
    for (auto [count, bit] : llvm::enumerate(bits))
      for (uint64_t earlier : bits.take_front(count))
        aliasings.push_back(earlier | bit);
  }
  if (!aliasings.empty())
    for (const auto &promise :
         Registry::of(entry.getContext()).all<PromisesNoAlias>())
      if (anyOp(entry->getParentOp(), promise.contains))
        return {};
  return aliasings;
}

void eraseArgument(Input &input, size_t position) {
  input.erase(input.begin() + position);
  uint64_t &aliases = input.environment.aliases, below = bitOf(position) - 1;
  aliases = (aliases & below) | (aliases >> 1 & ~below);
}

} // namespace passfuzz
