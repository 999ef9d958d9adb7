// RUN: demo-opt %s -demo-simplify | FileCheck %s

// CHECK-LABEL: @by_eight
// CHECK: arith.andi
func.func @by_eight(%x: i32) -> i32 {
  %c = arith.constant 8 : i32
  %r = arith.remui %x, %c : i32
  return %r : i32
}
