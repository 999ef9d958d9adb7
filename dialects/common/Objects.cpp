//===- Objects.cpp - Values and casts of a dialect's own ------------------===//

#include "dialects/common/Objects.h"

namespace passfuzz::dialects::common {

static FailureOr<Data> convertAll(Interpreter &in, Operation *op,
                                  ArrayRef<Datum> data, TypeRange froms,
                                  TypeRange tos, CastMeaning cast) {
  Data all;
  for (auto [datum, from, to] : llvm::zip_equal(data, froms, tos)) {
    std::optional<FailureOr<Datum>> converted =
        from == to ? FailureOr<Datum>(datum) : cast(in, op, datum, from, to);
    if (!converted)
      return in.unsupported(op, formatv("{0} cannot stand for {1}", from, to));
    if (failed(*converted))
      return failure();
    all.push_back(std::move(**converted));
  }
  return all;
}

LogicalResult runCast(Interpreter &in, Operation *op, CastMeaning cast) {
  FailureOr<Data> results =
      convertAll(in, op, in.get(op->getOperands()), op->getOperandTypes(),
                 op->getResultTypes(), cast);
  return failed(results) ? failure() : in.set(op->getResults(), *results);
}

FailureOr<Data> callThroughCasts(Interpreter &in, EntryPoint entry,
                                 ArrayRef<Datum> arguments, CastMeaning cast) {
  FunctionOpInterface own = entry;
  FailureOr<Data> data =
      convertAll(in, own, arguments, entry.getArgumentTypes(),
                 own.getArgumentTypes(), cast);
  if (failed(data) || failed(data = in.call(own, *data)))
    return failure();
  return convertAll(in, own, *data, own.getResultTypes(),
                    entry.getResultTypes(), cast);
}

LogicalResult callByName(Interpreter &in, Operation *op) {
  auto name = op->getAttrOfType<FlatSymbolRefAttr>("callee");
  auto callee = dyn_cast_or_null<FunctionOpInterface>(in.lookUp(op, name));
  if (!callee || callee.isExternal())
    return in.unsupported(op, "@" + name.getValue() + " has no body");
  FailureOr<Data> results = in.call(callee, in.get(op->getOperands()));
  return failed(results) ? failure() : in.set(op->getResults(), *results);
}

} // namespace passfuzz::dialects::common
