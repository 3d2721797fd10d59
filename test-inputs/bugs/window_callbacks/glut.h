extern "C" {
void glutDisplayFunc(void (*draw)());
void glutMainLoop();
}
