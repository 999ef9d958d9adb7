//===- Features.h - What passes aim at in vector programs -------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_VECTOR_FEATURES_H
#define PASSFUZZ_DIALECTS_VECTOR_FEATURES_H

#include "dialects/common/Features.h"

/// The features of the `vector` generator. It also heeds `shapeUnit`,
/// `shapeScalar` (0-D vectors), `typeHalf`, and `formUnlowered` (forms that no
/// pass lowers, such as loads of two dimensions).
namespace passfuzz::dialects::feature {

// Each writes its op, on the latest vector or as the source of a new one.
constexpr Feature vectorBitCast("vector.bitcast");
constexpr Feature vectorBroadcast("vector.broadcast");
constexpr Feature vectorCompressStore("vector.compressstore");
constexpr Feature vectorConstantMask("vector.constant_mask");
constexpr Feature vectorContract("vector.contract");
constexpr Feature vectorCreateMask("vector.create_mask");
constexpr Feature vectorDeinterleave("vector.deinterleave");
constexpr Feature vectorExpandLoad("vector.expandload");
constexpr Feature vectorExtract("vector.extract");
constexpr Feature vectorExtractSlice("vector.extract_strided_slice");
constexpr Feature vectorFma("vector.fma");
constexpr Feature vectorFromElements("vector.from_elements");
constexpr Feature vectorGather("vector.gather");
constexpr Feature vectorInsert("vector.insert");
constexpr Feature vectorInsertSlice("vector.insert_strided_slice");
constexpr Feature vectorInterleave("vector.interleave");
constexpr Feature vectorLoad("vector.load");
constexpr Feature vectorMaskedLoad("vector.maskedload");
constexpr Feature vectorMaskedStore("vector.maskedstore");
constexpr Feature vectorOuterProduct("vector.outerproduct");
constexpr Feature vectorReduction("vector.reduction");
constexpr Feature vectorScan("vector.scan");
constexpr Feature vectorScatter("vector.scatter");
constexpr Feature vectorShapeCast("vector.shape_cast");
constexpr Feature vectorShuffle("vector.shuffle");
constexpr Feature vectorStep("vector.step");
constexpr Feature vectorToElements("vector.to_elements");
constexpr Feature vectorTransferRead("vector.transfer_read");
constexpr Feature vectorTransferWrite("vector.transfer_write");
constexpr Feature vectorTranspose("vector.transpose");

/// Arithmetic on each lane.
constexpr Feature lanesElementwise("lanes.elementwise");
/// A loop that carries a vector.
constexpr Feature lanesLoop("lanes.loop");

/// A write, perhaps another access, and a read of the same place.
constexpr Feature chainWriteRead("chain.write-read");
/// A read, and a write of that vector to the same place or another array.
constexpr Feature chainReadWrite("chain.read-write");
constexpr Feature chainWriteWrite("chain.write-write");
/// A loop that reads, updates and writes one place, or one per iteration.
constexpr Feature chainLoopTransfers("chain.loop-transfers");
/// A write to a small tensor, which is then inserted into a larger one.
constexpr Feature chainSliceWrite("chain.slice-write");
/// Broadcasts, shape casts and transpositions in a row.
constexpr Feature chainLayouts("chain.layouts");
/// Insertions in a row, and then an extraction.
constexpr Feature chainPieces("chain.pieces");
/// Arithmetic on operands that are all broadcast, or all transposed.
constexpr Feature chainSink("chain.sink");
/// A product that is then summed, as a contraction would.
constexpr Feature chainMultiplyReduce("chain.multiply-reduce");
/// A reduction that starts from another.
constexpr Feature chainReductions("chain.reductions");
/// Narrow integers between a bit cast and an extension or a truncation.
constexpr Feature chainNarrow("chain.narrow");

// What is read and written. Without these, it is a memref argument.
constexpr Feature arrayTensor("array.tensor");
constexpr Feature arrayGlobal("array.global");
constexpr Feature arrayLocal("array.local");
/// A subview or a slice, or an expanded or collapsed shape.
constexpr Feature arrayView("array.view");
constexpr Feature arrayDynamic("array.dynamic");
/// It has the shape of the vector, which then covers it.
constexpr Feature arrayExact("array.exact");

constexpr Feature transferBroadcast("transfer.broadcast");
constexpr Feature transferMasked("transfer.masked");
constexpr Feature transferOverhanging("transfer.overhanging");
constexpr Feature transferTransposed("transfer.transposed");

/// An op inside vector.mask.
constexpr Feature maskRegion("mask.region");
/// A bound below zero, or far past the last lane.
constexpr Feature maskOutOfRange("mask.out-of-range");

/// Another kind than add.
constexpr Feature contractKind("contract.kind");
/// Operands that are narrower than the result, or extended just before.
constexpr Feature contractMixed("contract.mixed");

/// Rows of 8 or 16 lanes.
constexpr Feature shapeLarge("shape.large");
constexpr Feature shapeScalable("shape.scalable");

} // namespace passfuzz::dialects::feature

#endif // PASSFUZZ_DIALECTS_VECTOR_FEATURES_H
