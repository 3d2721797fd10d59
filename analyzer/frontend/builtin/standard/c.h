// The most used part of the C and POSIX libraries, for machines without their headers.
#pragma once
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include "../cuda/notation.h"

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 2147483647
#define EOF (-1)
#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2
#define CLOCKS_PER_SEC 1000000L
#define CLOCK_REALTIME 0
#define CLOCK_MONOTONIC 1
#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#define HUGE_VAL __builtin_huge_val()
#define HUGE_VALF __builtin_huge_valf()
#define M_PI 3.141592653589793
#define M_E 2.718281828459045
#define M_SQRT2 1.4142135623730951
#define M_SQRT1_2 (M_SQRT2 / 2)
#define M_LN2 0.6931471805599453
#define PRId32 "d"
#define PRIu32 "u"
#define PRIx32 "x"
#define PRId64 __INT64_FMTd__
#define PRIi64 __INT64_FMTi__
#define PRIu64 __UINT64_FMTu__
#define PRIx64 __UINT64_FMTx__

typedef long ssize_t, off_t, time_t, clock_t;
typedef unsigned short ushort;
typedef unsigned uint;
typedef unsigned long ulong, pthread_t;
typedef struct _IO_FILE FILE;
struct timeval { time_t tv_sec; long tv_usec; };
struct timespec { time_t tv_sec; long tv_nsec; };

__WL_C_BEGIN
extern FILE *stdin, *stdout, *stderr;
extern int errno;
int printf(const char*, ...), fprintf(FILE*, const char*, ...), sprintf(char*, const char*, ...),
  snprintf(char*, size_t, const char*, ...), vprintf(const char*, va_list), vfprintf(FILE*, const char*, va_list),
  vsnprintf(char*, size_t, const char*, va_list), scanf(const char*, ...), fscanf(FILE*, const char*, ...),
  sscanf(const char*, const char*, ...), puts(const char*), fputs(const char*, FILE*), putchar(int), fputc(int, FILE*),
  getchar(void), fgetc(FILE*), fflush(FILE*), fclose(FILE*), feof(FILE*), ferror(FILE*), fseek(FILE*, long, int);
FILE* fopen(const char*, const char*);
size_t fread(void*, size_t, size_t, FILE*), fwrite(const void*, size_t, size_t, FILE*), strlen(const char*);
long ftell(FILE*), atol(const char*), strtol(const char*, char**, int), labs(long), random(void);
long long atoll(const char*), strtoll(const char*, char**, int), llabs(long long);
unsigned long strtoul(const char*, char**, int);
unsigned long long strtoull(const char*, char**, int);
double atof(const char*), strtod(const char*, char**), drand48(void), difftime(time_t, time_t);
void *malloc(size_t), *calloc(size_t, size_t), *realloc(void*, size_t), *aligned_alloc(size_t, size_t), free(void*),
  *memcpy(void*, const void*, size_t), *memmove(void*, const void*, size_t), *memset(void*, int, size_t), srand(unsigned),
  srand48(long), perror(const char*), rewind(FILE*), qsort(void*, size_t, size_t, int (*)(const void*, const void*));
__attribute__((noreturn)) void exit(int), _Exit(int), _exit(int), abort(void);
int atoi(const char*), abs(int), rand(void), atexit(void (*)(void)), system(const char*), posix_memalign(void**, size_t, size_t),
  memcmp(const void*, const void*, size_t), strcmp(const char*, const char*), strncmp(const char*, const char*, size_t),
  strcasecmp(const char*, const char*), strncasecmp(const char*, const char*, size_t), isdigit(int), isalpha(int), isprint(int), remove(const char*), close(int), access(const char*, int),
 
  isspace(int), tolower(int), toupper(int), gettimeofday(struct timeval*, void*), clock_gettime(int, struct timespec*),
  usleep(unsigned), sleep(unsigned), getpid(void), pthread_create __WL_ANY, pthread_join __WL_ANY;
char *getenv(const char*), *fgets(char*, int, FILE*), *strcpy(char*, const char*), *strncpy(char*, const char*, size_t),
  *strcat(char*, const char*), *strchr(const char*, int), *strrchr(const char*, int), *strstr(const char*, const char*),
  *strtok(char*, const char*), *strdup(const char*), *strerror(int);
time_t time(time_t*);
clock_t clock(void);

#define __WL_C_MATH1(name) double name(double); float name##f(float);
#define __WL_C_MATH2(name) double name(double, double); float name##f(float, float);
#define __WL_MATH1_NAMES(f) __WL_EACH(f, sin, cos, tan, asin, acos, atan, sinh, cosh, tanh, erf, erfc, lgamma) \
  __WL_EACH(f, exp, exp2, expm1, log, log2, log10, log1p, sqrt, cbrt, fabs) __WL_EACH(f, ceil, floor, round, trunc, rint, nearbyint)
#define __WL_MATH2_NAMES(f) __WL_EACH(f, pow, fmin, fmax, fmod, atan2, hypot, copysign, remainder, nextafter)
__WL_MATH1_NAMES(__WL_C_MATH1) __WL_MATH2_NAMES(__WL_C_MATH2)
double nan(const char*), fma(double, double, double), ldexp(double, int), frexp(double, int*), modf(double, double*);
float fmaf(float, float, float), ldexpf(float, int), frexpf(float, int*), modff(float, float*);
long lround(double), lroundf(float), lrint(double), lrintf(float);
void sincos(double, double*, double*), sincosf(float, float*, float*);
int isnan(double), isinf(double), isfinite(double), signbit(double);
__WL_C_END
