// why: every other launcher of the project selects the device of its buffer
struct Buffer { float* data; int device; };
__global__ void clear(float* data) { data[threadIdx.x] = 0; }

void step1(Buffer b) { cudaSetDevice(b.device); clear<<<1, 32>>>(b.data); }  // silent: wrong-device
void step2(Buffer b) { cudaSetDevice(b.device); clear<<<1, 32>>>(b.data); }  // silent: wrong-device
void step3(Buffer b) { cudaSetDevice(b.device); clear<<<1, 32>>>(b.data); }  // silent: wrong-device
void step4(Buffer b) { cudaSetDevice(b.device); clear<<<1, 32>>>(b.data); }  // silent: wrong-device
void step5(Buffer b) { cudaSetDevice(b.device); clear<<<1, 32>>>(b.data); }  // silent: wrong-device
void step6(Buffer b) { cudaSetDevice(b.device); clear<<<1, 32>>>(b.data); }  // silent: wrong-device
void step7(Buffer b) { cudaSetDevice(b.device); clear<<<1, 32>>>(b.data); }  // silent: wrong-device
void step8(Buffer b) { cudaSetDevice(b.device); clear<<<1, 32>>>(b.data); }  // silent: wrong-device
void forgets(Buffer b) { clear<<<1, 32>>>(b.data); }  // expect: wrong-device
