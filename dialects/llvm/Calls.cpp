//===- Calls.cpp - Branches, calls and the promises that they make --------===//

#include "dialects/llvm/Calls.h"

#include "dialects/common/Functions.h"
#include "dialects/llvm/Families.h"
#include "dialects/llvm/Metadata.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/IR/ConstantRange.h"

namespace passfuzz::dialects::llvmir {

using namespace LLVM;

//===----------------------------------------------------------------------===//
// Attributes of arguments and results
//===----------------------------------------------------------------------===//

static DictionaryAttr attributesAt(ArrayAttr all, size_t position) {
  return all && position < all.size() ? cast<DictionaryAttr>(all[position])
                                      : nullptr;
}

static uint64_t numberIn(DictionaryAttr attributes, StringRef name) {
  auto number = attributes.getAs<IntegerAttr>(name);
  return number ? number.getValue().getLimitedValue() : 0;
}

/// `pointer`, or the poison that its attributes make of it.
static FailureOr<Scalar> constrainPointer(Interpreter &in, Operation *op,
                                          DictionaryAttr attributes,
                                          const Scalar &pointer) {
  auto &space = in.state<AddressSpace>();
  bool isNull = pointer.isExact() && pointer.asInt() == 0;
  uint64_t size = std::max(
      numberIn(attributes, LLVMDialect::getDereferenceableAttrName()),
      isNull ? 0
             : numberIn(attributes,
                        LLVMDialect::getDereferenceableOrNullAttrName()));
  if (size > 0 && failed(space.locate(op, pointer, size)))
    return failure();
  if (!pointer.isExact())
    return pointer;
  if (isNull && attributes.contains(LLVMDialect::getNonNullAttrName()))
    return in.poison(op, "a pointer is null despite 'nonnull'");
  uint64_t stated = numberIn(attributes, LLVMDialect::getAlignAttrName());
  if (uint64_t known = space.alignmentOf(pointer); known < stated)
    return in.poison(
        op, formatv("states an alignment of {0} bytes where only {1} is known",
                    stated, known));
  return pointer;
}

/// Holds `value` to the attributes that say what it may be.
static LogicalResult constrain(Interpreter &in, Operation *op,
                               DictionaryAttr attributes, Type type,
                               Datum &value) {
  if (!attributes || attributes.empty())
    return success();
  if (isPointer(type)) {
    FailureOr<Scalar> pointer =
        constrainPointer(in, op, attributes, value.scalar());
    if (failed(pointer))
      return failure();
    value = *pointer;
  }
  auto range =
      attributes.getAs<ConstantRangeAttr>(LLVMDialect::getRangeAttrName());
  if (range && type.isInteger(range.getLower().getBitWidth()) &&
      !isPoison(value) && range.getLower() != range.getUpper())
    if (Integer number = toInteger(value, type);
        !number.isOpen &&
        !llvm::ConstantRange(range.getLower(), range.getUpper())
             .contains(number.bits))
      value = in.poison(op, "a value is outside its 'range'");
  if (const Scalar *poison = findPoison(value);
      poison && attributes.contains(LLVMDialect::getNoUndefAttrName()))
    return in.poisonReached(*poison, "is passed despite 'noundef'");
  return success();
}

FailureOr<Data> passArguments(Interpreter &in, Operation *op,
                              ValueRange operands) {
  Data arguments = in.get(operands);
  auto annotated = dyn_cast<ArgAndResultAttrsOpInterface>(op);
  for (auto [position, operand] : llvm::enumerate(operands))
    if (annotated &&
        failed(constrain(in, op,
                         attributesAt(annotated.getArgAttrsAttr(), position),
                         operand.getType(), arguments[position])))
      return failure();
  return arguments;
}

/// The copy that a `byval` argument stands for.
static LogicalResult copyByValue(Interpreter &in, Operation *op,
                                 DictionaryAttr attributes, Datum &pointer) {
  auto type = attributes.getAs<TypeAttr>(LLVMDialect::getByValAttrName());
  if (!type)
    return success();
  auto &space = in.state<AddressSpace>();
  const Layout &layout = space.layoutOf(type.getValue());
  uint64_t alignment = numberIn(attributes, LLVMDialect::getAlignAttrName());
  FailureOr<Scalar> copy =
      space.allocate(op, layout.stride,
                     alignment ? alignment : layout.alignment, Storage::Stack);
  if (failed(copy) ||
      failed(space.copy(op, *copy, pointer.scalar(), layout.span, false)))
    return failure();
  forgetAccesses(in, *space.placeOf(*copy).buffer);
  pointer = *copy;
  return success();
}

/// Gives `pointer` the provenance that its promises need.
static LogicalResult receivePointer(AddressSpace::Call &scope,
                                    DictionaryAttr attributes, Datum &pointer) {
  auto has = [&](StringRef name) { return attributes.contains(name); };
  bool isUntouched = has(LLVMDialect::getReadnoneAttrName());
  PointerPromises promises{
      has(LLVMDialect::getNoAliasAttrName()),
      has(LLVMDialect::getNoCaptureAttrName()),
      {.reads = !isUntouched && !has(LLVMDialect::getWriteOnlyAttrName()),
       .writes = !isUntouched && !has(LLVMDialect::getReadonlyAttrName())}};
  if (!promises.noAlias && !promises.noCapture && promises.rights.isFull() &&
      scope.overArguments.isFull() && scope.overTheRest.isFull())
    return success();
  FailureOr<Scalar> received = scope.promise(pointer.scalar(), promises);
  if (succeeded(received))
    pointer = *received;
  return received;
}

static void promiseEffects(AddressSpace::Call &scope, Operation *op) {
  auto effects =
      op ? op->getAttrOfType<MemoryEffectsAttr>("memory_effects") : nullptr;
  if (!effects)
    return;
  auto limit = [](Rights &rights, ModRefInfo allowed) {
    rights.reads &= allowed == ModRefInfo::Ref || allowed == ModRefInfo::ModRef;
    rights.writes &=
        allowed == ModRefInfo::Mod || allowed == ModRefInfo::ModRef;
  };
  limit(scope.overArguments, effects.getArgMem());
  limit(scope.overTheRest, effects.getOther());
}

/// Those that the function and the call give to an argument.
static DictionaryAttr attributesOf(FunctionOpInterface callee,
                                   ArgAndResultAttrsOpInterface site,
                                   size_t position) {
  NamedAttrList merged(attributesAt(callee.getArgAttrsAttr(), position));
  if (DictionaryAttr more =
          site ? attributesAt(site.getArgAttrsAttr(), position) : nullptr)
    for (NamedAttribute attribute : more)
      if (!merged.get(attribute.getName()))
        merged.push_back(attribute);
  return merged.getDictionary(callee.getContext());
}

/// Succeeds unless `result` is known to differ from `argument`.
static LogicalResult checkReturned(Interpreter &in, Operation *op, Type type,
                                   const Datum &argument, const Datum &result) {
  if (!argument.isScalar() || !result.isScalar() || isPoison(argument) ||
      isPoison(result))
    return success();
  auto valueOf = [&](const Datum &datum) {
    return isPointer(type) ? in.state<AddressSpace>().addressOf(datum.scalar())
                           : datum.scalar();
  };
  return valueOf(argument).overlaps(valueOf(result))
             ? success()
             : in.undefined(op, "it gives another value despite 'returned'");
}

FailureOr<Data> callFunction(Interpreter &in, Operation *call,
                             FunctionOpInterface callee, Data arguments) {
  auto site = dyn_cast_if_present<ArgAndResultAttrsOpInterface>(call);
  Operation *op = call ? call : callee.getOperation();
  Memory::StackFrame copies(in.memory());
  AddressSpace::Call scope(in.state<AddressSpace>(), callee);
  SmallVector<DictionaryAttr> attributes;
  for (auto [position, type] : llvm::enumerate(callee.getArgumentTypes())) {
    DictionaryAttr own =
        attributes.emplace_back(attributesOf(callee, site, position));
    if (failed(constrain(in, op, own, type, arguments[position])) ||
        (isPointer(type) &&
         failed(copyByValue(in, op, own, arguments[position]))))
      return failure();
  }
  // The copies are the caller's work, so no promise holds of them.
  promiseEffects(scope, callee);
  promiseEffects(scope, call);
  for (auto [type, own, argument] :
       llvm::zip(callee.getArgumentTypes(), attributes, arguments))
    if (isPointer(type) && failed(receivePointer(scope, own, argument)))
      return failure();

  FailureOr<Data> results = callInOwnScopes(in, callee, arguments);
  if (failed(results))
    return failure();
  for (auto [type, own, argument] :
       llvm::zip(callee.getArgumentTypes(), attributes, arguments))
    if (own.contains(LLVMDialect::getReturnedAttrName()) &&
        callee.getResultTypes() == ArrayRef(type) &&
        failed(checkReturned(in, op, type, argument, results->front())))
      return failure();
  for (auto [position, result, type] :
       llvm::enumerate(*results, callee.getResultTypes()))
    for (ArrayAttr all :
         {callee.getResAttrsAttr(), site ? site.getResAttrsAttr() : nullptr})
      if (failed(constrain(in, op, attributesAt(all, position), type, result)))
        return failure();
  return results;
}

//===----------------------------------------------------------------------===//
// Calls
//===----------------------------------------------------------------------===//

/// The name of an intrinsic ends in its types, as in "llvm.round.f32".
static StringRef withoutTypes(StringRef name) {
  auto isType = [](StringRef part) {
    return part.size() > 1 && llvm::is_contained("fipv", part.front()) &&
           llvm::isDigit(part[1]);
  };
  while (name.starts_with("llvm.") && isType(name.rsplit('.').second))
    name = name.rsplit('.').first;
  return name;
}

static LogicalResult callLibrary(Interpreter &in, Operation *op,
                                 StringRef name) {
  if (const Meaning *meaning =
          common::findLibraryFunction(in, op, withoutTypes(name)))
    return (*meaning)(in, op);
  return in.unsupported(op, "@" + name + " has no body");
}

template <typename OpT>
static FailureOr<FunctionOpInterface> findCallee(Interpreter &in, OpT op) {
  if (op.getCallee())
    return dyn_cast<FunctionOpInterface>(in.lookUp(op, op.getCalleeAttr()));
  FailureOr<Place> place = in.state<AddressSpace>().locate(
      op, in.scalar(op.getCalleeOperands().front()), 1);
  if (failed(place))
    return failure();
  auto callee = dyn_cast<FunctionOpInterface>(place->buffer->origin);
  if (!callee || place->buffer->storage != Storage::Constant)
    return in.undefined(op, "what it calls is no function");
  if (callee.isExternal() || !isa<LLVMFuncOp>(callee))
    return in.unsupported(op, "@" + callee.getName() + " has no body");
  if (callee.getFunctionType() != op.getCalleeFunctionType())
    return in.undecided(op, "it calls @" + callee.getName() +
                                " with another type than its own");
  return callee;
}

template <typename OpT>
static LogicalResult call(Interpreter &in, OpT op) {
  FailureOr<FunctionOpInterface> callee = findCallee(in, op);
  if (failed(callee))
    return failure();
  if (!*callee || callee->isExternal())
    return op->getNumOperands() == op.getArgOperands().size()
               ? callLibrary(in, op, *op.getCallee())
               : in.unsupported(op, "its callee has no body");
  // Only `va_start`, which has no meaning, could reach further arguments.
  FailureOr<Data> results = callFunction(
      in, op, *callee,
      in.get(op.getArgOperands().take_front(callee->getNumArguments())));
  if (failed(results))
    return failure();
  return results->empty() ? success() : give(in, op, results->front());
}

//===----------------------------------------------------------------------===//
// Branches and assumptions
//===----------------------------------------------------------------------===//

static LogicalResult branchIf(Interpreter &in, CondBrOp op) {
  FailureOr<int64_t> taken = in.concrete(op, in.scalar(op.getCondition()));
  if (failed(taken))
    return failure();
  return *taken ? in.branch(op.getTrueDest(), op.getTrueDestOperands())
                : in.branch(op.getFalseDest(), op.getFalseDestOperands());
}

static LogicalResult branchOnCase(Interpreter &in, SwitchOp op) {
  const Datum &flag = in.get(op.getValue());
  if (flag.isScalar() && failed(in.concrete(op, flag.scalar())))
    return failure();
  Integer value = toInteger(flag, op.getValue().getType());
  if (value.isOpen)
    return in.undecided(op, "open-control", "depends on an open value");
  if (DenseIntElementsAttr cases = op.getCaseValuesAttr())
    for (auto [i, candidate] : llvm::enumerate(cases.getValues<APInt>()))
      if (APInt::isSameValue(candidate, value.bits))
        return in.branch(op.getCaseDestinations()[i], op.getCaseOperands(i));
  return in.branch(op.getDefaultDestination(), op.getDefaultOperands());
}

/// As with `memref.assume_alignment`, the caller keeps the promise for a memref
/// that it passes.
static LogicalResult assumeAlignment(Interpreter &in, Operation *op,
                                     const Scalar &pointer, int64_t alignment) {
  auto &space = in.state<AddressSpace>();
  if (Buffer *buffer = space.placeOf(pointer).buffer.get();
      buffer && buffer->storage == Storage::Argument &&
      !in.state<PointerInputs>().contains(buffer) &&
      llvm::isPowerOf2_64(alignment)) {
    if (alignment > greatestInputAlignment)
      return in.unsupported(op, "it assumes more alignment than inputs have");
    buffer->alignment = std::max(buffer->alignment, alignment);
  }
  return space.checkAlignment(op, pointer, alignment);
}

static LogicalResult checkBundle(Interpreter &in, Operation *op, StringRef tag,
                                 ValueRange operands) {
  if (operands.empty() || !isPointer(operands.front().getType()))
    return success();
  auto &space = in.state<AddressSpace>();
  FailureOr<Dims> numbers = in.concrete(op, operands);
  if (failed(numbers))
    return failure();
  Scalar pointer = Scalar::integer(numbers->front());
  int64_t second = numbers->size() > 1 ? (*numbers)[1] : 0;
  if (tag == "align")
    return assumeAlignment(
        in, op,
        Scalar::integer(uint64_t(pointer.asInt()) -
                        (numbers->size() > 2 ? (*numbers)[2] : 0)),
        second);
  if (tag == "dereferenceable" && second != 0)
    return space.locate(op, pointer, second);
  if (tag == "nonnull" && pointer.asInt() == 0)
    return in.undefined(op, "a pointer is null despite 'nonnull'");
  if (Place place = space.placeOf(pointer);
      tag == "separate_storage" && place.buffer &&
      place.buffer == space.placeOf(Scalar::integer(second)).buffer)
    return in.undefined(op, "two pointers lead to one allocation despite "
                            "'separate_storage'");
  return success();
}

static LogicalResult assume(Interpreter &in, AssumeOp op) {
  FailureOr<int64_t> holds = in.concrete(op, in.scalar(op.getCond()));
  if (failed(holds))
    return failure();
  if (!*holds)
    return in.undefined(op, "what it assumes is false");
  if (!op.getOpBundleTags())
    return success();
  for (auto [tag, operands] :
       llvm::zip(*op.getOpBundleTags(), op.getOpBundleOperands()))
    if (failed(checkBundle(in, op, cast<StringAttr>(tag), operands)))
      return failure();
  return success();
}

void addControlOps(Registry &registry) {
  registry.define<ReturnOp>([](Interpreter &in, ReturnOp op) {
    // The verifier checks this only in an llvm.func.
    auto function = dyn_cast<func::FuncOp>(op->getParentOp());
    return !function || function.getResultTypes() == op->getOperandTypes()
               ? success()
               : in.unsupported(op, "it does not fit its function's type");
  });
  registry.define<BrOp>([](Interpreter &in, BrOp op) {
    return in.branch(op.getDest(), op.getDestOperands());
  });
  registry.define<CondBrOp>(branchIf);
  registry.define<SwitchOp>(branchOnCase);
  for (StringRef name : {"llvm.unreachable", "llvm.intr.trap"})
    registry.define(name, [](Interpreter &in, Operation *op) {
      return in.undefined(op, "control reaches it");
    });
  registry.define<CallOp>(call<CallOp>).is(OpModel::Glue);
  // Nothing that has a meaning throws.
  registry.define<InvokeOp>([](Interpreter &in, InvokeOp op) {
    return failed(call(in, op))
               ? failure()
               : in.branch(op.getNormalDest(), op.getNormalDestOperands());
  });
  define<CallIntrinsicOp>(registry, [](Interpreter &in, CallIntrinsicOp op) {
    return callLibrary(in, op, op.getIntrin());
  });
  define<AssumeOp>(registry, assume);
}

} // namespace passfuzz::dialects::llvmir
