// Warp matrix operations.
#pragma once
#include "small_floats.h"

namespace nvcuda { namespace wmma {
struct row_major; struct col_major; struct matrix_a; struct matrix_b; struct accumulator;
enum layout_t { mem_row_major, mem_col_major };
namespace precision { struct tf32; }
namespace experimental {
namespace precision { struct u4; struct s4; struct b1; }
enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
}

template <class T> struct __storage { using type = T; };
template <> struct __storage<precision::tf32> { using type = float; };
template <> struct __storage<experimental::precision::u4> { using type = unsigned; };
template <> struct __storage<experimental::precision::s4> { using type = int; };
template <> struct __storage<experimental::precision::b1> { using type = unsigned; };

template <class Use, int M, int N, int K, class T, class Layout = void> struct fragment {
  using element_type = typename __storage<T>::type;
  enum { num_elements = __is_same(Use, accumulator) ? M * N / 32 : 16, num_storage_elements = num_elements };
  element_type x[num_elements];
};

template <class F, class T> void fill_fragment(F& fragment, const T& value);
template <class F, class T, class... Layout> void load_matrix_sync(F& fragment, const T* from, unsigned stride, Layout...);
template <class T, class F> void store_matrix_sync(T* to, const F& fragment, unsigned stride, layout_t);
template <class D, class... A> void mma_sync(D& result, const A&...);
template <class D, class... A> void bmma_sync(D& result, const A&...);
float __float_to_tf32(float);
} }
