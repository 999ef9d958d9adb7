//===- Arguments.h - Constants that stand for a drawn argument --*- C++ -*-===//

#ifndef PASSFUZZ_GENERATORS_ARGUMENTS_H
#define PASSFUZZ_GENERATORS_ARGUMENTS_H

#include "passfuzz/Editing.h"

namespace passfuzz::edit {

/// `makeConstant`, but a buffer gets the strides and the offset that `layout`
/// chooses: see `Environment`.
Value makeArgument(OpBuilder &builder, Type type, const Tensor &contents,
                   uint64_t layout);

} // namespace passfuzz::edit

#endif // PASSFUZZ_GENERATORS_ARGUMENTS_H
