// Thrust and CUB can be built inside a namespace of the project's. The stand-ins are shown there too.
#ifdef THRUST_CUB_WRAPPED_NAMESPACE
#define THRUST_WRAPPED_NAMESPACE THRUST_CUB_WRAPPED_NAMESPACE
#define CUB_WRAPPED_NAMESPACE THRUST_CUB_WRAPPED_NAMESPACE
#endif
#ifdef THRUST_WRAPPED_NAMESPACE
namespace thrust {}
namespace THRUST_WRAPPED_NAMESPACE { namespace thrust { using namespace ::thrust; } }
#endif
#ifdef CUB_WRAPPED_NAMESPACE
namespace cub {}
namespace CUB_WRAPPED_NAMESPACE { namespace cub { using namespace ::cub; } }
#endif
