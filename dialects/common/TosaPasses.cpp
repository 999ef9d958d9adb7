//===- TosaPasses.cpp - Passes over TOSA ----------------------------------===//

#include "passfuzz/Catalogue.h"

namespace passfuzz {

// Left out: the narrowing and signless passes, which change types by contract;
// tosa-validate and tosa-attach-target, which rewrite no op; and
// tosa-make-broadcastable, whose input of unequal ranks no longer verifies.
std::vector<PassEntry> tosaPasses() {
  return {
      {.name = "tosa-arith-const-to-tosa-const",
       .workloads = {{"tosa", {"constant.arith", "operand.dense"}}}},
      {.name = "tosa-infer-shapes",
       .workloads = {{"tosa", {"dynamic.result"}},
                     {"tosa", {"dynamic", "form.unlowered"}},
                     {"tosa", {"dynamic", "tosa.cond_if", "tosa.while_loop"}}}},
      {.name = "tosa-layerwise-constant-fold",
       .workloads = {{"tosa", {"chain.dense-constant"}}},
       .options = {{"", "aggressive-reduce-constant"}}},
      {.name = "tosa-optional-decompositions",
       .workloads = {{"tosa", {"tosa.transpose_conv2d"}},
                     {"tosa", {"tosa.depthwise_conv2d", "window.unit"}}}},
      {.name = "tosa-reduce-transposes",
       .workloads = {{"tosa", {"chain.transposed"}}}},
      {.name = "tosa-to-arith",
       .workloads = {{"tosa", {"tosa.apply_scale"}},
                     {.generator = "tosa",
                      .aim = {"tosa.rescale", "tosa.avg_pool2d", "tosa.mul",
                              "type.i8", "type.i32"},
                      .after = "tosa-to-scf,tosa-to-mlprogram,"
                               "tosa-to-linalg-named,tosa-to-linalg"}},
       .options = {{"", "include-apply-rescale",
                    "include-apply-rescale use-32-bit"}}},
      // It refuses a function that still holds the ops of the passes before it.
      {.name = "tosa-to-linalg",
       .workloads = {{.generator = "tosa",
                      .after = "tosa-to-scf,tosa-to-mlprogram,"
                               "tosa-to-linalg-named"}}},
      {.name = "tosa-to-linalg-named",
       .workloads = {{"tosa",
                      {"tosa.conv2d", "tosa.conv3d", "tosa.depthwise_conv2d",
                       "tosa.avg_pool2d", "tosa.max_pool2d", "tosa.matmul"}}},
       .options = {{"", "prefer-conv2d-kernel-layout-hwcf"}}},
      {.name = "tosa-to-mlprogram",
       .workloads = {{"tosa", {"tosa.variable_read", "tosa.variable_write"}}}},
      {.name = "tosa-to-scf",
       .workloads = {{"tosa",
                      {"tosa.cond_if", "tosa.while_loop", "tosa.scatter"}}}},
      {.name = "tosa-to-tensor",
       .workloads = {{"tosa",
                      {"tosa.concat", "tosa.pad", "tosa.reshape", "tosa.slice",
                       "dynamic.cast"}}}},
  };
}

} // namespace passfuzz
