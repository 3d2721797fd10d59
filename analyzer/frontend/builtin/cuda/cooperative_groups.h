// Cooperative groups, with their collectives.
#pragma once
#include "device.h"
#define _COOPERATIVE_GROUPS_H_

namespace cooperative_groups {
class thread_group {
public:
  void sync() const;
  unsigned long long size() const, num_threads() const, thread_rank() const;
};

class thread_block : public thread_group {
public:
  struct arrival_token {};
  static void sync(), barrier_wait(arrival_token&&);
  static arrival_token barrier_arrive();
  static unsigned size(), num_threads(), thread_rank();
  static dim3 group_index(), thread_index(), group_dim(), dim_threads();
};

class grid_group : public thread_group {
public:
  using arrival_token = unsigned;
  arrival_token barrier_arrive() const;
  void barrier_wait(arrival_token&&) const;
  bool is_valid() const;
  static unsigned long long size(), num_threads(), thread_rank(), num_blocks(), block_rank(), num_clusters(), cluster_rank();
  static dim3 group_dim(), dim_blocks(), dim_threads(), block_index(), thread_index(), dim_clusters(), cluster_index();
};

class multi_grid_group : public thread_group {
public:
  bool is_valid() const;
  unsigned num_grids() const, grid_rank() const;
};

class cluster_group : public thread_group {
public:
  struct arrival_token {};
  static void sync(), barrier_wait(arrival_token&& = {});
  static arrival_token barrier_arrive();
  static unsigned size(), num_threads(), thread_rank(), num_blocks(), block_rank(), query_shared_rank(const void*);
  static dim3 dim_blocks(), dim_threads(), block_index(), thread_index();
  template <class T> static T* map_shared_rank(T* address, int rank);
};

class coalesced_group : public thread_group {
public:
  unsigned size() const, num_threads() const, thread_rank() const, meta_group_rank() const, meta_group_size() const;
  unsigned ballot(int predicate) const;
  int any(int predicate) const, all(int predicate) const;
  template <class T> T shfl(T value, unsigned rank) const;
  template <class T> T shfl_up(T value, int delta) const;
  template <class T> T shfl_down(T value, int delta) const;
  template <class T> unsigned match_any(T value) const;
  template <class T> unsigned match_all(T value, int& predicate) const;
};

template <unsigned Size, class Parent = void> class thread_block_tile : public coalesced_group {
public:
  template <class Other> thread_block_tile(const thread_block_tile<Size, Other>&);
  static constexpr unsigned size() { return Size; }
  static constexpr unsigned num_threads() { return Size; }
  template <class T> T shfl_xor(T value, unsigned mask) const;
};

template <unsigned MaxBlockSize = 1024> struct block_tile_memory { char __scratch; };

thread_block this_thread_block();
template <unsigned N> thread_block this_thread_block(block_tile_memory<N>&);
grid_group this_grid();
multi_grid_group this_multi_grid();
cluster_group this_cluster();
thread_block_tile<1> this_thread();
coalesced_group coalesced_threads();
template <unsigned Size, class Parent> thread_block_tile<Size, Parent> tiled_partition(const Parent&);
thread_group tiled_partition(const thread_group&, unsigned size);
coalesced_group tiled_partition(const coalesced_group&, unsigned size), binary_partition(const coalesced_group&, bool);
template <class Label> coalesced_group labeled_partition(const coalesced_group&, Label);

template <class Group> void sync(const Group&);
template <class Group> void synchronize(const Group&);
template <class Group> void wait(const Group&);
template <unsigned Stage, class Group> void wait_prior(const Group&);
template <class Group> unsigned thread_rank(const Group&);
template <class Group> unsigned group_size(const Group&);
template <class Group, class... A> void memcpy_async(const Group&, A&&...);
template <class Group, class F, class... A> void invoke_one(const Group&, F&&, A&&...);
#define __WL_COLLECTIVE(name) template <class Group, class T, class... Op> T name(const Group&, T value, Op...);
__WL_EACH(__WL_COLLECTIVE, reduce, inclusive_scan, exclusive_scan)
#define __WL_GROUP_OPERATION(name) template <class T> struct name { T operator()(T, T) const; };
__WL_EACH(__WL_GROUP_OPERATION, plus, less, greater, bit_and, bit_or, bit_xor)
}
