// cuComplex.
#ifndef CU_COMPLEX_H_
#define CU_COMPLEX_H_
#include <cuda_runtime.h>
typedef float2 cuFloatComplex, cuComplex;
typedef double2 cuDoubleComplex;
#define __WL_COMPLEX(C, T, f) T cuCreal##f(C), cuCimag##f(C), cuCabs##f(C); \
  C make_##C(T, T), cuConj##f(C), cuCadd##f(C, C), cuCsub##f(C, C), cuCmul##f(C, C), cuCdiv##f(C, C), cuCfma##f(C, C, C);
__WL_COMPLEX(cuFloatComplex, float, f) __WL_COMPLEX(cuDoubleComplex, double, )
cuComplex make_cuComplex(float, float), cuComplexDoubleToFloat(cuDoubleComplex);
cuDoubleComplex cuComplexFloatToDouble(cuComplex);
#endif
