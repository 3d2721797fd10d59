// libcu++: cuda::std as the standard library under another name, with atomics, barriers and pipelines.
#pragma once
#include <array>
#include <atomic>
#include <cstdint>
#include <functional>
#include <limits>
#include <tuple>
#include <type_traits>
#include <utility>
#include "../cuda/notation.h"

namespace cuda {
namespace std {
using namespace ::std;
struct identity { template <class T> T&& operator()(T&&) const; };
}
using ::std::memory_order; using ::std::memory_order_relaxed; using ::std::memory_order_acquire;
using ::std::memory_order_release; using ::std::memory_order_acq_rel; using ::std::memory_order_seq_cst;
enum thread_scope { thread_scope_system, thread_scope_device, thread_scope_block, thread_scope_thread = 10 };
template <class A, class B> constexpr auto ceil_div(A a, B b) -> decltype(a / b) { return (a + b - 1) / b; }
template <class T = void> struct minimum { template <class A, class B> A operator()(A, B) const; };
template <class T = void> struct maximum { template <class A, class B> A operator()(A, B) const; };
void atomic_thread_fence(memory_order, thread_scope = thread_scope_system);

#define __WL_UPDATE(name) T name(T, memory_order = memory_order_seq_cst) const;
template <class T, thread_scope = thread_scope_system> struct atomic {
  atomic() = default;
  constexpr atomic(T value) : __value(value) {}
  operator T() const;
  T load(memory_order = memory_order_seq_cst) const, operator=(T) const, operator+=(T) const, operator-=(T) const,
    operator++() const, operator++(int) const, operator--() const, operator--(int) const;
  __WL_EACH(__WL_UPDATE, store, exchange, wait, fetch_add, fetch_sub, fetch_and, fetch_or, fetch_xor, fetch_min, fetch_max)
  bool compare_exchange_strong(T&, T, ...) const, compare_exchange_weak(T&, T, ...) const;
  void notify_one() const, notify_all() const;
  T __value;
};
template <class T, thread_scope Scope = thread_scope_system> struct atomic_ref : atomic<T, Scope> {
  explicit atomic_ref(T&);
  using atomic<T, Scope>::operator=;
};

// These two have no constructor, so that Clang lets them be __shared__.
template <thread_scope, class Completion = void> struct barrier {
  using arrival_token = uint64_t;
  arrival_token arrive(::std::ptrdiff_t = 1);
  void wait(arrival_token&&) const, wait_parity(bool) const, arrive_and_wait(), arrive_and_drop();
  friend void init(barrier*, ::std::ptrdiff_t) {}
  uint64_t __state;
};
template <thread_scope, uint8_t Stages> struct pipeline_shared_state { uint64_t __state[2 * Stages]; };

enum class pipeline_role { producer, consumer };
template <thread_scope> struct pipeline {
  void producer_acquire(), producer_commit(), consumer_wait(), consumer_release();
  bool quit();
};
struct __own_pipeline { void producer_acquire(), producer_commit(), consumer_wait(), consumer_release(); bool quit(); };
template <> struct pipeline<thread_scope_thread> : __own_pipeline {};
pipeline<thread_scope_thread> make_pipeline();
template <class Group, thread_scope Scope, uint8_t Stages, class... Role>
pipeline<Scope> make_pipeline(const Group&, pipeline_shared_state<Scope, Stages>*, Role...);
template <uint8_t Prior> void pipeline_consumer_wait_prior(pipeline<thread_scope_thread>&);
template <class Barrier> void pipeline_producer_commit(pipeline<thread_scope_thread>&, Barrier&);
template <::std::size_t Alignment> struct aligned_size_t { explicit aligned_size_t(::std::size_t); operator ::std::size_t() const; };
template <class... A> void memcpy_async(A&&...);
template <class T, class U, class Size> void memcpy_async(T* to, U* from, Size, pipeline<thread_scope_thread>&);
}
