//===- SpirvExamples.cpp - Worked examples of SPIR-V ----------------------===//

#include "TargetExamples.h"

#include "absl/strings/substitute.h"

namespace passfuzz::test {

/// Adds an example for each line of `table`: "Op operands = expected". The op
/// ends in `suffix`, where `$0` is the type of its operands.
static void addLines(std::vector<Example> &examples, const char *type,
                     const char *suffix, StringRef table) {
  for (StringRef line : llvm::split(table.trim(), ';')) {
    auto [call, expected] = line.trim().split(" = ");
    SmallVector<StringRef> words(llvm::split(call, ' '));
    std::string ops, operands;
    for (auto [number, word] : llvm::enumerate(ArrayRef(words).drop_front())) {
      ops += absl::Substitute(
          "%x$0 = spirv.Constant $1$2\n", number,
          word == "nan" ? "0x7FC00000" : word.str(),
          StringRef(type) == "i1" ? "" : std::string(" : ") + type);
      operands += absl::Substitute("$0%x$1", number ? ", " : "", number);
    }
    examples.push_back({ops + "%r = spirv." + words.front().str() + " " +
                            operands + " : " + absl::Substitute(suffix, type),
                        expected.str()});
  }
}

static void addElementwise(std::vector<Example> &all) {
  addLines(all, "i32", "$0", R"(
    IAdd 2147483647 1 = -2147483648; ISub 1 3 = -2; IMul 65536 65537 = 65536;
    SNegate 5 = -5; SDiv -7 2 = -3; SRem -7 2 = -1; SMod -7 2 = 1; SMod 7 -2 = -1;
    UDiv -2 2 = 2147483647; UMod -1 10 = 5; SDiv 1 0 = poison: it divides by zero;
    SMod -2147483648 -1 = poison: it divides the least; BitwiseAnd 6 3 = 2;
    BitwiseOr 6 3 = 7; BitwiseXor 6 3 = 5; Not 0 = -1; BitCount -2 = 31;
    BitReverse 2 = 1073741824; IEqual 1 1 = 1; INotEqual 1 1 = 0;
    SLessThan -1 0 = 1; SLessThanEqual 1 0 = 0; SGreaterThan -1 0 = 0;
    SGreaterThanEqual 0 0 = 1; ULessThan -1 0 = 0; ULessThanEqual 0 0 = 1;
    UGreaterThan -1 0 = 1; UGreaterThanEqual 0 -1 = 0; GL.SAbs -3 = 3;
    GL.SSign -3 = -1; GL.SMax -1 2 = 2; GL.SMin -1 2 = -1; GL.UMax -1 2 = -1;
    GL.UMin -1 2 = 2; GL.SClamp -5 -1 2 = -1; GL.UClamp -5 1 2 = 2;
    GL.SClamp 0 2 1 = poison: its bounds; GL.FindUMsb 0 = -1; GL.FindUMsb -1 = 31;
    GL.FindSMsb -5 = 2; GL.FindILsb 12 = 2; CL.s_abs -3 = 3; CL.s_max -1 2 = 2;
    CL.s_min -1 2 = -1; CL.u_max -1 2 = -1; CL.u_min -1 2 = 2)");
  addLines(all, "i32", "$0, $0", R"(
    ShiftLeftLogical 3 31 = -2147483648; ShiftRightArithmetic -8 1 = -4;
    ShiftRightLogical -8 28 = 15; ShiftLeftLogical 1 32 = poison: shift amount 32)");
  // The bytes are -1 and 2, and -3 and 1.
  for (auto [op, start, expected] : {std::tuple("SDot", "", "5"),
                                     {"SUDot", "", "-251"},
                                     {"UDot", "", "64517"},
                                     {"SDotAccSat", ", %most", "2147483647"},
                                     {"SUDotAccSat", ", %most", "2147483396"},
                                     {"UDotAccSat", ", %most", "-2147419132"}})
    all.push_back({absl::Substitute(R"(%a = spirv.Constant 767 : i32
        %b = spirv.Constant 509 : i32
        %most = spirv.Constant 2147483647 : i32
        %r = spirv.$0 %a, %b$1, <PackedVectorFormat4x8Bit> : i32 -> i32)",
                                    op, start),
                   expected});
  all.push_back(
      {R"(%values = spirv.Constant dense<[4, 5, 6]> : tensor<3xi32> : !spirv.array<3 x i32>
      %all = spirv.Variable init(%values) : !spirv.ptr<!spirv.array<3 x i32>, Function>
      %two = spirv.Constant 2 : i32
      %back = spirv.Constant -1 : i32
      %last = spirv.AccessChain %all[%two] : !spirv.ptr<!spirv.array<3 x i32>, Function>, i32 -> !spirv.ptr<i32, Function>
      %any = spirv.PtrCastToGeneric %last : !spirv.ptr<i32, Function> to !spirv.ptr<i32, Generic>
      %own = spirv.GenericCastToPtr %any : !spirv.ptr<i32, Generic> to !spirv.ptr<i32, Function>
      %second = spirv.PtrAccessChain %own[%back] : !spirv.ptr<i32, Function>, i32 -> !spirv.ptr<i32, Function>
      %first = spirv.InBoundsPtrAccessChain %second[%back] : !spirv.ptr<i32, Function>, i32 -> !spirv.ptr<i32, Function>
      %r = spirv.Load "Function" %first : i32)",
       "4"});
  addLines(all, "i32", "$0, $0, $0",
           "BitFieldSExtract 240 4 4 = -1; BitFieldUExtract 240 4 4 = 15");
  addLines(all, "i32", "$0, $0, $0",
           "BitFieldInsert 4095 18 4 4 = 3887; BitFieldInsert 7 -1 32 0 = 7");
  addLines(all, "i8", "$0 to i32", "SConvert -1 = -1; UConvert -1 = 255");
  addLines(all, "i8", "$0 to f32",
           "ConvertSToF -1 = -1.0; ConvertUToF -1 = 255.0");
  addLines(all, "f32", "$0 to i8", R"(
    ConvertFToS -1.5 = -1; ConvertFToU 200.0 = -56; ConvertFToS 200.0 = poison: 200)");
  addLines(all, "f32", "$0 to f64", "FConvert 1.5 = 1.5");
  addLines(all, "f32", "$0 to vector<2xi16>", "Bitcast 1.0 = 0 16256");
  addLines(all, "i1", "$0", R"(
    LogicalAnd true false = 0; LogicalOr true false = 1; LogicalNot true = 0;
    LogicalEqual true false = 0; LogicalNotEqual true false = 1)");
  addLines(all, "f32", "$0", R"(
    FAdd 1.5 2.0 = 3.5; FSub 1.5 2.0 = -0.5; FMul 1.5 2.0 = 3.0; FDiv 1.5 2.0 = 0.75;
    FRem -7.0 2.0 = -1.0; FMod -7.0 2.0 = 1.0; FNegate 2.0 = -2.0; IsNan nan = 1;
    IsInf 1.0 = 0; IsFinite nan = 0; Ordered 1.0 nan = 0;
    Unordered 1.0 nan = 1; FOrdEqual nan nan = 0; FUnordEqual nan 1.0 = 1;
    FOrdNotEqual nan 1.0 = 0; FUnordNotEqual 1.0 1.0 = 0;
    FOrdLessThan 1.0 2.0 = 1; FUnordLessThan 2.0 1.0 = 0;
    FOrdLessThanEqual 1.0 1.0 = 1; FUnordLessThanEqual nan 1.0 = 1;
    FOrdGreaterThan 1.0 2.0 = 0; FUnordGreaterThan 2.0 1.0 = 1;
    FOrdGreaterThanEqual nan 1.0 = 0; FUnordGreaterThanEqual 0.0 1.0 = 0;
    GL.FMax 1.0 2.0 = 2.0; GL.FMin 1.0 2.0 = 1.0; CL.fmax nan 2.0 = 2.0; CL.fmin 1.0 nan = 1.0;
    GL.FClamp 5.0 1.0 2.0 = 2.0; GL.FSign -3.0 = -1.0; GL.Fma 2.0 3.0 1.0 = 7.0;
    CL.fma 2.0 3.0 1.0 = 7.0; GL.Round 2.25 = 2.0; CL.round 2.5 = 3.0; GL.RoundEven 2.5 = 2.0;
    CL.rint 2.5 = 2.0; GL.FAbs -2.0 = 2.0; CL.fabs -2.0 = 2.0; GL.Ceil 1.5 = 2.0; CL.ceil 1.5 = 2.0;
    GL.Floor 1.5 = 1.0; CL.floor 1.5 = 1.0; GL.Sqrt 9.0 = 3.0; GL.Sqrt -1.0 = ?; CL.sqrt 9.0 = 3.0;
    GL.InverseSqrt 4.0 = 0.5; CL.rsqrt 4.0 = 0.5; GL.Pow 2.0 3.0 = 8.0; GL.Pow -2.0 3.0 = ?;
    CL.pow -2.0 3.0 = -8.0; GL.Exp 0.0 = 1.0; CL.exp 0.0 = 1.0; GL.Exp2 3.0 = 8.0; GL.Log 1.0 = 0.0;
    CL.log 1.0 = 0.0; GL.Log2 8.0 = 3.0; CL.erf 100.0 = 1.0; CL.atan2 0.0 1.0 = 0.0;
    GL.Sin 0.0 = 0.0; CL.sin 0.0 = 0.0; GL.Cos 0.0 = 1.0; CL.cos 0.0 = 1.0; GL.Tan 0.0 = 0.0;
    CL.tan 0.0 = 0.0; GL.Asin 2.0 = ?; CL.asin 0.0 = 0.0; GL.Acos 1.0 = 0.0; CL.acos 1.0 = 0.0;
    GL.Atan 0.0 = 0.0; CL.atan 0.0 = 0.0; GL.Sinh 0.0 = 0.0; CL.sinh 0.0 = 0.0; GL.Cosh 0.0 = 1.0;
    CL.cosh 0.0 = 1.0; GL.Tanh 100.0 = 1.0; CL.tanh 100.0 = 1.0; GL.Asinh 0.0 = 0.0;
    CL.asinh 0.0 = 0.0; GL.Acosh 1.0 = 0.0; CL.acosh 1.0 = 0.0; GL.Atanh 1.0 = ?;
    CL.atanh 0.0 = 0.0)");
}

/// `ops` on %p, which points to the second of the words 5 and 12.
static std::string onWord(const std::string &ops) {
  return R"(
    %start = spirv.Constant [5 : i32, 12 : i32] : !spirv.array<2 x i32>
    %array = spirv.Variable init(%start) : !spirv.ptr<!spirv.array<2 x i32>, Function>
    %p = spirv.AccessChain %array[%one] : !spirv.ptr<!spirv.array<2 x i32>, Function>, i32
        -> !spirv.ptr<i32, Function>
  )" + ops +
         "\n%r = spirv.Load \"Function\" %p : i32";
}

static std::vector<Example> allExamples() {
  std::vector<Example> all = {
      {"%r = spirv.Select %false, %poison, %nine : i1, i32", "9"},
      {R"(%u = spirv.Undef : i32
          %r = spirv.BitwiseAnd %u, %zero : i32)",
       "poison: the value is undefined"},
      {R"(%pair = spirv.CompositeConstruct %one, %nine : (i32, i32) -> vector<2xi32>
          %set = spirv.CompositeInsert %zero, %pair[0 : i32] : i32 into vector<2xi32>
          %r = spirv.VectorShuffle [5 : i32, 0 : i32, 4 : i32] %w, %set
              : vector<4xi32>, vector<2xi32> -> vector<3xi32>)",
       "9 10 0"},
      {R"(%set = spirv.VectorInsertDynamic %nine, %w[%one] : vector<4xi32>, i32
          %r = spirv.VectorExtractDynamic %set[%one] : vector<4xi32>, i32)",
       "9"},
      {"%r = spirv.VectorExtractDynamic %w[%nine] : vector<4xi32>, i32",
       "poison: the index is outside"},
      {R"(%f = spirv.Constant dense<[1.0, 2.0]> : vector<2xf32>
          %k = spirv.Constant 3.0 : f32
          %g = spirv.VectorTimesScalar %f, %k : (vector<2xf32>, f32) -> vector<2xf32>
          %r = spirv.Dot %f, %g : vector<2xf32> -> f32)",
       "15.0"},
      {onWord(R"(%other = spirv.Variable : !spirv.ptr<i32, Function>
          spirv.Store "Function" %other, %nine : i32
          spirv.CopyMemory "Function" %p, "Function" %other : i32)"),
       "9"},
      {R"(%p = spirv.Variable : !spirv.ptr<i32, Function>
          %r = spirv.Load "Function" %p : i32)",
       "unwritten: an element is read"},
      {R"(%p = spirv.mlir.addressof @global : !spirv.ptr<i32, Private>
          spirv.Store "Private" %p, %nine : i32
          %r = spirv.Load "Private" %p : i32)",
       "9", "spirv.GlobalVariable @global : !spirv.ptr<i32, Private>"},
      // The bytes of a memref are packed into words, the first lowest.
      {R"(%bytes = memref.get_global @bytes : memref<5xi8>
          %words = builtin.unrealized_conversion_cast %bytes : memref<5xi8>
              to !spirv.ptr<!spirv.array<2 x i32>, Function>
          %p = spirv.AccessChain %words[%zero] : !spirv.ptr<!spirv.array<2 x i32>, Function>, i32
              -> !spirv.ptr<i32, Function>
          %r = spirv.Load "Function" %p : i32)",
       "513", "memref.global @bytes : memref<5xi8> = dense<[1, 2, 0, 0, 7]>"},
      {R"(%byte = spirv.Constant -56 : i8
          %r = builtin.unrealized_conversion_cast %byte : i8 to i32)",
       "-56"},
      {"%r = spirv.FunctionCall @count(%nine) : (i32) -> i32", "9", R"(
        spirv.func @nothing() "None" { spirv.Return }
        spirv.func @count(%n: i32) -> i32 "None" {
          spirv.FunctionCall @nothing() : () -> ()
          %one = spirv.Constant 1 : i32
          %r = spirv.mlir.loop -> i32 {
            spirv.Branch ^header(%one : i32)
          ^header(%i: i32):
            %more = spirv.SLessThan %i, %n : i32
            spirv.BranchConditional %more, ^body, ^merge
          ^body:
            %next = spirv.IAdd %i, %one : i32
            spirv.Branch ^header(%next : i32)
          ^merge:
            spirv.mlir.merge %i : i32
          }
          spirv.mlir.selection {
            spirv.Switch %r : i32, [default: ^wrong, 9: ^done]
          ^wrong:
            spirv.Unreachable
          ^done:
            spirv.mlir.merge
          }
          spirv.ReturnValue %r : i32
        })"},
  };
  using Pair = std::array<const char *, 2>;
  for (auto [op, expected] : {Pair{"IAddCarry", "1"},
                              {"ISubBorrow", "0"},
                              {"SMulExtended", "-1"},
                              {"UMulExtended", "8"}})
    all.push_back({absl::Substitute(R"(%x = spirv.Constant -1 : i32
        %both = spirv.$0 %x, %nine : !spirv.struct<(i32, i32)>
        %r = spirv.CompositeExtract %both[1 : i32] : !spirv.struct<(i32, i32)>)",
                                    op),
                   expected});
  for (auto [op, expected] : {Pair{"And", "8"},
                              {"Or", "13"},
                              {"Xor", "5"},
                              {"IAdd", "21"},
                              {"SMax", "12"},
                              {"SMin", "9"},
                              {"UMax", "12"},
                              {"UMin", "9"},
                              {"Exchange", "9"}})
    all.push_back({onWord(absl::Substitute(
                       "%old = spirv.Atomic$0 <Device> <None> %p, %nine : "
                       "!spirv.ptr<i32, Function>",
                       op)),
                   expected});
  addElementwise(all);
  return all;
}

ArrayRef<Example> spirvExamples() {
  static const std::vector<Example> all = allExamples();
  return all;
}

} // namespace passfuzz::test
