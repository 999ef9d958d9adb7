// RUN: fx-opt %s --split-input-file --verify-diagnostics

func.func private @use(i32)

func.func @residue(%x: i32) {
  %0 = fx.clamp %x {low = 0 : si32, high = 4 : si32} : i32
  %1 = fx.reduce %0 : !fx.residue<7>
  %2 = fx.lift %1 : !fx.residue<7>
  call @use(%2) : (i32) -> ()
  return
}

// -----

func.func @rotate(%x: tensor<4xi32>) {
  %0 = fx.rotate %x {by = 3 : si32} : tensor<4xi32>
  %1 = fx.rotate %0 {by = 2 : si32} : tensor<4xi32>
  return
}

// -----

func.func @repeat(%x: i32) -> i32 {
  %0 = fx.repeat %x attributes {count = 3 : si32} : i32 {
  ^body(%y: i32):
    %1 = fx.shift %y {amount = 2 : si32} : i32
    fx.yield %1 : i32
  }
  return %0 : i32
}

// -----

func.func @too_far(%x: i8) -> i8 {
  // expected-error @+1 {{must shift by less than the width}}
  %0 = fx.shift %x {amount = 8 : si32} : i8
  return %0 : i8
}
