//===- Generator.cpp - Programs that compute with shapes ------------------===//

#include "dialects/common/TextWriter.h"
#include "dialects/shape/Families.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/InterleavedRange.h"

namespace passfuzz::dialects::shape {

using namespace common;

namespace {

/// Knows the value of each shape, so that it can keep the program defined. The
/// passes do not, where a shape is that of a tensor with dynamic sizes.
class ShapeWriter : TextWriter {
public:
  using TextWriter::TextWriter;
  OwningModule write(MLIRContext &context);

private:
  struct Shape {
    Name name;
    Dims extents;
  };

  /// A shape with these extents.
  Shape source(Dims extents);
  /// `count` shapes that broadcast to `whole`, or to a part of it.
  SmallVector<Shape> partsOf(const Dims &whole, int64_t count);
  /// "%a, %b : type, type".
  std::string list(ArrayRef<Shape> shapes) const;
  Shape step(const Shape &shape);
  void observe(const Shape &shape);
  void addSize(const Name &size);

  const std::string tensorType = "tensor<?xindex>";
  /// Either that and `index`, or the dialect's own.
  std::string shapeType, sizeType;
};

} // namespace

ShapeWriter::Shape ShapeWriter::source(Dims extents) {
  if (random.chance(0.4)) {
    std::string type =
        shapeType != tensorType
            ? shapeType
            : absl::Substitute("tensor<$0xindex>", extents.size());
    Name name = let("shape.const_shape $0 : $1", dimsToString(extents), type);
    if (type != shapeType)
      name = let("tensor.cast $0 : $1 to $2", name, type, shapeType);
    return {name, extents};
  }
  std::string known = "tensor<", partial = known;
  for (int64_t extent : extents) {
    known += std::to_string(extent) + "x";
    partial += random.chance(0.6) ? "?x" : std::to_string(extent) + "x";
  }
  known += "i8>";
  partial = random.chance(0.15) ? "tensor<*xi8>" : partial + "i8>";
  // A call hides the static type from the folders.
  std::string callee = "@hide" + fresh().substr(1);
  definitions += absl::Substitute(R"mlir(
    func.func private $0() -> $2 {
      %known = arith.constant dense<1> : $1
      %partial = tensor.cast %known : $1 to $2
      return %partial : $2
    }
  )mlir",
                                  callee, known, partial);
  return {let("shape.shape_of $0 : $1 -> $2",
              let("func.call $0() : () -> $1", callee, partial), partial,
              shapeType),
          extents};
}

SmallVector<ShapeWriter::Shape> ShapeWriter::partsOf(const Dims &whole,
                                                     int64_t count) {
  SmallVector<Shape> parts;
  while (count-- > 0) {
    Dims part(ArrayRef(whole).take_back(random.below(whole.size() + 2)));
    for (int64_t &extent : part)
      extent = random.chance(0.3) ? 1 : extent;
    parts.push_back(source(part));
  }
  return parts;
}

std::string ShapeWriter::list(ArrayRef<Shape> shapes) const {
  return llvm::join(llvm::map_range(shapes, std::mem_fn(&Shape::name)), ", ") +
         " : " +
         llvm::join(SmallVector<std::string>(shapes.size(), shapeType), ", ");
}

ShapeWriter::Shape ShapeWriter::step(const Shape &shape) {
  int64_t rank = shape.extents.size();
  if (policy.wants(feature::extentsConstraint, 0.15)) {
    Name witness =
        random.chance(0.5)
            ? let("shape.cstr_eq $0", list({shape, source(shape.extents)}))
            : let("shape.cstr_broadcastable $0",
                  list({shape, partsOf(shape.extents, 1).front()}));
    Name result = let("shape.assuming $0 -> ($1) {", witness, shapeType);
    Shape inner = random.chance(0.7) ? step(shape) : shape;
    line("shape.assuming_yield $0 : $1\n}", inner.name, shapeType);
    return {result, inner.extents};
  }
  switch (random.below(6)) {
  case 0: {
    int64_t at = random.between(-rank, rank);
    Name head = fresh(), tail = fresh();
    line("$0, $1 = \"shape.split_at\"($2, $3) : ($4, index) -> ($4, $4)", head,
         tail, shape.name, constant(at), shapeType);
    ArrayRef<int64_t> extents = shape.extents;
    at += at < 0 ? rank : 0;
    return random.chance(0.5) ? Shape{head, Dims(extents.take_front(at))}
                              : Shape{tail, Dims(extents.drop_front(at))};
  }
  case 1:
    return {let("shape.any $0 -> $1", list({shape, source(shape.extents)}),
                shapeType),
            shape.extents};
  case 2:
    if (shapeType != tensorType && rank < 4) {
      Shape other = source({random.between(0, 4)});
      Dims extents = shape.extents;
      extents.append(other.extents);
      return {let("shape.concat $0 -> $1", list({shape, other}), shapeType),
              extents};
    }
    [[fallthrough]];
  default: {
    Dims whole = shape.extents;
    for (int64_t &extent : whole)
      extent = extent == 1 ? random.between(0, 4) : extent;
    if (rank < 4 && random.chance(0.4))
      whole.insert(whole.begin(), random.between(0, 4));
    SmallVector<Shape> parts = partsOf(whole, random.below(2));
    parts.append({shape, source(whole)});
    random.shuffle(parts);
    return {let("shape.broadcast $0 -> $1", list(parts), shapeType), whole};
  }
  }
}

void ShapeWriter::addSize(const Name &size) {
  Name result = size;
  if (random.chance(0.4)) {
    int64_t number = random.between(1, 5);
    Name other = sizeType == "index" ? constant(number)
                                     : let("shape.const_size $0", number);
    result = let("shape.$0 $1, $2 : $3, $3 -> $3",
                 sizeType == "index" ? random.pick({"add", "mul"})
                                     : random.pick({"add", "mul", "div"}),
                 size, other, sizeType);
  }
  if (sizeType != "index")
    result = let("shape.size_to_index $0 : $1", result, sizeType);
  addResult(result, "index");
}

void ShapeWriter::observe(const Shape &shape) {
  if (policy.wants(feature::extentsCount, 0.2))
    return addSize(let("shape.num_elements $0 : $1 -> $2", shape.name,
                       shapeType, sizeType));
  switch (random.below(4)) {
  case 0:
    return addSize(
        let("shape.rank $0 : $1 -> $2", shape.name, shapeType, sizeType));
  case 1: {
    SmallVector<Shape> others = {shape};
    for (int64_t count = random.between(1, 2); count > 0; --count) {
      Dims other = shape.extents;
      if (!other.empty() && random.chance(0.6))
        other[random.below(other.size())] = random.between(0, 4);
      if (random.chance(0.2))
        other.insert(other.begin(), random.between(0, 2));
      others.push_back(source(other));
    }
    return addResult(let("shape.$0 $1",
                         random.pick({"shape_eq", "is_broadcastable"}),
                         list(others)),
                     "i1");
  }
  case 2:
    if (!shape.extents.empty())
      return addSize(let(
          "shape.get_extent $0, $1 : $2, index -> $3", shape.name,
          constant(random.below(shape.extents.size())), shapeType, sizeType));
    [[fallthrough]];
  default:
    return addResult(let("shape.to_extent_tensor $0 : $1 -> $2", shape.name,
                         shapeType, tensorType),
                     tensorType);
  }
}

OwningModule ShapeWriter::write(MLIRContext &context) {
  // Only extent tensors have a lowering.
  bool isTyped = policy.aimsAt(feature::extentsTyped) || random.chance(0.05);
  shapeType = isTyped ? "!shape.shape" : tensorType;
  sizeType = isTyped ? "!shape.size" : "index";
  Dims extents(random.below(4));
  for (int64_t &extent : extents)
    extent = random.pick({0, 1, 1, 2, 3, 4});
  Shape shape = source(extents);
  for (int64_t count = random.between(1, 3); count > 0; --count) {
    shape = step(shape);
    if (count == 1 || random.chance(0.3))
      observe(shape);
  }
  return finish(context);
}

static std::vector<StringRef> ops(const Registry &) {
  return {"arith.constant",
          "func.call",
          "tensor.cast",
          "shape.add",
          "shape.any",
          "shape.assuming",
          "shape.assuming_yield",
          "shape.broadcast",
          "shape.concat",
          "shape.const_shape",
          "shape.const_size",
          "shape.cstr_broadcastable",
          "shape.cstr_eq",
          "shape.div",
          "shape.get_extent",
          "shape.is_broadcastable",
          "shape.mul",
          "shape.num_elements",
          "shape.rank",
          "shape.shape_eq",
          "shape.shape_of",
          "shape.size_to_index",
          "shape.split_at",
          "shape.to_extent_tensor"};
}

void addGenerator(Registry &registry) {
  registry.add(Generator{
      "shape",
      [](MLIRContext &context, Policy &policy, Random &random) {
        return ShapeWriter(policy, random).write(context);
      },
      growWithLoops, ops,
      [](ModuleOp module) { return usesDialect(module, "shape") ? 40 : 0; }});
}

} // namespace passfuzz::dialects::shape
