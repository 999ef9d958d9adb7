//===- ClaimsTest.cpp - What flags and attributes promise -----------------===//

#include "Interpret.h"

#include "absl/strings/str_replace.h"

namespace passfuzz::test {
namespace {

using testing::HasSubstr;

/// `ops` give %r, an i32. P stands for `!llvm.ptr`.
std::string outcomeOf(StringRef ops, StringRef definitions = "") {
  return evaluate(absl::StrReplaceAll((definitions + R"(
      llvm.func @malloc(i64) -> P
      llvm.func @free(P)
      llvm.func @main() -> i32 {
        %one = llvm.mlir.constant(1 : i32) : i32
        %three = llvm.mlir.constant(3 : i32) : i32
        %minus = llvm.mlir.constant(-1 : i32) : i32
        %most = llvm.mlir.constant(2147483647 : i32) : i32
        %size = llvm.mlir.constant(4 : i64) : i64
        %nan = llvm.mlir.constant(0x7FC00000 : f32) : f32
        %true = llvm.mlir.constant(true) : i1
        %p = llvm.alloca %three x i32 : (i32) -> P
        %q = llvm.getelementptr %p[1] : (P) -> P, i32
        llvm.store %one, %p : i32, P
        llvm.store %three, %q : i32, P
      )" + ops + "\nllvm.return %r : i32\n}")
                                          .str(),
                                      {{"P", "!llvm.ptr"}}));
}

constexpr const char *global = "llvm.mlir.global internal @g(7 : i32) : i32";
constexpr const char *tags = R"(
    #root = #llvm.tbaa_root<id = "root">
    #char = #llvm.tbaa_type_desc<id = "char", members = {<#root, 0>}>
    #int = #llvm.tbaa_type_desc<id = "int", members = {<#char, 0>}>
    #float = #llvm.tbaa_type_desc<id = "float", members = {<#char, 0>}>
    #pair = #llvm.tbaa_type_desc<id = "pair", members = {<#int, 0>, <#int, 4>}>
    #foreign = #llvm.tbaa_type_desc<id = "int", members = {<#llvm.tbaa_root<id = "other">, 0>}>
    #ofChar = #llvm.tbaa_tag<base_type = #char, access_type = #char, offset = 0>
    #ofInt = #llvm.tbaa_tag<base_type = #int, access_type = #int, offset = 0>
    #ofFloat = #llvm.tbaa_tag<base_type = #float, access_type = #float, offset = 0>
    #ofFirst = #llvm.tbaa_tag<base_type = #pair, access_type = #int, offset = 0>
    #ofSecond = #llvm.tbaa_tag<base_type = #pair, access_type = #int, offset = 4>
    #ofForeign = #llvm.tbaa_tag<base_type = #foreign, access_type = #foreign, offset = 0>)";

/// `claim` stands in `ops` or in `definitions`, between two `|`.
struct Claim {
  const char *ops, *withoutIt, *withIt;
  const char *definitions = "";
};

TEST(LLVMClaims, AFalseOneIsAFaultAndIsHarmlessLeftOut) {
  constexpr const char *twice = R"(%r = llvm.call @f(%p, %p) : (P, P) -> i32)";
  // clang-format off
  const Claim claims[] = {
      {"%r = llvm.add %most, %one |overflow<nsw>| : i32", "-2147483648", "despite nsw"},
      {"%r = llvm.sub %one, %three |overflow<nuw>| : i32", "-2", "despite nuw"},
      {"%r = llvm.shl %most, %one |overflow<nsw>| : i32", "-2", "despite nsw"},
      {"%r = llvm.lshr |exact| %three, %one : i32", "1", "despite 'exact'"},
      {"%r = llvm.sdiv |exact| %one, %three : i32", "0", "despite 'exact'"},
      {"%r = llvm.or |disjoint| %one, %three : i32", "3", "despite 'disjoint'"},
      {"%r = llvm.zext |nneg| %true : i1 to i32", "1", "despite 'nneg'"},
      {"%f = llvm.uitofp |nneg| %true : i1 to f32\n%r = llvm.fptosi %f : f32 to i32", "1", "despite 'nneg'"},
      {"%t = llvm.trunc %three |overflow<nuw>| : i32 to i1\n%r = llvm.sext %t : i1 to i32", "-1", "despite nuw"},
      {R"(%c = llvm.fcmp "uno" %nan, %nan |{fastmathFlags = #llvm.fastmath<nnan>}| : f32
          %r = llvm.zext %c : i1 to i32)", "1", "fastmath<nnan>"},
      {R"(%far = llvm.getelementptr |inbounds| %p[4] : (P) -> P, i32
          %back = llvm.getelementptr %far[-4] : (P) -> P, i32
          %r = llvm.load %back : P -> i32)", "1", "despite 'inbounds'"},
      {"%b = llvm.getelementptr |nuw| %q[-1] : (P) -> P, i32\n%r = llvm.load %b : P -> i32", "1", "despite 'nuw'"},
      {"%r = llvm.load %p |{alignment = 8}| : P -> i32", "1", "alignment of 8"},
      {R"(|llvm.intr.assume %true ["align"(%q, %eight : P, i64)] : i1|
          %r = llvm.load %q : P -> i32)", "3", "alignment of 8"},
      {R"(%c = llvm.icmp "eq" %one, %three : i32
          |llvm.intr.assume %c : i1|
          %r = llvm.load %q : P -> i32)", "3", "assumes is false"},
      {"|llvm.intr.lifetime.end %p : P|\n%r = llvm.load %p : P -> i32", "1", "outside its lifetime"},
      {twice, "2", "despite 'noalias'", R"(
          llvm.func @f(%a: P |{llvm.noalias}|, %b: P) -> i32 {
            %x = llvm.load %a : P -> i32
            %y = llvm.add %x, %x : i32
            llvm.store %y, %b : i32, P
            llvm.return %y : i32
          })"},
      {twice, "1", "despite 'readonly'", R"(
          llvm.func @f(%a: P |{llvm.readonly}|, %b: P) -> i32 {
            %x = llvm.load %b : P -> i32
            llvm.store %x, %a : i32, P
            llvm.return %x : i32
          })"},
      {twice, "1", "despite 'memory_effects'", R"(
          llvm.func @f(%a: P, %b: P) -> i32 |attributes {memory_effects = #llvm.memory_effects<other = none,
              argMem = read, inaccessibleMem = none, errnoMem = none, targetMem0 = none, targetMem1 = none>}| {
            %x = llvm.load %b : P -> i32
            llvm.store %x, %a : i32, P
            llvm.return %x : i32
          })"},
      {twice, "1", "leave an allocation of 12", R"(
          llvm.func @f(%a: P |{llvm.dereferenceable = 16}|, %b: P) -> i32 {
            %x = llvm.load %b : P -> i32
            llvm.return %x : i32
          })"},
      {"%r = llvm.call @f(%three) : (i32) -> i32", "3", "outside its 'range'", R"(
          llvm.func @f(%a: i32 |{llvm.range = #llvm.constant_range<i32, 0, 3>}|) -> i32 {
            llvm.return %a : i32
          })"},
      {R"(llvm.intr.experimental.noalias.scope.decl #scope
          llvm.store %three, %p {alias_scopes = [#scope]} : i32, P
          %r = llvm.load %p |{noalias_scopes = [#scope]}| : P -> i32)", "3", "despite their alias scopes",
       "#scope = #llvm.alias_scope<id = distinct[0]<>, domain = <id = distinct[1]<>>>"},
      {R"(llvm.store %three, %p {tbaa = [#ofInt]} : i32, P
          %r = llvm.load %p |{tbaa = [#ofFloat]}| : P -> i32)", "3", "despite their TBAA tags", tags},
      {R"(llvm.store %three, %p {tbaa = [#ofFirst]} : i32, P
          %r = llvm.load %p |{tbaa = [#ofSecond]}| : P -> i32)", "3", "despite their TBAA tags", tags},
      {"%r = llvm.load %p |invariant| : P -> i32", "1", "despite 'invariant'"},
      {R"(%g = llvm.mlir.addressof @g : P
          %r = llvm.load %g |invariant| : P -> i32
          llvm.store %one, %g : i32, P)", "7", "despite 'invariant'", global},
      {R"(|%start = llvm.intr.invariant.start 8, %p : P|
          llvm.store %one, %q : i32, P
          %r = llvm.load %q : P -> i32)", "1", "despite 'invariant'"},
      {twice, "1", "despite 'writeonly'", R"(
          llvm.func @f(%a: P |{llvm.writeonly}|, %b: P) -> i32 {
            %x = llvm.load %a : P -> i32
            llvm.return %x : i32
          })"},
      {"%k = llvm.call @f(%q) : (P) -> P\n%r = llvm.load %k : P -> i32", "3", "despite 'nocapture'", R"(
          llvm.func @f(%a: P |{llvm.nocapture}|) -> P {
            llvm.return %a : P
          })"},
      {"%r = llvm.call @f(%one, %three) : (i32, i32) -> i32", "3", "despite 'returned'", R"(
          llvm.func @f(%a: i32 |{llvm.returned}|, %b: i32) -> i32 {
            llvm.return %b : i32
          })"},
      {twice, "7", "despite 'memory_effects'", R"(
          llvm.mlir.global internal @g(7 : i32) : i32
          llvm.func @f(%a: P, %b: P) -> i32 |attributes {memory_effects = #llvm.memory_effects<other = none,
              argMem = readwrite, inaccessibleMem = none, errnoMem = none, targetMem0 = none, targetMem1 = none>}| {
            %y = llvm.load %a : P -> i32
            llvm.store %y, %b : i32, P
            %g = llvm.mlir.addressof @g : P
            %x = llvm.load %g : P -> i32
            llvm.return %x : i32
          })"},
  };
  // clang-format on
  for (const Claim &claim : claims) {
    auto outcome = [&](bool keeps) {
      auto edited = [&](StringRef text) {
        auto [before, rest] = text.split('|');
        auto [inside, after] = rest.split('|');
        return (before + (keeps ? inside : "") + after).str();
      };
      return outcomeOf("%eight = llvm.mlir.constant(8 : i64) : i64\n" +
                           edited(claim.ops),
                       edited(claim.definitions));
    };
    EXPECT_EQ(outcome(false), claim.withoutIt) << claim.ops;
    EXPECT_THAT(outcome(true), HasSubstr(claim.withIt)) << claim.ops;
  }
}

TEST(LLVMClaims, ATrueOneIsHarmless) {
  EXPECT_EQ(outcomeOf(R"(llvm.store %one, %q {tbaa = [#ofChar]} : i32, P
      llvm.store %one, %q {tbaa = [#ofForeign]} : i32, P
      llvm.store %minus, %q {tbaa = [#ofSecond]} : i32, P
      %r = llvm.load %q {tbaa = [#ofInt]} : P -> i32)",
                      tags),
            "-1");
  EXPECT_EQ(outcomeOf(R"(%g = llvm.mlir.addressof @g : P
      %r = llvm.load %g invariant : P -> i32
      llvm.store %r, %g : i32, P
      %start = llvm.intr.invariant.start 4, %p : P
      llvm.store %one, %q : i32, P
      llvm.intr.invariant.end %start, 4, %p : P
      llvm.store %three, %p : i32, P)",
                      global),
            "7");
  // The copy of the second argument is made before the first is promised.
  EXPECT_EQ(outcomeOf("%r = llvm.call @f(%p, %p) : (P, P) -> i32", R"(
      llvm.func @f(%a: P {llvm.writeonly, llvm.noalias, llvm.nocapture},
                   %b: P {llvm.byval = i32}) -> i32 {
        %unused = llvm.load %a : P -> i32
        %x = llvm.load %b invariant : P -> i32
        llvm.store %x, %a : i32, P
        %y = llvm.load %a : P -> i32
        llvm.return %y : i32
      })"),
            "1");
}

TEST(LLVMFreeze, ABranchOnAFrozenBitGoesBothWays) {
  auto joining = [](StringRef first, StringRef second) {
    return outcomeOf(formatv(R"(%bad = llvm.mlir.poison : i1
        %c = llvm.freeze %bad : i1
        llvm.cond_br %c, ^join({0} : i32), ^other
      ^other:
        llvm.br ^join({1} : i32)
      ^join(%r: i32):)",
                             first, second)
                         .str());
  };
  EXPECT_EQ(joining("%three", "%three"), "3");
  EXPECT_EQ(joining("%one", "%three"), "?");
}

TEST(LLVMMemory, APointerReachesOnlyItsOwnAllocation) {
  EXPECT_THAT(outcomeOf(R"(%other = llvm.alloca %one x i32 : (i32) -> P
      %past = llvm.getelementptr %p[3] : (P) -> P, i32
      %r = llvm.load %past : P -> i32)"),
              HasSubstr("out of bounds: 4 bytes at offset 12"));
  EXPECT_THAT(outcomeOf(R"(%m = llvm.call @malloc(%size) : (i64) -> P
      llvm.call @free(%m) : (P) -> ()
      %r = llvm.load %m : P -> i32)"),
              HasSubstr("after it was freed"));
  EXPECT_THAT(outcomeOf(R"(%eight = llvm.add %size, %size : i64
      "llvm.intr.memcpy"(%q, %p, %eight) <{isVolatile = false}> : (P, P, i64) -> ()
      %r = llvm.load %p : P -> i32)"),
              HasSubstr("copies 8 bytes to a place 4 away"));
}

TEST(LLVMMemory, BytesKeepWhatTheyHold) {
  StringRef fresh = R"(%u = llvm.getelementptr %p[2] : (P) -> P, i32
      %x = llvm.load %u : P -> i32
      )";
  EXPECT_THAT(outcomeOf(fresh.str() + "%r = llvm.add %x, %one : i32"),
              HasSubstr("unwritten"));
  EXPECT_EQ(outcomeOf(fresh.str() + "%r = llvm.freeze %x : i32"), "?");
  EXPECT_EQ(outcomeOf(R"(llvm.store %nan, %p : f32, P
      "llvm.intr.memcpy"(%q, %p, %size) <{isVolatile = false}> : (P, P, i64) -> ()
      %f = llvm.load %q : P -> f32
      %c = llvm.fcmp "uno" %f, %f : f32
      %r = llvm.zext %c : i1 to i32)"),
            "1");
}

TEST(LLVMMemory, AnAddressIsOpenAndADistanceIsNot) {
  EXPECT_EQ(outcomeOf("%r = llvm.ptrtoint %p : P to i32"), "?");
  EXPECT_EQ(outcomeOf(R"(%a = llvm.ptrtoint %p : P to i32
      %b = llvm.ptrtoint %q : P to i32
      %r = llvm.sub %b, %a : i32)"),
            "4");
}

TEST(LLVMCalls, AByvalArgumentIsACopy) {
  EXPECT_EQ(outcomeOf(R"(llvm.call @f(%p, %three) : (P, i32) -> ()
                         %r = llvm.load %p : P -> i32)",
                      R"(llvm.func @f(%a: P {llvm.byval = i32}, %x: i32) {
                           llvm.store %x, %a : i32, P
                           llvm.return
                         })"),
            "1");
}

TEST(LLVMCalls, AnInvokeThatReturnsIsACall) {
  EXPECT_EQ(evaluate(R"(llvm.mlir.global internal constant @text("abc\00d")
      llvm.func @strlen(!llvm.ptr) -> i64
      llvm.func @personality(...) -> i32
      llvm.func @main() -> i64 attributes {personality = @personality} {
        %p = llvm.mlir.addressof @text : !llvm.ptr
        %n = llvm.invoke @strlen(%p) to ^done unwind ^thrown : (!llvm.ptr) -> i64
      ^done:
        llvm.return %n : i64
      ^thrown:
        %e = llvm.landingpad cleanup : !llvm.struct<(ptr, i32)>
        llvm.resume %e : !llvm.struct<(ptr, i32)>
      })"),
            "3");
}

TEST(LLVMCalls, SomeOpsMustNotBeReached) {
  EXPECT_THAT(outcomeOf("llvm.intr.trap\n%r = llvm.add %one, %one : i32"),
              HasSubstr("undefined: control reaches it"));
  EXPECT_THAT(outcomeOf("llvm.unreachable\n^never(%r: i32):"),
              HasSubstr("undefined: control reaches it"));
}

TEST(LLVMVectors, MatricesAreInColumnMajorOrder) {
  EXPECT_EQ(evaluate(R"(func.func @main() -> (vector<6xi8>, vector<4xi8>, i8) {
      %a = llvm.mlir.constant(dense<[1, 2, 3, 4, 5, 6]> : vector<6xi8>) : vector<6xi8>
      %t = llvm.intr.matrix.transpose %a {rows = 2 : i32, columns = 3 : i32}
          : vector<6xi8> into vector<6xi8>
      %m = llvm.intr.matrix.multiply %a, %t {lhs_rows = 2 : i32, lhs_columns = 3 : i32,
          rhs_columns = 2 : i32} : (vector<6xi8>, vector<6xi8>) -> vector<4xi8>
      %s = "llvm.intr.vscale"() : () -> i8
      return %t, %m, %s : vector<6xi8>, vector<4xi8>, i8
    })"),
            "1 3 5 2 4 6 | 35 44 44 56 | 1");
}

TEST(LLVMCasts, AnIllFormedOneIsNoProgram) {
  EXPECT_THAT(outcomeOf(R"(%wide = llvm.trunc %one : i32 to i128
                           %r = llvm.trunc %wide : i128 to i32)"),
              HasSubstr("unsupported: its result is no narrower"));
  EXPECT_THAT(outcomeOf("%r = llvm.bitcast %size : i64 to i32"),
              HasSubstr("unsupported: its two types differ in size"));
}

TEST(LLVMIntrinsics, OneThatGivesNoPairIsNoProgram) {
  EXPECT_THAT(outcomeOf(R"(%r = "llvm.intr.umul.with.overflow"(%one, %one)
                                : (i32, i32) -> i32)"),
              HasSubstr("unsupported: its result should have several parts"));
}

// The conversion makes a memcpy of it, which reads every byte.
TEST(LLVMCasts, ACopyOntoItselfStaysInsideItsBuffer) {
  EXPECT_THAT(evaluate(R"(func.func @main() {
      %m = memref.alloca() : memref<i32>
      %v = memref.reinterpret_cast %m to offset: [0], sizes: [3], strides: [1]
          : memref<i32> to memref<3xi32>
      memref.copy %v, %v : memref<3xi32> to memref<3xi32>
      return
    })"),
              HasSubstr("out of bounds"));
}

TEST(LLVMCasts, ADescriptorMustFitItsType) {
  auto castTo = [](StringRef type) {
    return evaluate(absl::StrReplaceAll(
        R"(func.func @main() {
      %m = memref.alloca() : memref<8xi32>
      %s = memref.subview %m[1] [4] [1] : memref<8xi32> to memref<4xi32, strided<[1], offset: 1>>
      %d = builtin.unrealized_conversion_cast %s : memref<4xi32, strided<[1], offset: 1>> to D
      %back = builtin.unrealized_conversion_cast %d : D to T
      return
    })",
        {{"D", "!llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>"},
         {"T", type.str()}}));
  };
  EXPECT_EQ(castTo("memref<4xi32, strided<[1], offset: ?>>"), "");
  EXPECT_THAT(castTo("memref<4xi32>"), HasSubstr("does not fit"));
  EXPECT_THAT(castTo("memref<4xvector<4xi32>, strided<[1], offset: ?>>"),
              HasSubstr("does not fit"));
}

TEST(LLVMCasts, ADescriptorAndItsMemRefShareTheirMemory) {
  EXPECT_EQ(evaluate(R"(
    !descriptor = !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
    func.func @main() -> (i32, i64) {
      %c1 = arith.constant 1 : index
      %m = memref.alloca() : memref<2xi32>
      %d = builtin.unrealized_conversion_cast %m : memref<2xi32> to !descriptor
      %p = llvm.extractvalue %d[1] : !descriptor
      %n = llvm.extractvalue %d[3, 0] : !descriptor
      %q = llvm.getelementptr %p[1] : (!llvm.ptr) -> !llvm.ptr, i32
      %v = llvm.mlir.constant(7 : i32) : i32
      llvm.store %v, %q : i32, !llvm.ptr
      %back = builtin.unrealized_conversion_cast %d : !descriptor to memref<?xi32>
      %x = memref.load %back[%c1] : memref<?xi32>
      return %x, %n : i32, i64
    })"),
            "7 | 2");
}

} // namespace
} // namespace passfuzz::test
