#include "extract/token_index.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <array>
#include <numeric>

namespace warplint::extract {
namespace tok = clang::tok;
namespace {

int anglesClosedBy(const clang::Token& token) {
  if (token.is(tok::greater)) return 1;
  if (token.is(tok::greatergreater)) return 2;
  return token.is(tok::greatergreatergreater) ? 3 : 0;
}

bool hasEffect(llvm::StringRef name) {
  if (name.starts_with("cuda") && name.size() > 4) return llvm::isUpper(name[4]);
  if (name.starts_with("cu") && name.size() > 2) return llvm::isUpper(name[2]);
  static constexpr std::array kNames{"now", "gettimeofday", "clock_gettime", "thrust"};
  return llvm::is_contained(kNames, name);
}

} // namespace

bool isLaunchApi(llvm::StringRef name) {
  if (!name.starts_with("cu")) return false;
  static constexpr std::array kNames{"cudaLaunchKernel",
                                     "cudaLaunchKernelEx",
                                     "cudaLaunchKernelExC",
                                     "cuLaunchKernel",
                                     "cudaLaunchCooperativeKernel",
                                     "cuLaunchKernelEx",
                                     "cuLaunchCooperativeKernel",
                                     "cudaGraphAddKernelNode",
                                     "cuGraphAddKernelNode"};
  name.consume_back("_ptsz");
  name.consume_back("_v2");
  return llvm::is_contained(kNames, name);
}

TokenIndex::TokenIndex(const std::vector<clang::Token>& tokens) : tokens_(tokens) {
  end_.startToken();
  end_.setKind(tok::eof);
  pairBrackets();
  findBodies();
  findLaunches();
  spreadMentions();
}

llvm::StringRef TokenIndex::word(unsigned index) const {
  const clang::IdentifierInfo* name = (*this)[index].getIdentifierInfo();
  return name != nullptr ? name->getName() : "";
}

void TokenIndex::pairBrackets() {
  partners_.resize(tokens_.size());
  std::iota(partners_.begin(), partners_.end(), 0U);
  std::vector<unsigned> open;
  for (unsigned i = 0; i < size(); ++i) {
    if (tokens_[i].isOneOf(tok::l_paren, tok::l_square, tok::l_brace)) open.push_back(i);
    if (!tokens_[i].isOneOf(tok::r_paren, tok::r_square, tok::r_brace)) continue;
    // Half-typed code leaves parentheses open; a brace still closes its block.
    const bool brace = is(i, tok::r_brace);
    while (brace && !open.empty() && !is(open.back(), tok::l_brace)) open.pop_back();
    if (open.empty() || brace != is(open.back(), tok::l_brace)) continue;
    partners_[i] = open.back();
    partners_[open.back()] = i;
    open.pop_back();
  }
}

std::optional<unsigned> TokenIndex::skipAngles(unsigned open) const {
  if (!is(open, tok::less)) return std::nullopt;
  int depth = 0;
  for (unsigned i = open; i < size(); i = skip(i)) {
    if (tokens_[i].isOneOf(tok::semi, tok::l_brace, tok::r_brace, tok::r_paren, tok::r_square, tok::lesslessless))
      break;
    if (tokens_[i].isOneOf(tok::ampamp, tok::pipepipe, tok::question) && anglesClosedBy((*this)[i + 1]) == 0) break;
    depth += is(i, tok::less) ? 1 : -anglesClosedBy(tokens_[i]);
    if (depth == 0) return i + 1;
    if (depth < 0) break;
  }
  return std::nullopt;
}

std::vector<TokenRange> TokenIndex::split(TokenRange range) const {
  std::vector<TokenRange> parts;
  if (range.empty()) return parts;
  unsigned start = range.begin;
  for (unsigned i = range.begin; i < range.end;) {
    if (is(i, tok::comma)) {
      parts.push_back({start, i});
      start = i + 1;
    }
    if (is(i, tok::lesslessless)) i = find({i, range.end}, tok::greatergreatergreater);
    const auto after = skipAngles(i);
    const bool angles = after && *after <= range.end && !is(*after, tok::numeric_constant);
    i = angles ? *after : skip(i);
  }
  parts.push_back({start, range.end});
  return parts;
}

unsigned TokenIndex::find(TokenRange range, tok::TokenKind kind) const {
  for (unsigned i = range.begin; i < range.end; i = skip(i))
    if (is(i, kind)) return i;
  return range.end;
}

bool TokenIndex::mentions(TokenRange range, llvm::StringRef name) const {
  for (unsigned i = range.begin; i < range.end; ++i)
    if (is(i, tok::identifier) && word(i) == name) return true;
  return false;
}

std::optional<unsigned> TokenIndex::indexOf(clang::SourceLocation location) const {
  if (location.isInvalid()) return std::nullopt;
  if (const auto found = brackets_.find(location); found != brackets_.end()) return found->second;
  if (everyToken_.empty()) {
    everyToken_.reserve(size());
    for (unsigned i = 0; i < size(); ++i) everyToken_.try_emplace(tokens_[i].getLocation(), i);
  }
  const auto found = everyToken_.find(location);
  return found == everyToken_.end() ? std::nullopt : std::optional(found->second);
}

unsigned TokenIndex::startOfCallee(unsigned end) const {
  unsigned start = end;
  while (start > 0) {
    unsigned i = start - 1;
    if (anglesClosedBy(tokens_[i]) != 0) {
      for (int depth = 0; i > 0 && !is(i, tok::semi); i = std::min(i, partner(i)) - 1) {
        depth += is(i, tok::less) ? -1 : anglesClosedBy(tokens_[i]);
        if (depth == 0 || std::min(i, partner(i)) == 0) break;
      }
      if (!is(i, tok::less)) break;
      start = i;
    } else if (tokens_[i].isOneOf(tok::r_paren, tok::r_square) && partner(i) < i) {
      start = partner(i);
      if (is(i, tok::r_paren) && !is(start - 1, tok::identifier) && !is(start - 1, tok::greater)) break;
    } else if (is(i, tok::identifier)) {
      start = is(i - 1, tok::kw_template) ? i - 1 : i;
      if (!(*this)[start - 1].isOneOf(tok::coloncolon, tok::period, tok::arrow)) break;
      --start;
      if (is(start, tok::coloncolon) && is(start - 1, tok::r_paren)) break;
    } else {
      return is(i, tok::kw_this) ? i : start;
    }
  }
  return start;
}

LaunchTokens TokenIndex::chevronLaunch(unsigned marker) const {
  LaunchTokens launch{.marker = marker, .kernel = {startOfCallee(marker), marker}};
  launch.whole = {launch.kernel.begin, marker + 1};
  for (unsigned i = marker + 1; i < size() && !tokens_[i].isOneOf(tok::semi, tok::r_brace); i = skip(i)) {
    // In size<T>>>>(), the lexer takes the first three as one token.
    const unsigned open = anglesClosedBy((*this)[i + 1]) != 0 ? i + 2 : i + 1;
    if (!is(i, tok::greatergreatergreater) || !is(open, tok::l_paren) || partner(open) == open) continue;
    launch.configuration = split({marker + 1, i});
    launch.arguments = launch.configuration.size() >= 2 ? open : 0;
    launch.whole.end = skip(open);
    break;
  }
  return launch;
}

void TokenIndex::findLaunches() {
  for (unsigned i = 0; i < size(); ++i) {
    if (is(i, tok::lesslessless) && !is(i - 1, tok::kw_operator) && !is(i + 1, tok::lesslessless))
      launches_.push_back(chevronLaunch(i));
    if (!is(i, tok::identifier) || !isLaunchApi(word(i))) continue;
    // Outside a body, or after a type, the name is being declared.
    const unsigned open = skipAngles(i + 1).value_or(i + 1);
    if (!is(open, tok::l_paren) || bodyAround(i) == nullptr || is(i - 1, tok::identifier)) continue;
    LaunchTokens launch{.marker = i, .chevrons = false, .whole = {i, skip(open)}, .arguments = open};
    launch.configuration = split(inside(open));
    const unsigned kernel = word(i).contains("Ex") ? 1 : 0;
    if (kernel < launch.configuration.size() && !word(i).contains("Graph"))
      launch.kernel = launch.configuration[kernel];
    launches_.push_back(std::move(launch));
  }
}

std::optional<BodyTokens> TokenIndex::bodyAfter(unsigned open) const {
  BodyTokens found{.parameters = open};
  const unsigned name = startOfCallee(open);
  for (unsigned i = name; i < open; i = skipAngles(i + 1).value_or(i + 1))
    if (is(i, tok::identifier)) found.name = tokens_[i].getIdentifierInfo();
  const bool isOperator = is(open - 2, tok::kw_operator) || is(open - 3, tok::kw_operator);
  if (isOperator)
    found.name = nullptr;
  else if (found.name == nullptr && !is(open - 1, tok::r_square))
    return std::nullopt;

  bool initializers = false;
  for (unsigned i = skip(open); i < size(); i = skipAngles(i).value_or(skip(i))) {
    if (is(i, tok::colon) && !initializers) found.body.begin = i;
    initializers |= is(i, tok::colon);
    if (is(i, tok::l_brace) && !(initializers && (*this)[i - 1].isOneOf(tok::identifier, tok::greater))) {
      found.brace = i;
      found.body = {initializers ? found.body.begin : i, partner(i) == i ? size() : skip(i)};
      return found;
    }
    if (tokens_[i].isOneOf(tok::semi, tok::equal, tok::r_brace, tok::r_paren, tok::kw_namespace, tok::kw_class,
                           tok::kw_struct, tok::kw_template, tok::kw_extern))
      break;
    // What looked like a parameter list was a macro of a missing header, and the real one follows.
    if (!initializers && (is(i, tok::comma) || (is(i, tok::identifier) && is(i + 1, tok::l_paren)))) break;
  }
  return std::nullopt;
}

void TokenIndex::findBodies() {
  for (unsigned i = 0; i < size(); ++i) {
    if (!is(i, tok::l_paren)) continue;
    const auto body = bodyAfter(i);
    if (body) {
      bodies_.push_back(*body);
      brackets_.try_emplace(tokens_[body->brace].getLocation(), body->brace);
    }
    i = (body ? body->body.end : skip(i)) - 1;
  }
}

const BodyTokens* TokenIndex::bodyAround(unsigned index) const {
  const auto after = llvm::partition_point(bodies_, [&](const BodyTokens& body) { return body.body.end <= index; });
  return after != bodies_.end() && after->body.contains(index) ? &*after : nullptr;
}

void TokenIndex::spreadMentions() {
  llvm::DenseMap<const clang::IdentifierInfo*, llvm::SmallVector<BodyTokens*, 2>> mentionedIn;
  for (const BodyTokens& body : bodies_)
    if (body.name != nullptr) mentionedIn.try_emplace(body.name);
  for (BodyTokens& body : bodies_) {
    for (unsigned i = body.body.begin; i < body.body.end; ++i) {
      if (!is(i, tok::identifier)) continue;
      body.effectful = body.effectful || hasEffect(word(i));
      const auto users = mentionedIn.find(tokens_[i].getIdentifierInfo());
      if (users != mentionedIn.end() && (users->second.empty() || users->second.back() != &body))
        users->second.push_back(&body);
    }
  }
  for (const LaunchTokens& launch : launches_) {
    const BodyTokens* around = bodyAround(launch.marker);
    if (around == nullptr) continue;
    BodyTokens& body = bodies_[static_cast<std::size_t>(around - bodies_.data())];
    body.launches = body.effectful = true;
  }

  const auto spread = [&](bool BodyTokens::* flag, llvm::DenseSet<const clang::IdentifierInfo*>& names) {
    std::vector<BodyTokens*> work;
    for (BodyTokens& body : bodies_)
      if (body.*flag) work.push_back(&body);
    while (!work.empty()) {
      const clang::IdentifierInfo* name = work.back()->name;
      work.pop_back();
      if (name == nullptr || !names.insert(name).second) continue;
      for (BodyTokens* user : mentionedIn[name])
        if (!std::exchange(user->*flag, true)) work.push_back(user);
    }
  };
  llvm::DenseSet<const clang::IdentifierInfo*> effectful;
  spread(&BodyTokens::launches, launching_);
  spread(&BodyTokens::effectful, effectful);
}

} // namespace warplint::extract
