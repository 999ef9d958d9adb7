//===- Chains.cpp - Producers and consumers that rewrites combine ---------===//

#include "dialects/linalg/Recipes.h"

namespace passfuzz::dialects::linalg {

using tensors::TensorWriter;

namespace {

/// Recipes of which one is written, or with `chance` less than 1 perhaps none.
struct Link {
  std::vector<StringRef> recipes;
  double chance = 1;
};

} // namespace

static Recipe chainOf(StringRef name, double weight, std::vector<Link> links) {
  return {name, weight, [links](TensorWriter &w) {
            SmallVector<StringRef> names;
            for (const Link &link : links)
              if (w.random.chance(link.chance))
                names.push_back(w.random.pick(link.recipes));
            w.chain(names);
          }};
}

/// Two independent ops on tensors of one shape.
static void siblings(TensorWriter &w) {
  Type element = w.drawElementType();
  Dims shape = w.drawShape(1);
  for (int i = 0; i < 2; ++i) {
    w.offer(w.fresh(element, shape), shape);
    offerResults(w, writeElementwise(w));
  }
}

/// Reshapes, slices or packs an empty tensor, and overwrites the result.
static void movedEmpty(TensorWriter &w) {
  OpBuilder::InsertPoint here = w.builder.saveInsertionPoint();
  Value output;
  // Later recipes must not find these tensors, which hold nothing.
  w.inside(here.getBlock(), [&](TensorWriter::Unused unused) {
    w.builder.restoreInsertionPoint(here);
    Dims shape = w.drawShape(2);
    w.offer(w.empty(w.drawElementType(), shape), shape);
    w.chain(w.random.pick<StringRef>(
        {"reshape.collapse", "reshape.expand", feature::subsetExtract,
         feature::relayoutPack, feature::relayoutUnpack}));
    output = unused().back();
  });
  Value source = w.tensor(tensors::elementOf(output), w.shapeOf(output));
  offerResults(w, createNamed(w, "linalg.copy", source, output));
}

void addChains(Registry &registry) {
  using namespace feature;
  const std::vector<StringRef>
      pointwise = {genericParallel, namedElementwise},
      activation = {namedRelu, namedRelu, genericParallel, namedElementwise},
      contraction = {namedMatmul, namedMatmul, namedContraction},
      convolution = {namedConvolution, namedDepthwise, namedConvolution1D},
      reshaping = {"reshape.collapse", "reshape.expand"},
      moves = {reshaping[0], reshaping[1],   layoutPad,      subsetExtract,
               layoutConcat, "subset.embed", namedTranspose, "layout.cast"},
      besideReshape = {reshaping[0], reshaping[1],  layoutPad,
                       layoutPad,    subsetExtract, genericParallel},
      transposition = {namedTranspose, "lookalike.transpose"},
      beforePack = {namedTranspose, namedTranspose,  transposition[1],
                    namedFill,      genericParallel, reshaping[0],
                    reshaping[1]},
      afterUnpack = {namedTranspose,  subsetExtract, subsetExtract,
                     genericParallel, layoutPad,     reshaping[1]};
  registry.add<Recipe>({
      {"fusion.siblings", 0.15, siblings},
      {outputMovedEmpty, 0.15, movedEmpty},
      chainOf("layout.moves", 0.6,
              {{{namedFill, layoutPad}, 0.6}, {moves}, {moves, 0.6}}),
      chainOf("reshape.between", 0.6,
              {{besideReshape, 0.6}, {reshaping}, {besideReshape, 0.8}}),
      chainOf(fusionContraction, 0.4,
              {{{namedTranspose, genericParallel, layoutPad}, 0.3},
               {contraction},
               {{genericParallel, namedElementwise, namedSum, namedSum}, 0.5},
               {activation},
               {contraction, 0.15}}),
      chainOf(fusionConvolution, 0.15,
              {{{layoutPad}, 0.5},
               {convolution},
               {activation},
               {{namedPooling}, 0.3}}),
      chainOf(fusionElementwise, 0.3,
              {{pointwise},
               {{reshaping[0], reshaping[1], subsetExtract, layoutPad}, 0.4},
               {pointwise}}),
      chainOf(fusionReduction, 0.2,
              {{pointwise},
               {{genericReduction, namedReduce}},
               {{namedBroadcast}, 0.3},
               {pointwise, 0.5}}),
      chainOf("tiled.sliding", 0.05,
              {{{genericParallel, genericReduction, relayoutUnpack,
                 relayoutPack, layoutPad}},
               {{"subset.sliding"}}}),
      chainOf("tiled.reduced", 0.05,
              {{{"subset.on-padded"}}, {{namedReduce, genericReduction}}}),
      chainOf("buffers.read-early", 0.1,
              {{{"buffers.snapshot"}}, {{"element.extract", genericParallel}}}),
      chainOf(relayoutPadded, 0.1, {{{layoutPad}}, {{relayoutPack}}}),
      chainOf(relayoutRoundTrip, 0.12,
              {{{relayoutPack}}, {pointwise, 0.4}, {{relayoutUnpack}}}),
      chainOf("relayout.repacked", 0.1,
              {{{relayoutUnpack}}, {pointwise, 0.3}, {{relayoutPack}}}),
      chainOf(relayoutIntoPack, 0.12,
              {{beforePack, 0.8}, {{relayoutPack}}, {transposition, 0.3}}),
      chainOf(relayoutFromUnpack, 0.12,
              {{transposition, 0.3}, {{relayoutUnpack}}, {afterUnpack, 0.8}}),
  });
}

} // namespace passfuzz::dialects::linalg
