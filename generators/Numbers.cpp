//===- Numbers.cpp - Other numbers, and simpler ones ----------------------===//

#include "passfuzz/Editing.h"
#include "passfuzz/semantics/Floats.h"

namespace passfuzz::edit {

Scalar scalarOf(ScalarType type, int64_t number) {
  return type.isFloat() ? Scalar::real(floats::round(double(number), type))
                        : Scalar::integer(type.wrap(number));
}

Tensor numbered(ScalarType type, ArrayRef<int64_t> shape,
                function_ref<int64_t(int64_t)> numberAt) {
  Tensor tensor{type, Dims(shape), {}};
  for (int64_t offset = 0, end = elementCount(shape); offset < end; ++offset)
    tensor.elements.push_back(scalarOf(type, numberAt(offset)));
  return tensor;
}

Tensor conform(const Tensor &contents, Type type) {
  // An input of complex or quantized values stays as it is.
  if (!ScalarType::of(type))
    return contents;
  Tensor result{*ScalarType::of(type), contents.shape, {}};
  if (auto shaped = dyn_cast<ShapedType>(type);
      shaped && shaped.hasStaticShape())
    result.shape = Dims(shaped.getShape());
  (void)forEachIndex(result.shape, [&](ArrayRef<int64_t> index) {
    int64_t offset = result.size();
    if (contents.rank() == result.rank() && contents.size() > 0) {
      offset = 0;
      for (auto [position, size] : llvm::zip(index, contents.shape))
        offset = offset * size + position % size;
    }
    Scalar old = contents.size() ? contents.elements[offset % contents.size()]
                                 : scalarOf(contents.type, 0);
    if (old.isFloat() && !result.type.isFloat())
      old = Scalar::integer(std::fmin(std::fmax(old.asFloat(), -100), 100));
    result.elements.push_back(
        result.type.isFloat()
            ? Scalar::real(floats::round(old.asFloat(), result.type))
            : scalarOf(result.type, old.asInt()));
    return success();
  });
  return result;
}

int64_t nudge(int64_t number, Random &random, int64_t least) {
  number = std::clamp<int64_t>(number, -1000, 1000);
  int64_t other = number + random.pick({-3, -2, -1, -1, 1, 1, 2, 3});
  if (random.chance(0.15))
    other = random.pick<int64_t>({0, 1, -number, 2 * number});
  return other >= least && other != number ? other : number + 1;
}

int64_t weigh(int64_t number) {
  uint64_t magnitude = llvm::AbsoluteValue(number);
  return std::min<uint64_t>(magnitude, 32) + llvm::bit_width(magnitude) +
         (number < 0);
}

static int64_t weigh(const Scalar &number, ScalarType type) {
  if (!type.isFloat())
    return weigh(number.asInt());
  double real = number.asFloat();
  if (std::abs(real) < 1e9 && real == std::trunc(real))
    return weigh(int64_t(real)) + std::signbit(real);
  constexpr int64_t fraction = 200;
  return fraction - llvm::countr_zero(std::bit_cast<uint64_t>(real));
}

int64_t weigh(const Tensor &numbers) {
  bool isSplat = true, isCounting = true;
  int64_t sum = 0;
  for (auto [offset, number] : llvm::enumerate(numbers.elements)) {
    uint64_t bits = number.toBits(numbers.type);
    isSplat &= bits == numbers.elements.front().toBits(numbers.type);
    isCounting &=
        bits == scalarOf(numbers.type, offset + 1).toBits(numbers.type);
    sum += weigh(number, numbers.type);
  }
  constexpr int64_t counting = 5, irregular = 300;
  if (isSplat)
    return sum / std::max<int64_t>(numbers.size(), 1);
  return isCounting ? counting : irregular + sum;
}

SmallVector<int64_t> smallerThan(int64_t number, int64_t least) {
  SmallVector<int64_t> numbers;
  int64_t nearer = number - (number > 0 ? 1 : -1);
  for (int64_t smaller : {least, least + 1, number / 2, nearer}) {
    // Large numbers only halve, or they would take too many steps.
    bool isSlow = smaller == nearer && llvm::AbsoluteValue(number) > 16;
    if (!isSlow && (number < 0 || (smaller >= least && smaller < number)) &&
        !llvm::is_contained(numbers, smaller))
      numbers.push_back(smaller);
  }
  return numbers;
}

static SmallVector<Scalar> simplerThan(const Scalar &number, ScalarType type) {
  double real = number.asFloat();
  if (type.isFloat() && (!(std::abs(real) < 1e9) || real != std::trunc(real)))
    return {scalarOf(type, 0), scalarOf(type, 1), scalarOf(type, 2),
            scalarOf(type, std::abs(real) < 1e9 ? int64_t(real) : 3),
            Scalar::real(0.5)};
  int64_t whole = type.isFloat() ? int64_t(real) : number.asInt();
  return llvm::map_to_vector(smallerThan(whole), [&](int64_t smaller) {
    return scalarOf(type, smaller);
  });
}

std::vector<Tensor> simplerThan(const Tensor &numbers) {
  std::vector<Tensor> simpler;
  if (numbers.elements.empty())
    return simpler;
  int64_t complexity = weigh(numbers);
  auto offer = [&](Tensor candidate) {
    if (weigh(candidate) < complexity)
      simpler.push_back(std::move(candidate));
  };
  auto splat = [&](const Scalar &number) {
    return Tensor{numbers.type, numbers.shape,
                  std::vector(numbers.size(), number)};
  };
  if (complexity == weigh(splat(numbers.elements.front()))) {
    for (const Scalar &number :
         simplerThan(numbers.elements.front(), numbers.type))
      offer(splat(number));
    return simpler;
  }
  offer(splat(scalarOf(numbers.type, 0)));
  offer(splat(scalarOf(numbers.type, 1)));
  offer(numbered(numbers.type, numbers.shape,
                 [](int64_t offset) { return offset + 1; }));
  offer(splat(numbers.elements.front()));
  constexpr int64_t mostRuns = 4;
  for (int64_t runs = 2; runs <= std::min(mostRuns, numbers.size());
       runs *= 2) {
    for (int64_t run = 0; run < runs; ++run) {
      Tensor zeroed = numbers;
      std::fill(zeroed.elements.begin() + run * numbers.size() / runs,
                zeroed.elements.begin() + (run + 1) * numbers.size() / runs,
                scalarOf(numbers.type, 0));
      offer(std::move(zeroed));
    }
  }
  return simpler;
}

} // namespace passfuzz::edit
