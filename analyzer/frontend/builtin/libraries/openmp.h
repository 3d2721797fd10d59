// OpenMP's most used functions. Its header belongs to the compiler, not to the system.
#pragma once
#include "../cuda/notation.h"
typedef struct { void* lock; } omp_lock_t;
__WL_C_BEGIN
int omp_get_thread_num(void), omp_get_num_threads(void), omp_get_max_threads(void), omp_get_num_procs(void),
  omp_in_parallel(void), omp_get_nested(void), omp_test_lock(omp_lock_t*);
void omp_set_num_threads(int), omp_set_dynamic(int), omp_set_nested(int), omp_init_lock(omp_lock_t*),
  omp_destroy_lock(omp_lock_t*), omp_set_lock(omp_lock_t*), omp_unset_lock(omp_lock_t*);
double omp_get_wtime(void);
__WL_C_END
