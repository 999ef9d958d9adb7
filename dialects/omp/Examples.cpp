//===- Examples.cpp - Ops that no recipe writes ---------------------------===//

#include "dialects/omp/Families.h"
#include "passfuzz/generators/OpExamples.h"

namespace passfuzz::dialects::omp {

constexpr StringLiteral examples = R"(
  func.func @compute(%m: memref<4xi32>, %sum: memref<i32>, %a: i32, %b: i32) {
    %zero = arith.constant 0 : index
    %one = arith.constant 1 : index
    %four = arith.constant 4 : index
    omp.parallel {
      omp.wsloop {
        omp.loop_nest (%i) : index = (%zero) to (%four) step (%one) {
          %old = memref.load %m[%i] : memref<4xi32>
          %new = arith.addi %old, %a : i32
          memref.store %new, %m[%i] : memref<4xi32>
          omp.yield
        }
      }
      omp.master {
        memref.store %b, %m[%zero] : memref<4xi32>
        omp.terminator
      }
      omp.barrier
      omp.masked {
        %first = memref.load %m[%zero] : memref<4xi32>
        memref.store %first, %sum[] : memref<i32>
        omp.terminator
      }
      omp.flush
      omp.sections {
        omp.section {
          memref.store %a, %m[%one] : memref<4xi32>
          omp.terminator
        }
        omp.terminator
      }
      omp.terminator
    }
    return
  }
  // -----
  func.func @compute(%a: i32, %b: i32) {
    %one = llvm.mlir.constant(1 : i32) : i32
    %p = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
    %q = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
    omp.parallel {
      omp.single {
        omp.atomic.write %p = %a : !llvm.ptr, i32
        omp.critical {
          omp.atomic.read %q = %p : !llvm.ptr, !llvm.ptr, i32
          omp.terminator
        }
        omp.atomic.capture {
          omp.atomic.update %p : !llvm.ptr {
          ^bb0(%old: i32):
            %new = llvm.add %old, %b : i32
            omp.yield(%new : i32)
          }
          omp.atomic.read %q = %p : !llvm.ptr, !llvm.ptr, i32
        }
        omp.terminator
      }
      omp.terminator
    }
    %0 = llvm.load %q : !llvm.ptr -> i32
    return
  })";

void addExamples(Registry &registry) {
  registry.add(OpExamples{"omp", examples});
}

} // namespace passfuzz::dialects::omp
