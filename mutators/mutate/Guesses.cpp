//===- Guesses.cpp - Edits of ops that have no model ----------------------===//

#include "generators/Editing.h"
#include "mutators/mutate/Mutations.h"

namespace passfuzz::mutating {

using namespace edit;

template <typename T>
static Attribute varyArray(detail::DenseArrayAttrImpl<T> array,
                           Random &random) {
  SmallVector<T> numbers(array.asArrayRef());
  if (numbers.empty())
    return nullptr;
  // A permutation stays one only if two of its numbers change places.
  T &number = numbers[random.below(numbers.size())];
  T &other = numbers[random.below(numbers.size())];
  if (number != other && random.chance(0.5))
    std::swap(number, other);
  else
    number = nudge(number, random, std::min<int64_t>(number, 0));
  return detail::DenseArrayAttrImpl<T>::get(array.getContext(), numbers);
}

/// An attribute like `old`; null if it holds no number.
static Attribute vary(Attribute old, Random &random) {
  if (auto flag = dyn_cast<BoolAttr>(old))
    return BoolAttr::get(old.getContext(), !flag.getValue());
  if (auto integer = dyn_cast<IntegerAttr>(old)) {
    int64_t number = integer.getValue().trySExtValue().value_or(0);
    return IntegerAttr::get(integer.getType(),
                            APInt(integer.getValue().getBitWidth(),
                                  nudge(number, random), /*isSigned=*/true,
                                  /*implicitTrunc=*/true));
  }
  if (auto real = dyn_cast<FloatAttr>(old))
    return FloatAttr::get(real.getType(), random.pick({0.5, 1.0, 2.0, 4.0}));
  if (auto array = dyn_cast<DenseI64ArrayAttr>(old))
    return varyArray(array, random);
  if (auto array = dyn_cast<DenseI32ArrayAttr>(old))
    return varyArray(array, random);
  return nullptr;
}

static std::optional<NamedAttribute> varyOne(DictionaryAttr attributes,
                                             Random &random) {
  SmallVector<NamedAttribute> shuffled(attributes.getValue());
  random.shuffle(shuffled);
  for (NamedAttribute named : shuffled)
    // These sizes say how to read the op, and verifiers rely on them.
    if (!named.getName().getValue().contains_insensitive("segment"))
      if (Attribute value = vary(named.getValue(), random))
        return NamedAttribute(named.getName(), value);
  return std::nullopt;
}

bool guessAttribute(Operation *op, Random &random) {
  // The properties of an unregistered op are apart from its attributes.
  auto properties = dyn_cast_if_present<DictionaryAttr>(
      op->isRegistered() ? nullptr : op->getPropertiesAsAttribute());
  if (properties && (op->getAttrs().empty() || random.chance(0.8))) {
    if (std::optional<NamedAttribute> changed = varyOne(properties, random)) {
      NamedAttrList all(properties);
      all.set(changed->getName(), changed->getValue());
      return succeeded(
          op->setPropertiesFromAttribute(all.getDictionary(op->getContext()),
                                         [&] { return op->emitError(); }));
    }
  }
  std::optional<NamedAttribute> changed =
      varyOne(op->getAttrDictionary(), random);
  if (changed)
    op->setAttr(changed->getName(), changed->getValue());
  return changed.has_value();
}

} // namespace passfuzz::mutating
