//===- Reading.cpp - Affine expressions as a file spells them -------------===//

#include "analyses/algebra/Reading.h"

#include "analyses/algebra/Box.h"
#include "analyses/algebra/Formulas.h"
#include "dialects/common/EmptyProgram.h"
#include "passfuzz/support/Context.h"

#include "mlir/AsmParser/AsmParser.h"
#include "llvm/ADT/StringSet.h"

namespace passfuzz::analyses {

using Kind = AffineExprKind;

namespace {

/// Reads the grammar of the affine dialect's documentation. A function that
/// gives a tree gives null where the text is something else.
class Reader {
public:
  explicit Reader(StringRef text) : rest(text) {}

  /// `(d0, d1)[s0] ->` or the same with `:`.
  bool readHeader();
  /// A bracket, and the expressions and comparisons up to its end.
  std::vector<WrittenExpression> readList();

private:
  StringRef peek() const;
  StringRef next();
  bool accept(StringRef token) { return peek() == token && (next(), true); }
  bool readNames(StringRef close, SmallVectorImpl<StringRef> &names);
  Tree readSum();
  Tree readProduct();
  Tree readOperand();
  Tree variable(Kind kind, StringRef name);

  StringRef rest;
  SmallVector<StringRef> dims, symbols;
  std::string spelling;
  /// Bounds the recursion, here and in all that takes the tree.
  int operandsLeft = 0;
};

} // namespace

StringRef Reader::peek() const {
  StringRef text = rest.ltrim();
  while (text.starts_with("//"))
    text = text.split('\n').second.ltrim();
  for (StringRef pair : {"->", ">=", "<=", "=="})
    if (text.starts_with(pair))
      return text.take_front(2);
  StringRef word = text.take_while([](char c) {
    return llvm::isAlnum(c) || StringRef("_$.%#").contains(c);
  });
  return word.empty() ? text.take_front() : word;
}

StringRef Reader::next() {
  StringRef token = peek();
  rest = token.empty() ? "" : rest.drop_front(token.end() - rest.begin());
  return token;
}

bool Reader::readNames(StringRef close, SmallVectorImpl<StringRef> &names) {
  if (accept(close))
    return true;
  do
    names.push_back(next());
  while (accept(","));
  return accept(close);
}

bool Reader::readHeader() {
  return accept("(") && readNames(")", dims) &&
         (!accept("[") || readNames("]", symbols)) &&
         (accept("->") || accept(":"));
}

Tree Reader::variable(Kind kind, StringRef name) {
  SmallVectorImpl<StringRef> &names = kind == Kind::DimId ? dims : symbols;
  if (!llvm::is_contained(names, name))
    names.push_back(name);
  Tree leaf = makeLeaf(kind, llvm::find(names, name) - names.begin());
  spelling += print(leaf);
  return leaf;
}

Tree Reader::readOperand() {
  if (--operandsLeft < 0)
    return nullptr;
  StringRef token = next();
  if (token == "symbol" && accept("(")) {
    Tree symbol = variable(Kind::SymbolId, next());
    return accept(")") ? symbol : nullptr;
  }
  if (llvm::is_contained(symbols, token) && !token.starts_with("%"))
    return variable(Kind::SymbolId, token);
  if (llvm::is_contained(dims, token) || token.starts_with("%"))
    return variable(Kind::DimId, token);

  spelling += token;
  if (token == "(") {
    Tree inner = readSum();
    spelling += ")";
    return accept(")") ? inner : nullptr;
  }
  if (token == "-") {
    Tree inner = readOperand();
    return !inner ? nullptr
           : inner->kind == Kind::Constant
               ? makeConstant(-inner->value)
               : makeNode(Kind::Mul, inner, makeConstant(-1));
  }
  int64_t number;
  return token.getAsInteger(token.consume_front("0x") ? 16 : 10, number)
             ? nullptr
             : makeConstant(number);
}

Tree Reader::readProduct() {
  constexpr Kind kinds[] = {Kind::Mul, Kind::Mod, Kind::FloorDiv,
                            Kind::CeilDiv};
  Tree tree = readOperand();
  while (tree) {
    const Kind *kind = llvm::find_if(
        kinds, [&](Kind candidate) { return accept(spellingOf(candidate)); });
    if (kind == std::end(kinds))
      break;
    spelling += (" " + spellingOf(*kind) + " ").str();
    Tree rhs = readOperand();
    tree = rhs && isAffine(*kind, tree, rhs) ? makeNode(*kind, tree, rhs)
                                             : nullptr;
  }
  return tree;
}

Tree Reader::readSum() {
  Tree tree = readProduct();
  while (tree && (peek() == "+" || peek() == "-")) {
    bool subtracts = next() == "-";
    spelling += subtracts ? " - " : " + ";
    Tree rhs = readProduct();
    if (rhs && subtracts)
      rhs = rhs->kind == Kind::Constant
                ? makeConstant(-rhs->value)
                : makeNode(Kind::Mul, rhs, makeConstant(-1));
    tree = rhs ? makeNode(Kind::Add, tree, rhs) : nullptr;
  }
  return tree;
}

std::vector<WrittenExpression> Reader::readList() {
  constexpr int mostOperands = 256;
  std::vector<WrittenExpression> found;
  next();
  do {
    operandsLeft = mostOperands;
    spelling.clear();
    Tree tree = readSum();
    if (!tree)
      break;
    if (!tree->isLeaf())
      found.push_back(
          {tree, unsigned(dims.size()), unsigned(symbols.size()), spelling});
  } while (accept(",") || accept(">=") || accept("<=") || accept("=="));
  return found;
}

std::vector<WrittenExpression> findExpressions(StringRef text) {
  std::vector<WrittenExpression> all;
  size_t line = 1;
  bool isInAffineOp = false;
  for (StringRef rest = text; !rest.empty();) {
    std::vector<WrittenExpression> found;
    size_t length = 1;
    if (rest.starts_with("//")) {
      length = rest.find('\n');
    } else if (rest.front() == '"') {
      while (length < rest.size() && !StringRef("\"\n").contains(rest[length]))
        length += rest[length] == '\\' ? 2 : 1;
      ++length;
    } else if (rest.consume_front("affine_map<") ||
               rest.consume_front("affine_set<")) {
      if (Reader reader(rest); reader.readHeader())
        found = reader.readList();
      length = 0;
    } else if (rest.starts_with("affine.")) {
      isInAffineOp = true;
    } else if (StringRef(":{").contains(rest.front())) {
      isInAffineOp = false;
    } else if (isInAffineOp && StringRef("[(").contains(rest.front())) {
      found = Reader(rest).readList();
    }
    for (WrittenExpression &expression : found) {
      expression.line = line;
      all.push_back(std::move(expression));
    }
    line += rest.take_front(length).count('\n');
    rest = rest.substr(length);
  }
  return all;
}

AffineExpr parseWithMlir(StringRef spelling, unsigned dims, unsigned symbols,
                         MLIRContext *context) {
  auto map = dyn_cast_if_present<AffineMapAttr>(
      parseAttribute(printMap(spelling, dims, symbols), context));
  return map ? map.getValue().getResult(0) : nullptr;
}

std::vector<MisreadMap> findMisreadMaps(StringRef text, MLIRContext &context) {
  std::vector<MisreadMap> misread;
  llvm::StringSet<> seen;
  std::map<unsigned, std::vector<Dims>> boxes;
  for (const WrittenExpression &written : findExpressions(text)) {
    auto [tree, dims, symbols, spelling, line] = written;
    if (!seen.insert(spelling).second ||
        (!misread.empty() && misread.back().line == line))
      continue;
    std::vector<Dims> &box = boxes[dims + symbols];
    if (box.empty())
      box = pointsOfBox(dims + symbols);
    Samples samples(tree, box, dims);
    auto differs = [&](AffineExpr expr) {
      return expr && samples.findDifference([&](ArrayRef<int64_t> point) {
        return evaluate(expr, point, samples.dims);
      });
    };
    if (samples.values.empty() ||
        !differs(parseWithMlir(spelling, dims, symbols, &context)))
      continue;

    dialects::common::EmptyProgram program(context);
    writeFormula(program.entry, tree, dims, symbols);
    if (!differs(build(tree, &context)))
      program.entry->setAttr(
          spellingName,
          StringAttr::get(&context, printMap(spelling, dims, symbols)));
    misread.push_back({line, printModule(*program.module)});
  }
  return misread;
}

} // namespace passfuzz::analyses
