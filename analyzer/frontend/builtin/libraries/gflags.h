// The flags of gflags, as variables whose values come from outside.
#pragma once
#include <cstdint>
#include <string>
#define GFLAGS_GFLAGS_H_
namespace gflags { unsigned ParseCommandLineFlags(int*, char***, bool); void SetUsageMessage(const std::string&); }
namespace google { using namespace gflags; }
#define DECLARE_bool(name) extern bool FLAGS_##name
#define DECLARE_int32(name) extern int32_t FLAGS_##name
#define DECLARE_uint32(name) extern uint32_t FLAGS_##name
#define DECLARE_int64(name) extern int64_t FLAGS_##name
#define DECLARE_uint64(name) extern uint64_t FLAGS_##name
#define DECLARE_double(name) extern double FLAGS_##name
#define DECLARE_string(name) extern std::string FLAGS_##name
#define DEFINE_bool(name, ...) DECLARE_bool(name)
#define DEFINE_int32(name, ...) DECLARE_int32(name)
#define DEFINE_uint32(name, ...) DECLARE_uint32(name)
#define DEFINE_int64(name, ...) DECLARE_int64(name)
#define DEFINE_uint64(name, ...) DECLARE_uint64(name)
#define DEFINE_double(name, ...) DECLARE_double(name)
#define DEFINE_string(name, ...) DECLARE_string(name)
