constexpr int kThreads = 2048;
