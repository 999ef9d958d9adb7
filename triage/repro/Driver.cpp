//===- Driver.cpp - A function that prints what @main returns -------------===//

#include "triage/repro/Driver.h"
#include "oracle/verdict/Compare.h"
#include "passfuzz/OpModel.h"

#include "llvm/ADT/StringExtras.h"

namespace passfuzz {

static std::string allowedPatterns(const Scalar &element, ScalarType type) {
  SmallVector<std::string> ranges;
  auto add = [&](int64_t low, int64_t high) {
    ranges.push_back(formatv("{0}:{1}", low, high));
  };
  auto bitsOf = [&](double value) {
    return type.wrap(Scalar::real(value).toBits(type));
  };
  if (element.isOpen())
    return "";
  if (!type.isFloat()) {
    int64_t value = type.width == 1 ? element.asBool() : element.asInt();
    add(value, value);
    return ranges.front();
  }
  // Within each sign, patterns rise with the magnitude, and NaNs lie past
  // infinity.
  if (!element.isNaN() && !std::signbit(element.high()))
    add(bitsOf(std::max(element.low(), 0.0, orderedBefore)),
        bitsOf(element.high()));
  if (!element.isNaN() && std::signbit(element.low()))
    add(bitsOf(std::min(element.high(), -0.0, orderedBefore)),
        bitsOf(element.low()));
  if (element.mayBeNaN()) {
    add(bitsOf(INFINITY) + 1, type.greatest());
    add(bitsOf(-INFINITY) + 1, -1);
  }
  return llvm::join(ranges, " ");
}

Driver writeDriver(FunctionType type, ArrayRef<Tensor> right) {
  const DriverWriter &writer =
      Registry::of(type.getContext()).all<DriverWriter>().back();
  Driver driver{writer.write(type, right, driverMarker)};
  for (auto [number, resultType] : llvm::enumerate(type.getResults())) {
    const Tensor &result = right[number];
    auto shaped = dyn_cast<ShapedType>(resultType);
    for (auto [d, size] : llvm::enumerate(result.shape))
      if (shaped && (!shaped.hasRank() || shaped.isDynamicDim(d)))
        driver.rows.push_back(
            {formatv("size {0} of {1}", d, nameOfResult(number, type)),
             std::to_string(size), formatv("{0}:{0}", size)});
    for (auto [place, element] : llvm::enumerate(result.elements))
      driver.rows.push_back({nameOfElement(right, number, place, type),
                             element.str(result.type),
                             allowedPatterns(element, result.type)});
  }
  return driver;
}

/// Adds expressions that together match the decimal numbers `low..high`.
static void matchRange(uint64_t low, uint64_t high, StringRef sign,
                       std::vector<std::string> &expressions) {
  while (low <= high) {
    // The last digit of the prefix runs over as many whole blocks as fit.
    uint64_t block = 1;
    int freeDigits = 0;
    while (low > 0 && low % (10 * block) == 0 && high - low >= 10 * block - 1) {
      block *= 10;
      ++freeDigits;
    }
    uint64_t digit = low / block % 10,
             blocks = std::min(10 - digit, (high - low + 1) / block);
    std::string text = sign.str() + std::to_string(low / block);
    if (blocks > 1) {
      text.pop_back();
      text += formatv("[{0}-{1}]", digit, digit + blocks - 1);
    }
    if (freeDigits > 0)
      text += "[0-9]{" + std::to_string(freeDigits) + "}";
    expressions.push_back(text);
    low += blocks * block;
  }
}

std::string allowedBitsRegex(const Row &row) {
  std::vector<std::string> expressions;
  SmallVector<StringRef> ranges;
  StringRef(row.allowed).split(ranges, ' ', -1, /*KeepEmpty=*/false);
  for (StringRef range : ranges) {
    int64_t low = 0, high = 0;
    (void)range.split(':').first.getAsInteger(10, low);
    (void)range.split(':').second.getAsInteger(10, high);
    if (low < 0)
      matchRange(-uint64_t(std::min<int64_t>(high, -1)), -uint64_t(low), "-",
                 expressions);
    if (high >= 0)
      matchRange(std::max<int64_t>(low, 0), high, "", expressions);
  }
  return ranges.empty() ? "-?[0-9]+" : llvm::join(expressions, "|");
}

} // namespace passfuzz
