#include "frontend/frontend.h"

#include "extract/extract.h"
#include "frontend/parse.h"

namespace warplint::frontend {

ir::Unit buildUnit(const ParseRequest& request, const Overlay& overlay, const std::string& headerCache,
                   bool keepsPreamble) {
  const Ladder ladder(request);
  return climb({request, overlay, headerCache, ladder, extract::lowerUnit, keepsPreamble});
}

} // namespace warplint::frontend
