// CUB's device-wide algorithms and its block and warp collectives.
#pragma once
#include <cuda_fp16.h>
#include <iterator>
#include <limits>
#include "libcudacxx.h"
#define CUB_VERSION (__WARPLINT_CUDA_MAJOR >= 13 ? 300000 : 200800)
#define CUB_MAJOR_VERSION (CUB_VERSION / 100000)
#define CUB_PTX_WARP_THREADS 32
#define CubDebug(error) cub::Debug((cudaError_t)(error), __FILE__, __LINE__)
#define CubDebugExit(error) if (CubDebug(error)) { exit(1); }

namespace cub {
cudaError_t Debug(cudaError_t error, const char* file, int line);
struct NullType {};
template <class K, class V> struct KeyValuePair {
  K key; V value;
  KeyValuePair() = default;
  KeyValuePair(const K&, const V&);
};
template <class T> struct DoubleBuffer {
  T* d_buffers[2]; int selector;
  DoubleBuffer(T* = nullptr, T* = nullptr);
  T *Current(), *Alternate();
};
template <class T> struct Traits { static T Max(), Lowest(); };
template <class T> struct FpLimits : Traits<T> {};
struct CachingDeviceAllocator {
  template <class... A> CachingDeviceAllocator(A...);
  cudaError_t DeviceAllocate(...), DeviceFree(...), FreeAllCached();
};
#define __WL_CUB_OPERATION(name) struct name { template <class A, class B> A operator()(const A&, const B&) const; };
__WL_EACH(__WL_CUB_OPERATION, Sum, Min, Max, ArgMin, ArgMax, Difference, Equality, Inequality)
#define __WL_CUB_ITERATOR(name) template <class T, class... More> struct name { \
  template <class... A> name(A...); T operator[](long) const, operator*() const; name operator+(long) const; };
__WL_EACH(__WL_CUB_ITERATOR, CountingInputIterator, ConstantInputIterator, TransformInputIterator)
unsigned LaneId(), WarpId();

#define __WL_CUB_CALL(name) template <class... A> static cudaError_t name(A&&...);
#define __WL_CUB_DEVICE(name, ...) struct Device##name { __WL_EACH(__WL_CUB_CALL, __VA_ARGS__) };
#define __WL_CUB_SORT(name) __WL_CUB_DEVICE(name, SortKeys, SortKeysDescending, SortPairs, SortPairsDescending, \
  StableSortKeys, StableSortPairs)
__WL_CUB_SORT(RadixSort) __WL_CUB_SORT(SegmentedRadixSort) __WL_CUB_SORT(SegmentedSort) __WL_CUB_SORT(MergeSort)
__WL_CUB_DEVICE(Reduce, Reduce, Sum, Min, Max, ArgMin, ArgMax, ReduceByKey, TransformReduce)
__WL_CUB_DEVICE(SegmentedReduce, Reduce, Sum, Min, Max, ArgMin, ArgMax)
__WL_CUB_DEVICE(Scan, ExclusiveSum, InclusiveSum, ExclusiveScan, InclusiveScan, ExclusiveSumByKey, InclusiveSumByKey,
  ExclusiveScanByKey, InclusiveScanByKey)
__WL_CUB_DEVICE(Select, Flagged, If, Unique, UniqueByKey) __WL_CUB_DEVICE(Partition, Flagged, If)
__WL_CUB_DEVICE(RunLengthEncode, Encode, NonTrivialRuns) __WL_CUB_DEVICE(Histogram, HistogramEven, HistogramRange)

enum BlockReduceAlgorithm { BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY, BLOCK_REDUCE_RAKING, BLOCK_REDUCE_WARP_REDUCTIONS };
enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };
enum BlockLoadAlgorithm { BLOCK_LOAD_DIRECT, BLOCK_LOAD_STRIPED, BLOCK_LOAD_VECTORIZE, BLOCK_LOAD_TRANSPOSE,
  BLOCK_LOAD_WARP_TRANSPOSE };
enum BlockStoreAlgorithm { BLOCK_STORE_DIRECT, BLOCK_STORE_STRIPED, BLOCK_STORE_VECTORIZE, BLOCK_STORE_TRANSPOSE,
  BLOCK_STORE_WARP_TRANSPOSE };

// The real size of TempStorage is not known here. One byte never overstates a kernel's shared memory.
#define __WL_CUB_STEP(name) template <class... A> void name(A&&...);
#define __WL_CUB_RESULT(name) template <class... A> T name(A&&...);
#define __WL_CUB_COLLECTIVE(name, f, ...) class name { public: \
  struct TempStorage { char __unknown; }; name(); name(TempStorage&); __WL_EACH(f, __VA_ARGS__) };
#define __WL_CUB_SCANS ExclusiveSum, InclusiveSum, ExclusiveScan, InclusiveScan
template <class T, int Threads, int... More> __WL_CUB_COLLECTIVE(BlockReduce, __WL_CUB_RESULT, Sum, Reduce)
template <class T, int... More> __WL_CUB_COLLECTIVE(WarpReduce, __WL_CUB_RESULT, Sum, Reduce, HeadSegmentedSum, TailSegmentedSum)
template <class T, int Threads, int... More> __WL_CUB_COLLECTIVE(BlockScan, __WL_CUB_STEP, __WL_CUB_SCANS)
template <class T, int... More> __WL_CUB_COLLECTIVE(WarpScan, __WL_CUB_STEP, __WL_CUB_SCANS)
template <class T, int Threads, int... More> __WL_CUB_COLLECTIVE(BlockLoad, __WL_CUB_STEP, Load)
template <class T, int Threads, int... More> __WL_CUB_COLLECTIVE(BlockStore, __WL_CUB_STEP, Store)
template <class T, int Threads, int... More> __WL_CUB_COLLECTIVE(BlockExchange, __WL_CUB_STEP, BlockedToStriped, StripedToBlocked)
template <class T, int Threads, int... More> __WL_CUB_COLLECTIVE(BlockDiscontinuity, __WL_CUB_STEP, FlagHeads, FlagTails)
template <class K, int Threads, int Items, class V = NullType, int... More>
__WL_CUB_COLLECTIVE(BlockRadixSort, __WL_CUB_STEP, Sort, SortDescending, SortBlockedToStriped, SortDescendingBlockedToStriped)
}
