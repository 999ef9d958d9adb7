//===- NarrowInputs.cpp - Inputs on which alone a fault may show ----------===//

#include "semantics/NarrowInputs.h"

#include "passfuzz/semantics/Aliasing.h"
#include "passfuzz/semantics/Exchange.h"
#include "passfuzz/semantics/Interpreter.h"
#include "passfuzz/semantics/Layout.h"

#include "llvm/ADT/MapVector.h"

#include <deque>
#include <set>

namespace passfuzz {

std::optional<int64_t> countInputBits(EntryPoint entry, const Input &input) {
  int64_t bits = 0;
  for (auto [type, value] : llvm::zip(entry.getArgumentTypes(), input)) {
    auto shaped = dyn_cast<ShapedType>(type);
    auto vector = dyn_cast<VectorType>(type);
    if ((shaped && !shaped.hasStaticShape()) ||
        (vector && vector.isScalable()) || hasDynamicLayout(type) ||
        narrowedRangeOf(type))
      return std::nullopt;
    bits += value.size() * value.type.width;
  }
  if (input.environment.runsOpaqueOps || !findAliasings(entry).empty())
    return std::nullopt;
  return bits;
}

void setInputBits(Input &input, uint64_t number) {
  for (Tensor &argument : input)
    for (Scalar &element : argument.elements) {
      element = Scalar::fromBits(number, argument.type);
      number >>= argument.type.width;
    }
}

namespace {

using Wide = __int128;

/// Two numbers at an op, which the search tries to make equal. Floats count by
/// their place among all floats.
struct Gap {
  int64_t left, right;
  bool isComparison;
  unsigned width;

  Wide size() const { return Wide(left) - right; }
};
/// By the op, and the number of the gap at it. An op counts when it first runs.
using Site = std::pair<Operation *, unsigned>;
using Gaps = llvm::MapVector<Site, Gap>;

/// An element of an argument.
struct Place {
  size_t argument, element;
};

class ComparisonSearch {
public:
  explicit ComparisonSearch(InputProbe probe) : probe(probe) {}
  void run(ArrayRef<Input> starts);

private:
  bool isOver() const { return hasFailed || runs >= mostRuns; }
  Gaps measure(const Input &input);
  std::optional<Gap> measureAt(const Input &input, Place place, Wide value,
                               Site site);
  void close(const Input &input, Place place, Site site, Gap gap, Gap next);

  static constexpr int mostRuns = 1500;
  InputProbe probe;
  int runs = 0;
  bool hasFailed = false;
  /// Inputs that reached a comparison first, or gave it another outcome.
  std::deque<Input> fresh;
  std::set<std::pair<Site, int>> outcomes;
  DenseSet<Site> closed;
};

} // namespace

static int64_t placeOf(const Scalar &value, ScalarType type) {
  if (!type.isFloat())
    return value.asInt();
  int64_t bits = llvm::SignExtend64(value.toBits(type), type.width);
  return bits < 0 ? bits ^ llvm::maxIntN(type.width) : bits;
}

static Scalar atPlace(int64_t place, ScalarType type) {
  place = llvm::SignExtend64(place, type.width);
  return Scalar::fromBits(
      type.isFloat() && place < 0 ? place ^ llvm::maxIntN(type.width) : place,
      type);
}

/// The first element of `value`, if that is one number.
static std::optional<int64_t> numberOf(Interpreter &in, Value value) {
  const Datum &datum = in.get(value);
  std::optional<ScalarType> type = ScalarType::of(value.getType());
  const Scalar *first = datum.isScalar() ? &datum.scalar()
                        : datum.isTensor() && datum.tensor().size() > 0
                            ? datum.tensor().elements.data()
                            : nullptr;
  return type && first && first->isExact()
             ? std::optional(placeOf(*first, *type))
             : std::nullopt;
}

/// The integers that `op` lists, as a switch does its cases.
static Dims casesOf(Operation *op) {
  Dims cases;
  if (op->getNumRegions() + op->getNumSuccessors() < 2)
    return cases;
  for (NamedAttribute attribute : op->getAttrDictionary()) {
    if (auto list = dyn_cast<DenseI64ArrayAttr>(attribute.getValue()))
      llvm::append_range(cases, list.asArrayRef());
    if (auto list = dyn_cast<DenseIntElementsAttr>(attribute.getValue()))
      for (const APInt &value : list)
        cases.push_back(value.trySExtValue().value_or(0));
  }
  return cases;
}

static void addGaps(Interpreter &in, Operation *op, Gaps &gaps) {
  std::optional<int64_t> left;
  if (op->getNumOperands() == 0 || gaps.contains({op, 0}) ||
      !(left = numberOf(in, op->getOperand(0))))
    return;
  Type type = op->getOperand(0).getType();
  ScalarType element = *ScalarType::of(type);
  unsigned count = 0;
  auto add = [&](int64_t a, int64_t b, bool isComparison) {
    gaps.insert({{op, count++}, {a, b, isComparison, element.width}});
  };
  for (int64_t value : casesOf(op))
    add(*left, value, true);
  if (op->getNumOperands() != 2 || op->getNumResults() != 1 ||
      op->getOperand(1).getType() != type || element.width == 1)
    return;
  bool compares = op->getResult(0).getType() != type;
  if (std::optional<int64_t> right = numberOf(in, op->getOperand(1)))
    add(*left, *right, compares);
  if (std::optional<int64_t> result = numberOf(in, op->getResult(0));
      result && !compares && !element.isFloat())
    for (int64_t edge : {element.greatest(), int64_t(0)})
      add(*result, edge, false);
}

Gaps ComparisonSearch::measure(const Input &input) {
  Gaps gaps;
  if (isOver())
    return gaps;
  ++runs;
  hasFailed = failed(probe(input, [&](Interpreter &in, Operation *op) {
    addGaps(in, op, gaps);
    return success();
  }));
  bool isNew = false;
  for (const auto &[site, gap] : gaps)
    if (gap.isComparison)
      isNew |=
          outcomes.insert({site, (gap.size() > 0) - (gap.size() < 0)}).second;
  if (isNew)
    fresh.push_back(input);
  return gaps;
}

static Input withValue(Input input, Place place, Wide value) {
  Tensor &argument = input[place.argument];
  argument.elements[place.element] = atPlace(int64_t(value), argument.type);
  return input;
}

std::optional<Gap> ComparisonSearch::measureAt(const Input &input, Place place,
                                               Wide value, Site site) {
  Gaps gaps = measure(withValue(input, place, value));
  auto found = gaps.find(site);
  return found == gaps.end() ? std::nullopt : std::optional(found->second);
}

/// Looks for the value at `place` that closes `gap`. One more gives `next`.
void ComparisonSearch::close(const Input &input, Place place, Site site,
                             Gap gap, Gap next) {
  const Tensor &argument = input[place.argument];
  Wide start = placeOf(argument.elements[place.element], argument.type),
       slope = next.size() - gap.size();
  auto settle = [&](Wide value) {
    measureAt(input, place, value - 1, site);
    measureAt(input, place, value + 1, site);
    // A comparison in fewer bits than the argument has takes this for `value`.
    if (gap.width < argument.type.width)
      measureAt(input, place, value + (Wide(1) << gap.width), site);
  };
  auto closes = [&](Wide value) {
    std::optional<Gap> now = measureAt(input, place, value, site);
    if (!now || now->size() != 0)
      return false;
    closed.insert(site);
    settle(value);
    return true;
  };
  // The gap may be linear, with or without wrapping, or made of the value's
  // bits.
  if (slope != 0 && closes(start - gap.size() / slope))
    return;
  if (slope % 2 != 0 && slope != 1 && slope != -1 &&
      closes(start - int64_t(uint64_t(gap.size()) * APInt(64, uint64_t(slope))
                                                        .multiplicativeInverse()
                                                        .getZExtValue())))
    return;
  if (!gap.isComparison || closes(start ^ gap.left ^ gap.right))
    return;

  // Otherwise it may only rise or only fall: find where its sign changes.
  auto hasTurned = [&](Wide value) {
    std::optional<Gap> now = measureAt(input, place, value, site);
    return now && (now->size() == 0 || (now->size() > 0) != (gap.size() > 0));
  };
  unsigned width = argument.type.width;
  for (unsigned shift = 3; shift < width + 3 && !isOver(); shift += 4)
    for (int direction : {1, -1}) {
      Wide near = start,
           far = std::clamp<Wide>(start + direction * (Wide(1) << shift),
                                  llvm::minIntN(width), llvm::maxIntN(width));
      if (!hasTurned(far))
        continue;
      while ((far - near) * direction > 1 && !isOver()) {
        Wide middle = near + (far - near) / 2;
        (hasTurned(middle) ? far : near) = middle;
      }
      closed.insert(site);
      return settle(far);
    }
}

void ComparisonSearch::run(ArrayRef<Input> starts) {
  fresh.assign(starts.begin(), starts.end());
  while (!fresh.empty() && !isOver()) {
    Input input = std::move(fresh.back());
    fresh.pop_back();
    Gaps gaps = measure(input);
    for (auto [position, argument] : llvm::enumerate(input))
      for (size_t element = 0;
           element < std::min<size_t>(argument.size(), 2) && !gaps.empty();
           ++element) {
        Place place{position, element};
        Wide value = placeOf(argument.elements[element], argument.type);
        Gaps near = measure(withValue(input, place, value + 1));
        // A shift or a division hides a step of one.
        Gaps far = measure(
            withValue(input, place,
                      value ^ (Wide(5) << argument.type.width * 7 / 8 >> 2)));
        for (bool comparisons : {true, false})
          for (const auto &[site, gap] : gaps) {
            auto next = near.find(site), other = far.find(site);
            if (gap.isComparison != comparisons || gap.size() == 0 ||
                next == near.end() || closed.contains(site))
              continue;
            if (next->second.size() != gap.size() ||
                (other != far.end() && other->second.size() != gap.size()))
              close(input, place, site, gap, next->second);
          }
      }
  }
}

void followComparisons(ArrayRef<Input> starts, InputProbe probe) {
  ComparisonSearch(probe).run(starts);
}

} // namespace passfuzz
