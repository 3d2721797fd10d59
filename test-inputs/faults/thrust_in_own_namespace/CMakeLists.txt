project(solver CUDA)
add_compile_options(-DTHRUST_CUB_WRAPPED_NAMESPACE=solver)
