// pipeline: builtin.module(sparsifier)
// stage: source
// verdict: agree
// cause: each kernel uses the last twice, so there are 2^32 paths to the first
func.func @f(%v0: tensor<2xf32>) -> tensor<2xf32> {
  %v1 = linalg.max ins(%v0, %v0 : tensor<2xf32>, tensor<2xf32>) outs(%v0 : tensor<2xf32>) -> tensor<2xf32>
  %v2 = linalg.max ins(%v1, %v1 : tensor<2xf32>, tensor<2xf32>) outs(%v0 : tensor<2xf32>) -> tensor<2xf32>
  %v3 = linalg.max ins(%v2, %v2 : tensor<2xf32>, tensor<2xf32>) outs(%v0 : tensor<2xf32>) -> tensor<2xf32>
  %v4 = linalg.max ins(%v3, %v3 : tensor<2xf32>, tensor<2xf32>) outs(%v0 : tensor<2xf32>) -> tensor<2xf32>
  %v5 = linalg.max ins(%v4, %v4 : tensor<2xf32>, tensor<2xf32>) outs(%v0 : tensor<2xf32>) -> tensor<2xf32>
  %v6 = linalg.max ins(%v5, %v5 : tensor<2xf32>, tensor<2xf32>) outs(%v0 : tensor<2xf32>) -> tensor<2xf32>
  %v7 = linalg.max ins(%v6, %v6 : tensor<2xf32>, tensor<2xf32>) outs(%v0 : tensor<2xf32>) -> tensor<2xf32>
  %v8 = linalg.max ins(%v7, %v7 : tensor<2xf32>, tensor<2xf32>) outs(%v0 : tensor<2xf32>) -> tensor<2xf32>
  %v9 = linalg.max ins(%v8, %v8 : tensor<2xf32>, tensor<2xf32>) outs(%v0 : tensor<2xf32>) -> tensor<2xf32>
  %v10 = linalg.max ins(%v9, %v9 : tensor<2xf32>, tensor<2xf32>) outs(%v0 : tensor<2xf32>) -> tensor<2xf32>
  %v11 = linalg.max ins(%v10, %v10 : tensor<2xf32>, tensor<2xf32>) outs(%v0 : tensor<2xf32>) -> tensor<2xf32>
  %v12 = linalg.max ins(%v11, %v11 : tensor<2xf32>, tensor<2xf32>) outs(%v0 : tensor<2xf32>) -> tensor<2xf32>
  %v13 = linalg.max ins(%v12, %v12 : tensor<2xf32>, tensor<2xf32>) outs(%v0 : tensor<2xf32>) -> tensor<2xf32>
  %v14 = linalg.max ins(%v13, %v13 : tensor<2xf32>, tensor<2xf32>) outs(%v0 : tensor<2xf32>) -> tensor<2xf32>
  %v15 = linalg.max ins(%v14, %v14 : tensor<2xf32>, tensor<2xf32>) outs(%v0 : tensor<2xf32>) -> tensor<2xf32>
  %v16 = linalg.max ins(%v15, %v15 : tensor<2xf32>, tensor<2xf32>) outs(%v0 : tensor<2xf32>) -> tensor<2xf32>
  %v17 = linalg.max ins(%v16, %v16 : tensor<2xf32>, tensor<2xf32>) outs(%v0 : tensor<2xf32>) -> tensor<2xf32>
  %v18 = linalg.max ins(%v17, %v17 : tensor<2xf32>, tensor<2xf32>) outs(%v0 : tensor<2xf32>) -> tensor<2xf32>
  %v19 = linalg.max ins(%v18, %v18 : tensor<2xf32>, tensor<2xf32>) outs(%v0 : tensor<2xf32>) -> tensor<2xf32>
  %v20 = linalg.max ins(%v19, %v19 : tensor<2xf32>, tensor<2xf32>) outs(%v0 : tensor<2xf32>) -> tensor<2xf32>
  %v21 = linalg.max ins(%v20, %v20 : tensor<2xf32>, tensor<2xf32>) outs(%v0 : tensor<2xf32>) -> tensor<2xf32>
  %v22 = linalg.max ins(%v21, %v21 : tensor<2xf32>, tensor<2xf32>) outs(%v0 : tensor<2xf32>) -> tensor<2xf32>
  %v23 = linalg.max ins(%v22, %v22 : tensor<2xf32>, tensor<2xf32>) outs(%v0 : tensor<2xf32>) -> tensor<2xf32>
  %v24 = linalg.max ins(%v23, %v23 : tensor<2xf32>, tensor<2xf32>) outs(%v0 : tensor<2xf32>) -> tensor<2xf32>
  %v25 = linalg.max ins(%v24, %v24 : tensor<2xf32>, tensor<2xf32>) outs(%v0 : tensor<2xf32>) -> tensor<2xf32>
  %v26 = linalg.max ins(%v25, %v25 : tensor<2xf32>, tensor<2xf32>) outs(%v0 : tensor<2xf32>) -> tensor<2xf32>
  %v27 = linalg.max ins(%v26, %v26 : tensor<2xf32>, tensor<2xf32>) outs(%v0 : tensor<2xf32>) -> tensor<2xf32>
  %v28 = linalg.max ins(%v27, %v27 : tensor<2xf32>, tensor<2xf32>) outs(%v0 : tensor<2xf32>) -> tensor<2xf32>
  %v29 = linalg.max ins(%v28, %v28 : tensor<2xf32>, tensor<2xf32>) outs(%v0 : tensor<2xf32>) -> tensor<2xf32>
  %v30 = linalg.max ins(%v29, %v29 : tensor<2xf32>, tensor<2xf32>) outs(%v0 : tensor<2xf32>) -> tensor<2xf32>
  %v31 = linalg.max ins(%v30, %v30 : tensor<2xf32>, tensor<2xf32>) outs(%v0 : tensor<2xf32>) -> tensor<2xf32>
  %v32 = linalg.max ins(%v31, %v31 : tensor<2xf32>, tensor<2xf32>) outs(%v0 : tensor<2xf32>) -> tensor<2xf32>
  return %v32 : tensor<2xf32>
}
