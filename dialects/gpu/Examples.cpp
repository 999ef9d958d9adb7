//===- Examples.cpp - Ops that no recipe writes ---------------------------===//

#include "dialects/gpu/Families.h"
#include "passfuzz/generators/OpExamples.h"

namespace passfuzz::dialects::gpu {

constexpr StringLiteral examples = R"(
  module attributes {gpu.container_module} {
    gpu.module @kernels {
      gpu.func @number(%m: memref<2x4xindex>) kernel {
        %block = gpu.block_id x
        %thread = gpu.thread_id x
        %width = gpu.block_dim x
        %blocks = gpu.grid_dim x
        %all = arith.muli %width, %blocks : index
        %left = arith.subi %all, %thread : index
        memref.store %left, %m[%block, %thread] : memref<2x4xindex>
        gpu.return
      }
    }
    func.func @compute(%m: memref<2x4xindex>) {
      %one = arith.constant 1 : index
      %two = arith.constant 2 : index
      %four = arith.constant 4 : index
      %any = memref.cast %m : memref<2x4xindex> to memref<*xindex>
      gpu.host_register %any : memref<*xindex>
      %ready = gpu.wait async
      %done = gpu.launch_func async [%ready] @kernels::@number
          blocks in (%two, %one, %one) threads in (%four, %one, %one)
          args(%m : memref<2x4xindex>)
      gpu.wait [%done]
      gpu.host_unregister %any : memref<*xindex>
      return
    }
  }
  // -----
  !bytes = memref<?xi8, #gpu.address_space<workgroup>>
  !shared = memref<32xi32, #gpu.address_space<workgroup>>
  func.func @compute(%m: memref<32xi32>) {
    %one = arith.constant 1 : index
    %lanes = arith.constant 32 : index
    %size = arith.constant 128 : i32
    gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one)
        threads(%tx, %ty, %tz) in (%sx = %lanes, %sy = %one, %sz = %one)
        dynamic_shared_memory_size %size {
      %lane = gpu.lane_id
      %subgroup = gpu.subgroup_id : index
      %subgroups = gpu.num_subgroups : index
      %width = gpu.subgroup_size : index
      %all = arith.muli %subgroups, %width : index
      %count = arith.index_cast %all : index to i32
      %bytes = gpu.dynamic_shared_memory : !bytes
      %shared = memref.view %bytes[%subgroup][] : !bytes to !shared
      %own = memref.load %m[%lane] : memref<32xi32>
      memref.store %own, %shared[%lane] : !shared
      gpu.barrier
      %second = memref.load %shared[%one] : !shared
      %next, %valid = gpu.rotate %own, 1, 32 : i32
      %first = gpu.subgroup_broadcast %next, first_active_lane : i32
      %sum = arith.addi %first, %second : i32
      %mixed = arith.xori %sum, %count : i32
      memref.store %mixed, %m[%lane] : memref<32xi32>
      gpu.terminator
    }
    return
  })";

void addExamples(Registry &registry) {
  registry.add(OpExamples{"gpu", examples});
}

} // namespace passfuzz::dialects::gpu
