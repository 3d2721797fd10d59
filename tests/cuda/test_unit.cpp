#include "cuda/test_unit.h"

#include "frontend/frontend.h"
#include "support/temp_project.h"

#include <stdexcept>

namespace warplint::test {

TestUnit::TestUnit(const std::string& code) {
  const TempProject project{{"a.cu", code}};
  unit_ = std::make_shared<const ir::Unit>(
      frontend::buildUnit({.file = project.path("a.cu"), .root = project.root()}, {}, sharedCache()));
  program_.add(unit_);
  program_.spreadEffects();
}

cuda::FunctionRef TestUnit::function(const std::string& name) const {
  for (std::uint32_t index = 0; index < unit_->functions.size(); ++index)
    if (const cuda::FunctionRef each{unit_.get(), index}; each->name == name && each.hasBody()) return each;
  throw std::runtime_error("no function " + name);
}

std::unique_ptr<cuda::HostView> TestUnit::run(const std::string& name) const {
  return cuda::runHost(program_, settings_, {function(name), cuda::RunMode::Own, unit_.get()});
}

int TestUnit::forEachLaunch(const std::string& name, const std::function<void(cuda::LaunchView&)>& action) const {
  int views = 0;
  cuda::forEachLaunch(
      *run(name), [](cuda::SiteRef) { return true; },
      [&](cuda::LaunchView& launch) {
        ++views;
        action(launch);
      });
  return views;
}

} // namespace warplint::test
