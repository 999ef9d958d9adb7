//===- OpModel.h - What is known of one op ----------------------*- C++ -*-===//

#ifndef PASSFUZZ_OPMODEL_H
#define PASSFUZZ_OPMODEL_H

#include "passfuzz/Registry.h"

namespace passfuzz {

/// Every part may be left out.
struct OpModel {
  Meaning meaning;
};

} // namespace passfuzz

#endif // PASSFUZZ_OPMODEL_H
