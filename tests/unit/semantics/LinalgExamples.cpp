//===- LinalgExamples.cpp - Examples of structured ops --------------------===//

#include "CoreExamples.h"

namespace passfuzz::test {

namespace {

/// A named op on operands of one element each, which shows that its region
/// runs. The output holds 10, and the inputs 4, 2, 1 and 0 in turn.
struct NamedOp {
  /// Separated by spaces.
  const char *names;
  /// The rank of each input, and then of the output; `s` for a scalar.
  StringRef ranks;
  const char *expected;
  const char *type = "i32";
};

const NamedOp namedOps[] = {
    {"copy abs", "11", "4.0", "f32"},
    {"ceil floor round", "11", "4.0", "f32"},
    {"erf", "11", "1.0", "f32"},
    {"exp", "11", "54.59815", "f32"},
    {"log", "11", "1.3862944", "f32"},
    {"negf", "11", "-4.0", "f32"},
    {"reciprocal", "11", "0.25", "f32"},
    {"rsqrt", "11", "0.5", "f32"},
    {"sqrt", "11", "2.0", "f32"},
    {"square", "11", "16.0", "f32"},
    {"tanh", "11", "0.9993293", "f32"},
    {"powf", "111", "16.0", "f32"},
    {"add", "111", "6"},
    {"sub div div_unsigned min", "111", "2"},
    {"mul", "111", "8"},
    {"max", "111", "4"},
    {"fill", "s1", "4"},
    // 10 + 4 * 2
    {"dot", "110", "18"},
    {"conv_1d", "111", "18"},
    {"matvec", "211", "18"},
    {"vecmat", "121", "18"},
    {"matmul conv_2d", "222", "18"},
    {"batch_matvec", "322", "18"},
    {"batch_vecmat", "232", "18"},
    {"batch_reduce_matmul", "332", "18"},
    {"batch_matmul conv_3d conv_1d_ncw_fcw conv_1d_nwc_wcf", "333", "18"},
    {"mmt4d conv_2d_nchw_fchw conv_2d_nhwc_fhwc conv_2d_nhwc_hwcf", "444",
     "18"},
    {"batch_mmt4d conv_2d_ngchw_fgchw conv_2d_ngchw_gfchw conv_2d_nhwgc_gfhwc "
     "conv_3d_ncdhw_fcdhw conv_3d_ndhwc_dhwcf",
     "555", "18"},
    {"depthwise_conv_1d_ncw_cw depthwise_conv_1d_nwc_wc", "323", "18"},
    {"depthwise_conv_1d_nwc_wcm", "334", "18"},
    {"depthwise_conv_2d_nchw_chw depthwise_conv_2d_nhwc_hwc", "434", "18"},
    {"depthwise_conv_2d_nhwc_hwcm", "445", "18"},
    {"depthwise_conv_3d_ncdhw_cdhw depthwise_conv_3d_ndhwc_dhwc", "545", "18"},
    {"depthwise_conv_3d_ndhwc_dhwcm", "556", "18"},
    // 10 + (4 - 1) * (2 - 0)
    {"quantized_matmul", "22ss2", "16"},
    {"quantized_batch_matmul", "33ss3", "16"},
    {"conv_2d_nchw_fchw_q conv_2d_nhwc_fhwc_q conv_2d_nhwc_hwcf_q", "44ss4",
     "16"},
    {"conv_2d_ngchw_gfchw_q conv_2d_nhwgc_gfhwc_q conv_3d_ndhwc_dhwcf_q",
     "55ss5", "16"},
    {"depthwise_conv_2d_nhwc_hwc_q", "43ss4", "16"},
    {"depthwise_conv_2d_nhwc_hwcm_q", "44ss5", "16"},
    // The second input of a pool only gives the size of the window.
    {"pooling_ncw_sum pooling_nwc_sum", "313", "14"},
    {"pooling_nchw_sum pooling_nhwc_sum", "424", "14"},
    {"pooling_ndhwc_sum", "535", "14"},
    {"pooling_ncw_max pooling_nwc_max pooling_nwc_max_unsigned", "313", "10"},
    {"pooling_nchw_max pooling_nhwc_max pooling_nhwc_max_unsigned", "424",
     "10"},
    {"pooling_ndhwc_max", "535", "10"},
    {"pooling_nwc_min pooling_nwc_min_unsigned", "313", "4"},
    {"pooling_nhwc_min pooling_nhwc_min_unsigned", "424", "4"},
    {"pooling_ndhwc_min", "535", "4"},
};

Example exampleOf(StringRef name, const NamedOp &op) {
  std::string ops;
  SmallVector<std::string> values, types;
  for (auto [i, rank] : llvm::enumerate(op.ranks)) {
    std::string value = std::to_string(i + 1 == op.ranks.size() ? 10 : 4 >> i) +
                        (op.type[0] == 'f' ? ".0" : "");
    std::string type = op.type;
    if (rank != 's') {
      for (char d = '0'; d < rank; ++d)
        type = "1x" + type;
      type = "tensor<" + type + ">";
      value = "dense<" + value + ">";
    }
    ops += formatv("%x{0} = arith.constant {1} : {2}\n", i, value, type);
    values.push_back(formatv("%x{0}", i));
    types.push_back(type);
  }
  std::string output = values.pop_back_val(), type = types.pop_back_val();
  ops +=
      formatv("%r = linalg.{0} ins({1} : {2}) outs({3} : {4}) -> {4}", name,
              llvm::join(values, ", "), llvm::join(types, ", "), output, type);
  return {ops, op.expected};
}

// clang-format off
/// Sums %d into a buffer that the body accesses, along a loop of `kind`.
std::string countInMemory(const std::string &kind) {
  return R"(%a = memref.alloc() : memref<i32>  memref.store %zero, %a[] : memref<i32>
    %u = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = [")" + kind + R"("]} outs(%d : tensor<?xi32>) {
      ^bb0(%x: i32):
        %old = memref.load %a[] : memref<i32>  %new = arith.addi %old, %x : i32  memref.store %new, %a[] : memref<i32>
        linalg.yield %x : i32 } -> tensor<?xi32>
    %r = memref.load %a[] : memref<i32>)";
}

std::string packDynamic(StringRef sizes, StringRef padding, StringRef tile) {
  return formatv(R"(%e = tensor.empty({0}) : tensor<?x?xi32>
    %r = linalg.pack %d {1} inner_dims_pos = [0] inner_tiles = [{2}] into %e : tensor<?xi32> -> tensor<?x?xi32>)", sizes, padding, tile);
}

std::string unpackDynamic(StringRef size, StringRef tile) {
  return formatv(R"(%e = tensor.empty({0}) : tensor<?xi32>  %x = tensor.cast %t : tensor<2x3xi32> to tensor<?x?xi32>
    %r = linalg.unpack %x inner_dims_pos = [0] inner_tiles = [{1}] into %e : tensor<?x?xi32> -> tensor<?xi32>)", size, tile);
}

std::string softmax(StringRef elements, int dimension) {
  return formatv(R"(%x = arith.constant dense<{0}> : tensor<2x2xf32>
    %r = linalg.softmax dimension({1}) ins(%x : tensor<2x2xf32>) outs(%x : tensor<2x2xf32>) -> tensor<2x2xf32>)", elements, dimension);
}

/// Each thread sets the start of its row of %t to three times the element at `offsets`.
std::string forallReading(const std::string &offsets) {
  return R"(%three = arith.constant dense<3> : tensor<1xi32>
    %r = scf.forall (%i) in (2) shared_outs(%o = %t) -> tensor<2x3xi32> {
      %other = arith.subi %c1, %i : index
      %x = tensor.extract_slice %o[)" + offsets + R"(] [1, 1] [1, 1] : tensor<2x3xi32> to tensor<1xi32>
      %y = arith.muli %x, %three : tensor<1xi32>
      scf.forall.in_parallel { tensor.parallel_insert_slice %y into %o[%i, 0] [1, 1] [1, 1] : tensor<1xi32> into tensor<2x3xi32> } })";
}
// clang-format on

std::vector<Example> workedExamples() {
  // clang-format off
  const std::string copyBody = "{ ^bb0(%x: i32, %o: i32): linalg.yield %x : i32 }";
  return {
    {R"(%r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (2 - j)>, affine_map<(i, j) -> ()>, affine_map<(i, j) -> (i, j)>],
                             iterator_types = ["parallel", "parallel"]}
          ins(%d, %one : tensor<?xi32>, i32) outs(%t : tensor<2x3xi32>) { ^bb0(%x: i32, %s: i32, %o: i32):
            %i = linalg.index 0 : index  %row = arith.index_cast %i : index to i32
            %a = arith.muli %row, %o : i32  %b = arith.addi %x, %s : i32  %y = arith.addi %a, %b : i32
            linalg.yield %y : i32 } -> tensor<2x3xi32>)", "10 9 8 14 14 14"},
    {R"(%r = linalg.generic {indexing_maps = [affine_map<(i) -> (i + 1)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
          ins(%d : tensor<?xi32>) outs(%d : tensor<?xi32>))" + copyBody + " -> tensor<?xi32>", "out of bounds:"},
    {R"(%r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (0)>], iterator_types = ["parallel"]}
          ins(%d : tensor<?xi32>) outs(%d : tensor<?xi32>))" + copyBody + " -> tensor<?xi32>",
     "undecided: parallel iterations write the same element"},
    {R"(linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, 2 - j)>, affine_map<(i, j) -> (i, j)>],
                        iterator_types = ["parallel", "parallel"]}
          ins(%m : memref<2x3xi32>) outs(%m : memref<2x3xi32>))" + copyBody, "undecided: it reads memory that other iterations write"},
    {R"(linalg.mul ins(%m, %m : memref<2x3xi32>, memref<2x3xi32>) outs(%m : memref<2x3xi32>)
        %r = memref.cast %m : memref<2x3xi32> to memref<?x3xi32>)", "1 4 9 16 25 36"},
    {"%e = tensor.empty(%c2) : tensor<?xi32>  %r = linalg.copy ins(%d : tensor<?xi32>) outs(%e : tensor<?xi32>) -> tensor<?xi32>",
     "undefined: loop 0 has both size 3 and 2"},
    {"%e = tensor.empty() : tensor<i32>  %r = linalg.dot ins(%d, %d : tensor<?xi32>, tensor<?xi32>) outs(%e : tensor<i32>) -> tensor<i32>",
     "unwritten:"},
    {R"(%z = arith.constant dense<0> : tensor<2xi32>
        %r = linalg.matvec ins(%t, %d : tensor<2x3xi32>, tensor<?xi32>) outs(%z : tensor<2xi32>) -> tensor<2xi32>)", "50 122"},
    {R"(%x = arith.constant dense<[[[1], [2], [3], [4], [5], [6]]]> : tensor<1x6x1xi32>
        %k = arith.constant dense<[[[1]], [[10]]]> : tensor<2x1x1xi32>  %z = arith.constant dense<0> : tensor<1x2x1xi32>
        %r = linalg.conv_1d_nwc_wcf {strides = dense<2> : tensor<1xi64>, dilations = dense<3> : tensor<1xi64>}
          ins(%x, %k : tensor<1x6x1xi32>, tensor<2x1x1xi32>) outs(%z : tensor<1x2x1xi32>) -> tensor<1x2x1xi32>)", "41 63"},
    {R"(%z = arith.constant dense<0> : tensor<2x2xi32>
        %r = linalg.contract indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (j, k)>, affine_map<(i, j, k) -> (i, j)>]
          ins(%t, %t : tensor<2x3xi32>, tensor<2x3xi32>) outs(%z : tensor<2x2xi32>) -> tensor<2x2xi32>)", "14 32 32 77"},
    {"%r = linalg.elementwise kind=#linalg.elementwise_kind<add> ins(%d, %d : tensor<?xi32>, tensor<?xi32>) outs(%d : tensor<?xi32>) -> tensor<?xi32>",
     "14 16 18"},
    {R"(%k = tensor.from_elements %true, %false, %true : tensor<3xi1>  %z = arith.constant dense<0> : tensor<3xi32>
        %r = linalg.select ins(%k, %d, %z : tensor<3xi1>, tensor<?xi32>, tensor<3xi32>) outs(%z : tensor<3xi32>) -> tensor<3xi32>)", "7 0 9"},
    // The generator's range is the one value 2.
    {R"(%two = arith.constant 2.0 : f64  %e = tensor.empty() : tensor<1x2xf32>
        %r = linalg.fill_rng_2d ins(%two, %two, %nine : f64, f64, i32) outs(%e : tensor<1x2xf32>) -> tensor<1x2xf32>)", "2.0 2.0"},
    {"%r = linalg.map { arith.muli } ins(%d, %d : tensor<?xi32>, tensor<?xi32>) outs(%d : tensor<?xi32>)", "49 64 81"},
    {"%r = linalg.reduce { arith.addi } ins(%t : tensor<2x3xi32>) outs(%static : tensor<3xi32>) dimensions = [0]", "12 15 18"},
    {"%e = tensor.empty() : tensor<3x2xi32>  %r = linalg.transpose ins(%t : tensor<2x3xi32>) outs(%e : tensor<3x2xi32>) permutation = [1, 0]",
     "1 4 2 5 3 6"},
    {"%r = linalg.broadcast ins(%static : tensor<3xi32>) outs(%t : tensor<2x3xi32>) dimensions = [0]", "7 8 9 7 8 9"},

    // Iterations that meet.
    {R"(%z = arith.constant dense<0> : tensor<4xi32>
        %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i + j)>], iterator_types = ["parallel", "parallel"]}
          ins(%t : tensor<2x3xi32>) outs(%z : tensor<4xi32>))" + copyBody + " -> tensor<4xi32>",
     "undecided: parallel iterations write the same element"},
    {R"(%z = arith.constant dense<0> : tensor<6xi32>
        %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i + j * 2)>], iterator_types = ["parallel", "parallel"]}
          ins(%t : tensor<2x3xi32>) outs(%z : tensor<6xi32>))" + copyBody + " -> tensor<6xi32>", "1 4 2 5 3 6"},
    {countInMemory("parallel"), "race:"},
    {countInMemory("reduction"), "24"},
    {R"(%a = memref.alloc() : memref<3xi32>
        linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (2 - i)>], iterator_types = ["parallel"]}
          outs(%a, %a : memref<3xi32>, memref<3xi32>) { ^bb0(%x: i32, %y: i32): linalg.yield %one, %nine : i32, i32 })",
     "undecided: two of its outputs overlap"},
    {R"(%r = linalg.generic {indexing_maps = [affine_map<(i) -> (i + 1)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
          ins(%d : tensor<?xi32>) outs(%d : tensor<?xi32>) { ^bb0(%x: i32, %o: i32): linalg.yield %one : i32 } -> tensor<?xi32>)",
     "undecided: the map of an unused input"},

    // Packing.
    {R"(%e = tensor.empty() : tensor<2x2x2xi32>
        %r = linalg.pack %t padding_value(%nine : i32) outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [2]
          into %e : tensor<2x3xi32> -> tensor<2x2x2xi32>)", "1 2 4 5 3 9 6 9"},
    {R"(%e = tensor.empty() : tensor<1x1x3x2xi32>
        %r = linalg.pack %t inner_dims_pos = [1, 0] inner_tiles = [3, 2] into %e : tensor<2x3xi32> -> tensor<1x1x3x2xi32>)", "1 4 2 5 3 6"},
    {packDynamic("%c2, %c2", "padding_value(%one : i32)", "%c2"), "7 8 9 1"},
    {packDynamic("%c2, %c2", "", "%c2"), "undefined: tiles [2] do not divide [3]"},
    {packDynamic("%c3, %c2", "padding_value(%one : i32)", "%c2"), "undefined: shapes [3, 2] and [2, 2] differ"},
    {"%n = arith.subi %c1, %c1 : index  " + packDynamic("%c1, %n", "", "%n"), "undefined: tile size 0 is not positive"},
    {unpackDynamic("%c4", "%c3"), "1 2 3 4"},
    {unpackDynamic("%c3", "%c3"), "1 2 3"},
    {unpackDynamic("%c4", "%c2"), "undefined: shapes [2, 3] and [2, 2] differ"},
    {R"(%x = arith.constant dense<[[[1, 2], [4, 5]], [[3, 9], [6, 9]]]> : tensor<2x2x2xi32>
        %r = linalg.unpack %x outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [2] into %t : tensor<2x2x2xi32> -> tensor<2x3xi32>)",
     "1 2 3 4 5 6"},

    {softmax("[[1000.0, -3.0], [1000.0, 200.0]]", 0), "0.5 0.0 0.5 1.0"},
    {softmax("[[0x7FC00000, 1.0], [2.0, 2.0]]", 1), "nan nan 0.5 0.5"},
    {R"(%a = memref.alloc() : memref<4xf32>  %x = arith.constant 3.0 : f32  linalg.fill ins(%x : f32) outs(%a : memref<4xf32>)
        linalg.softmax dimension(0) ins(%a : memref<4xf32>) outs(%a : memref<4xf32>)
        %r = memref.load %a[%c1] : memref<4xf32>)", "0.25"},

    // Threads that read a shared output: their own row, the other's, and an element that none writes.
    {forallReading("%i, 0"), "3 2 3 12 5 6"},
    {forallReading("%other, 0"), "race: a thread reads an element that another writes"},
    {forallReading("%other, 1"), "15 2 3 6 5 6"},
    {R"(%r = scf.forall (%i) in (2) shared_outs(%o = %t) -> tensor<2x3xi32> {
          %x = tensor.extract %o[%i, %c0] : tensor<2x3xi32>  %y = tensor.from_elements %x : tensor<1xi32>
          scf.forall.in_parallel { tensor.parallel_insert_slice %y into %o[%i, 2] [1, 1] [1, 1] : tensor<1xi32> into tensor<2x3xi32> } })",
     "1 2 1 4 5 4"},
    {R"(%r = scf.forall (%i) in (2) shared_outs(%o = %t) -> tensor<2x3xi32> {
          %row = tensor.extract_slice %o[0, 0] [1, 3] [1, 1] : tensor<2x3xi32> to tensor<3xi32>
          %y = linalg.fill ins(%one : i32) outs(%row : tensor<3xi32>) -> tensor<3xi32>
          scf.forall.in_parallel { tensor.parallel_insert_slice %y into %o[%i, 0] [1, 3] [1, 1] : tensor<3xi32> into tensor<2x3xi32> } })",
     "undecided: a thread may overwrite"},
  };
  // clang-format on
}

} // namespace

ArrayRef<Example> linalgExamples() {
  static const std::vector<Example> examples = [] {
    std::vector<Example> all = workedExamples();
    for (const NamedOp &op : namedOps)
      for (StringRef name : llvm::split(op.names, ' '))
        all.push_back(exampleOf(name, op));
    return all;
  }();
  return examples;
}

} // namespace passfuzz::test
