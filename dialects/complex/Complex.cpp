//===- Complex.cpp - Arithmetic on complex numbers ------------------------===//

#include "dialects/affine/generator/LoopWriter.h"
#include "dialects/common/ElementRule.h"
#include "dialects/common/FloatRules.h"
#include "dialects/complex/Families.h"
#include "dialects/complex/Features.h"
#include "passfuzz/semantics/Constants.h"

#include <complex>

namespace passfuzz::dialects::complex {

using namespace common;
using loops::LoopWriter;

using Number = std::complex<long double>;
using E = const Element &;

//===----------------------------------------------------------------------===//
// Meanings
//===----------------------------------------------------------------------===//

/// The type of the parts of an op's first operand.
static ScalarType partOf(E e) {
  return e.type.isFloat() ? e.type : e.type.part();
}

static Scalar partwise(E e,
                       Scalar (*function)(const Scalar &, const Scalar &)) {
  return Scalar::complex(
      floats::round(function(e.a().re(), e.b().re()), partOf(e)),
      floats::round(function(e.a().im(), e.b().im()), partOf(e)));
}

/// `(ac - bd) + (ad + bc)i`, with each product rounded or not. Formulas differ
/// on infinities, and on the sign of a zero.
static Scalar multiply(E e) {
  auto sum = [&](Scalar a, Scalar b, Scalar c, Scalar d) {
    Scalar left = floats::mul(a, b), right = floats::mul(c, d);
    left = join(left, floats::round(left, partOf(e)));
    right = join(right, floats::round(right, partOf(e)));
    Scalar result = floats::round(floats::add(left, right), partOf(e));
    return isFinite(result) ? withEitherZero(result) : result.opened();
  };
  Scalar a = e.a().re(), b = e.a().im(), c = e.b().re(), d = e.b().im();
  Scalar re = sum(a, c, floats::negate(b), d), im = sum(a, d, b, c);
  Scalar product = Scalar::complex(re, im);
  return re.isOpen() || im.isOpen() ? product.opened() : product;
}

using Function = Number (*)(Number, Number);

/// The dialect states no accuracy, so this is generous: the image of a small
/// box around the operands, widened by `ulps` of the result's magnitude. It is
/// open near a pole or a branch cut, and beyond the normal numbers.
static Scalar approximate(E e, Function function) {
  constexpr long double ulps = 256;
  // Between these, no formula's inner terms overflow or underflow.
  constexpr long double least = 1e-4, greatest = 1e4;
  // The documentation gives atan2 as a formula, and with it its limits.
  bool isNaive = isa<Atan2Op>(e.op) ||
                 permits(e.in.options().rounding, Rounding::Approximated);
  bool isModerate = true;
  const long double epsilon = floats::ulp(1, partOf(e));
  Number centers[2];
  long double radii[2] = {};
  bool isTame = true;
  for (auto [i, operand] : llvm::enumerate(e.all())) {
    if (!operand.isComplex()) {
      centers[i] = operand.asInt();
      isTame &= operand.isExact();
      continue;
    }
    Scalar re = operand.re(), im = operand.im();
    centers[i] = {re.asFloat(), im.asFloat()};
    long double size = std::abs(centers[i]);
    radii[i] = re.high() - re.low() + im.high() - im.low() + 8 * epsilon * size;
    isModerate &= size >= least && size <= greatest;
    // Libraries differ on powers of zero.
    isTame &= isFinite(re) && isFinite(im) && radii[i] <= size / 1000 &&
              (size == 0 ? !isa<PowOp, PowiOp, AngleOp>(e.op)
                         : size >= partOf(e).leastNormal());
  }

  Number result = function(centers[0], centers[1]);
  long double spread = 0;
  constexpr Number corners[] = {{1, 1}, {1, -1}, {-1, 1}, {-1, -1}};
  for (Number first : corners)
    for (Number second : ArrayRef(corners).take_front(e.arity == 1 ? 1 : 4)) {
      long double distance = std::abs(function(centers[0] + first * radii[0],
                                               centers[1] + second * radii[1]) -
                                      result);
      isTame &= std::isfinite(distance);
      spread = std::max(spread, distance);
    }
  long double size = std::abs(result);
  isModerate &= size < greatest * greatest;
  if (isNaive)
    size = std::max<long double>(size, 1);
  isTame &= size <= partOf(e).greatestFinite() / 2 && spread <= size / 100 &&
            (isModerate || !isNaive);
  if (isTame && (!isModerate || size < 0.125))
    e.in.tolerate(extremeComplex);

  long double error =
      2 * spread + ulps * epsilon * size + partOf(e).leastNormal();
  auto around = [&](long double part) {
    double nominal = floats::round(double(part), partOf(e));
    return isTame ? Scalar::range(nominal, part - error, part + error, false)
                  : Scalar::openReal(nominal);
  };
  return e.result.isFloat()
             ? around(result.real())
             : Scalar::complex(around(result.real()), around(result.imag()));
}

template <bool IsEqual>
static Scalar compare(E e) {
  Scalar re = floats::compare(e.a().re(), e.b().re(), {.equal = true});
  Scalar im = floats::compare(e.a().im(), e.b().im(), {.equal = true});
  Scalar result = Scalar::boolean((re.asBool() && im.asBool()) == IsEqual);
  return re.isExact() && im.isExact() ? result : result.opened();
}

/// Between a complex<f32> and 64 bits, with the real part in the low half.
static Scalar bitcast(E e) {
  if (e.type == e.result)
    return e.a();
  constexpr ScalarType f32 = {ScalarType::F32, 32};
  auto hasBits = [](const Scalar &x) { return x.isExact() && !x.mayBeNaN(); };
  if (e.a().isComplex()) {
    Scalar whole = Scalar::fromBits(
        e.a().re().toBits(f32) | e.a().im().toBits(f32) << 32, e.result);
    return hasBits(e.a().re()) && hasBits(e.a().im()) ? whole : whole.opened();
  }
  uint64_t bits = e.a().toBits(e.type);
  Scalar number = Scalar::complex(Scalar::fromBits(bits, f32),
                                  Scalar::fromBits(bits >> 32, f32));
  return hasBits(e.a()) ? number : number.opened();
}

/// Under `nnan` and `ninf`, each part of a number counts as a float does. Any
/// flag leaves the result open.
static Scalar underFastMath(E e, const Scalar &result) {
  SmallVector<Scalar, 6> parts;
  for (const Scalar &x : llvm::concat<const Scalar>(e.all(), ArrayRef(result)))
    if (x.isComplex())
      parts.append({x.re(), x.im()});
    else
      parts.push_back(x);
  Scalar last = excludeNonFinite(e.in, e.op, parts, parts.back());
  return last.isPoison() ? last : result.opened();
}

/// Poison gives poison.
static void define(Registry &registry, StringRef name,
                   std::function<Scalar(E)> rule) {
  defineByRule(
      registry,
      {name, [rule = std::move(rule)](E e) -> FailureOr<Scalar> {
         for (const Scalar &operand : e.all())
           if (operand.isPoison())
             return operand;
         if (isa<BitcastOp>(e.op) && e.type != e.result && e.type.width != 64)
           return e.in.unsupported(e.op, "it casts more than 64 bits");
         auto flags = e.op->getAttrOfType<arith::FastMathFlagsAttr>("fastmath");
         bool isFast = flags && flags.getValue() != arith::FastMathFlags::none;
         return isFast ? underFastMath(e, rule(e)) : rule(e);
       }});
}

namespace {
/// An op from `arity` complex numbers to one. It has a `rule` or a `function`.
struct Operator {
  StringRef name;
  unsigned arity;
  Rule rule;
  Function function = nullptr;
  /// The op that undoes it, or nearly.
  StringRef inverse;
};
} // namespace

constexpr Number one = 1, i = {0, 1};

// These two keep their digits near zero.

static Number expMinusOne(Number z, Number) {
  long double half = std::sin(z.imag() / 2);
  return {std::expm1(z.real()) * std::cos(z.imag()) - 2 * half * half,
          std::exp(z.real()) * std::sin(z.imag())};
}

static Number logOfOnePlus(Number z, Number) {
  if (std::abs(z) > 0.5)
    return std::log(z + one);
  return {std::log1p(2 * z.real() + std::norm(z)) / 2, std::arg(z + one)};
}

constexpr Operator operators[] = {
    {"complex.add",
     2,
     [](E e) { return partwise(e, floats::add); },
     {},
     "complex.sub"},
    {"complex.sub",
     2,
     [](E e) { return partwise(e, floats::sub); },
     {},
     "complex.add"},
    {"complex.mul", 2, multiply, {}, "complex.div"},
    {"complex.neg",
     1,
     [](E e) {
       return Scalar::complex(floats::negate(e.a().re()),
                              floats::negate(e.a().im()));
     },
     {},
     "complex.neg"},
    {"complex.conj",
     1,
     [](E e) {
       return Scalar::complex(e.a().re(), floats::negate(e.a().im()));
     },
     {},
     "complex.conj"},
    {"complex.div",
     2,
     {},
     [](Number z, Number w) { return z / w; },
     "complex.mul"},
    {"complex.pow", 2, {}, [](Number z, Number w) { return std::pow(z, w); }},
    {"complex.atan2",
     2,
     {},
     [](Number y, Number x) {
       return -i * std::log((x + i * y) / std::sqrt(x * x + y * y));
     }},
    {"complex.exp",
     1,
     {},
     [](Number z, Number) { return std::exp(z); },
     "complex.log"},
    {"complex.log",
     1,
     {},
     [](Number z, Number) { return std::log(z); },
     "complex.exp"},
    {"complex.expm1", 1, {}, expMinusOne, "complex.log1p"},
    {"complex.log1p", 1, {}, logOfOnePlus, "complex.expm1"},
    {"complex.sqrt", 1, {}, [](Number z, Number) { return std::sqrt(z); }},
    {"complex.rsqrt",
     1,
     {},
     [](Number z, Number) { return one / std::sqrt(z); }},
    {"complex.sign",
     1,
     {},
     [](Number z, Number) { return z == Number() ? z : z / std::abs(z); }},
    {"complex.sin", 1, {}, [](Number z, Number) { return std::sin(z); }},
    {"complex.cos", 1, {}, [](Number z, Number) { return std::cos(z); }},
    {"complex.tan", 1, {}, [](Number z, Number) { return std::tan(z); }},
    {"complex.tanh", 1, {}, [](Number z, Number) { return std::tanh(z); }},
};

//===----------------------------------------------------------------------===//
// Recipes
//===----------------------------------------------------------------------===//

static Value drawNumber(LoopWriter &w, ComplexType type) {
  Type part = type.getElementType();
  if (w.random.chance(0.65))
    return w.create<CreateOp>(type, w.scalars.variable(part),
                              w.scalars.operand(part));
  auto draw = [&] {
    return w.builder.getFloatAttr(
        part,
        w.random.pick({0.0, 0.0, 0.0, -0.0, 1.0, 1.0, -1.0, 0.5, 3.0, 1e20}));
  };
  return w.create<ConstantOp>(type, w.builder.getArrayAttr({draw(), draw()}));
}

/// A few ops in a row, often one and then its inverse on the same operand.
static bool writeExpression(LoopWriter &w) {
  Type part = w.random.chance(0.75) ? w.builder.getF32Type()
                                    : Type(w.builder.getF64Type());
  auto type = ComplexType::get(part);
  Value value = drawNumber(w, type);
  for (int64_t count = w.random.between(1, 2); count > 0; --count) {
    // The exact ops come first.
    const Operator &op = w.random.pick(ArrayRef(operators).take_front(
        w.random.chance(0.4) ? 5 : std::size(operators)));
    SmallVector<Value, 2> operands = {value};
    if (op.arity == 2)
      operands.push_back(w.random.chance(0.1) ? value : drawNumber(w, type));
    value = w.scalars.create(op.name, operands);
    // A flag leaves the result open, so it is rare.
    if (w.policy.wants(feature::complexFastMath, 0.01)) {
      using enum arith::FastMathFlags;
      value.getDefiningOp()->setAttr(
          "fastmath",
          arith::FastMathFlagsAttr::get(
              type.getContext(),
              w.random.pick({nnan, ninf, nnan | ninf, nsz, contract, fast})));
    }
    if (!op.inverse.empty() && w.random.chance(0.3)) {
      operands[0] = value;
      value = w.scalars.create(op.inverse, operands);
    }
  }
  if (w.random.chance(0.05))
    value = w.scalars.create("complex.powi",
                             {value, w.scalars.number(w.builder.getI32Type(),
                                                      w.random.between(-2, 4))},
                             type);
  if (w.random.chance(0.08))
    w.scalars.offer(w.scalars.create(
        w.random.pick<StringRef>({"complex.eq", "complex.neq"}),
        {value, drawNumber(w, type)}, w.builder.getI1Type()));
  if (w.random.chance(0.15))
    w.scalars.offer(w.scalars.create(
        w.random.pick<StringRef>({"complex.abs", "complex.angle"}), value,
        part));
  for (StringRef name : {"complex.re", "complex.im"})
    w.scalars.offer(w.scalars.create(name, value, part));
  return true;
}

void addComplexOps(Registry &registry) {
  auto approximately = [](Function function) {
    return [function](E e) { return approximate(e, function); };
  };
  std::vector<StringRef> written = {
      "complex.abs",    "complex.angle", "complex.constant",
      "complex.create", "complex.eq",    "complex.im",
      "complex.neq",    "complex.powi",  "complex.re"};
  for (const Operator &op : operators) {
    if (op.rule)
      define(registry, op.name, op.rule);
    else
      define(registry, op.name, approximately(op.function));
    written.push_back(op.name);
  }
  define(registry, "complex.powi", approximately([](Number z, Number n) {
           return std::pow(z, n.real());
         }));
  define(registry, "complex.abs",
         approximately([](Number z, Number) { return Number(std::abs(z)); }));
  define(registry, "complex.angle",
         approximately([](Number z, Number) { return Number(std::arg(z)); }));
  define(registry, "complex.create",
         [](E e) { return Scalar::complex(e.a(), e.b()); });
  define(registry, "complex.re", [](E e) { return e.a().re(); });
  define(registry, "complex.im", [](E e) { return e.a().im(); });
  define(registry, "complex.eq", compare<true>);
  define(registry, "complex.neq", compare<false>);
  define(registry, "complex.bitcast", bitcast);
  registry.define<ConstantOp>([](Interpreter &in, ConstantOp op) {
    return in.set(op.getResult(), Scalar::complex(toScalar(op.getValue()[0]),
                                                  toScalar(op.getValue()[1])));
  });

  registry.add(Recipe{feature::complexExpression, 0.3, writeExpression});
  registry.add(WrittenOps::by<LoopWriter>(written));
}

} // namespace passfuzz::dialects::complex
