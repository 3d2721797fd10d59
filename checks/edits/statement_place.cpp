#include "checks/edits/statement_place.h"

namespace warplint::checks {
namespace {

std::size_t openerOf(Words code, std::size_t close) { return close - static_cast<std::size_t>(-code[close].partner); }

/// What stands between the last declaration or statement and this bracket.
Words headOf(Words code, std::size_t bracket) {
  std::size_t begin = bracket;
  // The braces of `member{value} {` and `member{value}, ` do not end a constructor's head.
  const auto initializes = [&](std::size_t at) {
    return code[at] == "}" && (at + 1 == bracket || code[at + 1] == ",");
  };
  while (begin > 0 && (!isOneOf(code[begin - 1].text, {";", "{", "}", "("}) || initializes(begin - 1)))
    begin = code[begin - 1].partner < 0 ? openerOf(code, begin - 1) : begin - 1;
  return code.subspan(begin, bracket - begin);
}

/// From the `]` of its captures on; empty if the brace opens no lambda.
Words lambdaHead(Words code, std::size_t brace) {
  std::size_t at = brace;
  while (at > 0 && (code[at - 1].isName || isOneOf(code[at - 1].text, {")", "->", "::", "<", ">", "*", "&"})))
    at = code[at - 1].partner < 0 ? openerOf(code, at - 1) : at - 1;
  if (textAt(code, at - 1) != "]" || textAt(code, at - 2) == "]") return {};
  return code.subspan(at - 1, brace - at + 1);
}

bool opensScope(Words head) {
  const std::size_t from = textAt(head, 0) == "template" ? findOutside(head, ">") : 0;
  const bool declares = std::ranges::any_of(head.subspan(from), [](const Word& word) {
    return isOneOf(word.text, {"namespace", "class", "struct", "union", "extern"});
  });
  const bool ofFunction = !head.empty() && isOneOf(head.back().text, {")", "const", "noexcept", "override"});
  return declares && !ofFunction && !mentions(head, "->");
}

bool isStatusType(std::string_view name) {
  return isOneOf(name, {"cudaError_t", "cudaError", "hipError_t", "gpuError_t"});
}

bool neverThrows(Words head) {
  const std::size_t at = findOutside(head, "noexcept");
  return (at < head.size() && textAt(head, at + 2) != "false") || findOutside(head, "throw") < head.size();
}

bool isParallelMacro(const VisibleText& text, Words code, std::size_t index) {
  const auto pragma = [](const Word& word) { return word.text.starts_with("\"omp") || word == "omp"; };
  if (code[index] == "_Pragma") return std::ranges::any_of(inside(code, index + 1), pragma);
  const bool shouts = code[index].isName && code[index].text.find("OMP") != std::string_view::npos;
  return shouts && std::ranges::any_of(text.find(code[index].text), [&](const VisibleText::Found& each) {
           return mentions(each.definition->body, "_Pragma") || std::ranges::any_of(each.definition->body, pragma);
         });
}

} // namespace

void StatementPlace::enterFunction(Words head) {
  std::size_t open = findOutside(head, "(");
  const Words before = head.first(open);
  inDestructor = mentions(before, "~");
  mayThrow = !inDestructor && !neverThrows(head);
  onDevice = mentions(head, "__device__") || mentions(head, "__global__");
  exportsToC |= mentions(before, "\"C\"");
  const auto type = std::ranges::find_if(before, isStatusType, &Word::text);
  const std::size_t after = static_cast<std::size_t>(type - before.begin()) + 1;
  returnsStatus = (after < before.size() && before[after].isName) ||
                  (head.size() > 2 && head[head.size() - 2] == "->" && isStatusType(head.back().text));
}

StatementPlace::StatementPlace(const VisibleText& text, std::uint32_t offset) : offset(offset) {
  const Words code = text.own().code;
  const std::size_t own = text.own().wordAt(offset);
  std::vector<std::size_t> around;
  if (textAt(code, own) == "}") around.push_back(openerOf(code, own));
  for (std::size_t at = around.empty() ? own : around.back(); at < code.size() && code[at].parent != 0;)
    around.push_back(at -= code[at].parent);

  bool inScope = true;
  for (auto bracket = around.rbegin(); bracket != around.rend(); ++bracket) {
    const Words head = headOf(code, *bracket);
    const Words lambda = code[*bracket] == "{" ? lambdaHead(code, *bracket) : Words{};
    if (code[*bracket] != "{" || !lambda.empty()) {
      returnsStatus = lambda.size() > 2 && isStatusType(lambda.back().text);
      mayThrow &= !neverThrows(lambda);
      onDevice |= mentions(lambda, "__device__");
    } else if (opensScope(head)) {
      exportsToC |= mentions(head, "\"C\"");
      inScope = true;
      continue;
    } else if (inScope) {
      enterFunction(head);
    } else {
      continue;
    }
    if (function.empty()) function = inside(code, *bracket);
    inScope = false;
    body = *bracket;
  }

  std::vector<std::size_t> regions = text.own().parallelStatements;
  const std::size_t first = function.empty() ? own : static_cast<std::size_t>(function.data() - code.data());
  for (std::size_t at = first; at < own; ++at)
    if (isParallelMacro(text, code, at)) regions.push_back(textAt(code, at + 1) == "(" ? skip(code, at + 1) : at + 1);
  for (const std::size_t region : regions)
    if (first <= region && region <= own && own < endOfStatement(code, region)) {
      mayThrow = false;
      mayReturn &= region <= body;
    }
  returnsStatus &= mayReturn;
}

} // namespace warplint::checks
