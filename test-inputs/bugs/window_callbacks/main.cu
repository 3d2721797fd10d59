// GLUT calls back only from its loop, which never returns, also where the project brings the header.
#include "glut.h"

__global__ void advance() {}

void draw() {
  if (cudaGetLastError() != cudaSuccess) abort();
}

void idle() {
  advance<<<1, 64>>>(); // silent: missing-sync, unchecked-launch
}

void drawUnchecked() {
  advance<<<1, 64>>>(); // expect: unchecked-launch
}

int main(int argc, char**) {
  if (argc > 2) {
    glutDisplayFunc(drawUnchecked);
    glutMainLoop();
  }
  glutDisplayFunc(draw);
  glutIdleFunc(idle);
  if (argc > 1) return 0;
  advance<<<1, 64>>>(); // silent: missing-sync, unchecked-launch
  glutMainLoop();
}
