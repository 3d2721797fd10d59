constexpr int kThreads = 64;
