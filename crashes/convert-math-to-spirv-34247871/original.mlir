module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.5, [Shader, Int64, Float64, Int8, Int16, Float16, StorageBuffer8BitAccess, StorageBuffer16BitAccess], [SPV_KHR_storage_buffer_storage_class, SPV_KHR_8bit_storage, SPV_KHR_16bit_storage]>, #spirv.resource_limits<>>} {
  func.func @compute(%arg0: f32, %arg1: i1) -> (i1, f32) {
    %0 = math.absf %arg0 : f32
    %1 = math.log1p %0 : f32
    %2 = arith.cmpf ord, %1, %arg0 : f32
    %3 = arith.ori %2, %arg1 : i1
    %4 = math.tan %1 : f32
    return %3, %4 : i1, f32
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(convert-math-to-spirv)",
      disable_threading: true,
      verify_each: true
    },
    passfuzz: {
      version: "1",
      stage: "scf",
      stage_passes: "0",
      seed: "3928122251"
    }
  }
#-}
