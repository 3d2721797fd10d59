// Included ahead of every file in the build that runs a refused launch in pieces. In its sources, each use of
// threadIdx.x and its kind has been wrapped in warplint_position(). pieces.h sets the variable.
#pragma once
#ifdef __CUDACC__

// Whether a piece runs, whether it is part of a block, and then three numbers for each of: the offset of threadIdx,
// that of blockIdx, blockDim and gridDim.
#ifdef __CUDACC_RDC__
inline
#endif
    __device__ unsigned warplint_piece[14];

template <class T> __host__ __device__ inline T warplint_position(int which, T real) {
#ifdef __CUDA_ARCH__
  if (warplint_piece[0] != 0) return (which < 6 ? real : 0) + warplint_piece[2 + which];
#endif
  return real;
}

// Threads that wait for each other cannot run one after the other.
__device__ inline void warplint_needs_whole_block() {
  if (warplint_piece[1] != 0) __trap();
}
#define __syncthreads() (warplint_needs_whole_block(), __syncthreads())

#endif
