//===- TypeExamples.cpp - Examples of complex, quant and narrow floats ----===//

#include "CoreExamples.h"

namespace passfuzz::test {

// clang-format off

/// Both parts of `op`, a complex<f32>, rounded to tenths. It may use %x, which is
/// 3 + 4i, and %y, which is 1 - 2i.
static std::string tenths(const std::string &op) {
  return R"(%x = complex.constant [3.0 : f32, 4.0 : f32] : complex<f32>
            %y = complex.constant [1.0 : f32, -2.0 : f32] : complex<f32>
            %z = )" + op + R"(
            %re = complex.re %z : complex<f32>  %im = complex.im %z : complex<f32>
            %parts = vector.from_elements %re, %im : vector<2xf32>
            %ten = arith.constant dense<10.0> : vector<2xf32>  %scaled = arith.mulf %parts, %ten : vector<2xf32>
            %r = math.round %scaled : vector<2xf32>)";
}

static std::string unary(const std::string &name) { return tenths("complex." + name + " %y : complex<f32>"); }
static std::string binary(const std::string &name) { return tenths("complex." + name + " %x, %y : complex<f32>"); }

/// `values`, of f32, as the narrow `type` holds them.
static std::string narrowed(const std::string &values, const std::string &type) {
  return "%a = arith.constant dense<[" + values + "]> : vector<3xf32>\n"
         "%b = arith.truncf %a : vector<3xf32> to vector<3x" + type + ">\n"
         "%r = arith.extf %b : vector<3x" + type + "> to vector<3xf32>";
}

static std::string quantized(const std::string &value) {
  return "%a = arith.constant " + value + " : f32  %b = quant.qcast %a : f32 to !q  %r = quant.scast %b : !q to i8";
}

ArrayRef<Example> typeExamples() {
  static const std::string x = "%x = complex.constant [3.0 : f32, 4.0 : f32] : complex<f32>\n";
  static const std::string q = "!q = !quant.uniform<i8<-8:20>:f32, 0.5:3>";
  static const std::vector<Example> examples = {
    {binary("add"), "40.0 20.0"},
    {binary("sub"), "20.0 60.0"},
    {binary("mul"), "110.0 -20.0"},
    {binary("div"), "-10.0 20.0"},
    {binary("pow"), "-211.0 -240.0"},
    {binary("atan2"), "18.0 4.0"},
    {unary("neg"), "-10.0 20.0"},
    {unary("conj"), "10.0 20.0"},
    {unary("exp"), "-11.0 -25.0"},
    {unary("expm1"), "-21.0 -25.0"},
    {unary("log"), "8.0 -11.0"},
    {unary("log1p"), "10.0 -8.0"},
    {unary("sqrt"), "13.0 -8.0"},
    {unary("rsqrt"), "6.0 4.0"},
    {unary("sign"), "4.0 -9.0"},
    {unary("sin"), "32.0 -20.0"},
    {unary("cos"), "20.0 31.0"},
    {unary("tan"), "0.0 -10.0"},
    {unary("tanh"), "12.0 2.0"},
    {"%two = arith.constant 2 : i32\n" + tenths("complex.powi %y, %two : complex<f32>, i32"), "-30.0 -40.0"},
    {x + "%r = complex.abs %x : complex<f32>", "5.0"},
    {x + "%r = complex.angle %x : complex<f32>", "0.9272952"},
    {x + "%r = complex.eq %x, %x : complex<f32>", "1"},
    {"%x = complex.create %nan, %nan : complex<f32>  %r = complex.neq %x, %x : complex<f32>", "1"},
    {x + "%r = complex.bitcast %x : complex<f32> to i64", "4647714816524288000"},
    // On a branch cut, either side is right.
    {R"(%x = complex.constant [-4.0 : f32, 0.0 : f32] : complex<f32>
        %z = complex.sqrt %x : complex<f32>  %r = complex.im %z : complex<f32>)", "?"},
    {R"(%a = arith.constant dense<[(1.0, 2.0), (3.0, -0.0)]> : tensor<2xcomplex<f64>>
        %z = tensor.extract %a[%c1] : tensor<2xcomplex<f64>>  %r = complex.im %z : complex<f64>)", "-0.0"},

    {"%a = arith.constant 7 : i8  %b = quant.scast %a : i8 to !q  %r = quant.dcast %b : !q to f32", "2.0", q},
    {quantized("2.0"), "7", q},
    {quantized("2.1"), "?", q},
    {quantized("30.1"), "20", q},
    {quantized("100.0"), "20", q},
    {R"(%a = arith.constant dense<[[1, -1], [3, 0]]> : tensor<2x2xi8>  %b = quant.scast %a : tensor<2x2xi8> to tensor<2x2x!p>
        %r = quant.dcast %b : tensor<2x2x!p> to tensor<2x2xf32>)", "0.0 13.75 4.0 -50.0",
     "!p = !quant.uniform<u8:f32:1, {2.0:1, 0.25:200}>"},

    {narrowed("0.25, 0.75, 5.0", "f4E2M1FN"), "0.0 1.0 4.0"},
    {narrowed("6.0, 7.5, -0.0", "f4E2M1FN"), "6.0 ? -0.0"},
    {narrowed("0.3, 7.4, -1.1", "f6E2M3FN"), "0.25 7.5 -1.125"},
    {narrowed("17.0, 448.0, 1000.0", "f8E4M3FN"), "16.0 448.0 ?"},
    {narrowed("1.1, 1.0e6, -0.3", "f8E5M2"), "1.0 inf -0.3125"},
    {narrowed("4.0, 3.0, -1.0", "f8E8M0FNU"), "4.0 ? ?"},
    {"%x = arith.constant 0xFF : f8E8M0FNU  %r = arith.extf %x : f8E8M0FNU to f32", "nan"},
    {"%b = arith.constant -1 : i8  %x = arith.bitcast %b : i8 to f8E8M0FNU  %r = arith.extf %x : f8E8M0FNU to f32", "nan"},
  };
  return examples;
}

// clang-format on

} // namespace passfuzz::test
