//===- Calls.cpp - Branches, calls and the promises that they make --------===//

#include "dialects/llvm/Calls.h"

#include "dialects/common/Functions.h"
#include "dialects/llvm/Families.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/IR/ConstantRange.h"

namespace passfuzz::dialects::llvmir {

using namespace LLVM;

//===----------------------------------------------------------------------===//
// Alias scopes
//===----------------------------------------------------------------------===//

namespace {

/// The accesses with alias scopes that the running function has made.
struct ScopedAccesses {
  struct Access {
    AliasAnalysisOpInterface op;
    bool writes;
    bool operator==(const Access &) const = default;
  };
  /// By buffer and byte.
  DenseMap<std::pair<uint32_t, int64_t>, SmallVector<Access, 2>> bytes;
};

} // namespace

static ArrayRef<Attribute> listOf(ArrayAttr scopes) {
  return scopes ? scopes.getValue() : ArrayRef<Attribute>();
}

/// Whether, in some domain, `other` says that it keeps out of all the scopes
/// that `access` is in.
static bool keepsOutOf(AliasAnalysisOpInterface other,
                       AliasAnalysisOpInterface access) {
  ArrayRef<Attribute> scopes = listOf(access.getAliasScopesOrNull());
  ArrayRef<Attribute> avoided = listOf(other.getNoAliasScopesOrNull());
  auto domainOf = [](Attribute scope) {
    return cast<AliasScopeAttr>(scope).getDomain();
  };
  return llvm::any_of(scopes, [&](Attribute first) {
    return llvm::all_of(scopes, [&](Attribute scope) {
      return domainOf(scope) != domainOf(first) ||
             llvm::is_contained(avoided, scope);
    });
  });
}

LogicalResult checkScopes(Interpreter &in, Operation *op, const Scalar &pointer,
                          uint64_t size, bool writes) {
  auto scoped = dyn_cast<AliasAnalysisOpInterface>(op);
  if (size == 0 || !scoped ||
      (!scoped.getAliasScopesOrNull() && !scoped.getNoAliasScopesOrNull()))
    return success();
  Place place = in.state<AddressSpace>().placeOf(pointer);
  auto &accesses = in.state<ScopedAccesses>();
  for (uint64_t byte = 0; byte < size; ++byte) {
    auto &earlier = accesses.bytes[{place.buffer->id, place.offset + byte}];
    for (auto [other, wrote] : earlier)
      if ((writes || wrote) &&
          (keepsOutOf(scoped, other) || keepsOutOf(other, scoped)))
        return in.undefined(op, formatv("meets an earlier {0} despite their "
                                        "alias scopes",
                                        other->getName()));
    if (!llvm::is_contained(earlier, ScopedAccesses::Access{scoped, writes}))
      earlier.push_back({scoped, writes});
  }
  return success();
}

/// Each time that it runs, the scope is a new one.
static LogicalResult declareScope(Interpreter &in, NoAliasScopeDeclOp op) {
  auto &accesses = in.state<ScopedAccesses>();
  for (auto &entry : accesses.bytes)
    llvm::erase_if(entry.second, [&](ScopedAccesses::Access access) {
      return llvm::is_contained(listOf(access.op.getAliasScopesOrNull()),
                                op.getScope()) ||
             llvm::is_contained(listOf(access.op.getNoAliasScopesOrNull()),
                                op.getScope());
    });
  return in.charge(op, accesses.bytes.size());
}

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

/// Gives a callee the copy, and the provenance, that `attributes` ask for.
static LogicalResult receivePointer(Interpreter &in, AddressSpace::Call &scope,
                                    Operation *op, DictionaryAttr attributes,
                                    Datum &pointer) {
  auto &space = in.state<AddressSpace>();
  FailureOr<Scalar> received = pointer.scalar();
  if (auto type = attributes.getAs<TypeAttr>(LLVMDialect::getByValAttrName())) {
    const Layout &layout = space.layoutOf(type.getValue());
    uint64_t alignment = numberIn(attributes, LLVMDialect::getAlignAttrName());
    received = space.allocate(op, layout.stride,
                              alignment ? alignment : layout.alignment,
                              Storage::Stack);
    if (failed(received) ||
        failed(space.copy(op, *received, pointer.scalar(), layout.span, false)))
      return failure();
  }
  bool isUntouched = attributes.contains(LLVMDialect::getReadnoneAttrName());
  PointerPromises promises{
      attributes.contains(LLVMDialect::getNoAliasAttrName()),
      isUntouched || attributes.contains(LLVMDialect::getReadonlyAttrName()),
      isUntouched};
  if (promises.noAlias || promises.noWrites)
    received = scope.promise(*received, promises);
  if (succeeded(received))
    pointer = *received;
  return received;
}

static void promiseEffects(AddressSpace::Call &scope, Operation *op) {
  auto effects =
      op ? op->getAttrOfType<MemoryEffectsAttr>("memory_effects") : nullptr;
  if (!effects)
    return;
  auto allows = [&](ModRefInfo access) {
    return llvm::any_of(std::array{effects.getArgMem(), effects.getOther()},
                        [&](ModRefInfo allowed) {
                          return allowed == access ||
                                 allowed == ModRefInfo::ModRef;
                        });
  };
  scope.noWrites |= !allows(ModRefInfo::Mod);
  // A function that only writes may read what it has written.
  scope.noReads |= !allows(ModRefInfo::Mod) && !allows(ModRefInfo::Ref);
}

FailureOr<Data> callFunction(Interpreter &in, Operation *call,
                             FunctionOpInterface callee, Data arguments) {
  auto site = dyn_cast_if_present<ArgAndResultAttrsOpInterface>(call);
  Operation *op = call ? call : callee.getOperation();
  Memory::StackFrame copies(in.memory());
  AddressSpace::Call scope(in.state<AddressSpace>(), callee);
  for (auto [position, type] : llvm::enumerate(callee.getArgumentTypes())) {
    NamedAttrList merged(attributesAt(callee.getArgAttrsAttr(), position));
    if (DictionaryAttr more =
            site ? attributesAt(site.getArgAttrsAttr(), position) : nullptr)
      for (NamedAttribute attribute : more)
        if (!merged.get(attribute.getName()))
          merged.push_back(attribute);
    if (merged.empty())
      continue;
    DictionaryAttr attributes = merged.getDictionary(op->getContext());
    Datum &argument = arguments[position];
    if (failed(constrain(in, op, attributes, type, argument)) ||
        (isPointer(type) &&
         failed(receivePointer(in, scope, op, attributes, argument))))
      return failure();
  }
  promiseEffects(scope, callee);
  promiseEffects(scope, call);

  auto &accesses = in.state<ScopedAccesses>();
  ScopedAccesses ofCaller = std::exchange(accesses, ScopedAccesses());
  FailureOr<Data> results = in.call(callee, arguments);
  accesses = std::move(ofCaller);
  if (failed(results))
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

static FailureOr<FunctionOpInterface> findCallee(Interpreter &in, CallOp op) {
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

static LogicalResult call(Interpreter &in, CallOp op) {
  FailureOr<FunctionOpInterface> callee = findCallee(in, op);
  if (failed(callee))
    return failure();
  if (!*callee || callee->isExternal())
    return callLibrary(in, op, *op.getCallee());
  if (op.getArgOperands().size() != callee->getNumArguments())
    return in.unsupported(op, "it passes variadic arguments");
  FailureOr<Data> results =
      callFunction(in, op, *callee, in.get(op.getArgOperands()));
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
    return space.checkAlignment(
        op,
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
  for (auto [tag, operands] :
       llvm::zip(listOf(op.getOpBundleTagsAttr()), op.getOpBundleOperands()))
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
  registry.define<CallOp>(call).is(OpModel::Glue);
  define<CallIntrinsicOp>(registry, [](Interpreter &in, CallIntrinsicOp op) {
    return callLibrary(in, op, op.getIntrin());
  });
  define<AssumeOp>(registry, assume);
  registry.define<NoAliasScopeDeclOp>(declareScope);
}

} // namespace passfuzz::dialects::llvmir
