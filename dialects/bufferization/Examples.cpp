//===- Examples.cpp - Ops that no recipe writes ---------------------------===//

#include "dialects/bufferization/Families.h"
#include "passfuzz/generators/OpExamples.h"

namespace passfuzz::dialects::bufferization {

constexpr StringLiteral examples = R"(
  func.func @compute(%t: tensor<4xi32>, %a: i32, %c: i1) {
    %one = arith.constant 1 : index
    %copy = bufferization.alloc_tensor() copy(%t) : tensor<4xi32>
    %0 = tensor.extract %copy[%one] : tensor<4xi32>
    bufferization.dealloc_tensor %copy : tensor<4xi32>
    %view = bufferization.to_buffer %t read_only
        : tensor<4xi32> to memref<4xi32>
    %kept = memref.alloc() : memref<4xi32>
    %freed = memref.alloc() : memref<4xi32>
    memref.copy %view, %kept : memref<4xi32> to memref<4xi32>
    %owned = bufferization.dealloc
        (%kept, %freed : memref<4xi32>, memref<4xi32>)
        if (%c, %c) retain (%kept : memref<4xi32>)
    %1 = memref.load %kept[%one] : memref<4xi32>
    return
  }
  // -----
  func.func @compute(%a: i32, %n: index) {
    %zero = arith.constant 0 : index
    %one = arith.constant 1 : index
    %size = arith.addi %n, %one : index
    %new = bufferization.alloc_tensor(%size) : tensor<?xi32>
    %set = tensor.insert %a into %new[%n] : tensor<?xi32>
    %0 = tensor.extract %set[%n] : tensor<?xi32>
    %1 = tensor.dim %new, %zero : tensor<?xi32>
    return
  })";

void addExamples(Registry &registry) {
  registry.add(OpExamples{"bufferization", examples});
}

} // namespace passfuzz::dialects::bufferization
