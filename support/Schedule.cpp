//===- Schedule.cpp - Transform ops as things under test ------------------===//

#include "passfuzz/Schedule.h"

#include "passfuzz/support/Context.h"

#include "mlir/Parser/Parser.h"

namespace passfuzz {

const Scheduling *Scheduling::find(MLIRContext *context) {
  ArrayRef<Scheduling> all = Registry::of(context).all<Scheduling>();
  return all.empty() ? nullptr : &all.front();
}

void giveSchedule(MutableArrayRef<PassCall> pipeline, StringRef schedule) {
  for (PassCall &call : pipeline)
    if (call.takesSchedule() && call.schedule.empty())
      call.schedule = schedule;
}

StringRef scheduleOf(ArrayRef<PassCall> pipeline) {
  for (const PassCall &call : pipeline)
    if (!call.schedule.empty())
      return call.schedule;
  return "";
}

ModuleOp attachSchedule(ModuleOp module, StringRef schedule) {
  // The copy ends in the NUL that the parser needs.
  ModuleOp parsed =
      parseSourceString<ModuleOp>(schedule.str(),
                                  ParserConfig(module.getContext()), "schedule")
          .release();
  if (parsed)
    module.push_back(parsed);
  return parsed;
}

std::string printWithSchedule(ModuleOp module, StringRef schedule) {
  std::string text = printModule(module);
  // A reproducer appends to the text, so the module stays implicit if it can.
  if (schedule.empty() || (!StringRef(text).starts_with("module") &&
                           !StringRef(text).contains("\nmodule")))
    return text + schedule.str();
  OwningModule whole = module.clone();
  attachSchedule(*whole, schedule);
  return printModule(*whole);
}

} // namespace passfuzz
