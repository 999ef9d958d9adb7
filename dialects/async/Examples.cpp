//===- Examples.cpp - Ops that no recipe writes ---------------------------===//

#include "dialects/async/Families.h"
#include "passfuzz/generators/OpExamples.h"

namespace passfuzz::dialects::async {

constexpr StringLiteral examples = R"(
  func.func @compute(%a: i32) {
    %one = arith.constant 1 : index
    %value = async.runtime.create : !async.value<i32>
    async.runtime.add_ref %value {count = 1 : i64} : !async.value<i32>
    async.runtime.store %a, %value : !async.value<i32>
    async.runtime.set_available %value : !async.value<i32>
    async.runtime.await %value : !async.value<i32>
    %0 = async.runtime.load %value : !async.value<i32>
    async.runtime.drop_ref %value {count = 2 : i64} : !async.value<i32>
    %group = async.runtime.create_group %one : !async.group
    %token = async.runtime.create : !async.token
    %1 = async.runtime.add_to_group %token, %group : !async.token
    async.runtime.set_error %token : !async.token
    async.runtime.await %group : !async.group
    %2 = async.runtime.is_error %group : !async.group
    %3 = async.runtime.num_worker_threads : index
    return
  }
  // -----
  func.func private @task(%before: !async.token, %m: memref<i32>, %a: i32)
      -> !async.token attributes {passthrough = ["presplitcoroutine"]} {
    %token = async.runtime.create : !async.token
    %id = async.coro.id
    %handle = async.coro.begin %id
    %started = async.coro.save %handle
    async.runtime.resume %handle
    async.coro.suspend %started, ^suspended, ^wait, ^cleanup
  ^wait:
    %waiting = async.coro.save %handle
    async.runtime.await_and_resume %before, %handle : !async.token
    async.coro.suspend %waiting, ^suspended, ^work, ^cleanup
  ^work:
    memref.store %a, %m[] : memref<i32>
    async.runtime.set_available %token : !async.token
    cf.br ^cleanup
  ^cleanup:
    async.coro.free %id, %handle
    cf.br ^suspended
  ^suspended:
    async.coro.end %handle
    return %token : !async.token
  }
  func.func @compute(%m: memref<i32>, %a: i32) {
    %before = async.runtime.create : !async.token
    async.runtime.set_available %before : !async.token
    %done = call @task(%before, %m, %a)
        : (!async.token, memref<i32>, i32) -> !async.token
    async.runtime.await %done : !async.token
    return
  })";

void addExamples(Registry &registry) {
  registry.add(OpExamples{"async", examples});
}

} // namespace passfuzz::dialects::async
