func.func @compute(%arg0: tensor<5x6xi32>, %arg1: tensor<11xi32>, %arg2: tensor<1x1x1xi32>, %arg3: tensor<2x3x2xi32>) -> (tensor<30xi32>, tensor<2x3x2xi32>) {
  %c1 = arith.constant 1 : index
  %c15 = arith.constant 15 : index
  %c2 = arith.constant 2 : index
  %c13_i32 = arith.constant 13 : i32
  %c0 = arith.constant 0 : index
  %0 = tensor.empty() : tensor<30xi32>
  %unpack = linalg.unpack %arg0 inner_dims_pos = [0] inner_tiles = [6] into %0 : tensor<5x6xi32> -> tensor<30xi32>
  %extracted_slice = tensor.extract_slice %unpack[0] [11] [2] : tensor<30xi32> to tensor<11xi32>
  %1 = tensor.empty() : tensor<11xi32>
  %2 = linalg.sub ins(%extracted_slice, %arg1 : tensor<11xi32>, tensor<11xi32>) outs(%1 : tensor<11xi32>) -> tensor<11xi32>
  %inserted_slice = tensor.insert_slice %2 into %unpack[0] [11] [2] : tensor<11xi32> into tensor<30xi32>
  %from_elements = tensor.from_elements %c1, %c15, %c2 : tensor<3xindex>
  %reshape = tensor.reshape %arg0(%from_elements) : (tensor<5x6xi32>, tensor<3xindex>) -> tensor<1x15x2xi32>
  %alloc = memref.alloc() : memref<1x15x2xi32>
  bufferization.materialize_in_destination %reshape in writable %alloc : (tensor<1x15x2xi32>, memref<1x15x2xi32>) -> ()
  %alloc_0 = memref.alloc() : memref<1x15x2xi32>
  bufferization.materialize_in_destination %reshape in writable %alloc_0 : (tensor<1x15x2xi32>, memref<1x15x2xi32>) -> ()
  %alloc_1 = memref.alloc() : memref<1x15x2xi32>
  linalg.min ins(%alloc, %alloc_0 : memref<1x15x2xi32>, memref<1x15x2xi32>) outs(%alloc_1 : memref<1x15x2xi32>)
  %3 = bufferization.to_tensor %alloc_1 restrict : memref<1x15x2xi32> to tensor<1x15x2xi32>
  %extracted_slice_2 = tensor.extract_slice %3[0, 5, 1] [1, 1, 1] [1, 1, 1] : tensor<1x15x2xi32> to tensor<1x1x1xi32>
  %4 = vector.transfer_read %extracted_slice_2[%c0, %c0, %c0], %c13_i32 {in_bounds = [true]} : tensor<1x1x1xi32>, vector<1xi32>
  %5 = vector.transfer_write %4, %arg2[%c0, %c0, %c0] {in_bounds = [true]} : vector<1xi32>, tensor<1x1x1xi32>
  %inserted_slice_3 = tensor.insert_slice %5 into %arg3[1, 2, 1] [1, 1, 1] [1, 1, 1] : tensor<1x1x1xi32> into tensor<2x3x2xi32>
  return %inserted_slice, %inserted_slice_3 : tensor<30xi32>, tensor<2x3x2xi32>
}
