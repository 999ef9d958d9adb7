//===- LinalgPasses.cpp - Passes on linalg, tensors and buffers -----------===//

#include "oracle/Catalogue.h"

namespace passfuzz {

std::vector<PassEntry> linalgPasses() {
  Habitat loweredTosa = {"tosa", {}, Stage::Linalg, 0.5};
  Habitat generics = {"linalg", {"generic"}};
  return {
      {"linalg-fuse-elementwise-ops", {generics, loweredTosa}},
      {"linalg-specialize-generic-ops", {generics, loweredTosa}},
      {"linalg-fold-unit-extent-dims",
       {generics, loweredTosa},
       {{"", "use-rank-reducing-slices"}}},
      {"linalg-inline-scalar-operands", {generics, loweredTosa}},
      {"linalg-generalize-named-ops", {{"linalg", {"named"}}, loweredTosa}},
  };
}

} // namespace passfuzz
