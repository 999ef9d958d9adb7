//===- Box.cpp - The points at which expressions are compared -------------===//

#include "analyses/algebra/Box.h"

#include "passfuzz/support/Random.h"

namespace passfuzz::analyses {

std::vector<Dims> pointsOfBox(unsigned variables) {
  // By the number of variables. Each gives a few hundred points at most.
  constexpr int64_t radii[] = {0, 48, 9, 3, 2, 1};
  constexpr int farPoints = 96;
  std::vector<Dims> points;
  if (variables < std::size(radii)) {
    int64_t radius = radii[variables];
    (void)forEachIndex(Dims(variables, 2 * radius + 1),
                       [&](ArrayRef<int64_t> index) {
                         for (int64_t &number : points.emplace_back(index))
                           number -= radius;
                         return success();
                       });
    std::ranges::sort(points, {}, [](const Dims &point) {
      int64_t cost = 0;
      for (int64_t number : point)
        cost += number < 0 ? 1 - 2 * number : 2 * number;
      return std::pair(cost, point);
    });
  }
  // Divisors must be positive, so most of these are.
  Random random(variables);
  for (int count = 0; count < farPoints && variables > 0; ++count)
    for (int64_t &number : points.emplace_back(variables)) {
      int64_t reach = random.pick({6, 6, 20, 100, 5000});
      number = random.between(random.chance(0.25) ? -reach : 1, reach);
    }
  return points;
}

std::string describePoint(ArrayRef<int64_t> point, unsigned dims) {
  SmallVector<std::string> parts;
  for (auto [position, number] : llvm::enumerate(point))
    parts.push_back(formatv("{0}{1} = {2}", position < dims ? "d" : "s",
                            position < dims ? position : position - dims,
                            number));
  return parts.empty() ? "any point" : llvm::join(parts, ", ");
}

Samples::Samples(const Tree &tree, ArrayRef<Dims> points, unsigned dims)
    : dims(dims) {
  for (const Dims &point : points)
    if (Number number = evaluate(tree, point, dims); number.isKnown())
      values.emplace_back(point, number.value);
}

std::optional<std::string>
Samples::findDifference(function_ref<Number(ArrayRef<int64_t>)> other) const {
  for (auto [point, right] : values) {
    Number number = other(point);
    if (number.state == Number::BadDivisor ||
        (number.isKnown() && number.value != right))
      return formatv("at {0} that {1}, and should be {2}",
                     describePoint(point, dims),
                     number.isKnown() ? "is " + std::to_string(number.value)
                                      : "has a divisor that is not positive",
                     right);
  }
  return std::nullopt;
}

} // namespace passfuzz::analyses
