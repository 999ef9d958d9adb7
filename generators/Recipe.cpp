//===- Recipe.cpp - One way to extend a program ---------------------------===//

#include "passfuzz/generators/Recipe.h"

#include "mlir/IR/TypeUtilities.h"

namespace passfuzz {

TypeSet types::nearest(Type type) {
  Type element = getElementTypeOrSelf(type);
  if (element.isIndex())
    return I64;
  if (!element.isIntOrFloat())
    return 0;
  unsigned width = element.getIntOrFloatBitWidth();
  if (element.isBF16())
    return BF16;
  if (element.isFloat())
    return width <= 16 ? F16 : width <= 32 ? F32 : F64;
  return width < 8    ? I1
         : width < 16 ? I8
         : width < 32 ? I16
         : width < 64 ? I32
                      : I64;
}

} // namespace passfuzz
