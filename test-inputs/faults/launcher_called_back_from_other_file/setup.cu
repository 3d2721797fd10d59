void train(float* cells);

void setup(int argc, float* cells) {
  if (argc > 0) train(cells);
}
