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

void addChains(Registry &registry) {
  using namespace feature;
  const std::vector<StringRef>
      pointwise = {genericParallel, namedElementwise},
      activation = {namedRelu, namedRelu, genericParallel, namedElementwise},
      contraction = {namedMatmul, namedMatmul, namedContraction},
      convolution = {namedConvolution, namedDepthwise, namedConvolution1D},
      reshaping = {"reshape.collapse", "reshape.expand"},
      beforePack = {namedTranspose,  namedTranspose, namedFill,
                    genericParallel, reshaping[0],   reshaping[1]},
      afterUnpack = {namedTranspose,  subsetExtract, subsetExtract,
                     genericParallel, layoutPad,     reshaping[1]};
  registry.add<Recipe>({
      {"fusion.siblings", 0.15, siblings},
      chainOf(fusionContraction, 0.4,
              {{{namedTranspose, genericParallel, layoutPad}, 0.3},
               {contraction},
               {pointwise, 0.3},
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
      chainOf(relayoutPadded, 0.1, {{{layoutPad}}, {{relayoutPack}}}),
      chainOf(relayoutRoundTrip, 0.12,
              {{{relayoutPack}}, {pointwise, 0.4}, {{relayoutUnpack}}}),
      chainOf("relayout.repacked", 0.1,
              {{{relayoutUnpack}}, {pointwise, 0.3}, {{relayoutPack}}}),
      chainOf("relayout.into-pack", 0.12,
              {{beforePack, 0.8}, {{relayoutPack}}, {{namedTranspose}, 0.3}}),
      chainOf(
          "relayout.from-unpack", 0.12,
          {{{namedTranspose}, 0.3}, {{relayoutUnpack}}, {afterUnpack, 0.8}}),
  });
}

} // namespace passfuzz::dialects::linalg
