// NVTX.
#ifndef NVTX_VERSION
#define NVTX_VERSION 3
#include <stdint.h>
#include "../cuda/notation.h"
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st* nvtxDomainHandle_t;
enum { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB };
enum { NVTX_MESSAGE_UNKNOWN, NVTX_MESSAGE_TYPE_ASCII };
typedef struct { uint16_t version, size; uint32_t category; int32_t colorType; uint32_t color; int32_t messageType;
  union { const char* ascii; } message; } nvtxEventAttributes_t;

__WL_C_BEGIN
int nvtxRangePushA __WL_ANY, nvtxRangePushEx __WL_ANY, nvtxRangePop(void), nvtxDomainRangePushEx __WL_ANY, nvtxDomainRangePop __WL_ANY;
nvtxRangeId_t nvtxRangeStartA __WL_ANY, nvtxRangeStartEx __WL_ANY;
nvtxDomainHandle_t nvtxDomainCreateA __WL_ANY;
void nvtxRangeEnd __WL_ANY, nvtxMarkA __WL_ANY, nvtxMarkEx __WL_ANY, nvtxNameOsThreadA __WL_ANY, nvtxNameCudaStreamA __WL_ANY,
  nvtxNameCudaEventA __WL_ANY, nvtxNameCudaDeviceA __WL_ANY, nvtxDomainDestroy __WL_ANY;
__WL_C_END
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxMark nvtxMarkA
#define nvtxNameOsThread nvtxNameOsThreadA

#ifdef __cplusplus
namespace nvtx3 {
template <class Domain = void> struct scoped_range_in { template <class... A> explicit scoped_range_in(const A&...); };
using scoped_range = scoped_range_in<>;
struct rgb { rgb(int red, int green, int blue); };
template <class... A> void mark(const A&...);
}
#define NVTX3_FUNC_RANGE()
#define NVTX3_FUNC_RANGE_IN(domain)
#endif
#endif
