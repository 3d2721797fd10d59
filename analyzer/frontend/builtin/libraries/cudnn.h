// The handles and most used calls of cuDNN.
#pragma once
#include <cuda_runtime.h>
#include "../cuda/notation.h"
#define CUDNN_MAJOR 9
#define CUDNN_MINOR 0
#define CUDNN_PATCHLEVEL 0
#define CUDNN_VERSION 90000

typedef struct cudnnContext* cudnnHandle_t;
typedef enum { CUDNN_STATUS_SUCCESS } cudnnStatus_t;
typedef enum { CUDNN_DATA_FLOAT, CUDNN_DATA_DOUBLE, CUDNN_DATA_HALF } cudnnDataType_t;
typedef enum { CUDNN_TENSOR_NCHW, CUDNN_TENSOR_NHWC } cudnnTensorFormat_t;
typedef enum { CUDNN_CONVOLUTION, CUDNN_CROSS_CORRELATION } cudnnConvolutionMode_t;
typedef enum { CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_GEMM } cudnnConvolutionFwdAlgo_t;
typedef enum { CUDNN_CONVOLUTION_BWD_DATA_ALGO_0 } cudnnConvolutionBwdDataAlgo_t;
typedef enum { CUDNN_CONVOLUTION_BWD_FILTER_ALGO_0 } cudnnConvolutionBwdFilterAlgo_t;
typedef enum { CUDNN_BATCHNORM_PER_ACTIVATION, CUDNN_BATCHNORM_SPATIAL } cudnnBatchNormMode_t;

__WL_C_BEGIN
const char* cudnnGetErrorString(cudnnStatus_t);
#define __WL_DNN(name) cudnnStatus_t cudnn##name __WL_ANY;
#define __WL_DESCRIPTOR(name) typedef struct cudnn##name##Struct* cudnn##name##Descriptor_t; \
  __WL_DNN(Create##name##Descriptor) __WL_DNN(Destroy##name##Descriptor)
__WL_EACH(__WL_DESCRIPTOR, Tensor, Filter, Convolution, Pooling, Activation, Dropout)
__WL_EACH(__WL_DNN, Create, Destroy, SetStream, SetTensor4dDescriptor, SetFilter4dDescriptor, SetConvolution2dDescriptor,
  AddTensor, PoolingForward, PoolingBackward, ActivationForward, ActivationBackward)
__WL_EACH(__WL_DNN, ConvolutionForward, ConvolutionBackwardData, ConvolutionBackwardFilter, ConvolutionBackwardBias,
  BatchNormalizationForwardTraining, BatchNormalizationForwardInference, BatchNormalizationBackward)
__WL_C_END
