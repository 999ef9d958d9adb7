//===- Arguments.cpp - Constants that stand for a drawn argument ----------===//

#include "generators/Arguments.h"

#include "passfuzz/semantics/Layout.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace passfuzz::edit {

Value makeArgument(OpBuilder &builder, Type type, const Tensor &contents,
                   uint64_t layout) {
  if (layout == 0 || !hasDynamicLayout(type) || contents.elements.empty())
    return makeConstant(builder, type, contents);
  auto buffer = cast<MemRefType>(type);
  auto [given, offset] = buffer.getStridesAndOffset();
  Dims strides(given);
  chooseLayout(ArrayRef(contents.shape).take_front(strides.size()), layout,
               strides, offset);
  MemRefType exact = MemRefType::Builder(buffer).setLayout(
      StridedLayoutAttr::get(type.getContext(), offset, strides));
  Value constant = makeConstant(builder, exact, contents);
  return constant ? memref::CastOp::create(builder, builder.getUnknownLoc(),
                                           type, constant)
                  : Value();
}

} // namespace passfuzz::edit
