//===- EntryPoint.h - A function that a program is judged by ----*- C++ -*-===//

#ifndef PASSFUZZ_SEMANTICS_ENTRYPOINT_H
#define PASSFUZZ_SEMANTICS_ENTRYPOINT_H

#include "passfuzz/support/Basics.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace passfuzz {

struct CallingConvention;

/// Any function-like op, with the signature by which passfuzz calls it.
///
/// That is its own type, unless a `CallingConvention` applies to it. Then it is
/// made of builtin types: a pointer stands as a memref, say. Inputs and results
/// always follow the signature, and block arguments need not.
class EntryPoint : public FunctionOpInterface {
public:
  EntryPoint(std::nullptr_t = nullptr) {}
  EntryPoint(FunctionOpInterface function);
  EntryPoint(func::FuncOp function)
      : EntryPoint(function ? FunctionOpInterface(function) : nullptr) {}

  /// Null if `module` has no function of this name.
  static EntryPoint find(ModuleOp module, StringRef name);

  /// The same function, with the signature that it had `before` a conversion,
  /// if its convention relates the two. Otherwise it is unchanged.
  EntryPoint calledAs(FunctionType before) const;

  FunctionType getFunctionType();
  ArrayRef<Type> getArgumentTypes() { return getFunctionType().getInputs(); }
  ArrayRef<Type> getResultTypes() { return getFunctionType().getResults(); }
  unsigned getNumArguments() { return getArgumentTypes().size(); }
  unsigned getNumResults() { return getResultTypes().size(); }

  Region &getBody() { return getFunctionBody(); }
  auto getOps() { return getBody().getOps(); }
  void setPublic() {
    SymbolTable::setSymbolVisibility(getOperation(),
                                     SymbolTable::Visibility::Public);
  }

  /// Null if its signature is its own type.
  const CallingConvention *getConvention() const { return convention; }
  /// Null unless it is a `func.func` whose signature is its own type. Only such
  /// an entry has its arguments and results edited.
  func::FuncOp asFunc() {
    return convention ? nullptr
                      : dyn_cast_if_present<func::FuncOp>(getOperation());
  }

private:
  const CallingConvention *convention = nullptr;
  FunctionType signature;
};

} // namespace passfuzz

#endif // PASSFUZZ_SEMANTICS_ENTRYPOINT_H
