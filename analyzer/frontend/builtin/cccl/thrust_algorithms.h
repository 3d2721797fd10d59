// Thrust's algorithms. Each takes any arguments, and has the type of the one that its result comes from.
#pragma once
#include "thrust_types.h"

namespace thrust {
// The type of argument N, not counting an execution policy.
template <int N, class... A> using __argument = __type_pack_element<N + __is_base_of(__policy, __type_pack_element<0, A...>), A...>;

#define __WL_ALGORITHM(name, ...) template <class... A> __VA_ARGS__ name(A...);
#define __WL_PROCEDURE(name) __WL_ALGORITHM(name, void)
#define __WL_PREDICATE(name) __WL_ALGORITHM(name, bool)
#define __WL_GIVES_INPUT(name) __WL_ALGORITHM(name, __argument<0, A...>)
#define __WL_GIVES_THIRD(name) __WL_ALGORITHM(name, __argument<2, A...>)
#define __WL_GIVES_FOURTH(name) __WL_ALGORITHM(name, __argument<3, A...>)
#define __WL_GIVES_FIFTH(name) __WL_ALGORITHM(name, __argument<4, A...>)
#define __WL_GIVES_LAST_OUTPUT(name) __WL_ALGORITHM(name, __argument<(sizeof...(A) - __has_policy<A...>::value) - 2, A...>)
#define __WL_GIVES_OUTPUT_PAIR(name) __WL_ALGORITHM(name, pair<__argument<3, A...>, __argument<4, A...>>)
template <class First, class... A> struct __has_policy { enum { value = __is_base_of(__policy, First) }; };

__WL_EACH(__WL_PROCEDURE, sort, stable_sort, sort_by_key, stable_sort_by_key, fill, uninitialized_fill, generate, sequence,
  tabulate, replace, replace_if, reverse)
__WL_EACH(__WL_PROCEDURE, scatter, scatter_if, shuffle, shuffle_copy)
__WL_EACH(__WL_PREDICATE, all_of, any_of, none_of, equal, is_sorted, is_partitioned, binary_search)
__WL_EACH(__WL_GIVES_INPUT, for_each, for_each_n, fill_n, generate_n, find, find_if, find_if_not, min_element, max_element,
  unique, remove, remove_if)
__WL_EACH(__WL_GIVES_INPUT, partition, stable_partition, partition_point, lower_bound, upper_bound, is_sorted_until)
__WL_EACH(__WL_GIVES_THIRD, copy, copy_n, uninitialized_copy, inclusive_scan, exclusive_scan, transform_inclusive_scan,
  transform_exclusive_scan, adjacent_difference, unique_copy, remove_copy, reverse_copy, swap_ranges)
__WL_EACH(__WL_GIVES_FOURTH, gather, inclusive_scan_by_key, exclusive_scan_by_key, transform_reduce, inner_product)
__WL_EACH(__WL_GIVES_FIFTH, merge, set_difference, set_intersection, set_union, gather_if)
__WL_EACH(__WL_GIVES_LAST_OUTPUT, transform, copy_if, remove_copy_if)
__WL_EACH(__WL_GIVES_OUTPUT_PAIR, reduce_by_key, unique_by_key_copy)
__WL_GIVES_THIRD(transform_if)
__WL_ALGORITHM(count, std::ptrdiff_t) __WL_ALGORITHM(count_if, std::ptrdiff_t) __WL_ALGORITHM(unique_count, std::ptrdiff_t)
__WL_ALGORITHM(minmax_element, pair<__argument<0, A...>, __argument<0, A...>>)
__WL_ALGORITHM(equal_range, pair<__argument<0, A...>, __argument<0, A...>>)
__WL_ALGORITHM(unique_by_key, pair<__argument<0, A...>, __argument<2, A...>>)
__WL_ALGORITHM(mismatch, pair<__argument<0, A...>, __argument<2, A...>>)
__WL_GIVES_THIRD(reduce)
__WL_ALGORITHM(reduce, typename std::enable_if<(sizeof...(A) - __has_policy<A...>::value == 2), __value<__argument<0, A...>>>::type)
}
