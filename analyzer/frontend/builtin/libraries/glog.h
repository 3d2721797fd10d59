// The checks and logging of glog, which PyTorch imitates. A failed check ends the program.
#pragma once
#ifndef CHECK_NOTNULL
#include <iostream>
#include <sstream>
#include <string>

namespace google {
void InitGoogleLogging(const char*), InstallFailureSignalHandler();
struct __Log { template <class T> __Log operator<<(const T&) const; __Log operator<<(std::ostream& (*)(std::ostream&)) const; };
}
// What follows a fatal macro is its message, which is never reached.
#define __WL_FATAL if (true) __builtin_abort(); else ::google::__Log()
#define __WL_LOG_INFO ::google::__Log()
#define __WL_LOG_WARNING ::google::__Log()
#define __WL_LOG_ERROR ::google::__Log()
#define __WL_LOG_FATAL __WL_FATAL
#define LOG(severity) __WL_LOG_##severity
#define LOG_IF(severity, condition) if (!(condition)) {} else __WL_LOG_##severity
#define LOG_EVERY_N(severity, n) __WL_LOG_##severity
#define LOG_FIRST_N(severity, n) __WL_LOG_##severity
#define VLOG(level) ::google::__Log()
#define DLOG(severity) ::google::__Log()
#define __WL_CHECK(condition) if (condition) {} else __WL_FATAL
#define CHECK(condition) __WL_CHECK(condition)
#define CHECK_EQ(a, b) __WL_CHECK((a) == (b))
#define CHECK_NE(a, b) __WL_CHECK((a) != (b))
#define CHECK_LT(a, b) __WL_CHECK((a) < (b))
#define CHECK_LE(a, b) __WL_CHECK((a) <= (b))
#define CHECK_GT(a, b) __WL_CHECK((a) > (b))
#define CHECK_GE(a, b) __WL_CHECK((a) >= (b))
#define CHECK_NOTNULL(pointer) (pointer)
#ifdef NDEBUG
#define DCHECK(condition) while (false) ::google::__Log()
#else
#define DCHECK(condition) __WL_CHECK(condition)
#endif
#define DCHECK_EQ(a, b) DCHECK((a) == (b))
#define DCHECK_NE(a, b) DCHECK((a) != (b))
#define DCHECK_LT(a, b) DCHECK((a) < (b))
#define DCHECK_LE(a, b) DCHECK((a) <= (b))
#define DCHECK_GT(a, b) DCHECK((a) > (b))
#define DCHECK_GE(a, b) DCHECK((a) >= (b))
#endif
