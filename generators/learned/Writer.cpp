//===- Writer.cpp - Programs in a dialect that seeds show -----------------===//

#include "generators/learned/Writer.h"

#include "generators/learned/Fragments.h"
#include "generators/learned/Signature.h"
#include "generators/learned/Types.h"
#include "generators/learned/Variations.h"
#include "passfuzz/support/Context.h"
#include "passfuzz/support/Verify.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/IR/TypeUtilities.h"

namespace passfuzz::learned {

constexpr size_t mostOps = 48;

namespace {

/// Edits one program. It draws on a few ops only, because a pattern needs its
/// ops to meet.
class Writer {
public:
  Writer(const Model &model, OwningModule module, Random &random);

  using Edit = LogicalResult (Writer::*)(Editor &);

  /// Tries until an edit is kept.
  bool make(Edit edit);
  bool makeAny();
  OwningModule finish() &&;

  LogicalResult append(Editor &editor);
  LogicalResult varyLast(Editor &editor);

private:
  LogicalResult vary(Editor &editor) { return varyAtRandom(editor); }
  LogicalResult interpose(Editor &editor);
  LogicalResult repeat(Editor &editor);
  LogicalResult replace(Editor &editor);
  LogicalResult rewire(Editor &editor);
  LogicalResult swapOperands(Editor &editor);
  LogicalResult feedConstant(Editor &editor);
  LogicalResult feedArgument(Editor &editor);
  LogicalResult bypass(Editor &editor);
  LogicalResult returnValue(Editor &editor);

  bool isTrusted(const Editor &editor);
  const Fragment *drawExample(bool fromAnyOp,
                              function_ref<bool(const Fragment &)> fits);
  OwningModule exampleWith(Editor &editor, Type type, bool asInput,
                           bool fromAnyOp,
                           function_ref<bool(const Fragment &)> fits);
  Value drawValue(Type type, Operation *place);
  Value makeConstant(Editor &editor, Type type, Operation *place);
  FailureOr<SmallVector<Value>> insert(Editor &editor, func::FuncOp fragment,
                                       ValueRange wanted, Operation *place);
  OpOperand *drawUse(Editor &editor);

  const Model &model;
  OwningModule module;
  Random &random;
  SmallVector<StringRef> favoured;
};

} // namespace

static StringRef drawOpName(const Model &model, Random &random) {
  SmallVector<double> weights;
  for (const auto &[op, examples] : model.examples)
    weights.push_back((examples.front().hasUserOps ? 4 : 1) *
                      (examples.front().inputs.empty() ? 0.3 : 1));
  return std::next(model.examples.begin(), random.weighted(weights))->first;
}

Writer::Writer(const Model &model, OwningModule start, Random &random)
    : model(model), module(std::move(start)), random(random) {
  for (Operation *op : statementsIn(*module))
    if (op->getNumOperands() > 0 &&
        model.examples.contains(op->getName().getStringRef()))
      favoured.push_back(op->getName().getStringRef());
  for (int count = random.between(favoured.empty(), 3);
       count > 0 && !model.examples.empty(); --count)
    favoured.push_back(drawOpName(model, random));
}

bool Writer::isTrusted(const Editor &editor) {
  double trust = 1;
  for (const std::string &risk : editor.risks)
    trust = std::min(trust, model.trust(risk));
  return random.chance(trust);
}

bool Writer::make(Edit edit) {
  constexpr int attempts = 6;
  for (int attempt = 0; attempt < attempts; ++attempt) {
    OwningModule copy = module->clone();
    Editor editor{functionOf(*copy), model, random};
    if (failed((this->*edit)(editor)) || !isTrusted(editor))
      continue;
    updateType(editor.function);
    if (size_t size = statementsIn(editor.function).size();
        size == 0 || size > mostOps || !model.habits.allow(editor.function) ||
        !isValidDraft(*copy))
      continue;
    module = std::move(copy);
    return true;
  }
  return false;
}

bool Writer::makeAny() {
  constexpr std::pair<Edit, double> edits[] = {
      {&Writer::vary, 10},          {&Writer::append, 2},
      {&Writer::interpose, 3},      {&Writer::repeat, 1.5},
      {&Writer::replace, 3},        {&Writer::rewire, 2},
      {&Writer::swapOperands, 1.5}, {&Writer::feedConstant, 3},
      {&Writer::feedArgument, 1},   {&Writer::bypass, 1},
      {&Writer::returnValue, 1}};
  return make(
      edits[random.weighted(llvm::to_vector(llvm::make_second_range(edits)))]
          .first);
}

OwningModule Writer::finish() && {
  func::FuncOp function = functionOf(*module);
  keepAllLive(function);
  useBuiltinSignature(model, function, random);
  if (failed(model.habits.fitSignature(function)))
    return nullptr;
  model.habits.useOwnFunction(*module);
  return isValidDraft(*module) ? std::move(module) : nullptr;
}

//===--- Choosing parts ---===//

const Fragment *Writer::drawExample(bool fromAnyOp,
                                    function_ref<bool(const Fragment &)> fits) {
  if (favoured.empty())
    return nullptr;
  // First an op and then an example, so that ops with few come up as often.
  SmallVector<StringRef> ops;
  if (fromAnyOp)
    llvm::append_range(ops, llvm::make_first_range(model.examples));
  else
    ops.push_back(random.pick(favoured));
  random.shuffle(ops);
  for (StringRef op : ops) {
    SmallVector<const Fragment *> fitting;
    for (const Fragment &example : model.examples.find(op)->second)
      if (fits(example))
        fitting.push_back(&example);
    if (!fitting.empty())
      return random.pick(fitting);
  }
  return nullptr;
}

/// An example that takes or gives `type`: one that has been accepted with it,
/// or else one that is adapted to it. Its attributes may be fresh.
OwningModule Writer::exampleWith(Editor &editor, Type type, bool asInput,
                                 bool fromAnyOp,
                                 function_ref<bool(const Fragment &)> fits) {
  std::string text = textOf(type);
  auto typesOf = [&](const Fragment &f) -> ArrayRef<std::string> {
    return asInput ? f.inputs : f.outputs;
  };
  const Fragment *example = drawExample(fromAnyOp, [&](const Fragment &f) {
    return fits(f) && llvm::is_contained(typesOf(f), text);
  });
  bool isAdapted = !example;
  if (isAdapted)
    example = drawExample(fromAnyOp, [&](const Fragment &f) {
      return fits(f) && !typesOf(f).empty() &&
             StringRef(typesOf(f).front())
                     .split('<')
                     .first.rtrim("0123456789") ==
                 StringRef(text).split('<').first.rtrim("0123456789");
    });
  OwningModule parsed =
      example ? parseFragment(*example, *type.getContext()) : nullptr;
  if (!parsed)
    return nullptr;
  if (isAdapted) {
    Editor adapter{functionOf(*parsed), model, random};
    FunctionType signature = adapter.function.getFunctionType();
    if (failed(adaptTypes(
            adapter, asInput ? signature.getInput(0) : signature.getResult(0),
            type)))
      return nullptr;
    llvm::append_range(editor.risks, adapter.risks);
  }
  if (random.chance(example->inputs.empty() ? 0.8 : 0.5)) {
    OwningModule copy = parsed->clone();
    Editor varier{functionOf(*copy), model, random};
    if (succeeded(
            varySetting(varier, random.pick(statementsIn(varier.function)))) &&
        isTrusted(varier))
      return copy;
  }
  return parsed;
}

/// A recent one more often; null if there is none.
Value Writer::drawValue(Type type, Operation *place) {
  SmallVector<Value> values = valuesBefore(place);
  llvm::erase_if(values, [&](Value value) { return value.getType() != type; });
  return values.empty() ? nullptr
                        : values[std::max(random.below(values.size()),
                                          random.below(values.size()))];
}

Value Writer::makeConstant(Editor &editor, Type type, Operation *place) {
  OwningModule constant = exampleWith(
      editor, type, /*asInput=*/false, /*fromAnyOp=*/true,
      [](const Fragment &f) {
        return f.inputs.empty() && f.outputs.size() == 1 &&
               !f.settings.empty() &&
               llvm::all_of(f.settings, [&](const AttributeText &setting) {
                 return setting.op == f.op;
               });
      });
  return constant ? inlineBefore(functionOf(*constant), {}, place).front()
                  : nullptr;
}

/// Puts `fragment` before `place`, with `wanted` among its operands as far as
/// they fit.
FailureOr<SmallVector<Value>> Writer::insert(Editor &editor,
                                             func::FuncOp fragment,
                                             ValueRange wanted,
                                             Operation *place) {
  SmallVector<Value> arguments(fragment.getNumArguments());
  SmallVector<unsigned> order =
      llvm::to_vector(llvm::seq<unsigned>(arguments.size()));
  if (wanted.size() == 1 && random.chance(0.4))
    random.shuffle(order);
  for (Value value : wanted)
    if (auto *free = llvm::find_if(
            order,
            [&](unsigned position) {
              return !arguments[position] &&
                     fragment.getArgumentTypes()[position] == value.getType();
            });
        free != order.end())
      arguments[*free] = value;

  bool isNested = place->getParentOp() != editor.function;
  for (auto [argument, type] :
       llvm::zip_equal(arguments, fragment.getArgumentTypes())) {
    if (!argument && random.chance(0.3))
      argument = makeConstant(editor, type, place);
    if (!argument && (isNested || random.chance(0.55)))
      argument = drawValue(type, place);
    if (!argument && isNested)
      return failure();
    if (!argument)
      argument = addArgument(editor.function, type);
  }
  return inlineBefore(fragment, arguments, place);
}

OpOperand *Writer::drawUse(Editor &editor) {
  SmallVector<OpOperand *> uses;
  SmallVector<Operation *> users = statementsIn(editor.function);
  for (Operation *op : SmallVector<Operation *>(users))
    if (op->getParentOp() != editor.function &&
        endsBlock(&op->getBlock()->back()))
      users.push_back(&op->getBlock()->back());
  for (Operation *op : users)
    for (OpOperand &use : op->getOpOperands())
      uses.push_back(&use);
  return uses.empty() ? nullptr : random.pick(uses);
}

//===--- Edits that keep every type ---===//

/// Adds an op that works on what the program has computed, mostly last.
LogicalResult Writer::append(Editor &editor) {
  Operation *exit = &editor.function.front().back();
  SmallVector<Value> values = valuesBefore(exit);
  if (values.empty())
    return failure();
  Value source = random.chance(0.75) ? values.back() : random.pick(values);
  OwningModule example = exampleWith(editor, source.getType(), /*asInput=*/true,
                                     /*fromAnyOp=*/random.chance(0.2),
                                     [](const Fragment &) { return true; });
  if (!example || failed(insert(editor, functionOf(*example), source, exit)))
    return failure();
  // Many patterns want an op to be the only user of its operand.
  for (unsigned position = exit->getNumOperands(); position-- > 0;)
    if (exit->getOperand(position) == source && random.chance(0.85))
      exit->eraseOperand(position);
  return success();
}

LogicalResult Writer::varyLast(Editor &editor) {
  Operation *last = editor.function.front().back().getPrevNode();
  return last ? varySetting(editor, last) : failure();
}

/// Adds an op between a value and a use of it, in a region too.
LogicalResult Writer::interpose(Editor &editor) {
  OpOperand *use = drawUse(editor);
  if (!use)
    return failure();
  Type type = use->get().getType();
  bool isNested = use->getOwner()->getParentOp() != editor.function;
  OwningModule example =
      exampleWith(editor, type, /*asInput=*/false,
                  isNested || random.chance(0.4), [](const Fragment &f) {
                    return f.outputs.size() == 1 &&
                           llvm::is_contained(f.inputs, f.outputs.front());
                  });
  FailureOr<SmallVector<Value>> results =
      example
          ? insert(editor, functionOf(*example), use->get(), use->getOwner())
          : FailureOr<SmallVector<Value>>();
  if (succeeded(results))
    use->set(results->front());
  return results;
}

/// Applies an op again, to its own result if that fits.
LogicalResult Writer::repeat(Editor &editor) {
  Operation *op = random.pick(statementsIn(editor.function));
  if (op->getNumOperands() == 0 || op->getNumResults() == 0)
    return failure();
  OpBuilder builder(op->getContext());
  builder.setInsertionPointAfter(op);
  Operation *copy = builder.clone(*op);
  OpOperand &use = copy->getOpOperand(
      random.chance(0.6) ? 0 : random.below(op->getNumOperands()));
  if (use.get().getType() == op->getResult(0).getType() && random.chance(0.8)) {
    op->getResult(0).replaceAllUsesWith(copy->getResult(0));
    use.set(op->getResult(0));
  }
  // Otherwise it is a twin, which may differ in one attribute.
  return random.chance(0.5) || settingsOf(copy).empty()
             ? success()
             : varySetting(editor, copy);
}

/// Puts another op in the place of one, or the same op from another example.
LogicalResult Writer::replace(Editor &editor) {
  Operation *op = random.pick(statementsIn(editor.function));
  if (op->getNumResults() == 0)
    return failure();
  bool keepsName = random.chance(0.35);
  OwningModule example =
      exampleWith(editor, op->getResult(0).getType(), /*asInput=*/false,
                  /*fromAnyOp=*/true, [&](const Fragment &f) {
                    return f.outputs.size() == op->getNumResults() &&
                           f.inputs.empty() == (op->getNumOperands() == 0) &&
                           keepsName == (f.op == op->getName().getStringRef());
                  });
  FailureOr<SmallVector<Value>> results =
      example ? insert(editor, functionOf(*example), op->getOperands(), op)
              : FailureOr<SmallVector<Value>>();
  if (failed(results) ||
      TypeRange(ValueRange(*results)) != op->getResultTypes())
    return failure();
  op->replaceAllUsesWith(*results);
  op->erase();
  return success();
}

/// Changes a use, unless it is of the kind that an op may want to be constant.
static LogicalResult redirect(Editor &editor, OpOperand *use, Value value) {
  if (!value || value == use->get())
    return failure();
  Operation *source = use->get().getDefiningOp(), *user = use->getOwner();
  auto examples = editor.model.examples.find(user->getName().getStringRef());
  if (source && source->getNumOperands() == 0 &&
      examples != editor.model.examples.end() &&
      llvm::none_of(examples->second, [&](const Fragment &f) {
        return f.inputs.size() >= user->getNumOperands();
      }))
    return failure();
  use->set(value);
  return success();
}

LogicalResult Writer::rewire(Editor &editor) {
  OpOperand *use = drawUse(editor);
  return use ? redirect(editor, use,
                        drawValue(use->get().getType(), use->getOwner()))
             : failure();
}

LogicalResult Writer::swapOperands(Editor &editor) {
  OpOperand *use = drawUse(editor);
  if (!use)
    return failure();
  OpOperand &other = use->getOwner()->getOpOperand(
      random.below(use->getOwner()->getNumOperands()));
  Value first = use->get(), second = other.get();
  return success(first.getType() == second.getType() &&
                 succeeded(redirect(editor, use, second)) &&
                 succeeded(redirect(editor, &other, first)));
}

LogicalResult Writer::feedConstant(Editor &editor) {
  OpOperand *use = drawUse(editor);
  return use ? redirect(
                   editor, use,
                   makeConstant(editor, use->get().getType(), use->getOwner()))
             : failure();
}

LogicalResult Writer::feedArgument(Editor &editor) {
  OpOperand *use = drawUse(editor);
  if (!use || use->getOwner()->getParentOp() != editor.function)
    return failure();
  return redirect(editor, use,
                  addArgument(editor.function, use->get().getType()));
}

LogicalResult Writer::bypass(Editor &editor) {
  Operation *op = random.pick(statementsIn(editor.function));
  if (op->getNumOperands() == 0 || op->getNumResults() != 1)
    return failure();
  Value operand = random.pick(op->getOperands());
  if (operand.getType() != op->getResult(0).getType())
    return failure();
  op->getResult(0).replaceAllUsesWith(operand);
  op->erase();
  return success();
}

/// Gives a value a second user.
LogicalResult Writer::returnValue(Editor &editor) {
  Operation *op = random.pick(statementsIn(editor.function));
  if (op->getParentOp() != editor.function || op->getNumResults() == 0 ||
      op->getNumOperands() == 0)
    return failure();
  addResult(editor.function, random.pick(op->getResults()));
  return success();
}

//===--- Programs ---===//

static OwningModule tryProgram(const Model &model, MLIRContext &context,
                               Random &random) {
  bool startsFromSeed =
      model.examples.empty() || (!model.seeds.empty() && random.chance(0.5));
  const Fragment *start;
  if (startsFromSeed) {
    // A fault is likeliest next to what a pass is tested on.
    start = &model.seeds[random.weighted(
        llvm::map_to_vector(model.seeds, [](const Fragment &seed) {
          return (seed.givesWork ? 4.0 : 1.0) * (seed.hasUserOps ? 3 : 1);
        }))];
  } else {
    const std::vector<Fragment> &examples =
        model.examples.find(drawOpName(model, random))->second;
    start = &examples[random.below(examples.size())];
  }
  OwningModule module = parseFragment(*start, context);
  if (!module)
    return nullptr;
  Writer writer(model, std::move(module), random);
  if (!startsFromSeed) {
    writer.make(&Writer::varyLast);
    for (int count = random.pick({1, 1, 2, 3, 4, 6}); count > 0; --count)
      writer.make(&Writer::append);
  }
  for (int count = startsFromSeed ? random.pick({1, 2, 2, 3, 4, 6})
                                  : random.between(0, 3);
       count > 0; --count)
    writer.makeAny();
  return std::move(writer).finish();
}

OwningModule writeProgram(const Model &model, MLIRContext &context,
                          Random &random) {
  // Many ops cannot start a program that keeps to the habits of the seeds.
  constexpr int attempts = 8;
  OwningModule module;
  for (int attempt = 0; !module && attempt < attempts; ++attempt)
    module = tryProgram(model, context, random);
  return module;
}

OwningModule mutateProgram(const Model &model, ModuleOp parent, int edits,
                           Random &random) {
  OwningModule module = parent.clone();
  usePlainFunctions(*module);
  if (!functionOf(*module) || statementsIn(functionOf(*module)).empty())
    return nullptr;
  Writer writer(model, std::move(module), random);
  bool changed = false;
  while (edits-- > 0)
    changed |= writer.makeAny();
  return changed ? std::move(writer).finish() : nullptr;
}

} // namespace passfuzz::learned
