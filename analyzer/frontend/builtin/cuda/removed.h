// What CUDA 12 and 13 removed and older programs still use. It follows the built-in runtime or the toolkit's.
#pragma once
#include "notation.h"

__WL_C_BEGIN
cudaError_t cudaThreadSynchronize(void), cudaThreadExit(void), cudaThreadSetLimit(enum cudaLimit limit, size_t value),
  cudaThreadGetLimit(size_t* value, enum cudaLimit limit), cudaThreadSetCacheConfig(enum cudaFuncCache config);
cudaError_t cudaBindTexture __WL_ANY, cudaBindTexture2D __WL_ANY, cudaBindTextureToArray __WL_ANY,
  cudaBindTextureToMipmappedArray __WL_ANY, cudaUnbindTexture __WL_ANY, cudaGetTextureReference __WL_ANY,
  cudaBindSurfaceToArray __WL_ANY;
__WL_C_END

struct textureReference {
  int normalized, sRGB;
  enum cudaTextureFilterMode filterMode, mipmapFilterMode;
  enum cudaTextureAddressMode addressMode[3];
  struct cudaChannelFormatDesc channelDesc;
};

#ifdef __CUDACC__
template <class T, int Shape = 1, cudaTextureReadMode Mode = cudaReadModeElementType> struct texture : textureReference {
  texture() = default;
  texture(int normalized, cudaTextureFilterMode = cudaFilterModePoint, cudaTextureAddressMode = cudaAddressModeClamp);
};
template <class T, int Shape = 1> struct surface { cudaChannelFormatDesc channelDesc; };

namespace __warplint {
// A normalized read gives as many floats as the element has channels.
template <class T, cudaTextureReadMode> struct Texel { using type = T; };
template <class T> auto floatsOf(const T* element, int) -> decltype(element->w, float4());
template <class T> auto floatsOf(const T* element, long) -> decltype(element->y, float2());
float floatsOf(...);
template <class T> struct Texel<T, cudaReadModeNormalizedFloat> { using type = decltype(floatsOf((T*)0, 0)); };
}
#define __WL_TEXTURE_READ(name) template <class T, int Shape, cudaTextureReadMode Mode, class... A> \
  typename __warplint::Texel<T, Mode>::type name(texture<T, Shape, Mode>, A...);
__WL_EACH(__WL_TEXTURE_READ, tex1Dfetch, tex1D, tex2D, tex3D, tex1DLayered, tex2DLayered, texCubemap, tex2DLod)
#define __WL_SURFACE_ACCESS(shape) \
  template <class T, int Shape, class... A> void surf##shape##read(T*, surface<void, Shape>, A...); \
  template <class T, int Shape, class... A> void surf##shape##write(T, surface<void, Shape>, A...);
__WL_EACH(__WL_SURFACE_ACCESS, 1D, 2D, 3D)
#endif
