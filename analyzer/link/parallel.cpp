#include "link/parallel.h"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <vector>

namespace warplint::link {
namespace {

constexpr std::size_t kStackBytes = std::size_t{256} << 20U;

struct Pool {
  std::size_t count = 0;
  const std::function<void(std::size_t)>& task;
  std::atomic<std::size_t> next = 0;
  std::mutex mutex;
  std::exception_ptr failure;
};

void* work(void* argument) {
  Pool& pool = *static_cast<Pool*>(argument);
  try {
    for (std::size_t index = pool.next++; index < pool.count; index = pool.next++) pool.task(index);
  } catch (...) {
    const std::scoped_lock lock(pool.mutex);
    if (!pool.failure) pool.failure = std::current_exception();
  }
  return nullptr;
}

} // namespace

void runInParallel(std::size_t count, unsigned jobs, const std::function<void(std::size_t)>& task) {
  Pool pool{count, task};
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  std::vector<pthread_t> threads;
  for (std::size_t i = 0; i < std::min<std::size_t>(count, std::max(jobs, 1U)); ++i)
    if (pthread_t thread{}; pthread_create(&thread, &attributes, work, &pool) == 0) threads.push_back(thread);
  pthread_attr_destroy(&attributes);
  if (threads.empty()) work(&pool);
  for (const pthread_t thread : threads) pthread_join(thread, nullptr);
  if (pool.failure) std::rethrow_exception(pool.failure);
}

} // namespace warplint::link
