// The most used part of MPI.
#pragma once
#include "../cuda/notation.h"
typedef int MPI_Comm, MPI_Datatype, MPI_Op, MPI_Request, MPI_Info;
typedef struct { int MPI_SOURCE, MPI_TAG, MPI_ERROR; } MPI_Status;
enum { MPI_SUCCESS, MPI_MAX_ERROR_STRING = 256, MPI_MAX_PROCESSOR_NAME = 256 };
#define MPI_IN_PLACE ((void*)1)
#define MPI_STATUS_IGNORE ((MPI_Status*)0)
#define MPI_STATUSES_IGNORE ((MPI_Status*)0)

__WL_C_BEGIN
extern const int MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, MPI_INFO_NULL, MPI_PROC_NULL, MPI_ANY_SOURCE, MPI_ANY_TAG,
  MPI_DATATYPE_NULL, MPI_BYTE, MPI_CHAR, MPI_INT, MPI_UNSIGNED, MPI_LONG, MPI_LONG_LONG, MPI_FLOAT, MPI_DOUBLE, MPI_SUM,
  MPI_MIN, MPI_MAX;
double MPI_Wtime(void);
__attribute__((noreturn)) int MPI_Abort(MPI_Comm, int);
#define __WL_MPI(name) int MPI_##name __WL_ANY;
__WL_EACH(__WL_MPI, Init, Init_thread, Finalize, Comm_rank, Comm_size, Comm_split, Comm_split_type, Comm_free, Barrier,
  Error_string, Get_processor_name)
__WL_EACH(__WL_MPI, Send, Recv, Isend, Irecv, Sendrecv, Wait, Waitall)
__WL_EACH(__WL_MPI, Bcast, Reduce, Allreduce, Gather, Allgather, Scatter, Alltoall)
__WL_C_END
