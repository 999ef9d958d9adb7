//===- Features.h - What passes aim at in linalg programs -------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_LINALG_FEATURES_H
#define PASSFUZZ_DIALECTS_LINALG_FEATURES_H

#include "dialects/common/Features.h"

/// Features of the `linalg` generator, beside those in common/Features.h.
namespace passfuzz::dialects::feature {

//===--- Recipes ---===//

/// A structured op whose operands are memrefs.
constexpr Feature buffers("buffers");
constexpr Feature buffersContraction("buffers.contraction");
constexpr Feature buffersCopy("buffers.copy");
/// scf.forall with shared outputs.
constexpr Feature controlForall("control.forall");
constexpr Feature elementGenerate("element.generate");
/// A producer and its consumers, such as fill, matmul and relu.
constexpr Feature fusion("fusion");
constexpr Feature fusionContraction("fusion.contraction");
constexpr Feature fusionConvolution("fusion.convolution");
constexpr Feature fusionElementwise("fusion.elementwise");
constexpr Feature fusionReduction("fusion.reduction");
/// A generic without inputs, whose body extracts at computed subscripts.
constexpr Feature genericGather("generic.gather");
constexpr Feature genericReduction("generic.reduction");
/// tensor.gather and tensor.scatter have no lowering, so this one is rare.
constexpr Feature indexedGather("indexed.gather");
constexpr Feature layoutConcat("layout.concat");
constexpr Feature lookalikeConvolution("lookalike.convolution");
constexpr Feature namedBatchMatmul("named.batch-matmul");
constexpr Feature namedBroadcast("named.broadcast");
/// Any contraction, from dot to batch_mmt4d.
constexpr Feature namedContraction("named.contraction");
/// Any convolution that is not depthwise.
constexpr Feature namedConvolution("named.convolution");
/// Convolutions and pools of each kind, over one spatial dimension.
constexpr Feature namedConvolution1D("named.convolution-1d");
constexpr Feature namedCopy("named.copy");
constexpr Feature namedDepthwise("named.depthwise");
/// The depthwise convolutions that have a channel multiplier.
constexpr Feature namedDepthwiseMultiplied("named.depthwise-multiplied");
constexpr Feature namedDivision("named.division");
constexpr Feature namedFill("named.fill");
constexpr Feature namedMatmul("named.matmul");
constexpr Feature namedPooling("named.pooling");
constexpr Feature namedReduce("named.reduce");
constexpr Feature namedRelu("named.relu");
/// linalg.select, on a tensor of i1.
constexpr Feature namedSelect("named.select");
constexpr Feature namedSoftmax("named.softmax");
constexpr Feature namedSum("named.sum");
constexpr Feature namedTranspose("named.transpose");
/// An output that is a reshape, a slice, a pack or an unpack of an empty
/// tensor.
constexpr Feature outputMovedEmpty("output.moved-empty");
/// linalg.pack and linalg.unpack, alone or beside an op that may fold into
/// them.
constexpr Feature relayout("relayout");
constexpr Feature relayoutFromUnpack("relayout.from-unpack");
constexpr Feature relayoutIntoPack("relayout.into-pack");
constexpr Feature relayoutPack("relayout.pack");
constexpr Feature relayoutPadded("relayout.padded");
constexpr Feature relayoutRoundTrip("relayout.round-trip");
constexpr Feature relayoutUnpack("relayout.unpack");
constexpr Feature subsetExtract("subset.extract");
constexpr Feature subsetInsert("subset.insert");
/// Dimensions of size 1 that are dropped and added again.
constexpr Feature subsetUnits("subset.units");

//===--- Traits ---===//

constexpr Feature bodyDivision("body.division");
constexpr Feature bodyExtract("body.extract");
constexpr Feature bodyIndex("body.index");
/// Subscripts with offsets, sums, factors, floordiv and mod.
constexpr Feature mapCompound("map.compound");
constexpr Feature namedCasts("named.casts");
constexpr Feature namedStrided("named.strided");
constexpr Feature namedUnsigned("named.unsigned");
constexpr Feature padHighOnly("pad.high-only");
/// Tensors of thousands of elements, and of hundreds.
constexpr Feature scaleLarge("scale.large");
constexpr Feature scaleMedium("scale.medium");
/// A dynamic size that no folder sees through.
constexpr Feature sizeOpaque("size.opaque");
constexpr Feature sliceStrided("slice.strided");
constexpr Feature sourceConstant("source.constant");
/// A pack with a dynamic tile has no lowering, so this one is rare.
constexpr Feature tileDynamic("tile.dynamic");
/// Each tile of a pack or an unpack spans its whole dimension.
constexpr Feature tileWhole("tile.whole");
/// Tensors of i1.
constexpr Feature typeBoolean("type.boolean");

} // namespace passfuzz::dialects::feature

#endif // PASSFUZZ_DIALECTS_LINALG_FEATURES_H
