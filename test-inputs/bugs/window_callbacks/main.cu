// GLUT calls back only from its loop, which never returns, also where the project brings the header.
#include "glut.h"

__global__ void advance() {}

void draw() {
  advance<<<1, 64>>>(); // silent: missing-sync
  if (cudaGetLastError() != cudaSuccess) abort();
}

int main(int argc, char**) {
  glutDisplayFunc(draw);
  if (argc > 1) return 0;
  advance<<<1, 64>>>(); // silent: missing-sync
  if (cudaGetLastError() != cudaSuccess) return 1;
  glutMainLoop();
}
