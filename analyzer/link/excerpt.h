// All that a run from one entry point can come to: functions, variables, launches, and the text behind them. Its digest
// survives edits elsewhere, also those that move it, so it tells whether a stored run still holds.
#pragma once

#include "cuda/host_view.h"
#include "model/source_text.h"

#include <mutex>

namespace warplint::link {

class Excerpt {
public:
  std::uint64_t digest = 0;
  // In an order that equal digests share.
  std::vector<symbolic::FunctionRef> functions;
  std::vector<cuda::SiteRef> sites;

  /// To offsets that count only the excerpt's text. False if the place lies outside it.
  bool shrink(Location& place) const;
  void expand(Location& place) const;

private:
  friend class Excerpts;
  struct Range {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
    std::uint32_t shrunk = 0; ///< Where it begins.
  };
  using Ranges = std::vector<Range>;

  /// Maps an offset from the scale of `from` to that of `to`.
  static bool convert(const Ranges& ranges, std::uint32_t& offset, std::uint32_t Range::* from,
                      std::uint32_t Range::* to);

  std::map<std::string, Ranges, std::less<>> files_;
};

/// Thread-safe.
class Excerpts {
public:
  explicit Excerpts(const Sources& sources) : sources_(sources) {}

  Excerpt from(const symbolic::Program& program, symbolic::FunctionRef entry);

  /// What code is made of, and refers to.
  struct Part {
    enum class Kind : std::uint8_t { Function, Global, Site, Finalizers };

    const ir::Unit* unit = nullptr;
    std::uint32_t index = 0;
    Kind kind = Kind::Function;

    auto operator<=>(const Part&) const = default;
  };
  /// A part by itself. The hash knows other parts, and places outside its own, only by their position in these lists.
  struct Shape {
    std::uint64_t hash = 0;
    std::vector<Part> parts;
    std::vector<ir::Span> spans;
  };

private:
  const Shape& shapeOf(Part part);
  /// Joins the spans to ranges, and gives the hash of their text and of where each span lies in it.
  std::uint64_t cut(const std::vector<std::pair<const ir::Unit*, ir::Span>>& spans, Excerpt& excerpt) const;

  const Sources& sources_;
  std::mutex mutex_;
  std::map<Part, Shape> shapes_;
};

} // namespace warplint::link
