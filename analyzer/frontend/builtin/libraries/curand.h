// cuRAND, for the host and the device.
#ifndef CURAND_H_
#define CURAND_H_
#include <cuda_runtime.h>
#include "../cuda/notation.h"

typedef enum curandStatus { CURAND_STATUS_SUCCESS, CURAND_STATUS_VERSION_MISMATCH = 100, CURAND_STATUS_NOT_INITIALIZED,
  CURAND_STATUS_ALLOCATION_FAILED, CURAND_STATUS_TYPE_ERROR, CURAND_STATUS_OUT_OF_RANGE, CURAND_STATUS_LENGTH_NOT_MULTIPLE,
  CURAND_STATUS_DOUBLE_PRECISION_REQUIRED, CURAND_STATUS_LAUNCH_FAILURE = 201, CURAND_STATUS_PREEXISTING_FAILURE,
  CURAND_STATUS_INITIALIZATION_FAILED, CURAND_STATUS_ARCH_MISMATCH, CURAND_STATUS_INTERNAL_ERROR = 999 } curandStatus_t;
typedef enum curandRngType { CURAND_RNG_PSEUDO_DEFAULT = 100, CURAND_RNG_PSEUDO_XORWOW, CURAND_RNG_PSEUDO_MRG32K3A = 121,
  CURAND_RNG_PSEUDO_MTGP32 = 141, CURAND_RNG_PSEUDO_MT19937, CURAND_RNG_PSEUDO_PHILOX4_32_10 = 161,
  CURAND_RNG_QUASI_DEFAULT = 200, CURAND_RNG_QUASI_SOBOL32, CURAND_RNG_QUASI_SCRAMBLED_SOBOL32, CURAND_RNG_QUASI_SOBOL64 } curandRngType_t;
typedef enum curandOrdering { CURAND_ORDERING_PSEUDO_BEST = 100, CURAND_ORDERING_PSEUDO_DEFAULT,
  CURAND_ORDERING_QUASI_DEFAULT = 201 } curandOrdering_t;
typedef enum curandDirectionVectorSet { CURAND_DIRECTION_VECTORS_32_JOEKUO6 = 101,
  CURAND_DIRECTION_VECTORS_64_JOEKUO6 = 103 } curandDirectionVectorSet_t;
typedef struct curandGenerator_st* curandGenerator_t;
typedef unsigned curandDirectionVectors32_t[32];
typedef unsigned long long curandDirectionVectors64_t[64];

__WL_C_BEGIN
#define __WL_RAND(name) curandStatus_t curand##name __WL_ANY;
__WL_EACH(__WL_RAND, CreateGenerator, CreateGeneratorHost, DestroyGenerator, SetStream, SetPseudoRandomGeneratorSeed,
  SetGeneratorOffset, SetGeneratorOrdering, SetQuasiRandomGeneratorDimensions, GetDirectionVectors32, GetDirectionVectors64)
__WL_EACH(__WL_RAND, Generate, GenerateUniform, GenerateUniformDouble, GenerateNormal, GenerateNormalDouble,
  GenerateLogNormal, GeneratePoisson, GenerateLongLong, GenerateSeeds)
__WL_C_END

#ifdef __cplusplus
#define __WL_RAND_STATE(name, bytes) typedef struct curandState##name { char __state[bytes]; } curandState##name##_t;
__WL_RAND_STATE(XORWOW, 48) __WL_RAND_STATE(Philox4_32_10, 64) __WL_RAND_STATE(MRG32k3a, 48) __WL_RAND_STATE(Sobol32, 140)
__WL_RAND_STATE(Sobol64, 536)
typedef curandStateXORWOW curandState, curandState_t;
void curand_init(...), skipahead(...), skipahead_sequence(...);
unsigned curand(void* state), curand_poisson(void* state, double lambda);
float curand_uniform(void* state), curand_normal(void* state), curand_log_normal(void* state, float mean, float deviation);
double curand_uniform_double(void* state), curand_normal_double(void* state);
uint4 curand4(void* state);
float2 curand_normal2(void* state);
float4 curand_uniform4(void* state), curand_normal4(void* state);
double2 curand_uniform2_double(void* state), curand_normal2_double(void* state);
#endif
#endif
