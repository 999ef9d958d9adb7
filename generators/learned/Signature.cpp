//===- Signature.cpp - Giving a function builtin types --------------------===//

#include "generators/learned/Signature.h"
#include "generators/learned/Fragments.h"
#include "generators/learned/Types.h"
#include "generators/learned/Variations.h"

namespace passfuzz::learned {

/// One of `converters` whose first input or output is `type`, adapted if it has
/// only other parameters. Null if there is none.
static OwningModule converterFor(const Model &model,
                                 ArrayRef<Fragment> converters, Type type,
                                 bool asInput, Random &random) {
  std::string text = textOf(type);
  auto familyOf = [](StringRef type) {
    return type.substr(type.find('!')).split('<').first.rtrim('>');
  };
  SmallVector<const Fragment *> exact, near;
  for (const Fragment &converter : converters) {
    StringRef own =
        asInput ? converter.inputs.front() : converter.outputs.front();
    if (own == text)
      exact.push_back(&converter);
    else if (own.front() == text.front() && familyOf(own) == familyOf(text))
      near.push_back(&converter);
  }
  if (exact.empty() && near.empty())
    return nullptr;
  OwningModule module = parseFragment(
      *random.pick(exact.empty() ? near : exact), *type.getContext());
  if (!module || !exact.empty())
    return module;
  func::FuncOp function = functionOf(*module);
  Type own = asInput ? function.getArgumentTypes().front()
                     : function.getResultTypes().front();
  TypeRule rule = adapting(own, type);
  // The builtin side often repeats a parameter, as tensor<4xi8> does
  // !my.vec<4xi8>.
  std::string oldText = textOf(own);
  SmallVector<StringRef> from = tokenize(oldText), to = tokenize(text);
  auto follow = [&](Type other) {
    if (rule(other) != other || from.size() != to.size())
      return rule(other);
    for (auto [old, fresh] : llvm::zip_equal(from, to))
      if (other && old != fresh)
        other = replacingToken(old.str(), fresh.str())(other);
    return other;
  };
  return succeeded(retype(function, follow, /*convertsSettings=*/false))
             ? std::move(module)
             : nullptr;
}

void useBuiltinSignature(const Model &model, func::FuncOp function,
                         Random &random) {
  Block &body = function.front();
  for (Value argument : SmallVector<Value>(body.getArguments())) {
    OwningModule maker =
        isBuiltinData(argument.getType())
            ? nullptr
            : converterFor(model, model.makers, argument.getType(),
                           /*asInput=*/false, random);
    if (!maker)
      continue;
    SmallVector<Value> sources = llvm::map_to_vector(
        functionOf(*maker).getArgumentTypes(),
        [&](Type type) { return addArgument(function, type); });
    argument.replaceAllUsesWith(
        inlineBefore(functionOf(*maker), sources, &body.front()).front());
  }
  for (OpOperand &result : body.back().getOpOperands())
    if (OwningModule reader =
            isBuiltinData(result.get().getType())
                ? nullptr
                : converterFor(model, model.readers, result.get().getType(),
                               /*asInput=*/true, random))
      result.set(inlineBefore(functionOf(*reader), result.get(), &body.back())
                     .front());
  body.eraseArguments(
      [](BlockArgument argument) { return argument.use_empty(); });
  updateType(function);
}

} // namespace passfuzz::learned
