#include "link/excerpt.h"

#include "model/archive.h"

#include <llvm/Support/xxhash.h>

#include <algorithm>

namespace warplint::link {
namespace {

using ir::Op;
using Part = Excerpts::Part;
using Shape = Excerpts::Shape;

std::uint64_t hashOf(std::string_view bytes) { return llvm::xxh3_64bits(llvm::StringRef(bytes)); }

struct NodeHead {
  Op op;
  std::uint8_t detail;
  ir::Type type;
  ir::Type computation;
  std::uint32_t children;
};

class Shaper {
public:
  explicit Shaper(const ir::Unit& unit) : unit_(unit) {}

  Shape of(Part part) && {
    switch (part.kind) {
    case Part::Kind::Function: addFunction(part.index); break;
    case Part::Kind::Global: addGlobal(part.index); break;
    case Part::Kind::Site: addSite(unit_.sites[part.index]); break;
    case Part::Kind::Finalizers:
      for (const ir::NodeId action : unit_.finalizers) addTree(action);
    }
    shape_.hash = hashOf(out_.take());
    return std::move(shape_);
  }

private:
  void addFunction(std::uint32_t index) {
    ir::Function function = unit_.functions[index];
    addSpan(std::exchange(function.span, {}));
    addSpan(std::exchange(function.boundsSpan, {}));
    addTree(std::exchange(function.body, ir::kNoNode));
    if (const std::uint32_t twin = std::exchange(function.twin, 0); twin != ir::kNoTwin)
      addPart({unit_.deviceSide.data(), twin});
    function.lastNode -= std::exchange(function.firstNode, 0);
    function.declaredIn.clear();
    function.identity = 0;
    out_.put(function);

    const ir::Outline::Function& outline = unit_.outline.functions[index];
    out_.put(std::array{outline.inTable, outline.callsIndirectly, outline.afterSetDevice, outline.calls.empty()});
    // The outline also counts nodes that lie between those of the body.
    const auto addRest = [&](const std::vector<std::uint32_t>& indices, Part::Kind kind) {
      for (const std::uint32_t each : indices)
        if (!positions_.contains({&unit_, each, kind})) addPart({&unit_, each, kind});
    };
    addRest(outline.calls, Part::Kind::Function);
    addRest(outline.mentions, Part::Kind::Function);
    addRest(outline.sites, Part::Kind::Site);
  }

  void addGlobal(std::uint32_t index) {
    ir::Global global = unit_.globals[index];
    addSpan(std::exchange(global.span, {}));
    addTree(std::exchange(global.initial, ir::kNoNode));
    out_.put(global);
    out_.put(unit_.outline.writtenGlobals[index]);
  }

  void addSite(ir::Site site) {
    for (ir::Span* span : {&site.span, &site.spelled, &site.kernelSpan}) addSpan(std::exchange(*span, {}));
    for (ir::Span& span : site.arguments) addSpan(std::exchange(span, {}));
    out_.put(site);
  }

  void addPart(Part part) {
    const auto [entry, added] = positions_.try_emplace(part, shape_.parts.size());
    if (added) shape_.parts.push_back(part);
    out_.put(entry->second);
  }

  void addSpan(ir::Span span) {
    if (span.file == 0) return out_.put(ir::Span{});
    const ir::Span own = shape_.spans.empty() ? ir::Span{} : shape_.spans.front();
    if (span.file == own.file && own.begin <= span.begin && span.end <= own.end)
      return out_.put(ir::Span{1, span.begin - own.begin, span.end - own.begin});
    out_.put(ir::Span{2});
    shape_.spans.push_back(span);
  }

  void addTree(ir::NodeId id) {
    const ir::Node& node = unit_.nodes[id];
    out_.put(NodeHead{node.op, node.detail, node.type, node.computation, node.childCount});
    addSpan(node.span);
    const auto index = static_cast<std::uint32_t>(node.value);
    if (node.op == Op::Call || node.op == Op::Function)
      addPart({&unit_, index});
    else if (node.op == Op::Global || node.op == Op::Launch)
      addPart({&unit_, index, node.op == Op::Global ? Part::Kind::Global : Part::Kind::Site});
    else if (ir::namesString(node))
      out_.put(unit_.strings[index]);
    else
      out_.put(node.value);
    for (const ir::NodeId child : unit_.childrenOf(node)) addTree(child);
  }

  const ir::Unit& unit_;
  archive::Writer out_;
  Shape shape_;
  std::map<Part, std::size_t> positions_;
};

} // namespace

bool Excerpt::convert(const Ranges& ranges, std::uint32_t& offset, std::uint32_t Range::* from,
                      std::uint32_t Range::* to) {
  const auto after = std::ranges::upper_bound(ranges, offset, {}, from);
  if (after == ranges.begin()) return false;
  const Range& range = *std::prev(after);
  const std::uint32_t within = offset - range.*from;
  offset = range.*to + within;
  return within <= range.end - range.begin;
}

bool Excerpt::shrink(Location& place) const {
  if (!place.valid()) return true;
  const auto file = files_.find(place.file);
  return file != files_.end() && convert(file->second, place.begin, &Range::begin, &Range::shrunk) &&
         convert(file->second, place.end, &Range::begin, &Range::shrunk);
}

void Excerpt::expand(Location& place) const {
  if (const auto file = files_.find(place.file); file != files_.end())
    for (std::uint32_t* offset : {&place.begin, &place.end})
      convert(file->second, *offset, &Range::shrunk, &Range::begin);
}

const Shape& Excerpts::shapeOf(Part part) {
  std::unique_lock lock(mutex_);
  if (const auto known = shapes_.find(part); known != shapes_.end()) return known->second;
  lock.unlock();
  Shape shape = Shaper(*part.unit).of(part);
  lock.lock();
  return shapes_.try_emplace(part, std::move(shape)).first->second;
}

std::uint64_t Excerpts::cut(const std::vector<std::pair<const ir::Unit*, ir::Span>>& spans, Excerpt& excerpt) const {
  using Range = Excerpt::Range;
  std::map<const std::string*, std::pair<std::size_t, Excerpt::Ranges*>> homes;
  archive::Writer out;
  const auto homeOf = [&](const ir::Unit* unit, ir::Span span) {
    const std::string& file = unit->files[span.file];
    const auto [home, added] = homes.try_emplace(&file);
    if (added) home->second = {hashOf(file), &excerpt.files_[file]};
    return home->second;
  };
  for (const auto& [unit, span] : spans)
    homeOf(unit, span).second->push_back({span.begin, std::max(span.begin, span.end)});
  for (auto& [file, ranges] : excerpt.files_) {
    std::ranges::sort(ranges, {}, &Range::begin);
    Excerpt::Ranges joined;
    for (const Range& range : ranges) {
      if (!joined.empty() && range.begin <= joined.back().end)
        joined.back().end = std::max(joined.back().end, range.end);
      else
        joined.push_back({range.begin, range.end,
                          joined.empty() ? 0 : joined.back().shrunk + (joined.back().end - joined.back().begin) + 1});
    }
    ranges = std::move(joined);
    const SourceText* source = sources_.find(file);
    const std::string_view text = source != nullptr ? std::string_view(source->text()) : "";
    for (const Range& range : ranges)
      out.put(hashOf(text.substr(std::min<std::size_t>(range.begin, text.size()), range.end - range.begin)));
  }
  for (auto [unit, span] : spans) {
    const auto [name, ranges] = homeOf(unit, span);
    for (std::uint32_t* offset : {&span.begin, &span.end})
      Excerpt::convert(*ranges, *offset, &Range::begin, &Range::shrunk);
    out.put(name);
    out.put(std::array{span.begin, span.end});
  }
  return hashOf(out.take());
}

Excerpt Excerpts::from(const symbolic::Program& program, symbolic::FunctionRef entry) {
  Excerpt excerpt;
  archive::Writer out;
  std::vector<Part> parts;
  std::map<Part, std::size_t> positions;
  const auto add = [&](Part part) {
    const auto [position, added] = positions.try_emplace(part, parts.size());
    if (added) parts.push_back(part);
    out.put(position->second);
  };
  add({entry.unit, entry.index});
  if (entry->isMain()) add({entry.unit, 0, Part::Kind::Finalizers});

  std::map<const ir::Unit*, std::size_t> units;
  std::vector<std::pair<const ir::Unit*, ir::Span>> spans;
  for (std::size_t next = 0; next < parts.size();) {
    const Part part = parts[next++];
    const ir::Unit& unit = *part.unit;
    const auto [position, added] = units.try_emplace(&unit, units.size());
    out.put(position->second);
    if (added) {
      out.put(unit.request);
      out.put(unit.outcome.missingHeaders.empty());
      out.put(unit.outline.optingIn.size());
    }
    const Shape& shape = shapeOf(part);
    out.put(shape.hash);
    std::ranges::for_each(shape.parts, add);
    for (const ir::Span span : shape.spans) spans.emplace_back(&unit, span);
    if (part.kind == Part::Kind::Function) {
      const symbolic::FunctionRef function = excerpt.functions.emplace_back(symbolic::FunctionRef{&unit, part.index});
      const symbolic::FunctionRef definition = program.resolve(function);
      add({definition.unit, definition.index});
      out.put(program.effects(definition));
      out.put(program.isSpared(definition));
    } else if (part.kind == Part::Kind::Global) {
      out.put(program.isShared(unit, unit.globals[part.index]));
    } else if (part.kind == Part::Kind::Site) {
      excerpt.sites.push_back({&unit, part.index});
    }
  }
  out.put(cut(spans, excerpt));
  excerpt.digest = hashOf(out.take());
  return excerpt;
}

} // namespace warplint::link
