extern "C" {
void glutDisplayFunc(void (*draw)());
void glutIdleFunc(void (*idle)());
void glutMainLoop();
}
