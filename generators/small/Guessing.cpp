//===- Guessing.cpp - Examples of ops that no recipe writes ---------------===//

#include "generators/small/Guessing.h"

#include "generators/learned/Fragments.h"
#include "generators/learned/Writer.h"
#include "generators/small/Adaptation.h"
#include "generators/small/Joining.h"
#include "passfuzz/support/Verify.h"

#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/CastInterfaces.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"

namespace passfuzz::small {

llvm::StringSet<> ownDialectsOf(const Generator &generator,
                                const Registry &registry) {
  llvm::StringMap<std::pair<size_t, const Generator *>> owners;
  for (const Generator &other : registry.all<Generator>()) {
    llvm::StringMap<llvm::StringSet<>> byDialect;
    if (other.name != learned::generatorName)
      for (StringRef op : other.ops(registry))
        byDialect[dialectOf(op)].insert(op);
    for (const auto &[dialect, ops] : byDialect)
      if (ops.size() > owners[dialect].first)
        owners[dialect] = {ops.size(), &other};
  }
  llvm::StringSet<> own;
  for (const auto &[dialect, owner] : owners)
    if (owner.second == &generator)
      own.insert(dialect);
  return own;
}

std::vector<StringRef> orphansOf(const Generator &generator,
                                 const Registry &registry) {
  llvm::StringSet<> written, own = ownDialectsOf(generator, registry);
  for (const Generator &other : registry.all<Generator>())
    if (other.name != learned::generatorName)
      written.insert_range(other.ops(registry));
  std::vector<StringRef> orphans = registry.definedOps();
  std::erase_if(orphans, [&](StringRef op) {
    return written.contains(op) || !own.contains(dialectOf(op));
  });
  return orphans;
}

static Type drawType(Builder builder, Random &random) {
  Type element = random.pick<Type>(
      {builder.getI1Type(), builder.getI8Type(), builder.getI16Type(),
       builder.getI32Type(), builder.getI64Type(), builder.getIndexType(),
       builder.getF16Type(), builder.getF32Type(), builder.getF64Type()});
  switch (random.below(10)) {
  case 0:
  case 1:
    return VectorType::get({4}, element);
  case 2:
    return RankedTensorType::get({2, 3}, element);
  case 3:
    return MemRefType::get({2, 3}, element);
  case 4:
    return ComplexType::get(builder.getF32Type());
  default:
    return element;
  }
}

template <template <typename> class Zero, template <typename> class One,
          template <typename> class Two>
static int drawCount(OperationName name, int most, Random &random) {
  return name.hasTrait<Zero>()  ? 0
         : name.hasTrait<One>() ? 1
         : name.hasTrait<Two>() ? 2
                                : random.between(0, most);
}

OwningModule guessProgram(OperationName name, Random &random) {
  using namespace OpTrait;
  constexpr int guesses = 32;
  // The verifier of another op may accept types that mean nothing.
  bool tiesTypes = name.hasTrait<SameOperandsAndResultType>() ||
                   name.hasTrait<Elementwise>() ||
                   name.hasInterface<InferTypeOpInterface>() ||
                   name.hasInterface<CastOpInterface>();
  if (!tiesTypes || !name.hasTrait<ZeroRegions>() ||
      !name.hasTrait<ZeroSuccessors>() ||
      name.hasTrait<AttrSizedOperandSegments>())
    return nullptr;
  for (int guess = 0; guess < guesses; ++guess) {
    OwningModule module = learned::makeEmptyFunction(name.getContext());
    func::FuncOp function = learned::functionOf(*module);
    OpBuilder builder(&function.front().back());
    // Most ops have one type throughout, or that and one other.
    Type usual = drawType(builder, random),
         other = random.pick({drawType(builder, random),
                              getElementTypeOrSelf(usual),
                              withElement(usual, builder.getI1Type())});
    OperationState state(builder.getUnknownLoc(), name);
    for (int count = drawCount<ZeroOperands, OneOperand, NOperands<2>::Impl>(
             name, 4, random);
         count > 0; --count)
      state.addOperands(
          learned::addArgument(function, random.chance(0.7) ? usual : other));
    for (int count = drawCount<ZeroResults, OneResult, NResults<2>::Impl>(
             name, 2, random);
         count > 0; --count)
      state.addTypes(random.chance(0.5) ? usual : other);
    if (!isValidDraft(builder.create(state)))
      continue;
    learned::keepAllLive(function);
    if (llvm::any_of(drawTrials(function, guess, {Limits::forFuzzing()}),
                     [](const Trial &trial) { return !trial.reference.fault; }))
      return module;
  }
  return nullptr;
}

} // namespace passfuzz::small
