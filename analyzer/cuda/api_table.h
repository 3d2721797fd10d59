// What the calls of CUDA and its libraries do, as data. A call into a GPU library that no row names is a gap.
#pragma once

#include "model/ir.h"

#include <span>
#include <string_view>

namespace warplint::cuda {

enum class Action : std::uint8_t {
  None,         ///< It fills in what it is given, at most.
  Enqueue,      ///< Work on `stream` whose memory is not followed.
  Notify,       ///< Likewise, a function of the host, which may tell other threads that `stream` is done.
  AwaitThread,  ///< The host meets another of its threads.
  Copy,         ///< From `source` to `target`. It waits as the direction says.
  Fill,         ///< Of `target`.
  Allocate,     ///< `bytes` in `space`, into `target`, or as its result.
  Free,         ///< Of `target`. It waits unless that is null or from a pool.
  RegisterHost, ///< `target` becomes pinned.
  Alias,        ///< `target`, or its result, gets the value of `source`.
  Unwrap,       ///< Its result is what its object holds.
  ReadHost,     ///< The host reads `source`.
  CreateStream, ///< `kind` has its flags.
  CreateHandle, ///< Into `target`.
  RecordEvent,  ///< `target` stands for what `stream` has been given so far.
  AwaitEvent,   ///< `stream` goes on after `source`.
  Reorder,      ///< Orders streams in a way that is not followed.
  Query,        ///< Whether `stream` is done. It waits if the program acts on the answer.
  BeginCapture,
  EndCapture,
  LaunchGraph,
  BindStream,    ///< The handle `target` works on `stream`.
  PointerMode,   ///< The handle `target` leaves results on the device if `source` is 1.
  OnStream,      ///< Its result is an execution policy for `stream`.
  CurrentStream, ///< PyTorch's.
  GetDevice,
  SetDevice,
  GuardDevice, ///< May make another device current.
  DeviceAttribute,
  DeviceProperties,
  OptIn, ///< Sets the attribute `kind` of the kernel `target` to `bytes`.
  Clock,
  Exit,
  AtExit,
  OnEvent,   ///< Its argument is called from the event loop.
  EventLoop, ///< It never returns.
};

enum class Wait : std::uint8_t {
  No,
  Stream,
  ForResult, ///< For the stream, if the result goes to the host.
  Device,
  Maybe,
};

/// What becomes of the error of an earlier launch.
enum class LastError : std::uint8_t { Kept, Peeked, Returned, Thrown, Erased, Unknown };

/// Positions among the arguments, where a method's object is 0.
using Argument = std::int8_t;
constexpr Argument kNone = -1;
constexpr Argument kLast = -2;
constexpr Argument kOfHandle = -3; ///< The stream that was bound to argument 0.
constexpr Argument kOfPolicy = -4; ///< The stream of the execution policy in argument 0.

struct Effect {
  Action action = Action::None;
  Wait waits = Wait::No;
  LastError error = LastError::Kept;
  Argument stream = kNone; ///< kNone is the default stream.
  Argument target = kNone;
  Argument source = kNone;
  Argument bytes = kNone;
  Argument rows = kNone; ///< A factor of `bytes`.
  Argument kind = kNone;
  ir::Space space = ir::Space::Host; ///< Of what is allocated; of a copy's target, where no argument tells.
  bool pooled = false;
};

/// The document that a row rests on. docs/api-effects.md names each.
enum class Basis : std::uint8_t { Runtime, Driver, Measured, Cublas, Libraries, Cccl, Torch, Standard, Unlisted };

struct ApiRow {
  /// Separated by blanks; * stands for any text, and [A-Z] for one of these letters. A method is "Class.name", or
  /// ".name" if its class is unknown.
  std::string_view names;
  Effect effect;
  Basis basis = Basis::Runtime;
  std::string_view types; ///< If set, one of these words must occur among the types of the parameters.

  /// It returns a status, which is taken to be success.
  [[nodiscard]] bool givesStatus(const ir::Function& function) const;
};

/// The first row that fits counts, but a whole name wins over a pattern.
std::span<const ApiRow> apiTable();
/// Null for a function of no GPU library that has no effect on one.
const ApiRow* findApi(const ir::Function& function);

} // namespace warplint::cuda
