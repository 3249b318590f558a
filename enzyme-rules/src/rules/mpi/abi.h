// The two binary interfaces of MPI, told apart at run time, since `MPI_Wait` and the Fortran routines look the same
// in both. The values are those of MPICH's and Open MPI's mpi.h and mpif.h.

typedef __SIZE_TYPE__ size_t;
typedef unsigned char byte;

// MPICH's `int` or Open MPI's pointer. Both travel in one 64-bit register or stack slot, and lie in its low bytes.
typedef long Handle;

// Room for either library's `MPI_Status`.
typedef union {
    int words[6];
    long aligned;
} Status;

#define WEAK __attribute__((weak))
// One copy serves all the modules of a program.
#define SHARED __attribute__((weak))

void *calloc(size_t, size_t);
void free(void *);
void *memcpy(void *, const void *, size_t);
void *memset(void *, int, size_t);
int strcmp(const char *, const char *);
int strncmp(const char *, const char *, size_t);
int dprintf(int, const char *, ...);
_Noreturn void abort(void);
unsigned long pthread_self(void);

// The program's own messages go through the name that it used, so that a profiler sees them, and sees them once.
#define PROFILED(name, ...) int MPI_##name(__VA_ARGS__), PMPI_##name(__VA_ARGS__)
PROFILED(Send, void *, int, Handle, int, int, Handle);
PROFILED(Ssend, void *, int, Handle, int, int, Handle);
PROFILED(Bsend, void *, int, Handle, int, int, Handle);
PROFILED(Isend, void *, int, Handle, int, int, Handle, Handle *);
PROFILED(Recv, void *, int, Handle, int, int, Handle, Status *);
PROFILED(Irecv, void *, int, Handle, int, int, Handle, Handle *);
PROFILED(Mrecv, void *, int, Handle, Handle *, Status *);
PROFILED(Wait, Handle *, Status *);
PROFILED(Bcast, void *, int, Handle, int, Handle);
PROFILED(Reduce, void *, void *, int, Handle, Handle, int, Handle);
PROFILED(Allreduce, void *, void *, int, Handle, Handle, Handle);
PROFILED(Gather, void *, int, Handle, void *, int, Handle, int, Handle);
PROFILED(Scatter, void *, int, Handle, void *, int, Handle, int, Handle);
PROFILED(Allgather, void *, int, Handle, void *, int, Handle, Handle);
PROFILED(Comm_free, Handle *);
int PMPI_Reduce_scatter_block(void *, void *, int, Handle, Handle, Handle);
int PMPI_Improbe(int, int, Handle, int *, Handle *, Status *);
int PMPI_Test(Handle *, int *, Status *);
int PMPI_Request_get_status(Handle, int *, Status *);
int PMPI_Get_count(Status *, Handle, int *);
int PMPI_Status_set_elements(Status *, Handle, int);
int PMPI_Type_size(Handle, int *);
int PMPI_Type_get_name(Handle, char *, int *);
int PMPI_Comm_rank(Handle, int *);
int PMPI_Comm_size(Handle, int *);
int PMPI_Comm_test_inter(Handle, int *);
int PMPI_Comm_get_attr(Handle, int, void *, int *);
int PMPI_Comm_set_attr(Handle, int, void *);
int PMPI_Comm_create_keyval(void *, void *, int *, void *);
extern void *MPI_F_STATUS_IGNORE, *MPI_F_STATUSES_IGNORE;

// Only Open MPI has these.
extern WEAK byte ompi_mpi_comm_world, ompi_mpi_comm_self, ompi_mpi_comm_null, ompi_mpi_op_sum, ompi_mpi_byte;
extern WEAK byte ompi_mpi_int, mpi_fortran_in_place_;
WEAK Handle PMPI_Comm_f2c(int), PMPI_Type_f2c(int), PMPI_Op_f2c(int), PMPI_Request_f2c(int);
WEAK int PMPI_Comm_c2f(Handle), PMPI_Request_c2f(Handle);

// Only MPICH's Fortran library has these.
extern WEAK int MPIR_F_NeedInit;
extern WEAK void *MPIR_F_MPI_IN_PLACE;
WEAK void mpirinitf_(void);

#define IS_OPEN_MPI (&ompi_mpi_comm_world != 0)
#define EITHER(mpich, open_mpi) (IS_OPEN_MPI ? (open_mpi) : (mpich))

#define COMM_WORLD EITHER(0x44000000, (Handle)&ompi_mpi_comm_world)
#define COMM_SELF EITHER(0x44000001, (Handle)&ompi_mpi_comm_self)
#define COMM_NULL EITHER(0x04000000, (Handle)&ompi_mpi_comm_null)
#define SUM EITHER(0x58000003, (Handle)&ompi_mpi_op_sum)
#define BYTE EITHER(0x4c00010d, (Handle)&ompi_mpi_byte)
#define INT EITHER(0x4c000405, (Handle)&ompi_mpi_int)
#define TAG_UB_KEY EITHER(0x64400001, 0)
#define ANY_SOURCE EITHER(-2, -1)
#define PROC_NULL EITHER(-1, -2)
#define ANY_TAG (-1)
#define IN_PLACE ((void *)EITHER(-1L, 1L))
#define STATUS_IGNORE ((void *)EITHER(1L, 0L))
#define STATUS_BYTES EITHER(20, 24)
#define SOURCE_OF(status) ((status)->words[EITHER(2, 0)])
#define TAG_OF(status) ((status)->words[EITHER(3, 1)])
