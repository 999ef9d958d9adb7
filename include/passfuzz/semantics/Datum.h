//===- Datum.h - Run-time values: tensors, memrefs, scalars -----*- C++ -*-===//

#ifndef PASSFUZZ_SEMANTICS_DATUM_H
#define PASSFUZZ_SEMANTICS_DATUM_H

#include "passfuzz/semantics/Scalar.h"

#include <memory>
#include <variant>

namespace passfuzz {

/// Sizes, strides or subscripts: one number per dimension.
using Dims = SmallVector<int64_t, 6>;

/// The product of `shape`, saturating.
int64_t elementCount(ArrayRef<int64_t> shape);
Dims rowMajorStrides(ArrayRef<int64_t> shape);
/// "[1, 2]", for messages.
std::string dimsToString(ArrayRef<int64_t> dims);

/// Visits every index of `shape` in row-major order, until `visit` fails.
LogicalResult
forEachIndex(ArrayRef<int64_t> shape,
             function_ref<LogicalResult(ArrayRef<int64_t>)> visit);

/// A tensor or a vector, in row-major order.
struct Tensor {
  ScalarType type;
  Dims shape;
  std::vector<Scalar> elements;

  int64_t rank() const { return shape.size(); }
  int64_t size() const { return elements.size(); }

  /// `index` must be in bounds.
  int64_t offsetOf(ArrayRef<int64_t> index) const {
    int64_t offset = 0;
    for (size_t d = 0; d < shape.size(); ++d)
      offset = offset * shape[d] + index[d];
    return offset;
  }
  Scalar &at(ArrayRef<int64_t> index) { return elements[offsetOf(index)]; }
  const Scalar &at(ArrayRef<int64_t> index) const {
    return elements[offsetOf(index)];
  }
};

/// One allocation: see Memory.h.
struct Buffer;

/// A strided view of a buffer. Views of one buffer alias.
struct MemRef {
  std::shared_ptr<Buffer> buffer;
  ScalarType type;
  int64_t offset = 0;
  Dims shape, strides;
  /// The bytes of the buffer that come before offset 0.
  int64_t byteShift = 0;

  int64_t rank() const { return shape.size(); }
};

/// Tells the interpreter of a dialect's types whose values are objects, such as
/// pointers or tokens: add one to the registry.
///
/// Objects pass through terminators, calls and ops with a
/// `RegionBranchOpInterface`. Any other op that takes or gives one needs the
/// property `OpModel::Objects`. A poison scalar stands for poison of such a
/// type.
struct ObjectType {
  bool (*contains)(Type type);
};

/// What an SSA value holds. Copies are cheap.
class Datum {
public:
  Datum() = default;
  /// An object of any C++ type. Copies of the datum share it.
  template <typename T>
  static Datum of(T object) {
    Datum datum;
    datum.content = Object{&kindOf<T>, std::make_shared<T>(std::move(object))};
    return datum;
  }
  Datum(Scalar scalar) : content(scalar) {}
  Datum(Tensor tensor)
      : content(std::make_shared<const Tensor>(std::move(tensor))) {}
  Datum(MemRef memRef)
      : content(std::make_shared<const MemRef>(std::move(memRef))) {}

  bool isScalar() const { return content.index() == 0; }
  bool isTensor() const { return content.index() == 1; }
  bool isMemRef() const { return content.index() == 2; }
  bool isObject() const { return content.index() == 3; }
  /// Null unless it holds an object of type `T`.
  template <typename T>
  T *object() const {
    const Object *held = std::get_if<Object>(&content);
    return held && held->kind == &kindOf<T>
               ? static_cast<T *>(held->value.get())
               : nullptr;
  }

  const Scalar &scalar() const { return std::get<0>(content); }
  const Tensor &tensor() const { return *std::get<1>(content); }
  const MemRef &memRef() const { return *std::get<2>(content); }

private:
  /// Its address stands for `T`. Unlike a `TypeID`, it suits local types too.
  template <typename T>
  static inline char kindOf = 0;
  struct Object {
    const void *kind;
    std::shared_ptr<void> value;
  };

  std::variant<Scalar, std::shared_ptr<const Tensor>,
               std::shared_ptr<const MemRef>, Object>
      content;
};

using Data = SmallVector<Datum, 4>;

} // namespace passfuzz

#endif // PASSFUZZ_SEMANTICS_DATUM_H
