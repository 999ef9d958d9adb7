//===- Chart.cpp - Counts over time, as SVG -------------------------------===//

#include "triage/report/html/Page.h"

#include <cmath>

namespace passfuzz {
namespace {

constexpr double width = 400, height = 200;
constexpr double left = 44, right = 382, top = 10, bottom = 176;

/// From zero to a round number, in about four steps of whole units.
struct Axis {
  Axis(double largest, double unit) : unit(unit) {
    double least = std::max(largest / unit / 5, 1.0),
           decade = std::pow(10, std::floor(std::log10(least)));
    for (int multiple : {10, 5, 2, 1})
      if (decade * multiple >= least)
        step = decade * multiple;
    steps = std::max(1, int(std::ceil(largest / unit / step)));
  }
  double share(double value) const {
    return std::max(value, 0.0) / unit / step / steps;
  }

  double unit, step = 1;
  int steps;
};

using Unit = std::pair<double, StringRef>;

} // namespace

/// The largest of `units` that goes twice into `value`, or else the first.
static Unit unitFor(double value, ArrayRef<Unit> units) {
  while (units.size() > 1 && value >= 2 * units[1].first)
    units = units.drop_front();
  return units.front();
}

std::string drawChart(ArrayRef<ArrayRef<Sample>> timelines,
                      int64_t Sample::*count) {
  double longest = 0, highest = 0;
  for (ArrayRef<Sample> timeline : timelines)
    for (const Sample &sample : timeline) {
      longest = std::max(longest, sample.seconds);
      highest = std::max(highest, double(sample.*count));
    }
  Unit timeUnit = unitFor(longest, {{1, "s"}, {60, "m"}, {3600, "h"}}),
       countUnit = unitFor(highest, {{1, ""}, {1e3, "k"}, {1e6, "M"}});
  Axis time(longest, timeUnit.first), counts(highest, countUnit.first);
  auto x = [](double share) { return std::lerp(left, right, share); };
  auto y = [](double share) { return std::lerp(bottom, top, share); };

  std::string svg =
      formatv(R"(<svg viewBox="0 0 {0:F0} {1:F0}" role="img">)", width, height);
  for (int tick = 0; tick <= counts.steps; ++tick)
    svg += formatv(R"(<path class="grid" d="M{0:F0} {1:F1}H{2:F0}"/>)"
                   R"(<text class="y" x="{3:F0}" y="{1:F1}">{4:F0}{5}</text>)",
                   left, y(double(tick) / counts.steps), right, left - 6,
                   tick * counts.step, tick ? countUnit.second : "");
  for (int tick = 0; tick <= time.steps; ++tick)
    svg += formatv(R"(<text class="x" x="{0:F1}" y="{1:F0}">{2:F0}{3}</text>)",
                   x(double(tick) / time.steps), bottom + 18, tick * time.step,
                   timeUnit.second);
  for (auto [number, timeline] : llvm::enumerate(timelines)) {
    svg += formatv(R"(<path class="line line{0}" d="M{1:F0} {2:F0})",
                   number % lineColours, left, bottom);
    for (const Sample &sample : timeline)
      svg += formatv("H{0:F1}V{1:F1}", x(time.share(sample.seconds)),
                     y(counts.share(double(sample.*count))));
    svg += "\"/>";
  }
  return svg + "</svg>";
}

} // namespace passfuzz
