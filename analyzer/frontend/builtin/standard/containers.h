// The rest of the small C++ library: containers, strings, streams, clocks and threads.
#pragma once
#include "language.h"

namespace std {
struct input_iterator_tag {}; struct forward_iterator_tag {}; struct random_access_iterator_tag {};
template <class It> struct iterator_traits { using value_type = typename It::value_type; };
template <class T> struct iterator_traits<T*> { using value_type = remove_cv_t<T>; };
template <class It> using reverse_iterator = It;
template <class It> It make_reverse_iterator(It);
template <class It> ptrdiff_t distance(It, It);
template <class It> void advance(It&, ptrdiff_t);
template <class It> It next(It, ptrdiff_t = 1);
template <class It> It prev(It, ptrdiff_t = 1);
template <class C> auto begin(C& c) -> decltype(c.begin());
template <class C> auto end(C& c) -> decltype(c.end());
template <class T, size_t N> T* begin(T (&)[N]);
template <class T, size_t N> T* end(T (&)[N]);
template <class T, size_t N> constexpr size_t size(T (&)[N]) { return N; }
template <class C> C* back_inserter(C&);

#define __WL_STD_ALGORITHM(name) template <class It, class... A> It name(It, A...);
#define __WL_STD_QUESTION(name) template <class... A> ptrdiff_t name(A...);
__WL_EACH(__WL_STD_ALGORITHM, sort, stable_sort, reverse, shuffle, fill, fill_n, generate, iota, copy, copy_n, copy_if, transform)
__WL_EACH(__WL_STD_ALGORITHM, for_each, find, find_if, min_element, max_element, lower_bound, upper_bound, unique, remove, partial_sum)
__WL_EACH(__WL_STD_QUESTION, count, count_if, equal, all_of, any_of, none_of, is_sorted)
template <class It, class T, class... F> T accumulate(It, It, T, F...);

#define __WL_RANGE(T) \
  using value_type = T; using iterator = T*; using const_iterator = const T*; using size_type = size_t; \
  T *begin(), *end(), *rbegin(), *rend(); const T *begin() const, *end() const, *cbegin() const, *cend() const; \
  size_t size() const; bool empty() const;
#define __WL_INDEXED(T) __WL_RANGE(T) \
  T *data(), &operator[](size_t), &at(size_t), &front(), &back(); \
  const T *data() const, &operator[](size_t) const, &at(size_t) const, &front() const, &back() const;
#define __WL_CHANGEABLE(T) void clear(), reserve(size_t), shrink_to_fit(); \
  template <class... A> T* insert(A&&...); template <class... A> T* erase(A&&...); template <class... A> void assign(A&&...);
#define __WL_SEQUENCE(name) template <class T, class Allocator = void> class name { public: \
  name(); ~name(); explicit name(size_t count); name(size_t count, const T& value); name(initializer_list<T>); \
  template <class It, class = decltype(*declval<It>())> name(It first, It last); \
  __WL_INDEXED(T) __WL_CHANGEABLE(T) size_t capacity() const; bool operator==(const name&) const; \
  void resize(size_t), resize(size_t, const T&), push_back(const T&), push_front(const T&), pop_back(), pop_front(), swap(name&); \
  template <class... A> T& emplace_back(A&&...); };
__WL_EACH(__WL_SEQUENCE, vector, deque, list)
template <class T, size_t N> struct array { T _M_elems[N]; __WL_INDEXED(T) void fill(const T&); };
#define __WL_SEARCHABLE(name, T) name(); name(initializer_list<T>); __WL_RANGE(T) __WL_CHANGEABLE(T) \
  T* find(const K&) const; size_t count(const K&) const; template <class... A> void emplace(A&&...);
#define __WL_MAP(name) template <class K, class V, class... More> class name { using Entry = pair<const K, V>; public: \
  __WL_SEARCHABLE(name, Entry) V &operator[](const K&), &at(const K&) const; };
#define __WL_SET(name) template <class K, class... More> class name { public: __WL_SEARCHABLE(name, K) };
__WL_EACH(__WL_MAP, map, unordered_map) __WL_EACH(__WL_SET, set, unordered_set)

#define __WL_POINTER(name) template <class T, class Deleter = void> class name { using Element = __remove_extent(T); public: \
  name(nullptr_t = nullptr); ~name(); template <class U, class... D> explicit name(U*, D...); template <class U> name(const name<U>&); \
  Element *get() const, *operator->() const, *release(); __add_lvalue_reference(Element) operator*() const, operator[](size_t) const; \
  void reset(Element* = nullptr); explicit operator bool() const; bool operator==(nullptr_t) const, operator!=(nullptr_t) const; };
__WL_EACH(__WL_POINTER, unique_ptr, shared_ptr, weak_ptr)
template <class T, class... A> unique_ptr<T> make_unique(A&&...);
template <class T, class... A> shared_ptr<T> make_shared(A&&...);

class string {
public:
  static constexpr size_t npos = -1;
  string(const char* = ""); string(const char*, size_t); string(size_t, char);
  __WL_INDEXED(char) __WL_CHANGEABLE(char)
  const char* c_str() const;
  size_t length() const, find(const string&, size_t = 0) const, find(char, size_t = 0) const, rfind(const string&) const,
    find_first_of(const string&) const, find_last_of(const string&) const, find_last_of(char) const;
  int compare(const string&) const;
  string substr(size_t, size_t = npos) const, &operator+=(const string&), &operator+=(char), &append(const string&),
    &replace(size_t, size_t, const string&);
  void push_back(char), resize(size_t);
};
using string_view = string;
string operator+(const string&, const string&), operator+(const string&, char), to_string(long double);
bool operator==(const string&, const string&), operator!=(const string&, const string&), operator<(const string&, const string&);
int stoi(const string&);
long stol(const string&);
unsigned long stoul(const string&);
float stof(const string&);
double stod(const string&);

// One class serves as every stream.
struct ios {
  enum { in, out, binary, app, ate, trunc, beg, cur, end };
  template <class... A> explicit ios(const A&...);
  ios& operator<<(ios& (*)(ios&));
  explicit operator bool() const;
  bool good() const, bad() const, fail() const, eof() const, is_open() const;
  string str() const;
  ios &open(const string&, int = 0), &read(char*, long), &write(const char*, long), &seekg(long, int = 0), &flush(), &precision(int);
  long tellg();
  void close();
};
using ios_base = ios; using ostream = ios; using istream = ios; using fstream = ios; using ifstream = ios; using ofstream = ios;
using stringstream = ios; using istringstream = ios; using ostringstream = ios;
ios &operator<<(ios&, const char*), &operator<<(ios&, const string&), &operator<<(ios&, const void*);
#define __WL_PRINTABLE(T) ios &operator<<(ios&, T), &operator>>(ios&, T&);
__WL_EACH(__WL_PRINTABLE, char, int, unsigned, long, unsigned long, long long, unsigned long long, float, double)
extern ios cin, cout, cerr, clog;
ios &operator>>(ios&, string&), &getline(ios&, string&, char = '\n');
#define __WL_MANIPULATOR(name) ios& name(ios&);
__WL_EACH(__WL_MANIPULATOR, endl, flush, fixed, scientific, hex, dec, left, right, boolalpha)
const char *setw(int), *setprecision(int), *setfill(char);

template <long N, long D = 1> struct ratio {};
using nano = ratio<1, 1000000000>; using micro = ratio<1, 1000000>; using milli = ratio<1, 1000>;
namespace chrono {
template <class T, class Period = ratio<1>> struct duration {
  explicit duration(T = T());
  template <class U, class P> duration(duration<U, P>);
  T count() const;
  duration operator+(duration) const, operator-(duration) const, &operator+=(duration);
};
using nanoseconds = duration<long, nano>; using microseconds = duration<long, micro>;
using milliseconds = duration<long, milli>; using seconds = duration<long>;
template <class To, class T, class P> To duration_cast(duration<T, P>);
template <class Clock> struct time_point { nanoseconds operator-(time_point) const, time_since_epoch() const; };
#define __WL_CLOCK(name) struct name { using time_point = chrono::time_point<name>; static time_point now(); };
__WL_EACH(__WL_CLOCK, steady_clock, system_clock, high_resolution_clock)
}

#define __WL_ENGINE(name) struct name { explicit name(unsigned long = 0); unsigned operator()(); void seed(unsigned long); };
__WL_EACH(__WL_ENGINE, random_device, mt19937, mt19937_64, default_random_engine)
#define __WL_STD_DISTRIBUTION(name) template <class T = double> struct name { name(T = T(), T = T()); template <class E> T operator()(E&); };
__WL_EACH(__WL_STD_DISTRIBUTION, uniform_int_distribution, uniform_real_distribution, normal_distribution)

enum memory_order { memory_order_relaxed, memory_order_consume, memory_order_acquire, memory_order_release,
  memory_order_acq_rel, memory_order_seq_cst };
template <class T> struct atomic { atomic(T = T()); operator T() const; T load(...) const, fetch_add(T, ...), operator++(); void store(T, ...); };
struct mutex { void lock(), unlock(); };
template <class M> struct lock_guard { explicit lock_guard(M&); };
template <class M> struct unique_lock { explicit unique_lock(M&); void lock(), unlock(); };
struct thread { template <class... A> explicit thread(A&&...); void join(), detach(); };
namespace this_thread { template <class D> void sleep_for(D); }
}
