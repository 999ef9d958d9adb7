//===- ThreadExamples.cpp - async, omp and gpu ----------------------------===//

#include "TargetExamples.h"

#include "absl/strings/substitute.h"

namespace passfuzz::test {

/// `ops`, and then the first row of %m as the result.
static std::string thenRow(const std::string &ops) {
  return ops +
         "\n%row = vector.load %m[%c0, %c0] : memref<2x3xi32>, vector<3xi32>";
}

constexpr const char *storingTask = R"(
  %token = async.execute {
    memref.store %nine, %m[%c0, %c0] : memref<2x3xi32>
    async.yield
  }
)";

/// It gives twice what its argument holds, and drops that reference.
constexpr const char *coroutine = R"(
  func.func @twice(%x: !async.value<i32>) -> !async.value<i32>
      attributes {passthrough = ["presplitcoroutine"]} {
    %result = async.runtime.create : !async.value<i32>
    %id = async.coro.id
    %handle = async.coro.begin %id
    %first = async.coro.save %handle
    async.runtime.resume %handle
    async.coro.suspend %first, ^end, ^wait, ^free
  ^wait:
    %second = async.coro.save %handle
    async.runtime.await_and_resume %x, %handle : !async.value<i32>
    async.coro.suspend %second, ^end, ^work, ^free
  ^work:
    %value = async.runtime.load %x : !async.value<i32>
    %sum = arith.addi %value, %value : i32
    async.runtime.store %sum, %result : !async.value<i32>
    async.runtime.set_available %result : !async.value<i32>
    cf.br ^free
  ^free:
    async.coro.free %id, %handle
    cf.br ^end
  ^end:
    async.coro.end %handle
    return %result : !async.value<i32>
  })";

/// Calls the coroutine, and runs `before` and `after` around the wait for it.
static std::string callTwice(const char *before, const char *after) {
  return absl::Substitute(R"(
    %x = async.runtime.create : !async.value<i32>
    async.runtime.store %nine, %x : !async.value<i32>
    async.runtime.set_available %x : !async.value<i32>
    %y = func.call @twice(%x) : (!async.value<i32>) -> !async.value<i32>
    $0
    async.runtime.await %y : !async.value<i32>
    $1
    %r = async.runtime.load %y : !async.value<i32>)",
                          before, after);
}

constexpr const char *dropX =
    "async.runtime.drop_ref %x {count = 1 : i64} : !async.value<i32>\n";

static std::vector<Example> asyncExamples() {
  const std::string task = storingTask;
  return {
      {thenRow(task + "async.await %token : !async.token"), "9 2 3"},
      {thenRow(task), "race: it does not wait for a task"},
      {task +
           "memref.dealloc %m : memref<2x3xi32>\n%r = arith.constant 0 : i32",
       "race: it does not wait"},
      {thenRow(task + R"(%g = async.create_group %c1 : !async.group
         %rank = async.add_to_group %token, %g : !async.token
         async.await_all %g)"),
       "9 2 3"},
      {thenRow(task + R"(%g = async.runtime.create_group %c2 : !async.group
         %rank = async.runtime.add_to_group %token, %g : !async.token
         async.runtime.await %g : !async.group)"),
       "undefined: it waits for what never becomes ready"},
      {R"(%f = async.call @give(%nine) : (i32) -> !async.value<i32>
          %r = async.await %f : !async.value<i32>)",
       "9",
       "async.func @give(%x: i32) -> !async.value<i32> { return %x : i32 }"},
      {R"(%x = async.runtime.create : !async.token
          async.runtime.set_error %x : !async.token
          %r = async.runtime.is_error %x : !async.token)",
       "1"},
      {"%r = async.runtime.num_worker_threads : index", "3"},
      {callTwice("", dropX), "18", coroutine},
      {callTwice("%early = async.runtime.load %y : !async.value<i32>", ""),
       "race: it does not wait for the task that stores", coroutine},
      {callTwice(dropX, ""), "lifetime: it drops the last reference while",
       coroutine},
      {callTwice(
           "async.runtime.add_ref %x {count = 1 : i64} : !async.value<i32>",
           "async.runtime.drop_ref %y {count = 1 : i64} : !async.value<i32>"),
       "lifetime: it uses a !async.value<i32> whose last", coroutine},
  };
}

static std::string inTeam(const char *ops) {
  return thenRow(absl::Substitute(R"(
    %cell = memref.alloca() : memref<i32>
    %copy = memref.alloca() : memref<i32>
    memref.store %one, %cell[] : memref<i32>
    omp.parallel {
      $0
      omp.terminator
    }
    %last = memref.load %cell[] : memref<i32>
    memref.store %last, %m[%c0, %c2] : memref<2x3xi32>)",
                                  ops));
}

static std::string sumFrom(int neutral) {
  return absl::Substitute(R"(
    omp.declare_reduction @sum : i32 init {
    ^bb0(%x: i32):
      %start = arith.constant $0 : i32
      omp.yield(%start : i32)
    } combiner {
    ^bb0(%a: i32, %b: i32):
      %s = arith.addi %a, %b : i32
      omp.yield(%s : i32)
    })",
                          neutral);
}

static std::vector<Example> ompExamples() {
  const char *sum = R"(
    %p = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
    llvm.store %nine, %p : i32, !llvm.ptr
    %top = arith.constant 4 : i32
    omp.parallel {
      omp.wsloop reduction(@sum %p -> %own : !llvm.ptr) {
        omp.loop_nest (%i) : i32 = (%one) to (%top) inclusive step (%one) {
          %old = llvm.load %own : !llvm.ptr -> i32
          %new = arith.addi %old, %i : i32
          llvm.store %new, %own : i32, !llvm.ptr
          omp.yield
        }
      }
      omp.terminator
    }
    %r = llvm.load %p : !llvm.ptr -> i32)";
  return {
      {sum, "19", sumFrom(0)},
      // Each iteration starts from it, and so does a thread without work.
      {sum, "24", sumFrom(1)},
      {sum, "undefined: its atomic form and its combiner",
       sumFrom(0) + R"( atomic {
         ^bb0(%total: !llvm.ptr, %term: !llvm.ptr):
           %x = llvm.load %term : !llvm.ptr -> i32
           %old = llvm.atomicrmw max %total, %x monotonic : !llvm.ptr, i32
           omp.yield
       })"},
      {inTeam(R"(omp.wsloop {
         omp.loop_nest (%i) : index = (%c0) to (%c2) step (%c1) {
           memref.store %nine, %cell[] : memref<i32>
           omp.yield
         }
       })"),
       "race: threads 0 and 1"},
      {inTeam(R"(omp.atomic.update %cell : memref<i32> {
         ^bb0(%old: i32):
           %new = arith.addi %old, %nine : i32
           omp.yield(%new : i32)
       })"),
       "1 2 28"},
      {inTeam(R"(omp.wsloop {
         omp.simd {
           omp.loop_nest (%i) : index = (%c0) to (%c1) step (%c1) {
             memref.store %one, %cell[] : memref<i32>
             omp.yield
           }
         } {omp.composite}
       } {omp.composite}
       omp.flush
       omp.masked {
         %old = memref.load %cell[] : memref<i32>
         %new = arith.addi %old, %nine : i32
         memref.store %new, %cell[] : memref<i32>
         omp.terminator
       })"),
       "1 2 10"},
      {R"(%p = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
          llvm.store %nine, %p : i32, !llvm.ptr
          omp.parallel private(@first %p -> %own : !llvm.ptr) {
            %old = llvm.load %own : !llvm.ptr -> i32
            %new = arith.addi %old, %one : i32
            llvm.store %new, %own : i32, !llvm.ptr
            omp.barrier
            omp.master {
              llvm.store %new, %p : i32, !llvm.ptr
              omp.terminator
            }
            omp.terminator
          }
          %r = llvm.load %p : !llvm.ptr -> i32)",
       "10", R"(omp.private {type = firstprivate} @first : i32 copy {
          ^bb0(%from: !llvm.ptr, %to: !llvm.ptr):
            %x = llvm.load %from : !llvm.ptr -> i32
            llvm.store %x, %to : i32, !llvm.ptr
            omp.yield(%to : !llvm.ptr)
          })"},
      {inTeam("omp.atomic.write %cell = %nine : memref<i32>, i32"),
       "undecided: threads 0 and 1 take turns"},
      {inTeam(R"(omp.critical {
         memref.store %nine, %cell[] : memref<i32>
         omp.terminator
       })"),
       "undecided: threads 0 and 1 take turns"},
      {inTeam(R"(omp.master {
         omp.atomic.capture {
           omp.atomic.read %copy = %cell : memref<i32>, memref<i32>, i32
           omp.atomic.write %cell = %nine : memref<i32>, i32
         }
         omp.terminator
       }
       omp.barrier
       omp.single {
         %x = memref.load %copy[] : memref<i32>
         memref.store %x, %m[%c0, %c1] : memref<2x3xi32>
         omp.terminator
       })"),
       "1 1 9"},
      {inTeam(R"(omp.sections {
         omp.section {
           memref.store %nine, %cell[] : memref<i32>
           omp.terminator
         }
         omp.section {
           memref.store %zero, %m[%c0, %c0] : memref<2x3xi32>
           omp.terminator
         }
         omp.terminator
       })"),
       "0 2 9"},
  };
}

/// Runs `ops` in one block, whose threads are %x and, as an i32, %id. The first
/// three store %out.
static std::string inBlock(int threads, const std::string &ops) {
  return thenRow(absl::Substitute(R"(
    %n = arith.constant $0 : index
    %width = arith.constant $0 : i32
    gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
        threads(%x, %y, %z) in (%sx = %n, %sy = %c1, %sz = %c1)
        dynamic_shared_memory_size %nine
        workgroup(%shared : memref<4xi32, #gpu.address_space<workgroup>>) {
      %id = arith.index_cast %x : index to i32
      $1
      %stores = arith.cmpi ult, %x, %c3 : index
      scf.if %stores {
        memref.store %out, %m[%c0, %x] : memref<2x3xi32>
      }
      gpu.terminator
    })",
                                  threads, ops));
}

static std::string reverse(const char *between) {
  return inBlock(3, absl::Substitute(R"(
    memref.store %id, %shared[%x] : memref<4xi32, #gpu.address_space<workgroup>>
    $0
    %other = arith.subi %c2, %x : index
    %out = memref.load %shared[%other] : memref<4xi32, #gpu.address_space<workgroup>>)",
                                     between));
}

static std::vector<Example> gpuExamples() {
  std::vector<Example> examples = {
      {reverse("gpu.barrier"), "2 1 0"},
      {reverse(""), "race: threads 0 and 2"},
      {reverse("%sum = gpu.all_reduce add %id {} : (i32) -> i32"),
       "race: threads 2 and 0"},
      {reverse(R"(%first = arith.cmpi eq, %x, %c0 : index
                  scf.if %first { gpu.barrier })"),
       "race: threads"},
      {inBlock(3, R"(%out = arith.addi %id, %id : i32
                     %first = arith.cmpi eq, %x, %c0 : index
                     scf.if %first { gpu.barrier })"),
       "undefined: only some of the threads"},
      {inBlock(40, "%out = gpu.all_reduce maxsi %id uniform {} : (i32) -> i32"),
       "39 39 39"},
      {inBlock(5, R"(%out = gpu.all_reduce %id {
         ^bb0(%a: i32, %b: i32):
           %s = arith.addi %a, %b : i32
           "gpu.yield"(%s) : (i32) -> ()
       } : (i32) -> i32)"),
       "10 10 10"},
      {inBlock(32, "%out = gpu.subgroup_reduce add %id cluster(size = 4, "
                   "stride = 2) : (i32) -> i32"),
       "12 16 12"},
      {inBlock(4, "%out, %ok = gpu.shuffle xor %id, %one, %width : i32"),
       "1 0 3"},
      {inBlock(3, "%out, %ok = gpu.shuffle down %id, %one, %width : i32"),
       "poison: a lane is outside the width"},
      {inBlock(4, "%out, %ok = gpu.rotate %id, 3, 4 : i32"), "3 0 1"},
      {inBlock(32,
               "%out = gpu.subgroup_broadcast %id, specific_lane %nine : i32"),
       "9 9 9"},
      {inBlock(32, R"(%own = vector.broadcast %id : i32 to vector<1xi32>
         %part = gpu.warp_execute_on_lane_0(%x)[32] args(%own : vector<1xi32>)
             -> (vector<1xi32>) {
         ^bb0(%all: vector<32xi32>):
           %square = arith.muli %all, %all : vector<32xi32>
           gpu.yield %square : vector<32xi32>
         }
         %out = vector.extract %part[0] : i32 from vector<1xi32>)"),
       "0 1 4"},
      {inBlock(3, R"(
         %bytes = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
         %size = memref.dim %bytes, %c0 : memref<?xi8, #gpu.address_space<workgroup>>
         %out = arith.index_cast %size : index to i32)"),
       "9 9 9"},
      {thenRow(R"(%any = memref.cast %m : memref<2x3xi32> to memref<*xi32>
         gpu.host_register %any : memref<*xi32>
         %device = gpu.alloc() : memref<2x3xi32>
         %set = gpu.memset async %device, %nine : memref<2x3xi32>, i32
         %copied = gpu.memcpy async [%set] %m, %device : memref<2x3xi32>, memref<2x3xi32>
         gpu.wait [%copied]
         gpu.dealloc %device : memref<2x3xi32>
         gpu.host_unregister %any : memref<*xi32>)"),
       "9 9 9"},
      {thenRow("%set = gpu.memset async %m, %nine : memref<2x3xi32>, i32"),
       "race: it does not wait"},
      {R"(%r = func.call @outer() : () -> i32)", "7", R"(
         gpu.module @kernels {
           gpu.func @kernel(%out: memref<i32>, %x: i32) kernel {
             memref.store %x, %out[] : memref<i32>
             gpu.return
           }
         }
         func.func @outer() -> i32 {
           %c1 = arith.constant 1 : index
           %x = arith.constant 7 : i32
           %out = memref.alloca() : memref<i32>
           gpu.launch_func @kernels::@kernel blocks in (%c1, %c1, %c1)
               threads in (%c1, %c1, %c1) args(%out : memref<i32>, %x : i32)
           %r = memref.load %out[] : memref<i32>
           return %r : i32
         })"},
  };
  for (auto [op, expected] : std::initializer_list<std::array<const char *, 2>>{
           {"thread_id x", "0 1 2"},
           {"global_id x", "0 1 2"},
           {"lane_id", "0 1 2"},
           {"block_id x", "0 0 0"},
           {"subgroup_id : index", "0 0 0"},
           {"block_dim x", "40 40 40"},
           {"grid_dim y", "1 1 1"},
           {"subgroup_size : index", "32 32 32"},
           {"num_subgroups : index", "2 2 2"},
           {"thread_id x upper_bound 39", "undefined: a size of 40"}})
    examples.push_back(
        {inBlock(40, absl::Substitute("%i = gpu.$0\n%out = arith.index_cast %i "
                                      ": index to i32",
                                      op)),
         expected});
  return examples;
}

ArrayRef<Example> threadExamples() {
  static const std::vector<Example> all = [] {
    std::vector<Example> examples = asyncExamples();
    llvm::append_range(examples, ompExamples());
    llvm::append_range(examples, gpuExamples());
    return examples;
  }();
  return all;
}

} // namespace passfuzz::test
