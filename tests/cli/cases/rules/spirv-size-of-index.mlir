// pipeline: convert-index-to-spirv
// stage: source
// verdict: unsupported
// cause: an index has 32 bits there
func.func @f() -> index {
  %bits = index.sizeof
  return %bits : index
}
