//===- MeaningTest.cpp - Each op of the LLVM dialect against the JIT ------===//

#include "Interpret.h"
#include "oracle/Lowering.h"
#include "oracle/Oracle.h"
#include "oracle/sandbox/Sandbox.h"
#include "oracle/verdict/Compare.h"
#include "oracle/verdict/Refinement.h"

#include "absl/strings/str_replace.h"
#include "llvm/ADT/StringSet.h"

namespace passfuzz::test {
namespace {

/// Ops whose last gives %r. The arguments are %a, %b and so on, T stands for
/// the type of the first, R for that of the result, and P for `!llvm.ptr`.
struct Sample {
  std::vector<std::string> arguments;
  std::string ops, result = arguments.front();
  std::string definitions;
};

std::string programOf(const Sample &sample) {
  std::string arguments;
  for (auto [name, type] : llvm::zip(StringRef("abcd"), sample.arguments))
    arguments +=
        formatv("{0}%{1}: {2}", arguments.empty() ? "" : ", ", name, type);
  return absl::StrReplaceAll(
      sample.definitions + "\nllvm.func @main(" + arguments + ") -> R {\n" +
          "%one = llvm.mlir.constant(1 : i64) : i64\n"
          "%eight = llvm.mlir.constant(8 : i64) : i64\n" +
          sample.ops + "\nllvm.return %r : R\n}",
      {{"T", sample.arguments.front() == "P" ? "!llvm.ptr"
                                             : sample.arguments.front()},
       {"R", sample.result},
       {"P", "!llvm.ptr"}});
}

/// Each of `names`, in the generic form, on `arity` operands of each of
/// `types`.
void addEach(std::vector<Sample> &samples, StringRef names, size_t arity,
             StringRef types, StringRef result = "",
             StringRef properties = "") {
  for (StringRef name : llvm::split(names, ' '))
    for (StringRef type : llvm::split(types, ' '))
      samples.push_back(
          {std::vector(arity, type.str()),
           formatv("%r = \"llvm.{0}\"({1}) {2} : ({3}) -> R", name,
                   StringRef("%a, %b, %c").take_front(4 * arity - 2),
                   properties, StringRef("T, T, T").take_front(3 * arity - 2)),
           (result.empty() ? type : result).str()});
}

void addNumberSamples(std::vector<Sample> &samples) {
  StringRef integers = "i7 i64 vector<3xi16>", floats = "f32 vector<2xf64>";
  addEach(samples,
          "add sub mul and or xor shl lshr ashr sdiv udiv srem urem intr.smax "
          "intr.smin intr.umax intr.umin intr.sadd.sat intr.uadd.sat "
          "intr.ssub.sat intr.usub.sat intr.sshl.sat intr.ushl.sat",
          2, integers);
  addEach(samples, "intr.fshl intr.fshr", 3, integers);
  addEach(samples, "intr.bitreverse intr.ctpop freeze", 1, integers);
  addEach(samples, "intr.bswap", 1, "i32");
  addEach(samples, "intr.expect", 2, "i32");
  addEach(samples, "intr.expect.with.probability", 2, "i32", "",
          "<{prob = 0.5 : f64}>");
  addEach(samples, "intr.ctlz intr.cttz", 1, integers, "",
          "<{is_zero_poison = false}>");
  addEach(samples, "intr.abs", 1, integers, "",
          "<{is_int_min_poison = false}>");
  addEach(samples, "intr.scmp intr.ucmp", 2, "i32", "i8");
  addEach(samples,
          "intr.sadd.with.overflow intr.uadd.with.overflow "
          "intr.ssub.with.overflow intr.usub.with.overflow "
          "intr.smul.with.overflow intr.umul.with.overflow",
          2, "i32", "!llvm.struct<(i32, i1)>");
  addEach(samples, "sext zext", 1, "i1 i8", "i32");
  addEach(samples, "trunc", 1, "i64", "i5");
  addEach(samples, "sitofp uitofp", 1, "i8 i64", "f32");
  addEach(samples,
          "fptosi fptoui intr.lround intr.llround intr.lrint intr.llrint", 1,
          "f32", "i64");
  addEach(samples, "fpext", 1, "f16 f32", "f64");
  addEach(samples, "fptrunc", 1, "f64", "f32");
  addEach(samples, "bitcast", 1, "f32 vector<4xi8> vector<32xi1>", "i32");
  addEach(samples, "bitcast", 1, "vector<2xi16>", "vector<8xi4>");
  addEach(samples,
          "fadd fsub fmul fdiv frem intr.maxnum intr.minnum intr.maximum "
          "intr.minimum intr.copysign intr.pow intr.atan2",
          2, floats);
  addEach(samples, "intr.fma intr.fmuladd", 3, floats);
  addEach(
      samples,
      "fneg intr.fabs intr.ceil intr.floor intr.trunc intr.round "
      "intr.roundeven intr.rint intr.nearbyint intr.sqrt intr.exp intr.exp2 "
      "intr.exp10 intr.log intr.log2 intr.log10 intr.sin intr.cos intr.tan "
      "intr.asin intr.acos intr.atan intr.sinh intr.cosh intr.tanh",
      1, floats);
  addEach(samples, "intr.sincos", 1, "f32", "!llvm.struct<(f32, f32)>");
  addEach(samples, "intr.frexp", 1, "f32", "!llvm.struct<(f32, i32)>");
  for (int predicate = 0; predicate < 16; ++predicate) {
    std::string properties = formatv("<{{predicate = {0}}>", predicate);
    addEach(samples, "fcmp", 2, "f32", "i1", properties);
    if (predicate < 10) {
      addEach(samples, "icmp", 2, "i2", "i1", properties);
      addEach(samples, "intr.is.fpclass", 1, "f32", "i1",
              formatv("<{{bit = {0} : i32}>", 3 << predicate & 1023).str());
    }
  }
  for (StringRef name : {"powi", "ldexp"})
    samples.push_back(
        {{"f32", "i32"},
         formatv("%r = llvm.intr.{0}(%a, %b) : (T, i32) -> T", name)});
  for (StringRef name : {"add", "mul", "sdiv", "urem", "xor"})
    samples.push_back({{"i64", "i64"},
                       formatv(R"(
      %x = llvm.sext %a : i64 to i128
      %y = llvm.zext %b : i64 to i128
      %s = llvm.mlir.constant(37 : i128) : i128
      %u = llvm.shl %x, %s : i128
      %w = llvm.{0} %u, %y : i128
      %p = llvm.alloca %one x i128 : (i64) -> P
      llvm.store %w, %p : i128, P
      %l = llvm.load %p : P -> i128
      %h = llvm.ashr %l, %s : i128
      %r = llvm.trunc %h : i128 to i64)",
                               name)});
  samples.push_back({{"f64"},
                     "%r = llvm.intr.experimental.constrained.fptrunc %a "
                     "tonearest ignore : f64 to f32",
                     "f32"});
}

void addVectorSamples(std::vector<Sample> &samples) {
  std::string lanes = "vector<4xi16>", mask = "vector<4xi1>";
  for (StringRef name :
       llvm::split("add mul and or xor smax smin umax umin", ' '))
    addEach(samples, ("intr.vector.reduce." + name).str(), 1, lanes, "i16");
  for (StringRef name : llvm::split("fmax fmin fmaximum fminimum", ' '))
    addEach(samples, ("intr.vector.reduce." + name).str(), 1, "vector<4xf32>",
            "f32");
  for (StringRef name : {"fadd", "fmul"})
    samples.push_back(
        {{"f32", "vector<4xf32>"},
         formatv(
             R"(%r = "llvm.intr.vector.reduce.{0}"(%a, %b) : (T, vector<4xf32>) -> T)",
             name)});
  for (StringRef name : llvm::split(
           "add mul and or xor smax smin umax umin fadd fmul fmax fmin", ' ')) {
    std::string type = name.starts_with("f") ? "f32" : "i16";
    samples.push_back({{type, "vector<4x" + type + ">", mask},
                       formatv(R"(%n = llvm.mlir.constant(3 : i32) : i32
        %r = "llvm.intr.vp.reduce.{0}"(%a, %b, %c, %n) : (T, vector<4xT>, vector<4xi1>, i32) -> T)",
                               name)});
  }
  addEach(samples, "intr.vector.interleave2", 2, lanes, "vector<8xi16>");
  addEach(samples, "intr.vector.deinterleave2", 1, lanes,
          "!llvm.struct<(vector<2xi16>, vector<2xi16>)>");
  addEach(samples, "intr.get.active.lane.mask", 2, "i8", mask);
  std::string addresses = R"(
      %s = llvm.intr.stepvector : vector<4xi64>
      %p = llvm.getelementptr %a[%s] : (P, vector<4xi64>) -> vector<4x P>, i32
      )";
  // clang-format off
  samples.insert(samples.end(), {
      {{lanes, "i8"}, "%r = llvm.extractelement %a[%b : i8] : T", "i16"},
      {{lanes, "i16", "i8"}, "%r = llvm.insertelement %b, %a[%c : i8] : T"},
      {{lanes, lanes}, "%r = llvm.shufflevector %a, %b [5, 0, 3, 6] : T"},
      {{lanes, lanes, mask}, "%r = llvm.select %c, %a, %b : vector<4xi1>, T"},
      {{lanes}, "%r = llvm.intr.vector.extract %a[2] : R from T", "vector<2xi16>"},
      {{lanes, "vector<2xi16>"}, "%r = llvm.intr.vector.insert %b, %a[2] : vector<2xi16> into T"},
      {{"P", mask, lanes}, "%r = llvm.intr.masked.load %a, %b, %c {alignment = 2 : i32} : (P, vector<4xi1>, R) -> R", lanes},
      {{"P", mask, lanes}, R"(%r = "llvm.intr.masked.expandload"(%a, %b, %c) : (P, vector<4xi1>, R) -> R)", lanes},
      {{"P", mask, lanes}, R"(llvm.intr.masked.store %c, %a, %b {alignment = 2 : i32} : R, vector<4xi1> into P
                              %r = llvm.load %a : P -> R)", lanes},
      {{"P", mask, lanes}, R"("llvm.intr.masked.compressstore"(%c, %a, %b) : (R, P, vector<4xi1>) -> ()
                              %r = llvm.load %a : P -> R)", lanes},
      {{"P", mask, lanes}, addresses + "%r = llvm.intr.masked.gather %p, %b, %c {alignment = 2 : i32} : (vector<4x P>, vector<4xi1>, R) -> R", lanes},
      {{"P", mask, lanes}, addresses + R"(llvm.intr.masked.scatter %c, %p, %b {alignment = 2 : i32} : R, vector<4xi1> into vector<4x P>
                                          %r = llvm.load %a : P -> R)", lanes},
  });
  // clang-format on
}

void addMemorySamples(std::vector<Sample> &samples) {
  for (StringRef kind : llvm::split("xchg add sub _and nand _or _xor max min "
                                    "umax umin fadd fsub fmax fmin",
                                    ' '))
    samples.push_back(
        {{kind.starts_with("f") ? "f32" : "i32", "P"},
         formatv("%r = llvm.atomicrmw {0} %b, %a monotonic : P, T", kind)});
  std::string copy = R"(%q = llvm.getelementptr %a[3] : (P) -> P, i8
      %r = llvm.load %a : P -> i64
      %z = llvm.mlir.constant(7 : i8) : i8
      )";
  // clang-format off
  samples.insert(samples.end(), {
      {{"P", "P"}, copy + R"("llvm.intr.memcpy"(%q, %b, %eight) <{isVolatile = false}> : (P, P, i64) -> ())", "i64"},
      {{"P", "P"}, copy + R"("llvm.intr.memcpy.inline"(%q, %b) <{isVolatile = false, len = 5}> : (P, P) -> ())", "i64"},
      {{"P"}, copy + R"("llvm.intr.memmove"(%q, %a, %eight) <{isVolatile = false}> : (P, P, i64) -> ())", "i64"},
      {{"P"}, copy + R"("llvm.intr.memset"(%q, %z, %one) <{isVolatile = false}> : (P, i8, i64) -> ())", "i64"},
      {{"P"}, copy + R"("llvm.intr.memset.inline"(%q, %z) <{isVolatile = false, len = 2}> : (P, i8) -> ())", "i64"},
      {{"i2", "i2", "P"}, R"(%x = llvm.zext %a : i2 to i8
         %y = llvm.zext %b : i2 to i8
         llvm.store %x, %c : i8, P
         %z = llvm.mlir.constant(9 : i8) : i8
         %r = llvm.cmpxchg %c, %y, %z monotonic monotonic : P, i8)", "!llvm.struct<(i8, i1)>"},
      {{"!llvm.struct<(i8, f64, array<2 x i16>)>", "i16"}, R"(
         %p = llvm.alloca %one x T : (i64) -> P
         llvm.intr.lifetime.start %p : P
         %v = llvm.insertvalue %b, %a[2, 0] : T
         llvm.store %v, %p : T, P
         %q = llvm.getelementptr inbounds %p[16] : (P) -> P, i8
         %r = llvm.load %q : P -> i32
         llvm.intr.lifetime.end %p : P)", "i32"},
      {{"vector<5xi3>"}, R"(%s = llvm.intr.stacksave : P
         %p = llvm.alloca %one x T : (i64) -> P
         llvm.store %a, %p : T, P
         %r = llvm.load %p : P -> T
         llvm.intr.stackrestore %s : P)"},
      {{"i32"}, R"(%size = llvm.mlir.constant(80 : i64) : i64
         %low = llvm.mlir.constant(-64 : i64) : i64
         %m = llvm.call @malloc(%size) : (i64) -> P
         %n = llvm.ptrtoint %m : P to i64
         %up = llvm.sub %n, %low : i64
         %p = llvm.inttoptr %up : i64 to P
         %q = llvm.intr.ptrmask %p, %low : (P, i64) -> P
         llvm.store %a, %q {alignment = 64} : i32, P
         %r = llvm.load %q : P -> i32
         llvm.call @free(%m) : (P) -> ())", "i32", "llvm.func @malloc(i64) -> P\nllvm.func @free(P)"},
      {{"i32"}, R"(%g = llvm.mlir.addressof @pair : P
         %l = llvm.intr.launder.invariant.group %g : P
         %s = llvm.intr.strip.invariant.group %l : P
         %c = llvm.addrspacecast %s : P to !llvm.ptr<1>
         %b = llvm.addrspacecast %c : !llvm.ptr<1> to P
         "llvm.intr.prefetch"(%b) <{rw = 0 : i32, hint = 0 : i32, cache = 1 : i32}> : (P) -> ()
         llvm.fence acquire
         %pair = llvm.load %b : P -> !llvm.struct<(ptr, ptr)>
         %f = llvm.extractvalue %pair[0] : !llvm.struct<(ptr, ptr)>
         %t = llvm.extractvalue %pair[1] : !llvm.struct<(ptr, ptr)>
         %r = llvm.call %f(%t, %a) : P, (P, i32) -> i32)", "i32", R"(
         llvm.mlir.global internal constant @text("abcd") {alignment = 4} : !llvm.array<4 x i8>
         llvm.mlir.global internal @pair() : !llvm.struct<(ptr, ptr)> {
           %u = llvm.mlir.undef : !llvm.struct<(ptr, ptr)>
           %f = llvm.mlir.addressof @mix : P
           %t = llvm.mlir.addressof @text : P
           %v = llvm.insertvalue %f, %u[0] : !llvm.struct<(ptr, ptr)>
           %w = llvm.insertvalue %t, %v[1] : !llvm.struct<(ptr, ptr)>
           llvm.return %w : !llvm.struct<(ptr, ptr)>
         }
         llvm.func @mix(%p: P, %x: i32) -> i32 {
           %y = llvm.load %p : P -> i32
           %z = llvm.xor %x, %y : i32
           llvm.return %z : i32
         })"},
      {{"i2", "i1"}, R"(%zero = llvm.mlir.zero : i64
         %unused = llvm.mlir.poison : i64
         llvm.switch %a : i2, ^other [0: ^join(%one : i64), 1: ^test]
       ^test:
         llvm.cond_br %b, ^join(%eight : i64), ^other
       ^other:
         llvm.br ^join(%zero : i64)
       ^join(%r: i64):)", "i64"},
      {{"f64"}, R"(%r = llvm.call_intrinsic "llvm.fptosi.sat"(%a) : (T) -> R)", "i8"},
      {{"f32"}, R"(%x = llvm.call_intrinsic "llvm.fptoui.sat"(%a) : (T) -> R
         llvm.call_intrinsic "llvm.donothing"() : () -> ()
         %r = llvm.call_intrinsic "llvm.umin"(%x, %eight) : (R, R) -> R)", "i64"},
      {{"i32"}, R"(%g = llvm.mlir.addressof @other : P
         %known = "llvm.intr.is.constant"(%a) : (T) -> i1
         %x = llvm.load %g : P -> i32
         %r = llvm.call @first(%x, %a) vararg(!llvm.func<i32 (i32, ...)>) : (T, T) -> T)", "i32", R"(
         llvm.mlir.global internal @g(7 : i32) : i32
         llvm.mlir.alias internal @other : i32 {
           %g = llvm.mlir.addressof @g : P
           llvm.return %g : P
         }
         llvm.func @first(%x: i32, ...) -> i32 { llvm.return %x : i32 })"},
      {{"f32"}, "%x = llvm.call @erff(%a) : (T) -> T\n%r = llvm.call_intrinsic \"llvm.fabs\"(%x) : (T) -> T", "f32", "llvm.func @erff(f32) -> f32"},
  });
  // clang-format on
}

std::vector<Sample> allSamples() {
  std::vector<Sample> samples;
  addNumberSamples(samples);
  addVectorSamples(samples);
  addMemorySamples(samples);
  return samples;
}

class LLVMMeanings : public ::testing::Test {
protected:
  /// Compares the compiled program with the interpreter, under no pass.
  Judgement judge(OwningModule module, Stage stage = Stage::Source) {
    OracleOptions options;
    options.rounds = 3;
    std::string entry = findEntries(*module).front().getName().str();
    return oracle.judge({std::move(module), entry, {{}, stage}}, options);
  }

  Toolchain toolchain;
  Shared<Progress> progress;
  Oracle oracle{toolchain, *progress};
};

TEST_F(LLVMMeanings, AgreeWithTheJit) {
  for (const Sample &sample : allSamples()) {
    std::string text = programOf(sample);
    absl::StatusOr<OwningModule> module = parseModule(text, oracle.context());
    if (!module.ok()) {
      ADD_FAILURE() << module.status() << text;
      continue;
    }
    Judgement judgement = judge(std::move(*module));
    EXPECT_TRUE(judgement.verdict == Verdict::Agree && judgement.ranWithout &&
                judgement.definedInputs >= 8 &&
                judgement.openElements < judgement.elements)
        << judgement.reason << text;
  }
}

TEST_F(LLVMMeanings, EachHasASample) {
  // ClaimsTest.cpp has most of these. The JIT cannot run them, or they give
  // nothing to compare.
  llvm::StringSet<> used;
  for (StringRef name :
       {"unreachable", "intr.trap", "intr.assume", "intr.vscale",
        "intr.experimental.noalias.scope.decl", "invoke",
        "intr.invariant.start", "intr.invariant.end", "intr.matrix.multiply",
        "intr.matrix.transpose", "intr.threadlocal.address", "intr.dbg.declare",
        "intr.ssa.copy", "intr.dbg.label", "intr.dbg.value"})
    used.insert(("llvm." + name).str());
  for (const Sample &sample : allSamples())
    if (auto module = parseModule(programOf(sample), oracle.context());
        module.ok())
      (*module)->walk(
          [&](Operation *op) { used.insert(op->getName().getStringRef()); });
  for (StringRef name : toolchain.registry.definedOps())
    EXPECT_TRUE(!name.starts_with("llvm.") || used.contains(name))
        << name.str();
}

/// How a lowered program fares in the interpreter, beside its compiled run.
enum Fate { NotLowered, Agrees, Differs, Undefined, Undecided, NotRun, Fates };

std::pair<Fate, std::string> runLowered(Oracle &oracle, ModuleOp source,
                                        const Trial &trial) {
  OwningModule module = source.clone();
  if (oracle.lower(*module, /*verify=*/true)) {
    (void)module.release();
    return {NotLowered, ""};
  }
  if (findUnlowered(*module) || dependsOnVscale(source))
    return {NotLowered, ""};
  oracle.progress.enter(Phase::Interpreter);
  EntryPoint entry = findEntries(source).front();
  Refinement run = checkRefinement(*module, entry, trial, Limits());
  if (run.status == Refinement::Undefined || run.status == Refinement::Unknown)
    return {run.isBroken()  ? Undefined
            : run.undecided ? Undecided
                            : NotRun,
            run.reason};
  oracle.progress.enter(Phase::Codegen);
  auto compiled =
      oracle.jit().compile(*module, entry.getName(), entry.getFunctionType(),
                           {.forBaselineCpu = true});
  oracle.progress.enter(Phase::Harness);
  if (!compiled.ok())
    return {NotLowered, ""};
  Execution jit = (*compiled)->run(trial.input, {absl::Seconds(5), 1 << 20});
  if (jit.trap)
    return {Differs, jit.trap->describe()};
  regroupPrinted(jit.results, run.results, entry.getFunctionType());
  std::optional<Difference> place = firstDifference(run.results, jit.results);
  if (!place)
    return {Agrees, ""};
  return {Differs, valueAt(jit.results, *place) + ", not " +
                       valueAt(run.results, *place)};
}

class LoweredPrograms : public LLVMMeanings,
                        public testing::WithParamInterface<const char *> {};

// PROGRAMS=2000 makes a measurement of it, and FIRST=2000 the next one.
TEST_P(LoweredPrograms, AgreeWithTheJit) {
  const char *wanted = std::getenv("PROGRAMS");
  uint64_t count = wanted ? std::stoul(wanted) : 20;
  StringRef name = GetParam();
  std::array<uint64_t, Fates> fates = {};
  // Stock MLIR crashes on a few programs in a thousand.
  Sandbox sandbox(progress, {}, [&](StringRef request) {
    uint64_t seed = std::stoul(request.str());
    Random random(seed);
    Provenance made;
    progress->enter(Phase::Generation);
    OwningModule source = generate(**findGenerator(toolchain.registry, name),
                                   oracle.context(), random, seed, {}, &made);
    // The second input has boundary values.
    auto [fate, why] =
        runLowered(oracle, *source, made.trials[1 % made.trials.size()]);
    return char(fate) + (why.empty() ? "" : why + "\n" + made.text);
  });
  const char *first = std::getenv("FIRST");
  for (uint64_t number = 0; number < count; ++number) {
    uint64_t seed = number + (first ? std::stoul(first) : 0);
    auto reply = sandbox.call(std::to_string(seed));
    if (const auto *death = std::get_if<Death>(&reply)) {
      EXPECT_GE(death->phase, Phase::Codegen) << "seed " << seed;
      reply = char(NotLowered) +
              (death->phase == Phase::Codegen ? "LLVM" : death->pass) + " " +
              death->how;
    }
    StringRef text = std::get<std::string>(reply);
    ++fates[text.front()];
    if (wanted && text.size() > 1)
      llvm::errs() << formatv("{0} {1}: {2}\n", name, seed, text.drop_front());
  }
  if (wanted)
    llvm::errs() << formatv("{0}: not lowered, agree, differ, undefined, "
                            "undecided, not run: {1}\n",
                            name, llvm::make_range(fates.begin(), fates.end()));
  EXPECT_GE(10 * fates[Agrees], 8 * count);
  EXPECT_LE(100 * (fates[Differs] + fates[NotRun]), count);
}

INSTANTIATE_TEST_SUITE_P(Each, LoweredPrograms,
                         testing::Values("affine", "linalg", "llvm", "tosa",
                                         "vector"),
                         [](const auto &info) { return info.param; });

} // namespace
} // namespace passfuzz::test
