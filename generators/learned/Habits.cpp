//===- Habits.cpp - What seeds always do, though nothing checks it --------===//

#include "generators/learned/Habits.h"

#include "generators/learned/Fragments.h"
#include "generators/learned/Types.h"
#include "passfuzz/Editing.h"
#include "semantics/Entries.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

namespace passfuzz::learned {

//===----------------------------------------------------------------------===//
// Types, as text
//===----------------------------------------------------------------------===//

static bool isScalar(StringRef token) {
  StringRef width = token.ltrim("usibf");
  return token == "index" || (width != token && isNumber(width));
}

/// "!my.array" for `!my.array<4xi8>`; empty for a type with none of the user's.
static std::string familyOf(Type type) {
  std::string text = textOf(type);
  return StringRef(text)
      .drop_until([](char c) { return c == '!'; })
      .take_until([](char c) { return c == '<' || c == '>' || c == ','; })
      .str();
}

static void addFactsOfType(Type type, std::vector<Fact> &facts) {
  if (isBuiltinData(type))
    return;
  std::string text = textOf(type), name;
  SmallVector<StringRef> tokens = tokenize(text);
  // The types that are open here, each with the parameter that it has come to.
  SmallVector<std::pair<std::string, int>> open;
  for (auto [place, token] : llvm::enumerate(tokens)) {
    bool isOwn = !open.empty() && open.back().first.starts_with('!');
    if (token == "<")
      open.emplace_back(name, 0);
    else if (token == ">" && !open.empty() && tokens[place - 1] != "-")
      open.pop_back();
    else if (token == "," && !open.empty())
      ++open.back().second;
    else if (!open.empty() && isScalar(token))
      facts.push_back({Fact::Element, open.back().first, token.str()});
    else if (isOwn && isNumber(token) && place + 1 < tokens.size())
      facts.push_back(
          {tokens[place + 1] == "x" ? Fact::Size : Fact::Parameter,
           formatv("{0} {1}", open.back().first, open.back().second),
           token.str()});
    bool isInName =
        token == "." ||
        (place > 0 && (tokens[place - 1] == "." || tokens[place - 1] == "!"));
    name = (isInName ? name : "") + token.str();
  }
}

/// The sizes in one of the user's types, if it has any and all are static.
static Dims sizesIn(Type type) {
  std::string text = isBuiltinData(type) ? "" : textOf(type);
  SmallVector<StringRef> tokens = tokenize(text);
  Dims sizes;
  for (auto [token, next] :
       llvm::zip(tokens, llvm::drop_begin(tokens, !tokens.empty())))
    if (next == "x" && token.getAsInteger(10, sizes.emplace_back()))
      return {};
  return sizes;
}

/// The one scalar type that `type` names; empty if there are none or several.
static std::string scalarIn(Type type) {
  std::string text = textOf(type);
  SmallVector<StringRef> scalars =
      llvm::filter_to_vector(tokenize(text), isScalar);
  return scalars.size() == 1 ? scalars.front().str() : "";
}

/// That or a complex number of it, or else the innermost of the user's types in
/// `type`.
static std::string elementIn(Type type) {
  std::string text = textOf(type);
  if (llvm::any_of(tokenize(text), isScalar) ||
      !StringRef(text).contains('!')) {
    std::string scalar = scalarIn(type);
    return !scalar.empty() && StringRef(text).contains("complex<")
               ? "complex<" + scalar + ">"
               : scalar;
  }
  return StringRef(text)
      .drop_front(text.rfind('!'))
      .take_until([](char c) { return c == '<' || c == '>' || c == ','; })
      .str();
}

static bool takesOnlyIntegers(Operation *op) {
  return op && op->getNumOperands() > 0 && op->getNumRegions() == 0 &&
         llvm::all_of(op->getOperandTypes(),
                      [](Type type) { return type.isIntOrIndex(); });
}

/// The integers of which an op has made `value`, as it does a shape. One that
/// is no constant agrees with no static size.
static Dims numbersBehind(Value value) {
  Operation *source = value.getDefiningOp();
  if (!takesOnlyIntegers(source) || !isUserOp(source))
    return {};
  return llvm::map_to_vector<6>(source->getOperands(), [](Value operand) {
    return edit::integerOf(operand).value_or(ShapedType::kDynamic);
  });
}

//===----------------------------------------------------------------------===//
// Facts
//===----------------------------------------------------------------------===//

static void addAgreements(Operation *op, std::vector<Fact> &facts) {
  // Operands may be optional, so those of one family stand for each other.
  SmallVector<std::pair<std::string, Dims>> lists;
  for (auto [place, value] : llvm::enumerate(op->getOperands()))
    if (Dims sizes = sizesIn(value.getType()); !sizes.empty())
      lists.emplace_back(formatv("operand {0}", place), sizes);
    else if (Dims numbers = numbersBehind(value);
             !numbers.empty() && !isBuiltinData(value.getType()))
      lists.emplace_back(familyOf(value.getType()), numbers);
  for (auto [place, type] : llvm::enumerate(op->getResultTypes()))
    if (Dims sizes = sizesIn(type); !sizes.empty())
      lists.emplace_back(formatv("result {0}", place), sizes);
  for (auto [place, first] : llvm::enumerate(lists))
    for (const auto &second : llvm::drop_begin(lists, place + 1))
      facts.push_back(
          {Fact::Agreement,
           formatv("{0}: {1}, {2}", op->getName(), first.first, second.first),
           first.second == second.second ? "yes" : "no"});
}

static void addElements(Operation *op, std::vector<Fact> &facts) {
  if (op->getNumOperands() == 0 || isBuiltinData(op->getOperand(0).getType()))
    return;
  std::string first = elementIn(op->getOperand(0).getType());
  auto compare = [&](StringRef role, size_t place, Type type) {
    if (std::string element = elementIn(type);
        !first.empty() && !element.empty())
      facts.push_back({Fact::SameElement,
                       formatv("{0}: {1} {2}", op->getName(), role, place),
                       element == first ? "yes" : "no"});
  };
  for (auto [place, type] : llvm::enumerate(op->getOperandTypes()))
    if (place > 0 && !isBuiltinData(type))
      compare("operand", place, type);
  for (auto [place, type] : llvm::enumerate(op->getResultTypes())) {
    compare("result", place, type);
    if (type.isIntOrIndexOrFloat())
      facts.push_back({Fact::Element, textOf(op->getName()), textOf(type)});
  }
}

/// A reference, say, holds the type of what is loaded from it.
static void addHoldings(Operation *op, std::vector<Fact> &facts) {
  auto types = llvm::to_vector(
      llvm::concat<Type>(op->getOperandTypes(), op->getResultTypes()));
  for (NamedAttribute setting : settingsOf(op))
    if (auto type = dyn_cast<TypeAttr>(setting.getValue()))
      types.push_back(type.getValue());
  // In a longer list, a place says little of the role.
  if (types.size() != 2)
    return;
  for (size_t outer : {0, 1})
    if (std::string family = familyOf(types[outer]); !family.empty())
      facts.push_back(
          {Fact::Agreement,
           formatv("{0}: {1} at {2} holds", op->getName(), family, outer),
           textOf(types[outer]) == family + "<" + textOf(types[1 - outer]) + ">"
               ? "yes"
               : "no"});
}

/// Writes the expression that gives an integer. What is not computed from other
/// integers, or has been written before, stands as its place in `named`.
static void describe(Value value, SmallVectorImpl<Value> &named,
                     raw_ostream &out) {
  Operation *source = value.getDefiningOp();
  if (std::optional<int64_t> number = edit::integerOf(value)) {
    out << *number << ' ';
    return;
  }
  size_t place = llvm::find(named, value) - named.begin();
  out << '%' << place << ' ';
  if (place < named.size())
    return;
  named.push_back(value);
  if (!takesOnlyIntegers(source))
    return;
  out << source->getName()
      << settingsOf(source).getDictionary(source->getContext()) << '(';
  for (Value operand : source->getOperands())
    describe(operand, named, out);
  out << ')';
}

/// A list of sizes often repeats what the op's other integers imply, as the
/// shape of a slice does its bounds, and nothing checks that they agree.
static void addComputation(Operation *op, std::vector<Fact> &facts) {
  SmallVector<Value> lists, integers, named;
  for (Value operand : op->getOperands())
    if (operand.getType().isIntOrIndex())
      integers.push_back(operand);
    else if (!isBuiltinData(operand.getType()) &&
             takesOnlyIntegers(operand.getDefiningOp()) &&
             scalarIn(operand.getType()).empty())
      lists.push_back(operand);
  // An op on one value of the user's, such as a shift, takes no sizes.
  if (lists.empty() || integers.empty() ||
      lists.size() + integers.size() == op->getNumOperands())
    return;
  std::string text;
  llvm::raw_string_ostream out(text);
  for (Value value : llvm::concat<Value>(lists, integers))
    describe(value, named, out);
  facts.push_back({Fact::Computation, textOf(op->getName()), text});
}

static SymbolRefAttr symbolOf(Operation *op) {
  for (NamedAttribute setting : settingsOf(op))
    if (auto symbol = dyn_cast<SymbolRefAttr>(setting.getValue()))
      return symbol;
  return nullptr;
}

/// What a global holds may decide the sizes of a result, as a new shape does.
static void addSymbols(Operation *op, std::vector<Fact> &facts) {
  SymbolRefAttr symbol = symbolOf(op);
  facts.push_back(
      {Fact::Symbol, textOf(op->getName()),
       !symbol ? "no"
       : findSymbol(op->getParentOfType<ModuleOp>(), symbol.getRootReference())
           ? "yes"
           : "missing"});
  Dims sizes =
      op->getNumResults() > 0 ? sizesIn(op->getResult(0).getType()) : Dims();
  if (sizes.empty())
    return;
  for (auto [place, operand] : llvm::enumerate(op->getOperands())) {
    Operation *source = operand.getDefiningOp();
    while (source && source->getNumOperands() > 0 && isUserOp(source))
      source = source->getOperand(0).getDefiningOp();
    SymbolRefAttr global = source ? symbolOf(source) : nullptr;
    facts.push_back({Fact::Global,
                     formatv("{0}: operand {1}", op->getName(), place),
                     global ? textOf(global) + dimsToString(sizes) : ""});
  }
}

static void addFactsOfOps(Operation *root, std::vector<Fact> &facts) {
  llvm::SetVector<Type> types;
  for (Operation *op : statementsIn(root)) {
    if (!isUserOp(op) || isFunctionLike(op))
      continue;
    Operation *parent = op->getParentOp();
    while (parent && !isFunctionLike(parent) && !isUserOp(parent))
      parent = parent->getParentOp();
    facts.push_back(
        {Fact::Parent, textOf(op->getName()),
         parent && !isFunctionLike(parent) ? textOf(parent->getName()) : ""});
    addSymbols(op, facts);
    addAgreements(op, facts);
    addElements(op, facts);
    addHoldings(op, facts);
    addComputation(op, facts);
    types.insert_range(op->getOperandTypes());
    types.insert_range(op->getResultTypes());
  }
  for (Type type : types)
    addFactsOfType(type, facts);
}

std::vector<Fact> factsOf(ModuleOp seed,
                          function_ref<bool(Operation *)> isPlaceholder) {
  std::vector<Fact> facts;
  addFactsOfOps(seed, facts);
  auto note = [&](Fact::Kind side, TypeRange types) {
    for (Type type : types)
      facts.push_back({side, "", familyOf(type)});
  };
  seed.walk([&](Operation *op) {
    if (isFunctionLike(op) && !op->getRegion(0).empty())
      note(Fact::Argument, op->getRegion(0).getArgumentTypes());
    else if (isPlaceholder(op) || isa<CallOpInterface>(op))
      note(Fact::Argument, op->getResultTypes());
    if (isPlaceholder(op) ||
        (endsBlock(op) && op != seed && isFunctionLike(op->getParentOp())))
      note(Fact::Result, op->getOperandTypes());
    // A test leaves unused what it is about.
    else if (op->use_empty() && op->getNumOperands() > 0 &&
             op->getNumResults() == 1)
      note(Fact::Result, op->getResultTypes());
    if (isPlainFunction(op) && !isPlaceholder(op))
      facts.push_back({Fact::Function, textOf(op->getName()),
                       textOf(op->getRegion(0).front().back().getName())});
  });
  return facts;
}

//===----------------------------------------------------------------------===//
// Habits
//===----------------------------------------------------------------------===//

/// Powers of two are likely to be kinds or widths, which have few cases.
static bool isLikeThese(StringRef text,
                        const std::map<std::string, int> &seen) {
  int64_t number, greatest = 0;
  bool arePowers = true;
  for (StringRef other : llvm::make_first_range(seen)) {
    if (other.getAsInteger(10, number))
      return true;
    greatest = std::max(greatest, number);
    arePowers &= llvm::isPowerOf2_64(number);
  }
  if (text.getAsInteger(10, number) || number < 1)
    return false;
  return arePowers ? llvm::isPowerOf2_64(number) && number <= greatest
                   : number / 2 <= greatest;
}

bool Habits::allow(const Fact &fact) const {
  auto found = seen.find({fact.kind, fact.subject});
  if (found == seen.end() || found->second.contains(fact.value))
    return true;
  const std::map<std::string, int> &values = found->second;
  switch (fact.kind) {
  case Fact::Parent:
  case Fact::Global:
    return values.contains("");
  case Fact::Parameter:
    return isLikeThese(fact.value, values);
  case Fact::Size:
    return fact.value != "0" && !fact.value.starts_with('-');
  case Fact::Element:
    return llvm::is_contained(
               ArrayRef<StringRef>{"i8", "i16", "i32", "i64", "f32", "f64"},
               fact.value) &&
           llvm::any_of(values, [&](const auto &other) {
             return other.first.front() == fact.value.front();
           });
  case Fact::Agreement:
    // Once may be chance.
    return fact.value == "yes" || values.begin()->second < 2;
  case Fact::SameElement:
  case Fact::Symbol:
    return fact.value == "yes";
  default:
    return fact.value.empty();
  }
}

bool Habits::allow(Operation *root, bool isExample) const {
  std::vector<Fact> facts;
  addFactsOfOps(root, facts);
  return llvm::all_of(facts, [&](const Fact &fact) {
    return (isExample && fact.kind == Fact::Parent && fact.value.empty()) ||
           allow(fact);
  });
}

LogicalResult Habits::fitSignature(func::FuncOp function) const {
  auto fits = [&](Fact::Kind side, Type type) {
    return isBuiltinData(type) || allow({side, "", familyOf(type)});
  };
  Operation &exit = function.front().back();
  for (unsigned position = exit.getNumOperands(); position-- > 0;)
    if (!fits(Fact::Result, exit.getOperand(position).getType()))
      exit.eraseOperand(position);
  updateType(function);
  return success(allow(function) &&
                 llvm::all_of(function.getArgumentTypes(), [&](Type type) {
                   return fits(Fact::Argument, type);
                 }));
}

//===----------------------------------------------------------------------===//
// Functions
//===----------------------------------------------------------------------===//

bool isPlainFunction(Operation *op) {
  if (!isFunctionLike(op) || !op->getRegion(0).hasOneBlock() ||
      op->getRegion(0).front().empty())
    return false;
  auto type =
      dyn_cast_if_present<TypeAttr>(settingsOf(op).get("function_type"));
  Operation &exit = op->getRegion(0).front().back();
  return type && endsBlock(&exit) &&
         type.getValue() ==
             FunctionType::get(op->getContext(),
                               op->getRegion(0).getArgumentTypes(),
                               exit.getOperandTypes());
}

/// Replaces a plain function and its terminator by ops of these names.
static void renameFunction(Operation *op, StringRef function, StringRef exit) {
  NamedAttrList old = settingsOf(op);
  OperationState state(op->getLoc(), function);
  for (StringRef name : {"sym_name", "function_type"})
    state.addAttribute(name, old.get(name));
  state.addRegion()->takeBody(op->getRegion(0));
  OpBuilder builder(op);
  Operation &last = builder.create(state)->getRegion(0).front().back();
  builder.setInsertionPoint(&last);
  builder.create(last.getLoc(), builder.getStringAttr(exit),
                 last.getOperands());
  last.erase();
  op->erase();
}

void usePlainFunctions(ModuleOp module) {
  SmallVector<StringAttr> entries = findEntryNames(module);
  for (Operation &op : llvm::make_early_inc_range(module.getOps()))
    if (!isa<func::FuncOp>(op) && isPlainFunction(&op) &&
        llvm::is_contained(entries, settingsOf(&op).get("sym_name")))
      renameFunction(&op, "func.func", "func.return");
}

void Habits::useOwnFunction(ModuleOp module) const {
  StringRef function, exit;
  int most = 0;
  for (const auto &[key, exits] : seen)
    for (const auto &[name, count] : exits)
      if (key.first == Fact::Function && count > most)
        std::tie(function, exit, most) = std::tie(key.second, name, count);
  if (most > 0 && function != "func.func")
    renameFunction(functionOf(module), function, exit);
}

} // namespace passfuzz::learned
