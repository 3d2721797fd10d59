// Boost's shared pointer, as the standard one.
#pragma once
#include <memory>
namespace boost { using std::make_shared; using std::shared_ptr; using std::weak_ptr; }
