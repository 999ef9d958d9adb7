//===- Recipe.h - One way to extend a program -------------------*- C++ -*-===//

#ifndef PASSFUZZ_GENERATORS_RECIPE_H
#define PASSFUZZ_GENERATORS_RECIPE_H

#include "passfuzz/Registry.h"
#include "passfuzz/generators/Feature.h"
#include "passfuzz/generators/ProgramWriter.h"

namespace passfuzz {

/// A set of element types.
using TypeSet = uint16_t;

namespace types {
enum : TypeSet {
  I1 = 1 << 0,
  I8 = 1 << 1,
  I16 = 1 << 2,
  I32 = 1 << 3,
  I64 = 1 << 4,
  F16 = 1 << 5,
  BF16 = 1 << 6,
  F32 = 1 << 7,
  F64 = 1 << 8,
  Integers = I8 | I16 | I32 | I64,
  Floats = F16 | BF16 | F32 | F64,
  Numbers = Integers | Floats,
  Any = I1 | Numbers,
};

/// The member that stands for the elements of `type`. An `index` counts as an
/// i64, and any other type as the nearest of its kind. Empty if the elements
/// are neither integers nor floats.
TypeSet nearest(Type type);
} // namespace types

/// What a recipe is asked for. A writer fills in what it has.
struct Request {
  /// The recipe's own, so that one function can serve several.
  StringRef name;
  /// The type of the value to give.
  Type type;
  /// The value to build on.
  Value subject;
};

/// The function of a recipe. It takes a writer, and then what it needs of the
/// request:
///
///     Value (Writer &, Type type), or VectorType where only those are asked
///     Value (Writer &, StringRef name, Type type)
///     Value (Writer &, Value subject)
///     Value (Writer &, StringRef name, Value subject)
///     bool or void (Writer &)
///
/// It declines with null or false. Its `Writer` decides which generators use
/// it. One that takes a `ProgramWriter` and a type is asked for scalars and
/// vectors in loop programs and linalg bodies, and for tensors in linalg
/// programs.
class RecipeFunction {
public:
  template <typename Fn>
    requires std::is_pointer_v<Fn> || requires { &Fn::operator(); }
  RecipeFunction(Fn fn) {
    using Writer = std::remove_reference_t<
        typename llvm::function_traits<Fn>::template arg_t<0>>;
    writer = TypeID::get<Writer>();
    isSource = std::is_invocable_v<Fn, Writer &, VectorType> ||
               std::is_invocable_v<Fn, Writer &, StringRef, Type>;
    erased = [fn](ProgramWriter &any, const Request &request) {
      return invoke(fn, static_cast<Writer &>(any), request);
    };
  }

  template <typename Writer>
  bool takes() const {
    return writer == TypeID::get<Writer>();
  }

  /// Whether it is asked for a type, and not given a subject.
  bool takesType() const { return isSource; }

  /// Fails if the recipe declines. A recipe that gives no value gives null.
  FailureOr<Value> operator()(ProgramWriter &any,
                              const Request &request) const {
    return erased(any, request);
  }

private:
  template <typename Fn, typename Writer>
  static FailureOr<Value> invoke(const Fn &fn, Writer &w, const Request &r) {
    auto orFailure = [](Value value) {
      return value ? FailureOr<Value>(value) : FailureOr<Value>();
    };
    if constexpr (std::is_invocable_v<Fn, Writer &, Type>)
      return orFailure(fn(w, r.type));
    else if constexpr (std::is_invocable_v<Fn, Writer &, VectorType>)
      return orFailure(fn(w, cast<VectorType>(r.type)));
    else if constexpr (std::is_invocable_v<Fn, Writer &, Value>)
      return orFailure(fn(w, r.subject));
    else if constexpr (std::is_invocable_v<Fn, Writer &, StringRef, Type>)
      return orFailure(fn(w, r.name, r.type));
    else if constexpr (std::is_invocable_v<Fn, Writer &, StringRef, Value>)
      return orFailure(fn(w, r.name, r.subject));
    else if constexpr (std::is_void_v<std::invoke_result_t<Fn, Writer &>>)
      return fn(w), Value();
    else
      return fn(w) ? FailureOr<Value>(Value()) : FailureOr<Value>();
  }

  TypeID writer;
  bool isSource;
  std::function<FailureOr<Value>(ProgramWriter &, const Request &)> erased;
};

/// Add one with `registry.add(Recipe{...})`.
struct Recipe {
  enum Trait : uint8_t {
    /// The op lowers with a dynamic first dimension.
    DynamicBatch = 1 << 0,
    /// It lowers with any dimensions dynamic.
    Dynamic = 1 << 1,
    /// Its result may have those dimensions dynamic though its operands do not.
    Refinable = 1 << 2,
    /// It can give a result of the subject's type and shape.
    KeepsType = 1 << 3,
    /// Each result element depends only on those in the same place.
    Pointwise = 1 << 4,
    /// Large integers are likely to make it undefined.
    Overflows = 1 << 5,
    /// It has statements inside it, so it needs room.
    Nests = 1 << 6,

    Elementwise = Dynamic | Refinable | Pointwise,
  };

  /// Its feature: the op that it writes, or "family.member".
  StringRef name;
  /// How often it is chosen. A common op has about 3, and a rare one 0.3.
  double weight;
  RecipeFunction build;
  /// What the elements of the subject, or of the type asked for, may be.
  TypeSet types = types::Any;
  unsigned traits = 0;
  /// The ranks that a subject may have.
  int leastRank = 0, greatestRank = 5;

  bool has(unsigned wanted) const { return (traits & wanted) == wanted; }

  FailureOr<Value> write(ProgramWriter &writer, Type type = {},
                         Value subject = {}) const {
    return build(writer, {name, type, subject});
  }
};

/// The recipes that take one of `Writers`.
template <typename... Writers>
SmallVector<const Recipe *, 0> recipesFor(const Registry &registry) {
  SmallVector<const Recipe *, 0> found;
  for (const Recipe &recipe : registry.all<Recipe>())
    if ((recipe.build.takes<Writers>() || ...))
      found.push_back(&recipe);
  return found;
}

/// Ops that the recipes of a writer use, and that no recipe is named for.
struct WrittenOps {
  TypeID writer;
  std::vector<StringRef> names;

  template <typename Writer>
  static WrittenOps by(std::vector<StringRef> names) {
    return {TypeID::get<Writer>(), std::move(names)};
  }
};

/// Every op that the recipes of `Writer` write, sorted.
template <typename Writer>
std::vector<StringRef> opsWrittenBy(const Registry &registry) {
  std::vector<StringRef> names;
  for (const Recipe *recipe : recipesFor<Writer>(registry))
    if (registry.findModel(recipe->name))
      names.push_back(recipe->name);
  for (const WrittenOps &ops : registry.all<WrittenOps>())
    if (ops.writer == TypeID::get<Writer>())
      llvm::append_range(names, ops.names);
  llvm::sort(names);
  names.erase(llvm::unique(names), names.end());
  return names;
}

} // namespace passfuzz

#endif // PASSFUZZ_GENERATORS_RECIPE_H
