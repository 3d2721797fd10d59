warplint_library(flow
  SOURCES aggregates.cpp arithmetic.cpp calls.cpp coverage_facts.cpp cuda_api.cpp explainer.cpp expressions.cpp
          hazards.cpp host_model.cpp kernel_trace.cpp launch_observer.cpp launch_shape.cpp loops.cpp memory.cpp
          obligations.cpp program.cpp queues.cpp resize.cpp solver.cpp state.cpp statements.cpp terms.cpp
          thread_facts.cpp thread_space.cpp
  PUBLIC warplint_model)
