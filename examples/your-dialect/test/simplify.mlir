// RUN: fx-opt %s --split-input-file --fx-simplify | FileCheck %s

// CHECK-LABEL: @shifts
// CHECK: fx.shift %arg0 {amount = 3 : si32}
func.func @shifts(%x: i32) -> i32 {
  %0 = fx.shift %x {amount = 1 : si32} : i32
  %1 = fx.shift %0 {amount = 2 : si32} : i32
  return %1 : i32
}

// -----

// CHECK-LABEL: @sums
func.func @sums(%x: i32) -> i32 {
  %one = fx.const 1 : i32
  %two = fx.const 2 : i32
  %0 = fx.add wrap %x, %one : i32
  %1 = fx.add wrap %0, %two : i32
  return %1 : i32
}

// -----

// CHECK-LABEL: @clamps
func.func @clamps(%x: i8) -> i8 {
  %0 = fx.clamp %x {low = -128 : si32, high = 127 : si32} : i8
  %1 = fx.clamp %0 {low = 0 : si32, high = 6 : si32} : i8
  return %1 : i8
}
