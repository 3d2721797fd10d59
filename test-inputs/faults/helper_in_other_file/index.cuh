#pragma once
__device__ int slotOf(int thread);
