#include "trace/ordering.h"

#include <algorithm>
#include <deque>
#include <utility>

namespace warplint::verify {
namespace {

/// For each stream, the last piece of its work that is known to be complete at some point.
using Progress = std::map<std::uint64_t, std::uint64_t>;

void merge(Progress& into, const Progress& from) {
  for (const auto& [stream, step] : from) into[stream] = std::max(into[stream], step);
}

class Process {
public:
  explicit Process(std::vector<Launch>& launches) : launches_(&launches) {}

  void apply(const Event& event) {
    using enum Event::Kind;

    switch (event.kind) {
    case Launch: enqueue(event.stream, {event.handle}); break;
    case Copy: enqueue(event.stream, {}); break;
    case Capture: capturing_.push_back(event.handle); break;
    case EndCapture: graphs_[event.handle] = std::exchange(capturing_, {}); break;
    case Instantiate: graphs_[event.stream] = graphs_[event.handle]; break;
    case Embed: std::ranges::copy(graphs_[event.handle], std::back_inserter(graphs_[event.stream])); break;
    case Graph: enqueue(event.stream, graphs_[event.handle]); break;
    case Stream: streams_[event.stream] = {++steps_, event.handle == 0, {}}; break;
    case Record: events_[event.handle] = front(event.stream); break;
    case Depend: merge(front(event.stream), events_[event.handle]); break;
    case WaitStream: complete(front(event.stream)); break;
    case WaitEvent: complete(events_[event.handle]); break;
    case WaitDevice:
      while (!pending_.empty()) complete({{pending_.begin()->first, steps_}});
      break;
    case Clock:
      for (const auto& [stream, queue] : pending_) markTimedEarly(queue);
      break;
    default: break;
    }
  }

private:
  struct Queue {
    std::uint64_t id = 0; ///< A handle can be given out again, so it does not name a stream for good.
    bool blocking = true;
    Progress progress;
  };
  struct Work {
    std::uint64_t step = 0;
    std::vector<std::size_t> launches;
  };

  Queue& queue(std::uint64_t stream) {
    const auto [found, isNew] = streams_.try_emplace(stream);
    if (isNew) found->second.id = ++steps_;
    return found->second;
  }

  /// All that the stream's next piece of work will come after. The default stream and the blocking ones take turns.
  Progress& front(std::uint64_t stream) {
    Queue& own = queue(stream);
    if (stream != 0 && own.blocking) merge(own.progress, queue(0).progress);
    if (stream == 0)
      for (const auto& [handle, other] : streams_)
        if (handle != 0 && other.blocking) merge(own.progress, other.progress);
    std::erase_if(own.progress, [&](const auto& entry) { return !pending_.contains(entry.first); });
    return own.progress;
  }

  void enqueue(std::uint64_t stream, const std::vector<std::size_t>& launches) {
    Progress& progress = front(stream);
    const bool unordered = std::ranges::any_of(pending_, [&](const auto& other) {
      const auto known = progress.find(other.first);
      return known == progress.end() || known->second < other.second.back().step;
    });
    for (const std::size_t index : launches) {
      Launch& launch = (*launches_)[index];
      launch.issued = launch.status == 0; // A refused one still shows whether the program would have waited.
      launch.waited = false;
      launch.unordered |= unordered;
    }
    const std::uint64_t id = queue(stream).id;
    progress[id] = ++steps_;
    pending_[id].push_back({steps_, launches});
  }

  void complete(const Progress& progress) {
    for (const auto& [id, step] : progress) {
      const auto found = pending_.find(id);
      if (found == pending_.end()) continue;
      std::deque<Work>& queue = found->second;
      for (; !queue.empty() && queue.front().step <= step; queue.pop_front())
        for (const std::size_t index : queue.front().launches) (*launches_)[index].waited = true;
      if (queue.empty()) pending_.erase(found);
    }
  }

  void markTimedEarly(const std::deque<Work>& queue) {
    for (auto work = queue.rbegin(); work != queue.rend(); ++work)
      for (const std::size_t index : work->launches)
        if (std::exchange((*launches_)[index].timedEarly, true)) return; // Then so is all before it.
  }

  std::vector<Launch>* launches_;
  std::map<std::uint64_t, Queue> streams_;
  std::map<std::uint64_t, Progress> events_;
  std::map<std::uint64_t, std::vector<std::size_t>> graphs_;
  std::vector<std::size_t> capturing_;
  std::map<std::uint64_t, std::deque<Work>> pending_;
  std::uint64_t steps_ = 0;
};

} // namespace

void followOrder(Run& run) {
  Process process(run.launches);
  for (const Event& event : run.events) {
    if (event.kind == Event::Kind::Process) process = Process(run.launches);
    process.apply(event);
  }
}

} // namespace warplint::verify
