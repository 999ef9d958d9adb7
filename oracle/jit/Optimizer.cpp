//===- Optimizer.cpp - LLVM's optimizer, on a lowered program -------------===//

#include "oracle/jit/Optimizer.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"
#include "llvm/Passes/PassBuilder.h"

namespace passfuzz {

static void dropAlignment(llvm::Instruction &instruction) {
  if (auto *load = dyn_cast<llvm::LoadInst>(&instruction);
      load && !load->isAtomic())
    load->setAlignment(llvm::Align(1));
  if (auto *store = dyn_cast<llvm::StoreInst>(&instruction);
      store && !store->isAtomic())
    store->setAlignment(llvm::Align(1));
  if (auto *call = dyn_cast<llvm::CallBase>(&instruction))
    for (unsigned argument : llvm::seq(call->arg_size()))
      call->removeParamAttr(argument, llvm::Attribute::Alignment);
}

static void dropPromises(llvm::Instruction &instruction, Promise last) {
  if (isa<llvm::FPMathOperator>(instruction)) {
    llvm::FastMathFlags kept;
    if (last < Promise::FloatFlags) {
      kept.setNoNaNs(instruction.hasNoNaNs());
      kept.setNoInfs(instruction.hasNoInfs());
    }
    instruction.copyFastMathFlags(kept);
  } else if (last >= (isa<llvm::GetElementPtrInst>(instruction)
                          ? Promise::AddressFlags
                          : Promise::IntegerFlags)) {
    instruction.dropPoisonGeneratingFlags();
  }
  if (last >= Promise::Alignment)
    dropAlignment(instruction);
  if (last >= Promise::NoAlias)
    for (unsigned kind :
         {llvm::LLVMContext::MD_alias_scope, llvm::LLVMContext::MD_noalias,
          llvm::LLVMContext::MD_tbaa, llvm::LLVMContext::MD_invariant_load})
      instruction.setMetadata(kind, nullptr);
}

static void dropPromises(llvm::Function &function, Promise last) {
  for (llvm::Instruction &instruction :
       llvm::make_early_inc_range(llvm::instructions(function))) {
    if (isa<llvm::AssumeInst>(instruction))
      instruction.eraseFromParent();
    else
      dropPromises(instruction, last);
  }
  if (function.isDeclaration())
    return;
  for (llvm::Argument &argument : function.args()) {
    if (last >= Promise::Alignment)
      argument.removeAttr(llvm::Attribute::Alignment);
    if (last >= Promise::NoAlias)
      argument.removeAttr(llvm::Attribute::NoAlias);
  }
}

void optimize(llvm::Module &module, llvm::TargetMachine &target, int level,
              Promise lastDropped) {
  for (llvm::Function &function : module)
    dropPromises(function, lastDropped);

  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager callGraph;
  llvm::ModuleAnalysisManager modules;
  llvm::PipelineTuningOptions tuning;
  tuning.SLPVectorization = true;
  llvm::PassBuilder builder(&target, tuning);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(callGraph);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, callGraph, modules);
  builder
      .buildPerModuleDefaultPipeline(level == 0   ? llvm::OptimizationLevel::O0
                                     : level == 1 ? llvm::OptimizationLevel::O1
                                     : level == 2 ? llvm::OptimizationLevel::O2
                                                  : llvm::OptimizationLevel::O3)
      .run(module, modules);
}

} // namespace passfuzz
