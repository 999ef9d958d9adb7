//===- EntryPoint.cpp - A function that a program is judged by ------------===//

#include "passfuzz/semantics/EntryPoint.h"

#include "passfuzz/Registry.h"
#include "passfuzz/semantics/CallingConvention.h"

#include "mlir/IR/TensorEncoding.h"

namespace passfuzz {

EntryPoint::EntryPoint(FunctionOpInterface function)
    : FunctionOpInterface(function) {
  if (!function)
    return;
  for (const CallingConvention &candidate :
       Registry::of(function.getContext()).all<CallingConvention>())
    if ((signature = candidate.signatureOf(function))) {
      convention = &candidate;
      return;
    }
}

EntryPoint EntryPoint::find(ModuleOp module, StringRef name) {
  return dyn_cast_if_present<FunctionOpInterface>(module.lookupSymbol(name));
}

EntryPoint EntryPoint::calledAs(FunctionType before) const {
  EntryPoint related = *this;
  if (FunctionType type =
          convention ? convention->relate(*this, before) : nullptr)
    related.signature = type;
  return related;
}

FunctionType EntryPoint::getFunctionType() {
  if (signature)
    return signature;
  if (auto own = dyn_cast<FunctionType>(FunctionOpInterface::getFunctionType()))
    return own;
  return FunctionType::get(getContext(),
                           FunctionOpInterface::getArgumentTypes(),
                           FunctionOpInterface::getResultTypes());
}

bool mayHideElements(FunctionType type, bool isBare) {
  // Any encoding may make a pointer a handle. One that knows of shapes may also
  // store its tensor in parts that add up to the words of a descriptor.
  auto hides = [&](Type part) {
    auto tensor = dyn_cast<RankedTensorType>(part);
    return tensor && tensor.getEncoding() &&
           (isBare || isa<VerifiableTensorEncoding>(tensor.getEncoding()));
  };
  return llvm::any_of(type.getInputs(), hides) ||
         llvm::any_of(type.getResults(), hides);
}

FailureOr<SmallVector<Value>> writeCall(OpBuilder &builder, EntryPoint entry,
                                        ValueRange arguments) {
  if (const CallingConvention *convention = entry.getConvention())
    return convention->writeCall(builder, entry, arguments);
  if (!entry.asFunc())
    return failure();
  return SmallVector<Value>(
      func::CallOp::create(builder, entry.getLoc(), entry.asFunc(), arguments)
          .getResults());
}

} // namespace passfuzz
