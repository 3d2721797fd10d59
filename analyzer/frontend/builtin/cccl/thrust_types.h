// Thrust's containers, pointers, iterators, function objects and random numbers.
#pragma once
#include <cuda_runtime.h>
#include <algorithm>
#include <functional>
#include <iostream>
#include <iterator>
#include <limits>
#include <memory>
#include <stdexcept>
#include <string>
#include <tuple>
#include <vector>
#include "../cuda/notation.h"
#define THRUST_VERSION (__WARPLINT_CUDA_MAJOR >= 13 ? 300000 : 200800)
#define THRUST_MAJOR_VERSION (THRUST_VERSION / 100000)
#define THRUST_MINOR_VERSION (THRUST_VERSION / 100 % 1000)

namespace thrust {
using std::get; using std::make_pair; using std::make_tuple; using std::pair; using std::tie; using std::tuple;
using std::tuple_element; using std::tuple_size; using std::swap; using std::min; using std::max;
using std::advance; using std::distance; using std::next; using std::prev; using std::iterator_traits;
using std::reverse_iterator; using std::make_reverse_iterator;

struct use_default {};
struct system_error : std::runtime_error { template <class... A> system_error(A...); };
namespace system { using thrust::system_error; }

struct any_system_tag { template <class System> operator System() const; };
struct host_system_tag {};
struct device_system_tag {};
struct __policy {};
template <class Derived> struct execution_policy : __policy {};
template <class Derived> struct device_execution_policy : execution_policy<Derived> {};
#define __WL_POLICY(name) struct name : __policy { \
  name on(cudaStream_t stream) const; template <class Allocator> name operator()(Allocator&&) const; };
namespace detail { __WL_POLICY(seq_t) __WL_POLICY(host_t) }
namespace cuda_cub { __WL_POLICY(par_t) __WL_POLICY(par_nosync_t) extern const par_t par; extern const par_nosync_t par_nosync; }
namespace cuda { using cuda_cub::par; using cuda_cub::par_nosync; }
extern const detail::seq_t seq;
extern const detail::host_t host;
extern const cuda_cub::par_t device;

template <class Self, class T, class Reference = T&> struct __iterator {
  using __system = device_system_tag;
  using value_type = typename std::remove_cv<T>::type;
  using reference = Reference;
  using pointer = T*;
  using difference_type = std::ptrdiff_t;
  using iterator_category = std::random_access_iterator_tag;
  Reference operator*() const, operator[](difference_type) const;
  Self operator+(difference_type) const, operator-(difference_type) const, operator++(int), operator--(int);
  Self &operator++(), &operator--(), &operator+=(difference_type), &operator-=(difference_type);
  difference_type operator-(const Self&) const;
  bool operator==(const Self&) const, operator!=(const Self&) const, operator<(const Self&) const;
};

// Taking the address of an element gives a device pointer, not a raw one.
template <class T> struct device_ptr;
template <class T> struct device_reference {
  operator typename std::remove_cv<T>::type() const;
  device_ptr<T> operator&() const;
  const device_reference& operator=(const T&) const;
  template <class U> const device_reference& operator=(const device_reference<U>&) const;
  device_reference &operator+=(const T&), &operator-=(const T&), &operator*=(const T&), &operator++(), &operator--();
};
template <> struct device_ptr<void> {
  device_ptr(void* = nullptr);
  template <class U> device_ptr(const device_ptr<U>&);
  void* get() const;
};
template <class T> struct device_ptr : __iterator<device_ptr<T>, T, device_reference<T>> {
  device_ptr(decltype(nullptr) = nullptr);
  template <class U> explicit device_ptr(U*);
  template <class U> device_ptr(const device_ptr<U>&);
  explicit operator bool() const;
  T *get() const, *operator->() const;
  device_ptr base() const;
};
template <class T> device_ptr<T> device_pointer_cast(T*);
template <class T> device_ptr<T> device_pointer_cast(device_ptr<T>);
template <class T> T* raw_pointer_cast(T*);
template <class T> T* raw_pointer_cast(device_ptr<T>);
template <class T> T& raw_reference_cast(device_reference<T>);
template <class T = void> device_ptr<T> device_malloc(size_t);
void device_free(device_ptr<void>);
template <class T> struct device_allocator { using value_type = T; using pointer = device_ptr<T>; using size_type = size_t; };
template <class T> struct device_malloc_allocator : device_allocator<T> {};

namespace detail {
// The allocator's pointer tells on which side the items are.
template <class T, class Allocator, class = void> struct __items {
  using pointer = T*; using const_pointer = const T*; using reference = T&; using const_reference = const T&;
};
template <class T, class Allocator>
struct __items<T, Allocator, typename std::enable_if<__is_class(typename Allocator::pointer)>::type> {
  using pointer = device_ptr<T>; using const_pointer = device_ptr<const T>;
  using reference = device_reference<T>; using const_reference = device_reference<const T>;
};
}
#define __WL_THRUST_VECTOR(name, Default, ...) \
  template <class T, class Allocator = Default> class name { \
  public: \
    using value_type = T; using size_type = size_t; using difference_type = std::ptrdiff_t; using allocator_type = Allocator; \
    using pointer = typename __VA_ARGS__::pointer; using const_pointer = typename __VA_ARGS__::const_pointer; \
    using iterator = pointer; using const_iterator = const_pointer; \
    using reference = typename __VA_ARGS__::reference; using const_reference = typename __VA_ARGS__::const_reference; \
    name(); ~name(); name(const name&); name(std::initializer_list<T>); \
    explicit name(size_t count); name(size_t count, const T& value); \
    template <class Other, class = typename Other::value_type> name(const Other&); \
    template <class It, class = decltype(*std::declval<It>())> name(It first, It last); \
    name& operator=(const name&); \
    size_t size() const, capacity() const; bool empty() const, operator==(const name&) const; \
    pointer data(), begin(), end(); \
    const_pointer data() const, begin() const, end() const, cbegin() const, cend() const; \
    std::reverse_iterator<pointer> rbegin(), rend(); \
    reference operator[](size_t); reference front(); reference back(); \
    const_reference operator[](size_t) const; const_reference front() const; const_reference back() const; \
    void resize(size_t), resize(size_t, const T&), reserve(size_t), clear(), shrink_to_fit(), push_back(const T&), \
      pop_back(), swap(name&); \
    template <class... A> void assign(A...); \
    template <class... A> pointer insert(A...); \
    template <class... A> pointer erase(A...); \
  protected: \
    struct { void allocate(size_t), deallocate(); } m_storage; size_t m_size; \
  };
template <class T> struct __universal : detail::__items<T, device_allocator<T>> { using reference = T&; using const_reference = const T&; };
__WL_THRUST_VECTOR(host_vector, void, detail::__items<T, void>)
__WL_THRUST_VECTOR(universal_vector, void, __universal<T>)
__WL_THRUST_VECTOR(device_vector, device_allocator<T>, detail::__items<T, device_allocator<T>>)
namespace detail { __WL_THRUST_VECTOR(vector_base, void, __items<T, Allocator>) }

template <class It> using __value = typename std::iterator_traits<It>::value_type;
template <class It> struct iterator_value { using type = __value<It>; };
template <class It> struct iterator_reference { using type = typename std::iterator_traits<It>::reference; };
template <class It> struct iterator_pointer { using type = typename std::iterator_traits<It>::pointer; };
template <class It, class = void> struct iterator_system { using type = host_system_tag; };
template <class It> struct iterator_system<It, decltype(void(typename It::__system()))> { using type = typename It::__system; };
template <class It> struct iterator_difference { using type = std::ptrdiff_t; };
template <class T, class... More> struct counting_iterator : __iterator<counting_iterator<T, More...>, T, T> {
  counting_iterator(T = T());
};
template <class T, class... More> struct constant_iterator : __iterator<constant_iterator<T, More...>, T, T> {
  constant_iterator(T = T());
};
template <class = use_default> struct discard_iterator : __iterator<discard_iterator<>, char> { discard_iterator(size_t = 0); };
template <class F, class It> using __result = typename std::decay<decltype(std::declval<F&>()(std::declval<__value<It>&>()))>::type;
template <class F, class It, class... More>
struct transform_iterator : __iterator<transform_iterator<F, It, More...>, __result<F, It>, __result<F, It>> {
  transform_iterator(It, F);
};
template <class F, class It> struct transform_output_iterator : __iterator<transform_output_iterator<F, It>, __value<It>> {
  transform_output_iterator(It, F);
};
template <class It, class Index> struct permutation_iterator : __iterator<permutation_iterator<It, Index>, __value<It>> {
  permutation_iterator(It, Index);
};
template <class Tuple> struct zip_iterator;
template <class... It> struct zip_iterator<tuple<It...>> : __iterator<zip_iterator<tuple<It...>>, tuple<__value<It>...>> {
  zip_iterator(tuple<It...> = {});
  tuple<It...> get_iterator_tuple() const;
};
template <class T> counting_iterator<T> make_counting_iterator(T);
template <class T> constant_iterator<T> make_constant_iterator(T);
discard_iterator<> make_discard_iterator(size_t = 0);
template <class F, class It> transform_iterator<F, It> make_transform_iterator(It, F);
template <class F, class It> transform_output_iterator<F, It> make_transform_output_iterator(It, F);
template <class It, class Index> permutation_iterator<It, Index> make_permutation_iterator(It, Index);
template <class... It> zip_iterator<tuple<It...>> make_zip_iterator(tuple<It...>);
template <class... It> zip_iterator<tuple<It...>> make_zip_iterator(It...);

using std::plus; using std::minus; using std::multiplies; using std::divides; using std::modulus; using std::negate;
using std::less; using std::greater; using std::less_equal; using std::greater_equal; using std::equal_to;
using std::not_equal_to; using std::logical_and; using std::logical_or; using std::logical_not; using std::bit_and;
using std::bit_or; using std::bit_xor;
#define __WL_FUNCTOR(name) template <class T = void> struct name { template <class A, class... B> A operator()(A, B...) const; };
__WL_EACH(__WL_FUNCTOR, minimum, maximum, identity, square)
template <class A, class R> struct unary_function { using argument_type = A; using result_type = R; };
template <class A, class B, class R> struct binary_function { using result_type = R; };

template <class T> struct alignas(2 * sizeof(T)) complex {
  using value_type = T;
  complex() = default;
  complex(T real, T imaginary = T());
  T real() const, imag() const;
  void real(T), imag(T);
  complex operator-() const, &operator+=(complex), &operator-=(complex), &operator*=(complex), &operator/=(complex);
  friend complex operator+(complex a, complex) { return a; }
  friend complex operator-(complex a, complex) { return a; }
  friend complex operator*(complex a, complex) { return a; }
  friend complex operator/(complex a, complex) { return a; }
  T __parts[2];
};
template <class T> T abs(complex<T>);
template <class T> T norm(complex<T>);
template <class T> complex<T> conj(complex<T>);
template <class T> complex<T> exp(complex<T>);

inline namespace random {
struct minstd_rand {
  using result_type = unsigned;
  explicit minstd_rand(unsigned seed = 1);
  unsigned operator()();
  void seed(unsigned = 1), discard(unsigned long long);
};
using default_random_engine = minstd_rand;
#define __WL_DISTRIBUTION(name, Default) template <class T = Default> struct name { \
  explicit name(T = T(), T = T()); template <class Engine> T operator()(Engine&); };
__WL_DISTRIBUTION(uniform_int_distribution, int) __WL_DISTRIBUTION(uniform_real_distribution, double)
__WL_DISTRIBUTION(normal_distribution, double)
}
}
