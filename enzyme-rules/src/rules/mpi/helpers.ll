; Made from helpers.c, which says how.
%struct.anon.1 = type { i32, i32, i32, ptr, ptr, ptr }
%struct.Buffer = type { ptr, i64, i64, i64, i32, i32, i32, i32, i32 }
%struct.Call = type { i64, i64, ptr, ptr, %struct.Buffer, %struct.Buffer, i64, %union.anon, [0 x ptr] }
%union.anon = type { %struct.anon }
%struct.anon = type { ptr, ptr, i64, i64, ptr }
%struct.Parcel = type { ptr, i64, i64, i64, i64, i64, i64, [0 x i8] }
%union.Status = type { i64, [16 x i8] }
%struct.anon.0 = type { i32, i32, i64 }
@.str = private unnamed_addr constant [9 x i8] c"MPI_Send\00", align 1
@.str.1 = private unnamed_addr constant [10 x i8] c"MPI_Ssend\00", align 1
@.str.2 = private unnamed_addr constant [10 x i8] c"MPI_Bsend\00", align 1
@.str.3 = private unnamed_addr constant [10 x i8] c"MPI_Isend\00", align 1
@.str.4 = private unnamed_addr constant [9 x i8] c"MPI_Recv\00", align 1
@.str.5 = private unnamed_addr constant [10 x i8] c"MPI_Irecv\00", align 1
@.str.6 = private unnamed_addr constant [13 x i8] c"MPI_Sendrecv\00", align 1
@ompi_mpi_comm_world = extern_weak global i8, align 1
@.str.7 = private unnamed_addr constant [9 x i8] c"MPI_Wait\00", align 1
@.str.8 = private unnamed_addr constant [12 x i8] c"MPI_Waitall\00", align 1
@.str.9 = private unnamed_addr constant [10 x i8] c"MPI_Bcast\00", align 1
@ompi_mpi_op_sum = extern_weak global i8, align 1
@.str.10 = private unnamed_addr constant [11 x i8] c"MPI_Reduce\00", align 1
@.str.11 = private unnamed_addr constant [14 x i8] c"MPI_Allreduce\00", align 1
@.str.12 = private unnamed_addr constant [11 x i8] c"MPI_Gather\00", align 1
@.str.13 = private unnamed_addr constant [14 x i8] c"MPI_Allgather\00", align 1
@.str.14 = private unnamed_addr constant [12 x i8] c"MPI_Scatter\00", align 1
@.str.15 = private unnamed_addr constant [14 x i8] c"MPI_Comm_free\00", align 1
@ompi_mpi_comm_null = extern_weak global i8, align 1
@enzyme_mpi_state_v1 = linkonce_odr global %struct.anon.1 zeroinitializer, align 8
@.str.16 = private unnamed_addr constant [1 x i8] zeroinitializer, align 1
@.str.17 = private unnamed_addr constant [93 x i8] c"the adjoint does not fit the message; both ends must be in derivatives of one mode and width\00", align 1
@ompi_mpi_byte = extern_weak global i8, align 1
@.str.18 = private unnamed_addr constant [4 x i8] c"MPI\00", align 1
@.str.19 = private unnamed_addr constant [33 x i8] c"there is no memory for a message\00", align 1
@.str.20 = private unnamed_addr constant [44 x i8] c"enzyme-rules: no derivative for `%s`: %s%s\0A\00", align 1
@ompi_mpi_comm_self = extern_weak global i8, align 1
@MPIR_F_NeedInit = extern_weak global i32, align 4
@.str.21 = private unnamed_addr constant [26 x i8] c"the tag MPI_TAG_UB - 1009\00", align 1
@.str.22 = private unnamed_addr constant [35 x i8] c" is kept for adjoints; use another\00", align 1
@.str.23 = private unnamed_addr constant [68 x i8] c"with its derivatives the message is too long for an `int`; split it\00", align 1
@.str.24 = private unnamed_addr constant [84 x i8] c"the message has no tangents; both ends must be in derivatives of one mode and width\00", align 1
@.str.25 = private unnamed_addr constant [48 x i8] c"with MPI_ANY_SOURCE and MPI_ANY_TAG together it\00", align 1
@.str.26 = private unnamed_addr constant [101 x i8] c" has matched the adjoint of a rank that is ahead; name the tag, or end the function with MPI_Barrier\00", align 1
@MPI_F_STATUS_IGNORE = external global ptr, align 8
@MPI_F_STATUSES_IGNORE = external global ptr, align 8
@.str.27 = private unnamed_addr constant [21 x i8] c"an intercommunicator\00", align 1
@.str.28 = private unnamed_addr constant [53 x i8] c" is not supported; merge it with MPI_Intercomm_merge\00", align 1
@.str.29 = private unnamed_addr constant [5 x i8] c"MPI_\00", align 1
@.str.30 = private unnamed_addr constant [11 x i8] c"MPI_PACKED\00", align 1
@.str.31 = private unnamed_addr constant [29 x i8] c"a derived or packed datatype\00", align 1
@.str.32 = private unnamed_addr constant [63 x i8] c" is not supported; copy the numbers to an array, and send that\00", align 1
@.str.33 = private unnamed_addr constant [48 x i8] c"DOUBLE\00FLOAT\00DOUBLE_PRECISION\00REAL\00REAL4\00REAL8\00\00", align 1
@.str.34 = private unnamed_addr constant [135 x i8] c"C_DOUBLE_COMPLEX\00C_FLOAT_COMPLEX\00C_COMPLEX\00CXX_DOUBLE_COMPLEX\00CXX_FLOAT_COMPLEX\00CXX_COMPLEX\00DOUBLE_COMPLEX\00COMPLEX\00COMPLEX8\00COMPLEX16\00\00", align 1
@.str.35 = private unnamed_addr constant [245 x i8] c"INT\00UNSIGNED\00LONG\00UNSIGNED_LONG\00LONG_LONG\00LONG_LONG_INT\00UNSIGNED_LONG_LONG\00SHORT\00UNSIGNED_SHORT\00INT16_T\00INT32_T\00INT64_T\00UINT16_T\00UINT32_T\00UINT64_T\00INTEGER\00INTEGER2\00INTEGER4\00INTEGER8\00LOGICAL\00C_BOOL\00CXX_BOOL\00WCHAR\00AINT\00OFFSET\00COUNT\002INT\002INTEGER\00\00", align 1
@.str.36 = private unnamed_addr constant [67 x i8] c" may hold active values here; send them as MPI_DOUBLE or MPI_FLOAT\00", align 1
@.str.37 = private unnamed_addr constant [26 x i8] c" is wider than a `double`\00", align 1
@ompi_mpi_int = extern_weak global i8, align 1
@.str.38 = private unnamed_addr constant [41 x i8] c"a reduction operation other than MPI_SUM\00", align 1
@.str.39 = private unnamed_addr constant [18 x i8] c" is not supported\00", align 1
@mpi_fortran_in_place_ = extern_weak global i8, align 1
@MPIR_F_MPI_IN_PLACE = extern_weak global ptr, align 8
@.str.40 = private unnamed_addr constant [84 x i8] c"the request is still pending when the function returns; wait for it in the function\00", align 1
define linkonce_odr i32 @enzyme_mpi_send(ptr noundef %0, ptr noundef %1, i32 noundef %2, i64 noundef %3, i32 noundef %4, i32 noundef %5, i64 noundef %6) {
  call void @begin_send(ptr noundef %0, ptr noundef @.str, ptr noundef %1, i32 noundef %2, i64 noundef %3, i32 noundef %4, i32 noundef %5, i64 noundef %6)
  %8 = load i64, ptr %0, align 8
  %9 = and i64 %8, 2
  %10 = icmp ne i64 %9, 0
  %11 = select i1 %10, ptr @PMPI_Send, ptr @MPI_Send
  %12 = call i32 @send(ptr noundef %0, ptr noundef %11)
  ret i32 %12
}
define internal void @begin_send(ptr noundef %0, ptr noundef %1, ptr noundef %2, i32 noundef %3, i64 noundef %4, i32 noundef %5, i32 noundef %6, i64 noundef %7) {
  %9 = alloca %struct.Buffer, align 8
  call void @begin(ptr noundef %0, ptr noundef %1, i64 noundef %7)
  %10 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 4
  call void @message(ptr dead_on_unwind writable sret(%struct.Buffer) align 8 %9, ptr noundef %0, i32 noundef 0, ptr noundef %2, i32 noundef %3, i64 noundef %4, i32 noundef %5, i32 noundef %6)
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %10, ptr align 8 %9, i64 56, i1 false)
  ret void
}
define internal i32 @send(ptr noundef %0, ptr noundef %1) {
  %3 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 4
  %4 = call ptr @room(ptr noundef %0, ptr noundef %3)
  %5 = call ptr @pack(ptr noundef %0, ptr noundef %4)
  %6 = call i32 @wire_count(ptr noundef %0, ptr noundef %3)
  %7 = getelementptr inbounds nuw %struct.Buffer, ptr %3, i32 0, i32 1
  %8 = load i64, ptr %7, align 8
  %9 = getelementptr inbounds nuw %struct.Buffer, ptr %3, i32 0, i32 7
  %10 = load i32, ptr %9, align 4
  %11 = getelementptr inbounds nuw %struct.Buffer, ptr %3, i32 0, i32 8
  %12 = load i32, ptr %11, align 8
  %13 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 6
  %14 = load i64, ptr %13, align 8
  %15 = call i32 %1(ptr noundef %5, i32 noundef %6, i64 noundef %8, i32 noundef %10, i32 noundef %12, i64 noundef %14)
  call void @free(ptr noundef %4)
  %16 = call i32 @note_sent(ptr noundef %0, i32 noundef %15)
  ret i32 %16
}
declare i32 @PMPI_Send(ptr noundef, i32 noundef, i64 noundef, i32 noundef, i32 noundef, i64 noundef)
declare i32 @MPI_Send(ptr noundef, i32 noundef, i64 noundef, i32 noundef, i32 noundef, i64 noundef)
define linkonce_odr i32 @enzyme_mpi_ssend(ptr noundef %0, ptr noundef %1, i32 noundef %2, i64 noundef %3, i32 noundef %4, i32 noundef %5, i64 noundef %6) {
  call void @begin_send(ptr noundef %0, ptr noundef @.str.1, ptr noundef %1, i32 noundef %2, i64 noundef %3, i32 noundef %4, i32 noundef %5, i64 noundef %6)
  %8 = load i64, ptr %0, align 8
  %9 = and i64 %8, 2
  %10 = icmp ne i64 %9, 0
  %11 = select i1 %10, ptr @PMPI_Ssend, ptr @MPI_Ssend
  %12 = call i32 @send(ptr noundef %0, ptr noundef %11)
  ret i32 %12
}
declare i32 @PMPI_Ssend(ptr noundef, i32 noundef, i64 noundef, i32 noundef, i32 noundef, i64 noundef)
declare i32 @MPI_Ssend(ptr noundef, i32 noundef, i64 noundef, i32 noundef, i32 noundef, i64 noundef)
define linkonce_odr i32 @enzyme_mpi_bsend(ptr noundef %0, ptr noundef %1, i32 noundef %2, i64 noundef %3, i32 noundef %4, i32 noundef %5, i64 noundef %6) {
  call void @begin_send(ptr noundef %0, ptr noundef @.str.2, ptr noundef %1, i32 noundef %2, i64 noundef %3, i32 noundef %4, i32 noundef %5, i64 noundef %6)
  %8 = call i32 @send_buffered(ptr noundef %0)
  ret i32 %8
}
define internal i32 @send_buffered(ptr noundef %0) {
  %2 = alloca i32, align 4
  %3 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 4
  %4 = call i32 @has_tangents(ptr noundef %0, ptr noundef %3)
  %5 = icmp ne i32 %4, 0
  br i1 %5, label %12, label %6
6:
  %7 = load i64, ptr %0, align 8
  %8 = and i64 %7, 2
  %9 = icmp ne i64 %8, 0
  %10 = select i1 %9, ptr @PMPI_Bsend, ptr @MPI_Bsend
  %11 = call i32 @send(ptr noundef %0, ptr noundef %10)
  br label %35
12:
  %13 = atomicrmw xchg ptr getelementptr inbounds nuw (%struct.anon.1, ptr @enzyme_mpi_state_v1, i32 0, i32 2), i32 1 monotonic, align 8
  %14 = icmp ne i32 %13, 0
  br i1 %14, label %21, label %15
15:
  %16 = call i32 @PMPI_Comm_create_keyval(ptr noundef @reap_at_finalize, ptr noundef @reap_at_finalize, ptr noundef %2, ptr noundef null)
  %17 = icmp ne ptr @ompi_mpi_comm_world, null
  %18 = select i1 %17, i64 ptrtoint (ptr @ompi_mpi_comm_self to i64), i64 1140850689
  %19 = load i32, ptr %2, align 4
  %20 = call i32 @PMPI_Comm_set_attr(i64 noundef %18, i32 noundef %19, ptr noundef null)
  br label %21
21:
  %22 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 1
  %23 = load i64, ptr %22, align 8
  %24 = add nsw i64 1, %23
  %25 = call i64 @bytes_of(ptr noundef %3)
  %26 = mul nsw i64 %24, %25
  %27 = add i64 56, %26
  %28 = call ptr @zeros(i64 noundef %27)
  %29 = getelementptr inbounds nuw %struct.Parcel, ptr %28, i32 0, i32 7
  %30 = getelementptr inbounds nuw %struct.Parcel, ptr %28, i32 0, i32 2
  %31 = call i32 @start_send(ptr noundef %0, ptr noundef %29, ptr noundef %30)
  %32 = icmp ne i32 %31, 0
  br i1 %32, label %33, label %34
33:
  call void @free(ptr noundef %28)
  br label %35
34:
  call void @send_off(ptr noundef %28)
  br label %35
35:
  %.0 = phi i32 [ %11, %6 ], [ %31, %34 ], [ %31, %33 ]
  ret i32 %.0
}
define linkonce_odr i32 @enzyme_mpi_isend(ptr noundef %0, ptr noundef %1, i32 noundef %2, i64 noundef %3, i32 noundef %4, i32 noundef %5, i64 noundef %6, ptr noundef %7) {
  %9 = alloca i64, align 8
  store i64 0, ptr %9, align 8
  call void @begin_send(ptr noundef %0, ptr noundef @.str.3, ptr noundef %1, i32 noundef %2, i64 noundef %3, i32 noundef %4, i32 noundef %5, i64 noundef %6)
  %10 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 4
  %11 = call ptr @room(ptr noundef %0, ptr noundef %10)
  %12 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 7
  %13 = getelementptr inbounds nuw %struct.anon, ptr %12, i32 0, i32 4
  store ptr %11, ptr %13, align 8
  %14 = call i32 @start_send(ptr noundef %0, ptr noundef %11, ptr noundef %9)
  %15 = icmp ne i32 %14, 0
  br i1 %15, label %.critedge, label %16
16:
  %17 = load ptr, ptr %13, align 8
  %18 = icmp ne ptr %17, null
  br i1 %18, label %19, label %21
19:
  %20 = load i64, ptr %9, align 8
  call void @add_pending(ptr noundef %0, i64 noundef %20)
  br label %21
21:
  br i1 %15, label %.critedge, label %23
.critedge:
  %22 = load ptr, ptr %13, align 8
  call void @free(ptr noundef %22)
  br label %25
23:
  %24 = load i64, ptr %9, align 8
  call void @set_request(ptr noundef %0, ptr noundef %7, i64 noundef 0, i64 noundef %24)
  br label %25
25:
  ret i32 %14
}
define internal i32 @start_send(ptr noundef %0, ptr noundef %1, ptr noundef %2) {
  %4 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 4
  %5 = call i32 @wire_count(ptr noundef %0, ptr noundef %4)
  %6 = load i64, ptr %0, align 8
  %7 = and i64 %6, 2
  %8 = icmp ne i64 %7, 0
  %9 = select i1 %8, ptr @PMPI_Isend, ptr @MPI_Isend
  %10 = call ptr @pack(ptr noundef %0, ptr noundef %1)
  %11 = getelementptr inbounds nuw %struct.Buffer, ptr %4, i32 0, i32 1
  %12 = load i64, ptr %11, align 8
  %13 = getelementptr inbounds nuw %struct.Buffer, ptr %4, i32 0, i32 7
  %14 = load i32, ptr %13, align 4
  %15 = getelementptr inbounds nuw %struct.Buffer, ptr %4, i32 0, i32 8
  %16 = load i32, ptr %15, align 8
  %17 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 6
  %18 = load i64, ptr %17, align 8
  %19 = call i32 %9(ptr noundef %10, i32 noundef %5, i64 noundef %12, i32 noundef %14, i32 noundef %16, i64 noundef %18, ptr noundef %2)
  %20 = call i32 @note_sent(ptr noundef %0, i32 noundef %19)
  ret i32 %20
}
define internal ptr @room(ptr noundef %0, ptr noundef %1) {
  %3 = call i32 @has_tangents(ptr noundef %0, ptr noundef %1)
  %4 = icmp ne i32 %3, 0
  br i1 %4, label %5, label %12
5:
  %6 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 1
  %7 = load i64, ptr %6, align 8
  %8 = add nsw i64 1, %7
  %9 = call i64 @bytes_of(ptr noundef %1)
  %10 = mul nsw i64 %8, %9
  %11 = call ptr @zeros(i64 noundef %10)
  br label %12
12:
  %13 = phi ptr [ %11, %5 ], [ null, %2 ]
  ret ptr %13
}
define internal void @add_pending(ptr noundef %0, i64 noundef %1) {
  %3 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 1
  %4 = load i64, ptr %3, align 8
  %5 = mul nsw i64 2, %4
  %6 = mul i64 %5, 8
  %7 = add i64 192, %6
  %8 = load i64, ptr %0, align 8
  %9 = and i64 %8, 4
  %10 = icmp ne i64 %9, 0
  br i1 %10, label %13, label %11
11:
  %12 = call ptr @zeros(i64 noundef %7)
  call void @llvm.memcpy.p0.p0.i64(ptr align 1 %12, ptr align 8 %0, i64 %7, i1 false)
  br label %13
13:
  %.011 = phi ptr [ %0, %2 ], [ %12, %11 ]
  %14 = getelementptr inbounds nuw %struct.Call, ptr %.011, i32 0, i32 7
  %15 = getelementptr inbounds nuw %struct.anon, ptr %14, i32 0, i32 2
  store i64 %1, ptr %15, align 8
  %16 = call i64 @pthread_self()
  %17 = getelementptr inbounds nuw %struct.anon, ptr %14, i32 0, i32 3
  store i64 %16, ptr %17, align 8
  call void @lock()
  br label %18
18:
  %.0 = phi ptr [ getelementptr inbounds nuw (%struct.anon.1, ptr @enzyme_mpi_state_v1, i32 0, i32 3), %13 ], [ %22, %21 ]
  %19 = load ptr, ptr %.0, align 8
  %20 = icmp ne ptr %19, null
  br i1 %20, label %21, label %23
21:
  %22 = getelementptr inbounds nuw %struct.Call, ptr %19, i32 0, i32 7
  br label %18
23:
  store ptr %.011, ptr %.0, align 8
  call void @unlock()
  ret void
}
declare void @free(ptr noundef)
define internal void @set_request(ptr noundef %0, ptr noundef %1, i64 noundef %2, i64 noundef %3) {
  %5 = icmp ne ptr @ompi_mpi_comm_world, null
  br i1 %5, label %6, label %.critedge
6:
  %7 = call i32 @is_fortran(ptr noundef %0)
  %8 = icmp ne i32 %7, 0
  br i1 %8, label %11, label %9
9:
  %10 = getelementptr inbounds i64, ptr %1, i64 %2
  store i64 %3, ptr %10, align 8
  br label %18
11:
  br i1 %5, label %12, label %.critedge
12:
  %13 = call i32 @PMPI_Request_c2f(i64 noundef %3)
  %14 = sext i32 %13 to i64
  br label %.critedge
.critedge:
  %15 = phi i64 [ %14, %12 ], [ %3, %4 ], [ %3, %11 ]
  %16 = trunc i64 %15 to i32
  %17 = getelementptr inbounds i32, ptr %1, i64 %2
  store i32 %16, ptr %17, align 4
  br label %18
18:
  ret void
}
define linkonce_odr i32 @enzyme_mpi_recv(ptr noundef %0, ptr noundef %1, i32 noundef %2, i64 noundef %3, i32 noundef %4, i32 noundef %5, i64 noundef %6, ptr noundef %7) {
  %9 = alloca %struct.Buffer, align 8
  call void @begin(ptr noundef %0, ptr noundef @.str.4, i64 noundef %6)
  %10 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 5
  call void @message(ptr dead_on_unwind writable sret(%struct.Buffer) align 8 %9, ptr noundef %0, i32 noundef 1, ptr noundef %1, i32 noundef %2, i64 noundef %3, i32 noundef %4, i32 noundef %5)
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %10, ptr align 8 %9, i64 56, i1 false)
  %11 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 3
  store ptr @send_adjoints, ptr %11, align 8
  %12 = call i32 @receive(ptr noundef %0, ptr noundef %7)
  ret i32 %12
}
define internal void @begin(ptr noundef %0, ptr noundef %1, i64 noundef %2) {
  %4 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 2
  call void @llvm.memset.p0.i64(ptr align 8 %4, i8 0, i64 176, i1 false)
  store ptr %1, ptr %4, align 8
  %5 = call i64 @handle(ptr noundef %0, i64 noundef %2, ptr noundef @PMPI_Comm_f2c)
  %6 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 6
  store i64 %5, ptr %6, align 8
  %7 = call i32 @is_fortran(ptr noundef %0)
  %8 = icmp ne i32 %7, 0
  %9 = icmp ne ptr @MPIR_F_NeedInit, null
  %or.cond = and i1 %8, %9
  br i1 %or.cond, label %10, label %15
10:
  %11 = load i32, ptr @MPIR_F_NeedInit, align 4
  %12 = icmp ne i32 %11, 0
  %13 = icmp ne ptr @mpirinitf_, null
  %or.cond6 = and i1 %12, %13
  br i1 %or.cond6, label %14, label %15
14:
  call void @mpirinitf_()
  store i32 0, ptr @MPIR_F_NeedInit, align 4
  br label %15
15:
  ret void
}
define internal void @message(ptr dead_on_unwind noalias writable sret(%struct.Buffer) align 8 %0, ptr noundef %1, i32 noundef %2, ptr noundef %3, i32 noundef %4, i64 noundef %5, i32 noundef %6, i32 noundef %7) {
  %9 = sext i32 %4 to i64
  %10 = call i64 @handle(ptr noundef %1, i64 noundef %5, ptr noundef @PMPI_Type_f2c)
  call void @describe(ptr dead_on_unwind writable sret(%struct.Buffer) align 8 %0, ptr noundef %1, i32 noundef %2, ptr noundef %3, i64 noundef %9, i64 noundef %10)
  %11 = getelementptr inbounds nuw %struct.Buffer, ptr %0, i32 0, i32 7
  store i32 %6, ptr %11, align 4
  %12 = getelementptr inbounds nuw %struct.Buffer, ptr %0, i32 0, i32 8
  store i32 %7, ptr %12, align 8
  %13 = icmp ne ptr @ompi_mpi_comm_world, null
  %14 = select i1 %13, i32 -2, i32 -1
  %15 = icmp eq i32 %6, %14
  %16 = icmp sle i32 %4, 0
  %or.cond = or i1 %15, %16
  br i1 %or.cond, label %17, label %19
17:
  %18 = getelementptr inbounds nuw %struct.Buffer, ptr %0, i32 0, i32 5
  store i32 0, ptr %18, align 4
  br label %19
19:
  %20 = load i64, ptr %1, align 8
  %21 = and i64 %20, 4
  %22 = icmp ne i64 %21, 0
  br i1 %22, label %23, label %29
23:
  %24 = call i32 @adjoint_tag()
  %25 = icmp eq i32 %7, %24
  br i1 %25, label %26, label %29
26:
  %27 = getelementptr inbounds nuw %struct.Call, ptr %1, i32 0, i32 2
  %28 = load ptr, ptr %27, align 8
  call void @fail(ptr noundef %28, ptr noundef @.str.21, ptr noundef @.str.22)
  unreachable
29:
  ret void
}
declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg)
define internal void @send_adjoints(ptr noundef %0) {
  %2 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 7
  %3 = getelementptr inbounds nuw %struct.anon, ptr %2, i32 0, i32 1
  %4 = load ptr, ptr %3, align 8
  br label %5
5:
  %.0 = phi ptr [ %4, %1 ], [ %43, %30 ]
  %6 = icmp ne ptr %.0, null
  br i1 %6, label %7, label %44
7:
  %8 = getelementptr inbounds nuw %struct.Call, ptr %.0, i32 0, i32 5
  %9 = getelementptr inbounds nuw %struct.Call, ptr %.0, i32 0, i32 1
  %10 = load i64, ptr %9, align 8
  %11 = call i64 @bytes_of(ptr noundef %8)
  %12 = mul nsw i64 %10, %11
  %13 = add i64 56, %12
  %14 = call ptr @zeros(i64 noundef %13)
  %15 = getelementptr inbounds nuw %struct.Buffer, ptr %8, i32 0, i32 8
  %16 = load i32, ptr %15, align 8
  %17 = sext i32 %16 to i64
  %18 = getelementptr inbounds nuw %struct.Parcel, ptr %14, i32 0, i32 6
  store i64 %17, ptr %18, align 8
  %19 = call i64 @pthread_self()
  %20 = getelementptr inbounds nuw %struct.Parcel, ptr %14, i32 0, i32 5
  store i64 %19, ptr %20, align 8
  br label %21
21:
  %.026 = phi i64 [ 0, %7 ], [ %29, %24 ]
  %22 = load i64, ptr %9, align 8
  %23 = icmp slt i64 %.026, %22
  br i1 %23, label %24, label %30
24:
  %25 = getelementptr inbounds nuw %struct.Parcel, ptr %14, i32 0, i32 7
  %26 = call i64 @bytes_of(ptr noundef %8)
  %27 = mul nsw i64 %.026, %26
  %28 = getelementptr inbounds i8, ptr %25, i64 %27
  call void @take_adjoints(ptr noundef %.0, ptr noundef %8, i64 noundef %.026, ptr noundef %28)
  %29 = add nsw i64 %.026, 1
  br label %21
30:
  %31 = add i64 8, %12
  %32 = call i32 @as_count(ptr noundef %.0, i64 noundef %31)
  %33 = icmp ne ptr @ompi_mpi_comm_world, null
  %34 = select i1 %33, i64 ptrtoint (ptr @ompi_mpi_byte to i64), i64 1275068685
  %35 = getelementptr inbounds nuw %struct.Buffer, ptr %8, i32 0, i32 7
  %36 = load i32, ptr %35, align 4
  %37 = call i32 @adjoint_tag()
  %38 = getelementptr inbounds nuw %struct.Call, ptr %.0, i32 0, i32 6
  %39 = load i64, ptr %38, align 8
  %40 = getelementptr inbounds nuw %struct.Parcel, ptr %14, i32 0, i32 2
  %41 = call i32 @PMPI_Isend(ptr noundef %18, i32 noundef %32, i64 noundef %34, i32 noundef %36, i32 noundef %37, i64 noundef %39, ptr noundef %40)
  call void @send_off(ptr noundef %14)
  %42 = getelementptr inbounds nuw %struct.Call, ptr %.0, i32 0, i32 7
  %43 = load ptr, ptr %42, align 8
  br label %5
44:
  ret void
}
define internal i32 @receive(ptr noundef %0, ptr noundef %1) {
  %3 = alloca %union.Status, align 8
  %4 = alloca i64, align 8
  %5 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 5
  call void @status_from(ptr dead_on_unwind writable sret(%union.Status) align 8 %3, ptr noundef %0, ptr noundef %1)
  %6 = call ptr @room(ptr noundef %0, ptr noundef %5)
  %7 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 7
  %8 = getelementptr inbounds nuw %struct.anon, ptr %7, i32 0, i32 4
  store ptr %6, ptr %8, align 8
  %9 = icmp ne ptr %6, null
  br i1 %9, label %12, label %10
10:
  %11 = load ptr, ptr %5, align 8
  br label %12
12:
  %13 = phi ptr [ %11, %10 ], [ %6, %2 ]
  %14 = call i32 @wire_count(ptr noundef %0, ptr noundef %5)
  %15 = call i32 @is_open_to_adjoints(ptr noundef %0)
  %16 = icmp ne i32 %15, 0
  br i1 %16, label %17, label %34
17:
  store i64 0, ptr %4, align 8
  br label %18
18:
  %19 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 6
  %20 = load i64, ptr %19, align 8
  %21 = icmp ne ptr @ompi_mpi_comm_world, null
  %22 = select i1 %21, i32 -1, i32 -2
  %23 = call i32 @poll(i64 noundef %20, i32 noundef %22, i32 noundef -1, ptr noundef %4)
  %24 = icmp ne i32 %23, 0
  %25 = xor i1 %24, true
  br i1 %25, label %18, label %26
26:
  %27 = load i64, ptr %0, align 8
  %28 = and i64 %27, 2
  %29 = icmp ne i64 %28, 0
  %30 = select i1 %29, ptr @PMPI_Mrecv, ptr @MPI_Mrecv
  %31 = getelementptr inbounds nuw %struct.Buffer, ptr %5, i32 0, i32 1
  %32 = load i64, ptr %31, align 8
  %33 = call i32 %30(ptr noundef %13, i32 noundef %14, i64 noundef %32, ptr noundef %4, ptr noundef %3)
  br label %48
34:
  %35 = load i64, ptr %0, align 8
  %36 = and i64 %35, 2
  %37 = icmp ne i64 %36, 0
  %38 = select i1 %37, ptr @PMPI_Recv, ptr @MPI_Recv
  %39 = getelementptr inbounds nuw %struct.Buffer, ptr %5, i32 0, i32 1
  %40 = load i64, ptr %39, align 8
  %41 = getelementptr inbounds nuw %struct.Buffer, ptr %5, i32 0, i32 7
  %42 = load i32, ptr %41, align 4
  %43 = getelementptr inbounds nuw %struct.Buffer, ptr %5, i32 0, i32 8
  %44 = load i32, ptr %43, align 8
  %45 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 6
  %46 = load i64, ptr %45, align 8
  %47 = call i32 %38(ptr noundef %13, i32 noundef %14, i64 noundef %40, i32 noundef %42, i32 noundef %44, i64 noundef %46, ptr noundef %3)
  br label %48
48:
  %.0 = phi i32 [ %33, %26 ], [ %47, %34 ]
  %49 = icmp ne i32 %.0, 0
  %.not = xor i1 %9, true
  %brmerge = or i1 %49, %.not
  br i1 %brmerge, label %51, label %50
50:
  call void @unpack(ptr noundef %0, ptr noundef %3)
  br label %57
51:
  br i1 %49, label %57, label %52
52:
  %53 = getelementptr inbounds nuw %struct.Buffer, ptr %5, i32 0, i32 5
  %54 = load i32, ptr %53, align 4
  %55 = icmp ne i32 %54, 0
  br i1 %55, label %56, label %57
56:
  call void @note_match(ptr noundef %0, ptr noundef %0, ptr noundef %3)
  br label %57
57:
  call void @free(ptr noundef %6)
  call void @give_status(ptr noundef %0, ptr noundef %3, ptr noundef %1)
  ret i32 %.0
}
define linkonce_odr i32 @enzyme_mpi_irecv(ptr noundef %0, ptr noundef %1, i32 noundef %2, i64 noundef %3, i32 noundef %4, i32 noundef %5, i64 noundef %6, ptr noundef %7) {
  %9 = alloca i64, align 8
  %10 = alloca %struct.Buffer, align 8
  store i64 0, ptr %9, align 8
  call void @begin(ptr noundef %0, ptr noundef @.str.5, i64 noundef %6)
  %11 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 5
  call void @message(ptr dead_on_unwind writable sret(%struct.Buffer) align 8 %10, ptr noundef %0, i32 noundef 1, ptr noundef %1, i32 noundef %2, i64 noundef %3, i32 noundef %4, i32 noundef %5)
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %11, ptr align 8 %10, i64 56, i1 false)
  %12 = call ptr @room(ptr noundef %0, ptr noundef %11)
  %13 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 7
  %14 = getelementptr inbounds nuw %struct.anon, ptr %13, i32 0, i32 4
  store ptr %12, ptr %14, align 8
  %15 = call i32 @wire_count(ptr noundef %0, ptr noundef %11)
  %16 = load i64, ptr %0, align 8
  %17 = and i64 %16, 2
  %18 = icmp ne i64 %17, 0
  %19 = select i1 %18, ptr @PMPI_Irecv, ptr @MPI_Irecv
  %20 = icmp ne ptr %12, null
  %. = select i1 %20, ptr %12, ptr %1
  %21 = getelementptr inbounds nuw %struct.Buffer, ptr %11, i32 0, i32 1
  %22 = load i64, ptr %21, align 8
  %23 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 6
  %24 = load i64, ptr %23, align 8
  %25 = call i32 %19(ptr noundef %., i32 noundef %15, i64 noundef %22, i32 noundef %4, i32 noundef %5, i64 noundef %24, ptr noundef %9)
  %26 = icmp ne i32 %25, 0
  br i1 %26, label %.critedge, label %27
27:
  %28 = getelementptr inbounds nuw %struct.Buffer, ptr %11, i32 0, i32 5
  %29 = load i32, ptr %28, align 4
  %30 = icmp ne i32 %29, 0
  br i1 %30, label %34, label %31
31:
  %32 = call i32 @is_open_to_adjoints(ptr noundef %0)
  %33 = icmp ne i32 %32, 0
  br i1 %33, label %34, label %36
34:
  %35 = load i64, ptr %9, align 8
  call void @add_pending(ptr noundef %0, i64 noundef %35)
  br label %36
36:
  br i1 %26, label %.critedge, label %37
.critedge:
  call void @free(ptr noundef %12)
  br label %39
37:
  %38 = load i64, ptr %9, align 8
  call void @set_request(ptr noundef %0, ptr noundef %7, i64 noundef 0, i64 noundef %38)
  br label %39
39:
  ret i32 %25
}
define internal i32 @wire_count(ptr noundef %0, ptr noundef %1) {
  %3 = getelementptr inbounds nuw %struct.Buffer, ptr %1, i32 0, i32 2
  %4 = load i64, ptr %3, align 8
  %5 = call i32 @has_tangents(ptr noundef %0, ptr noundef %1)
  %6 = icmp ne i32 %5, 0
  br i1 %6, label %7, label %11
7:
  %8 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 1
  %9 = load i64, ptr %8, align 8
  %10 = add nsw i64 1, %9
  br label %11
11:
  %12 = phi i64 [ %10, %7 ], [ 1, %2 ]
  %13 = mul nsw i64 %4, %12
  %14 = call i32 @as_count(ptr noundef %0, i64 noundef %13)
  ret i32 %14
}
declare i32 @PMPI_Irecv(ptr noundef, i32 noundef, i64 noundef, i32 noundef, i32 noundef, i64 noundef, ptr noundef)
declare i32 @MPI_Irecv(ptr noundef, i32 noundef, i64 noundef, i32 noundef, i32 noundef, i64 noundef, ptr noundef)
define internal i32 @is_open_to_adjoints(ptr noundef %0) {
  %2 = load i64, ptr %0, align 8
  %3 = and i64 %2, 4
  %4 = icmp ne i64 %3, 0
  br i1 %4, label %5, label %16
5:
  %6 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 5
  %7 = getelementptr inbounds nuw %struct.Buffer, ptr %6, i32 0, i32 7
  %8 = load i32, ptr %7, align 4
  %9 = icmp ne ptr @ompi_mpi_comm_world, null
  %10 = select i1 %9, i32 -1, i32 -2
  %11 = icmp eq i32 %8, %10
  br i1 %11, label %12, label %16
12:
  %13 = getelementptr inbounds nuw %struct.Buffer, ptr %6, i32 0, i32 8
  %14 = load i32, ptr %13, align 8
  %15 = icmp eq i32 %14, -1
  br label %16
16:
  %17 = phi i1 [ false, %5 ], [ false, %1 ], [ %15, %12 ]
  %18 = zext i1 %17 to i32
  ret i32 %18
}
define linkonce_odr i32 @enzyme_mpi_sendrecv(ptr noundef %0, ptr noundef %1, i32 noundef %2, i64 noundef %3, i32 noundef %4, i32 noundef %5, ptr noundef %6, i32 noundef %7, i64 noundef %8, i32 noundef %9, i32 noundef %10, i64 noundef %11, ptr noundef %12) {
  %14 = alloca i64, align 8
  %15 = alloca %struct.Buffer, align 8
  store i64 0, ptr %14, align 8
  call void @begin_send(ptr noundef %0, ptr noundef @.str.6, ptr noundef %1, i32 noundef %2, i64 noundef %3, i32 noundef %4, i32 noundef %5, i64 noundef %11)
  %16 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 5
  call void @message(ptr dead_on_unwind writable sret(%struct.Buffer) align 8 %15, ptr noundef %0, i32 noundef 1, ptr noundef %6, i32 noundef %7, i64 noundef %8, i32 noundef %9, i32 noundef %10)
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %16, ptr align 8 %15, i64 56, i1 false)
  %17 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 4
  %18 = call ptr @room(ptr noundef %0, ptr noundef %17)
  %19 = call i32 @start_send(ptr noundef %0, ptr noundef %18, ptr noundef %14)
  %20 = icmp ne i32 %19, 0
  br i1 %20, label %32, label %21
21:
  %22 = call i32 @receive(ptr noundef %0, ptr noundef %12)
  %23 = load i64, ptr %0, align 8
  %24 = and i64 %23, 2
  %25 = icmp ne i64 %24, 0
  %26 = select i1 %25, ptr @PMPI_Wait, ptr @MPI_Wait
  %27 = icmp ne ptr @ompi_mpi_comm_world, null
  %28 = select i1 %27, i64 0, i64 1
  %29 = inttoptr i64 %28 to ptr
  %30 = call i32 %26(ptr noundef %14, ptr noundef %29)
  %31 = icmp ne i32 %22, 0
  %. = select i1 %31, i32 %22, i32 %30
  br label %32
32:
  %.0 = phi i32 [ %19, %13 ], [ %., %21 ]
  call void @free(ptr noundef %18)
  ret i32 %.0
}
declare i32 @PMPI_Wait(ptr noundef, ptr noundef)
declare i32 @MPI_Wait(ptr noundef, ptr noundef)
define linkonce_odr i32 @enzyme_mpi_wait(ptr noundef %0, ptr noundef %1, ptr noundef %2) {
  call void @begin(ptr noundef %0, ptr noundef @.str.7, i64 noundef 0)
  %4 = call i32 @wait(ptr noundef %0, ptr noundef %1, i64 noundef 0, ptr noundef %2)
  ret i32 %4
}
define internal i32 @wait(ptr noundef %0, ptr noundef %1, i64 noundef %2, ptr noundef %3) {
  %5 = alloca i64, align 8
  %6 = alloca %union.Status, align 8
  %7 = call i64 @get_request(ptr noundef %0, ptr noundef %1, i64 noundef %2)
  store i64 %7, ptr %5, align 8
  %8 = call ptr @find_pending(i64 noundef %7)
  %9 = icmp ne ptr %8, null
  br i1 %9, label %10, label %13
10:
  call void @lock()
  %11 = getelementptr inbounds nuw %struct.Call, ptr %8, i32 0, i32 7
  %12 = getelementptr inbounds nuw %struct.anon, ptr %11, i32 0, i32 2
  store i64 0, ptr %12, align 8
  call void @unlock()
  br label %13
13:
  call void @status_from(ptr dead_on_unwind writable sret(%union.Status) align 8 %6, ptr noundef %0, ptr noundef %3)
  %14 = load i64, ptr %0, align 8
  %15 = and i64 %14, 2
  %16 = icmp ne i64 %15, 0
  %17 = select i1 %16, ptr @PMPI_Wait, ptr @MPI_Wait
  %18 = call i32 %17(ptr noundef %5, ptr noundef %6)
  %19 = load i64, ptr %5, align 8
  call void @set_request(ptr noundef %0, ptr noundef %1, i64 noundef %2, i64 noundef %19)
  %.not = xor i1 %9, true
  %20 = icmp ne i32 %18, 0
  %or.cond = select i1 %.not, i1 true, i1 %20
  br i1 %or.cond, label %26, label %21
21:
  %22 = load i64, ptr %8, align 8
  %23 = and i64 %22, 4
  %24 = icmp ne i64 %23, 0
  br i1 %24, label %25, label %26
25:
  call void @note_match(ptr noundef %0, ptr noundef %8, ptr noundef %6)
  br label %28
26:
  br i1 %9, label %27, label %.critedge
27:
  call void @remove_pending(ptr noundef %8)
  br label %28
28:
  br i1 %9, label %29, label %.critedge
29:
  %30 = load i64, ptr %8, align 8
  %31 = and i64 %30, 4
  %32 = icmp ne i64 %31, 0
  br i1 %32, label %.critedge, label %33
33:
  %34 = icmp ne i32 %18, 0
  br i1 %34, label %41, label %35
35:
  %36 = getelementptr inbounds nuw %struct.Call, ptr %8, i32 0, i32 5
  %37 = getelementptr inbounds nuw %struct.Buffer, ptr %36, i32 0, i32 5
  %38 = load i32, ptr %37, align 4
  %39 = icmp ne i32 %38, 0
  br i1 %39, label %40, label %41
40:
  call void @unpack(ptr noundef %8, ptr noundef %6)
  br label %41
41:
  %42 = getelementptr inbounds nuw %struct.Call, ptr %8, i32 0, i32 7
  %43 = getelementptr inbounds nuw %struct.anon, ptr %42, i32 0, i32 4
  %44 = load ptr, ptr %43, align 8
  call void @free(ptr noundef %44)
  call void @free(ptr noundef %8)
  br label %.critedge
.critedge:
  call void @give_status(ptr noundef %0, ptr noundef %6, ptr noundef %3)
  %45 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 3
  store ptr @send_adjoints, ptr %45, align 8
  ret i32 %18
}
define linkonce_odr i32 @enzyme_mpi_waitall(ptr noundef %0, i32 noundef %1, ptr noundef %2, ptr noundef %3) {
  call void @begin(ptr noundef %0, ptr noundef @.str.8, i64 noundef 0)
  br label %5
5:
  %.013 = phi i32 [ 0, %4 ], [ %22, %20 ]
  %.0 = phi i64 [ 0, %4 ], [ %23, %20 ]
  %6 = sext i32 %1 to i64
  %7 = icmp slt i64 %.0, %6
  %8 = icmp ne i32 %.013, 0
  %9 = xor i1 %8, true
  %10 = select i1 %7, i1 %9, i1 false
  br i1 %10, label %11, label %24
11:
  %12 = call i32 @is_ignored(ptr noundef %0, ptr noundef %3)
  %13 = icmp ne i32 %12, 0
  br i1 %13, label %20, label %14
14:
  %15 = icmp ne ptr @ompi_mpi_comm_world, null
  %16 = select i1 %15, i32 24, i32 20
  %17 = sext i32 %16 to i64
  %18 = mul nsw i64 %.0, %17
  %19 = getelementptr inbounds i8, ptr %3, i64 %18
  br label %20
20:
  %21 = phi ptr [ %19, %14 ], [ %3, %11 ]
  %22 = call i32 @wait(ptr noundef %0, ptr noundef %2, i64 noundef %.0, ptr noundef %21)
  %23 = add nsw i64 %.0, 1
  br label %5
24:
  ret i32 %.013
}
define internal i32 @is_ignored(ptr noundef %0, ptr noundef %1) {
  %3 = call i32 @is_fortran(ptr noundef %0)
  %4 = icmp ne i32 %3, 0
  br i1 %4, label %5, label %12
5:
  %6 = load ptr, ptr @MPI_F_STATUS_IGNORE, align 8
  %7 = icmp eq ptr %1, %6
  %8 = load ptr, ptr @MPI_F_STATUSES_IGNORE, align 8
  %9 = icmp eq ptr %1, %8
  %10 = select i1 %7, i1 true, i1 %9
  %11 = zext i1 %10 to i32
  br label %18
12:
  %13 = icmp ne ptr @ompi_mpi_comm_world, null
  %14 = select i1 %13, i64 0, i64 1
  %15 = inttoptr i64 %14 to ptr
  %16 = icmp eq ptr %1, %15
  %17 = zext i1 %16 to i32
  br label %18
18:
  %19 = phi i32 [ %11, %5 ], [ %17, %12 ]
  ret i32 %19
}
define linkonce_odr i32 @enzyme_mpi_bcast(ptr noundef %0, ptr noundef %1, i32 noundef %2, i64 noundef %3, i32 noundef %4, i64 noundef %5) {
  %7 = alloca %struct.Buffer, align 8
  %8 = call { i32, i64 } @join(ptr noundef %0, ptr noundef @.str.9, i32 noundef 0, i32 noundef %4, i64 noundef %5)
  %9 = extractvalue { i32, i64 } %8, 0
  %10 = call i64 @handle(ptr noundef %0, i64 noundef %3, ptr noundef @PMPI_Type_f2c)
  %11 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 5
  %12 = sext i32 %2 to i64
  call void @describe(ptr dead_on_unwind writable sret(%struct.Buffer) align 8 %7, ptr noundef %0, i32 noundef 1, ptr noundef %1, i64 noundef %12, i64 noundef %10)
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %11, ptr align 8 %7, i64 56, i1 false)
  %13 = icmp eq i32 %9, %4
  br i1 %13, label %14, label %16
14:
  %15 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 4
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %15, ptr align 8 %11, i64 56, i1 false)
  br label %16
16:
  %17 = load i64, ptr %0, align 8
  %18 = and i64 %17, 2
  %19 = icmp ne i64 %18, 0
  %20 = select i1 %19, ptr @PMPI_Bcast, ptr @MPI_Bcast
  %21 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 6
  %22 = load i64, ptr %21, align 8
  %23 = call i32 %20(ptr noundef %1, i32 noundef %2, i64 noundef %10, i32 noundef %4, i64 noundef %22)
  %24 = icmp ne ptr @ompi_mpi_comm_world, null
  %25 = select i1 %24, i64 ptrtoint (ptr @ompi_mpi_op_sum to i64), i64 1476395011
  %26 = call i32 @conclude(ptr noundef %0, i32 noundef %23, i64 noundef %12, i64 noundef %25)
  ret i32 %26
}
define internal { i32, i64 } @join(ptr noundef %0, ptr noundef %1, i32 noundef %2, i32 noundef %3, i64 noundef %4) {
  %6 = alloca i32, align 4
  %7 = alloca i32, align 4
  %8 = alloca i32, align 4
  call void @begin(ptr noundef %0, ptr noundef %1, i64 noundef %4)
  %9 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 7
  store i32 %2, ptr %9, align 8
  %10 = getelementptr inbounds nuw %struct.anon.0, ptr %9, i32 0, i32 1
  store i32 %3, ptr %10, align 4
  %11 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 6
  %12 = load i64, ptr %11, align 8
  %13 = call i32 @PMPI_Comm_test_inter(i64 noundef %12, ptr noundef %8)
  %14 = load i32, ptr %8, align 4
  %15 = icmp ne i32 %14, 0
  br i1 %15, label %16, label %17
16:
  call void @fail(ptr noundef %1, ptr noundef @.str.27, ptr noundef @.str.28)
  unreachable
17:
  %18 = load i64, ptr %11, align 8
  %19 = call i32 @PMPI_Comm_rank(i64 noundef %18, ptr noundef %6)
  %20 = load i64, ptr %11, align 8
  %21 = call i32 @PMPI_Comm_size(i64 noundef %20, ptr noundef %7)
  %22 = load i32, ptr %6, align 4
  %23 = load i32, ptr %7, align 4
  %24 = sext i32 %23 to i64
  %.fca.0.insert = insertvalue { i32, i64 } poison, i32 %22, 0
  %.fca.1.insert = insertvalue { i32, i64 } %.fca.0.insert, i64 %24, 1
  ret { i32, i64 } %.fca.1.insert
}
define internal i64 @handle(ptr noundef %0, i64 noundef %1, ptr noundef %2) {
  %4 = call i32 @is_fortran(ptr noundef %0)
  %5 = icmp ne i32 %4, 0
  %6 = icmp ne ptr @ompi_mpi_comm_world, null
  %or.cond = and i1 %5, %6
  br i1 %or.cond, label %7, label %10
7:
  %8 = trunc i64 %1 to i32
  %9 = call i64 %2(i32 noundef %8)
  br label %10
10:
  %11 = phi i64 [ %9, %7 ], [ %1, %3 ]
  ret i64 %11
}
declare extern_weak i64 @PMPI_Type_f2c(i32 noundef)
define internal void @describe(ptr dead_on_unwind noalias writable sret(%struct.Buffer) align 8 %0, ptr noundef %1, i32 noundef %2, ptr noundef %3, i64 noundef %4, i64 noundef %5) {
  %7 = alloca [256 x i8], align 16
  %8 = alloca i32, align 4
  store ptr %3, ptr %0, align 8
  %9 = getelementptr inbounds nuw %struct.Buffer, ptr %0, i32 0, i32 1
  store i64 %5, ptr %9, align 8
  %10 = getelementptr inbounds nuw %struct.Buffer, ptr %0, i32 0, i32 2
  store i64 %4, ptr %10, align 8
  %11 = getelementptr inbounds nuw %struct.Buffer, ptr %0, i32 0, i32 3
  store i64 0, ptr %11, align 8
  %12 = getelementptr inbounds nuw %struct.Buffer, ptr %0, i32 0, i32 4
  store i32 0, ptr %12, align 8
  %13 = getelementptr inbounds nuw %struct.Buffer, ptr %0, i32 0, i32 5
  store i32 0, ptr %13, align 4
  %14 = getelementptr inbounds nuw %struct.Buffer, ptr %0, i32 0, i32 6
  store i32 %2, ptr %14, align 8
  %15 = getelementptr inbounds nuw %struct.Buffer, ptr %0, i32 0, i32 7
  store i32 0, ptr %15, align 4
  %16 = getelementptr inbounds nuw %struct.Buffer, ptr %0, i32 0, i32 8
  store i32 0, ptr %16, align 8
  %17 = getelementptr i8, ptr %0, i64 52
  call void @llvm.memset.p0.i64(ptr align 4 %17, i8 0, i64 4, i1 false)
  %18 = call i32 @PMPI_Type_get_name(i64 noundef %5, ptr noundef %7, ptr noundef %8)
  %19 = call i32 @PMPI_Type_size(i64 noundef %5, ptr noundef %12)
  %20 = call i32 @strncmp(ptr noundef %7, ptr noundef @.str.29, i64 noundef 4)
  %21 = icmp ne i32 %20, 0
  br i1 %21, label %25, label %22
22:
  %23 = call i32 @strcmp(ptr noundef %7, ptr noundef @.str.30)
  %24 = icmp ne i32 %23, 0
  br i1 %24, label %28, label %25
25:
  %26 = getelementptr inbounds nuw %struct.Call, ptr %1, i32 0, i32 2
  %27 = load ptr, ptr %26, align 8
  call void @fail(ptr noundef %27, ptr noundef @.str.31, ptr noundef @.str.32)
  unreachable
28:
  %29 = getelementptr inbounds i8, ptr %7, i64 4
  %30 = call i32 @is_among(ptr noundef %29, ptr noundef @.str.33)
  %31 = icmp ne i32 %30, 0
  br i1 %31, label %32, label %34
32:
  %33 = load i32, ptr %12, align 8
  store i32 %33, ptr %13, align 4
  br label %52
34:
  %35 = call i32 @is_among(ptr noundef %29, ptr noundef @.str.34)
  %36 = icmp ne i32 %35, 0
  br i1 %36, label %37, label %40
37:
  %38 = load i32, ptr %12, align 8
  %39 = sdiv i32 %38, 2
  store i32 %39, ptr %13, align 4
  br label %52
40:
  %41 = getelementptr inbounds nuw %struct.Call, ptr %1, i32 0, i32 8
  %42 = sext i32 %2 to i64
  %43 = getelementptr inbounds [0 x ptr], ptr %41, i64 0, i64 %42
  %44 = load ptr, ptr %43, align 8
  %45 = icmp ne ptr %44, null
  br i1 %45, label %46, label %52
46:
  %47 = call i32 @is_among(ptr noundef %29, ptr noundef @.str.35)
  %48 = icmp ne i32 %47, 0
  br i1 %48, label %52, label %49
49:
  %50 = getelementptr inbounds nuw %struct.Call, ptr %1, i32 0, i32 2
  %51 = load ptr, ptr %50, align 8
  call void @fail(ptr noundef %51, ptr noundef %7, ptr noundef @.str.36)
  unreachable
52:
  %53 = load i32, ptr %13, align 4
  %54 = icmp sgt i32 %53, 8
  br i1 %54, label %55, label %58
55:
  %56 = getelementptr inbounds nuw %struct.Call, ptr %1, i32 0, i32 2
  %57 = load ptr, ptr %56, align 8
  call void @fail(ptr noundef %57, ptr noundef %7, ptr noundef @.str.37)
  unreachable
58:
  ret void
}
define internal i32 @conclude(ptr noundef %0, i32 noundef %1, i64 noundef %2, i64 noundef %3) {
  %5 = alloca [2 x i32], align 4
  %6 = alloca [2 x i32], align 4
  %7 = icmp ne i32 %1, 0
  br i1 %7, label %55, label %8
8:
  %9 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 4
  %10 = getelementptr inbounds nuw %struct.Buffer, ptr %9, i32 0, i32 5
  %11 = load i32, ptr %10, align 4
  %12 = icmp ne i32 %11, 0
  br i1 %12, label %18, label %13
13:
  %14 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 5
  %15 = getelementptr inbounds nuw %struct.Buffer, ptr %14, i32 0, i32 5
  %16 = load i32, ptr %15, align 4
  %17 = icmp ne i32 %16, 0
  br i1 %17, label %18, label %55
18:
  %19 = icmp ne ptr @ompi_mpi_comm_world, null
  %20 = select i1 %19, i64 ptrtoint (ptr @ompi_mpi_op_sum to i64), i64 1476395011
  %21 = icmp ne i64 %3, %20
  br i1 %21, label %22, label %46
22:
  %23 = load i64, ptr %0, align 8
  %24 = and i64 %23, 8
  %25 = icmp ne i64 %24, 0
  %26 = xor i1 %25, true
  %27 = zext i1 %25 to i32
  store i32 %27, ptr %5, align 4
  %28 = getelementptr inbounds i32, ptr %5, i64 1
  %29 = load i64, ptr %0, align 8
  %30 = and i64 %29, 16
  %31 = icmp ne i64 %30, 0
  %32 = xor i1 %31, true
  %33 = zext i1 %31 to i32
  store i32 %33, ptr %28, align 4
  %34 = select i1 %19, i64 ptrtoint (ptr @ompi_mpi_int to i64), i64 1275069445
  %35 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 6
  %36 = load i64, ptr %35, align 8
  %37 = call i32 @PMPI_Allreduce(ptr noundef %5, ptr noundef %6, i32 noundef 2, i64 noundef %34, i64 noundef %20, i64 noundef %36)
  %38 = load i32, ptr %6, align 4
  %39 = icmp ne i32 %38, 0
  %40 = getelementptr inbounds [2 x i32], ptr %6, i64 0, i64 1
  %41 = load i32, ptr %40, align 4
  %42 = icmp ne i32 %41, 0
  %or.cond = select i1 %39, i1 %42, i1 false
  br i1 %or.cond, label %43, label %46
43:
  %44 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 2
  %45 = load ptr, ptr %44, align 8
  call void @fail(ptr noundef %45, ptr noundef @.str.38, ptr noundef @.str.39)
  unreachable
46:
  %.0 = phi ptr [ @propagate, %18 ], [ @overwrite_with_constants, %22 ]
  %47 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 7
  %48 = getelementptr inbounds nuw %struct.anon.0, ptr %47, i32 0, i32 2
  store i64 %2, ptr %48, align 8
  %49 = load i64, ptr %0, align 8
  %50 = and i64 %49, 4
  %51 = icmp ne i64 %50, 0
  br i1 %51, label %52, label %54
52:
  %53 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 3
  store ptr %.0, ptr %53, align 8
  br label %55
54:
  call void %.0(ptr noundef %0)
  br label %55
55:
  ret i32 %1
}
declare i32 @PMPI_Bcast(ptr noundef, i32 noundef, i64 noundef, i32 noundef, i64 noundef)
declare i32 @MPI_Bcast(ptr noundef, i32 noundef, i64 noundef, i32 noundef, i64 noundef)
define linkonce_odr i32 @enzyme_mpi_reduce(ptr noundef %0, ptr noundef %1, ptr noundef %2, i32 noundef %3, i64 noundef %4, i64 noundef %5, i32 noundef %6, i64 noundef %7) {
  %9 = call { i32, i64 } @join(ptr noundef %0, ptr noundef @.str.10, i32 noundef 1, i32 noundef %6, i64 noundef %7)
  %10 = extractvalue { i32, i64 } %9, 0
  %11 = extractvalue { i32, i64 } %9, 1
  %12 = call i64 @handle(ptr noundef %0, i64 noundef %4, ptr noundef @PMPI_Type_f2c)
  %13 = call i64 @handle(ptr noundef %0, i64 noundef %5, ptr noundef @PMPI_Op_f2c)
  %14 = icmp eq i32 %10, %6
  %15 = zext i1 %14 to i32
  %16 = sext i32 %15 to i64
  %17 = call ptr @collect(ptr noundef %0, i32 %10, i64 %11, ptr noundef %1, i32 noundef %3, i64 noundef %12, ptr noundef %2, i32 noundef %3, i64 noundef %12, i64 noundef %16)
  %18 = load i64, ptr %0, align 8
  %19 = and i64 %18, 2
  %20 = icmp ne i64 %19, 0
  %21 = select i1 %20, ptr @PMPI_Reduce, ptr @MPI_Reduce
  %22 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 6
  %23 = load i64, ptr %22, align 8
  %24 = call i32 %21(ptr noundef %17, ptr noundef %2, i32 noundef %3, i64 noundef %12, i64 noundef %13, i32 noundef %6, i64 noundef %23)
  %25 = sext i32 %3 to i64
  %26 = call i32 @conclude(ptr noundef %0, i32 noundef %24, i64 noundef %25, i64 noundef %13)
  ret i32 %26
}
declare extern_weak i64 @PMPI_Op_f2c(i32 noundef)
define internal ptr @collect(ptr noundef %0, i32 %1, i64 %2, ptr noundef %3, i32 noundef %4, i64 noundef %5, ptr noundef %6, i32 noundef %7, i64 noundef %8, i64 noundef %9) {
  %11 = alloca %struct.Buffer, align 8
  %12 = alloca %struct.Buffer, align 8
  %13 = alloca %struct.Buffer, align 8
  %14 = icmp ne i64 %9, 0
  br i1 %14, label %15, label %19
15:
  %16 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 5
  %17 = sext i32 %7 to i64
  %18 = mul nsw i64 %9, %17
  call void @describe(ptr dead_on_unwind writable sret(%struct.Buffer) align 8 %11, ptr noundef %0, i32 noundef 1, ptr noundef %6, i64 noundef %18, i64 noundef %8)
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %16, ptr align 8 %11, i64 56, i1 false)
  br label %19
19:
  %20 = call i32 @is_in_place(ptr noundef %0, ptr noundef %3)
  %21 = icmp ne i32 %20, 0
  br i1 %21, label %22, label %30
22:
  %23 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 4
  %24 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 5
  %25 = sext i32 %7 to i64
  %26 = icmp sgt i64 %9, 1
  %. = select i1 %26, i32 %1, i32 0
  call void @part_of(ptr dead_on_unwind writable sret(%struct.Buffer) align 8 %12, ptr noundef byval(%struct.Buffer) align 8 %24, i64 noundef %25, i32 noundef %.)
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %23, ptr align 8 %12, i64 56, i1 false)
  %27 = icmp ne ptr @ompi_mpi_comm_world, null
  %28 = select i1 %27, i64 1, i64 -1
  %29 = inttoptr i64 %28 to ptr
  br label %33
30:
  %31 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 4
  %32 = sext i32 %4 to i64
  call void @describe(ptr dead_on_unwind writable sret(%struct.Buffer) align 8 %13, ptr noundef %0, i32 noundef 0, ptr noundef %3, i64 noundef %32, i64 noundef %5)
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %31, ptr align 8 %13, i64 56, i1 false)
  br label %33
33:
  %.0 = phi ptr [ %29, %22 ], [ %3, %30 ]
  ret ptr %.0
}
declare i32 @PMPI_Reduce(ptr noundef, ptr noundef, i32 noundef, i64 noundef, i64 noundef, i32 noundef, i64 noundef)
declare i32 @MPI_Reduce(ptr noundef, ptr noundef, i32 noundef, i64 noundef, i64 noundef, i32 noundef, i64 noundef)
define linkonce_odr i32 @enzyme_mpi_allreduce(ptr noundef %0, ptr noundef %1, ptr noundef %2, i32 noundef %3, i64 noundef %4, i64 noundef %5, i64 noundef %6) {
  %8 = call { i32, i64 } @join(ptr noundef %0, ptr noundef @.str.11, i32 noundef 6, i32 noundef 0, i64 noundef %6)
  %9 = extractvalue { i32, i64 } %8, 0
  %10 = extractvalue { i32, i64 } %8, 1
  %11 = call i64 @handle(ptr noundef %0, i64 noundef %4, ptr noundef @PMPI_Type_f2c)
  %12 = call i64 @handle(ptr noundef %0, i64 noundef %5, ptr noundef @PMPI_Op_f2c)
  %13 = call ptr @collect(ptr noundef %0, i32 %9, i64 %10, ptr noundef %1, i32 noundef %3, i64 noundef %11, ptr noundef %2, i32 noundef %3, i64 noundef %11, i64 noundef 1)
  %14 = load i64, ptr %0, align 8
  %15 = and i64 %14, 2
  %16 = icmp ne i64 %15, 0
  %17 = select i1 %16, ptr @PMPI_Allreduce, ptr @MPI_Allreduce
  %18 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 6
  %19 = load i64, ptr %18, align 8
  %20 = call i32 %17(ptr noundef %13, ptr noundef %2, i32 noundef %3, i64 noundef %11, i64 noundef %12, i64 noundef %19)
  %21 = sext i32 %3 to i64
  %22 = call i32 @conclude(ptr noundef %0, i32 noundef %20, i64 noundef %21, i64 noundef %12)
  ret i32 %22
}
declare i32 @PMPI_Allreduce(ptr noundef, ptr noundef, i32 noundef, i64 noundef, i64 noundef, i64 noundef)
declare i32 @MPI_Allreduce(ptr noundef, ptr noundef, i32 noundef, i64 noundef, i64 noundef, i64 noundef)
define linkonce_odr i32 @enzyme_mpi_gather(ptr noundef %0, ptr noundef %1, i32 noundef %2, i64 noundef %3, ptr noundef %4, i32 noundef %5, i64 noundef %6, i32 noundef %7, i64 noundef %8) {
  %10 = call { i32, i64 } @join(ptr noundef %0, ptr noundef @.str.12, i32 noundef 2, i32 noundef %7, i64 noundef %8)
  %11 = extractvalue { i32, i64 } %10, 0
  %12 = extractvalue { i32, i64 } %10, 1
  %13 = call i64 @handle(ptr noundef %0, i64 noundef %3, ptr noundef @PMPI_Type_f2c)
  %14 = call i64 @handle(ptr noundef %0, i64 noundef %6, ptr noundef @PMPI_Type_f2c)
  %15 = icmp eq i32 %11, %7
  %. = select i1 %15, i64 %12, i64 0
  %16 = call ptr @collect(ptr noundef %0, i32 %11, i64 %12, ptr noundef %1, i32 noundef %2, i64 noundef %13, ptr noundef %4, i32 noundef %5, i64 noundef %14, i64 noundef %.)
  %17 = load i64, ptr %0, align 8
  %18 = and i64 %17, 2
  %19 = icmp ne i64 %18, 0
  %20 = select i1 %19, ptr @PMPI_Gather, ptr @MPI_Gather
  %21 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 6
  %22 = load i64, ptr %21, align 8
  %23 = call i32 %20(ptr noundef %16, i32 noundef %2, i64 noundef %13, ptr noundef %4, i32 noundef %5, i64 noundef %14, i32 noundef %7, i64 noundef %22)
  %24 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 4
  %25 = getelementptr inbounds nuw %struct.Buffer, ptr %24, i32 0, i32 2
  %26 = load i64, ptr %25, align 8
  %27 = icmp ne ptr @ompi_mpi_comm_world, null
  %28 = select i1 %27, i64 ptrtoint (ptr @ompi_mpi_op_sum to i64), i64 1476395011
  %29 = call i32 @conclude(ptr noundef %0, i32 noundef %23, i64 noundef %26, i64 noundef %28)
  ret i32 %29
}
declare i32 @PMPI_Gather(ptr noundef, i32 noundef, i64 noundef, ptr noundef, i32 noundef, i64 noundef, i32 noundef, i64 noundef)
declare i32 @MPI_Gather(ptr noundef, i32 noundef, i64 noundef, ptr noundef, i32 noundef, i64 noundef, i32 noundef, i64 noundef)
define linkonce_odr i32 @enzyme_mpi_allgather(ptr noundef %0, ptr noundef %1, i32 noundef %2, i64 noundef %3, ptr noundef %4, i32 noundef %5, i64 noundef %6, i64 noundef %7) {
  %9 = call { i32, i64 } @join(ptr noundef %0, ptr noundef @.str.13, i32 noundef 4, i32 noundef 0, i64 noundef %7)
  %10 = extractvalue { i32, i64 } %9, 0
  %11 = extractvalue { i32, i64 } %9, 1
  %12 = call i64 @handle(ptr noundef %0, i64 noundef %3, ptr noundef @PMPI_Type_f2c)
  %13 = call i64 @handle(ptr noundef %0, i64 noundef %6, ptr noundef @PMPI_Type_f2c)
  %14 = call ptr @collect(ptr noundef %0, i32 %10, i64 %11, ptr noundef %1, i32 noundef %2, i64 noundef %12, ptr noundef %4, i32 noundef %5, i64 noundef %13, i64 noundef %11)
  %15 = load i64, ptr %0, align 8
  %16 = and i64 %15, 2
  %17 = icmp ne i64 %16, 0
  %18 = select i1 %17, ptr @PMPI_Allgather, ptr @MPI_Allgather
  %19 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 6
  %20 = load i64, ptr %19, align 8
  %21 = call i32 %18(ptr noundef %14, i32 noundef %2, i64 noundef %12, ptr noundef %4, i32 noundef %5, i64 noundef %13, i64 noundef %20)
  %22 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 4
  %23 = getelementptr inbounds nuw %struct.Buffer, ptr %22, i32 0, i32 2
  %24 = load i64, ptr %23, align 8
  %25 = icmp ne ptr @ompi_mpi_comm_world, null
  %26 = select i1 %25, i64 ptrtoint (ptr @ompi_mpi_op_sum to i64), i64 1476395011
  %27 = call i32 @conclude(ptr noundef %0, i32 noundef %21, i64 noundef %24, i64 noundef %26)
  ret i32 %27
}
declare i32 @PMPI_Allgather(ptr noundef, i32 noundef, i64 noundef, ptr noundef, i32 noundef, i64 noundef, i64 noundef)
declare i32 @MPI_Allgather(ptr noundef, i32 noundef, i64 noundef, ptr noundef, i32 noundef, i64 noundef, i64 noundef)
define linkonce_odr i32 @enzyme_mpi_scatter(ptr noundef %0, ptr noundef %1, i32 noundef %2, i64 noundef %3, ptr noundef %4, i32 noundef %5, i64 noundef %6, i32 noundef %7, i64 noundef %8) {
  %10 = alloca %struct.Buffer, align 8
  %11 = alloca %struct.Buffer, align 8
  %12 = alloca %struct.Buffer, align 8
  %13 = call { i32, i64 } @join(ptr noundef %0, ptr noundef @.str.14, i32 noundef 3, i32 noundef %7, i64 noundef %8)
  %14 = extractvalue { i32, i64 } %13, 0
  %15 = extractvalue { i32, i64 } %13, 1
  %16 = call i64 @handle(ptr noundef %0, i64 noundef %3, ptr noundef @PMPI_Type_f2c)
  %17 = call i64 @handle(ptr noundef %0, i64 noundef %6, ptr noundef @PMPI_Type_f2c)
  %18 = icmp eq i32 %14, %7
  br i1 %18, label %19, label %23
19:
  %20 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 4
  %21 = sext i32 %2 to i64
  %22 = mul nsw i64 %15, %21
  call void @describe(ptr dead_on_unwind writable sret(%struct.Buffer) align 8 %10, ptr noundef %0, i32 noundef 0, ptr noundef %1, i64 noundef %22, i64 noundef %16)
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %20, ptr align 8 %10, i64 56, i1 false)
  br label %23
23:
  %24 = call i32 @is_in_place(ptr noundef %0, ptr noundef %4)
  %25 = icmp ne i32 %24, 0
  br i1 %25, label %26, label %33
26:
  %27 = icmp ne ptr @ompi_mpi_comm_world, null
  %28 = select i1 %27, i64 1, i64 -1
  %29 = inttoptr i64 %28 to ptr
  %30 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 5
  %31 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 4
  %32 = sext i32 %2 to i64
  call void @part_of(ptr dead_on_unwind writable sret(%struct.Buffer) align 8 %11, ptr noundef byval(%struct.Buffer) align 8 %31, i64 noundef %32, i32 noundef %7)
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %30, ptr align 8 %11, i64 56, i1 false)
  br label %36
33:
  %34 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 5
  %35 = sext i32 %5 to i64
  call void @describe(ptr dead_on_unwind writable sret(%struct.Buffer) align 8 %12, ptr noundef %0, i32 noundef 1, ptr noundef %4, i64 noundef %35, i64 noundef %17)
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %34, ptr align 8 %12, i64 56, i1 false)
  br label %36
36:
  %.0 = phi ptr [ %29, %26 ], [ %4, %33 ]
  %37 = load i64, ptr %0, align 8
  %38 = and i64 %37, 2
  %39 = icmp ne i64 %38, 0
  %40 = select i1 %39, ptr @PMPI_Scatter, ptr @MPI_Scatter
  %41 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 6
  %42 = load i64, ptr %41, align 8
  %43 = call i32 %40(ptr noundef %1, i32 noundef %2, i64 noundef %16, ptr noundef %.0, i32 noundef %5, i64 noundef %17, i32 noundef %7, i64 noundef %42)
  %44 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 5
  %45 = getelementptr inbounds nuw %struct.Buffer, ptr %44, i32 0, i32 2
  %46 = load i64, ptr %45, align 8
  %47 = icmp ne ptr @ompi_mpi_comm_world, null
  %48 = select i1 %47, i64 ptrtoint (ptr @ompi_mpi_op_sum to i64), i64 1476395011
  %49 = call i32 @conclude(ptr noundef %0, i32 noundef %43, i64 noundef %46, i64 noundef %48)
  ret i32 %49
}
define internal i32 @is_in_place(ptr noundef %0, ptr noundef %1) {
  %3 = call i32 @is_fortran(ptr noundef %0)
  %4 = icmp ne i32 %3, 0
  br i1 %4, label %11, label %5
5:
  %6 = icmp ne ptr @ompi_mpi_comm_world, null
  %7 = select i1 %6, i64 1, i64 -1
  %8 = inttoptr i64 %7 to ptr
  %9 = icmp eq ptr %1, %8
  %10 = zext i1 %9 to i32
  br label %24
11:
  %12 = icmp ne ptr @ompi_mpi_comm_world, null
  br i1 %12, label %13, label %16
13:
  %14 = icmp eq ptr %1, @mpi_fortran_in_place_
  %15 = zext i1 %14 to i32
  br label %24
16:
  %17 = icmp ne ptr @MPIR_F_MPI_IN_PLACE, null
  br i1 %17, label %18, label %21
18:
  %19 = load ptr, ptr @MPIR_F_MPI_IN_PLACE, align 8
  %20 = icmp eq ptr %1, %19
  br label %21
21:
  %22 = phi i1 [ false, %16 ], [ %20, %18 ]
  %23 = zext i1 %22 to i32
  br label %24
24:
  %.0 = phi i32 [ %10, %5 ], [ %15, %13 ], [ %23, %21 ]
  ret i32 %.0
}
define internal void @part_of(ptr dead_on_unwind noalias writable sret(%struct.Buffer) align 8 %0, ptr noundef byval(%struct.Buffer) align 8 %1, i64 noundef %2, i32 noundef %3) {
  %5 = getelementptr inbounds nuw %struct.Buffer, ptr %1, i32 0, i32 2
  store i64 %2, ptr %5, align 8
  %6 = sext i32 %3 to i64
  %7 = mul nsw i64 %6, %2
  %8 = getelementptr inbounds nuw %struct.Buffer, ptr %1, i32 0, i32 4
  %9 = load i32, ptr %8, align 8
  %10 = sext i32 %9 to i64
  %11 = mul nsw i64 %7, %10
  %12 = getelementptr inbounds nuw %struct.Buffer, ptr %1, i32 0, i32 3
  store i64 %11, ptr %12, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %0, ptr align 8 %1, i64 56, i1 false)
  ret void
}
declare i32 @PMPI_Scatter(ptr noundef, i32 noundef, i64 noundef, ptr noundef, i32 noundef, i64 noundef, i32 noundef, i64 noundef)
declare i32 @MPI_Scatter(ptr noundef, i32 noundef, i64 noundef, ptr noundef, i32 noundef, i64 noundef, i32 noundef, i64 noundef)
define linkonce_odr i32 @enzyme_mpi_comm_free(ptr noundef %0, ptr noundef %1) {
  %3 = icmp ne ptr @ompi_mpi_comm_world, null
  br i1 %3, label %4, label %8
4:
  %5 = call i32 @is_fortran(ptr noundef %0)
  %6 = icmp ne i32 %5, 0
  %7 = xor i1 %6, true
  br label %8
8:
  %9 = phi i1 [ false, %2 ], [ %7, %4 ]
  %10 = zext i1 %9 to i32
  br i1 %9, label %11, label %13
11:
  %12 = load i64, ptr %1, align 8
  br label %16
13:
  %14 = load i32, ptr %1, align 4
  %15 = sext i32 %14 to i64
  br label %16
16:
  %17 = phi i64 [ %12, %11 ], [ %15, %13 ]
  call void @begin(ptr noundef %0, ptr noundef @.str.15, i64 noundef %17)
  %18 = load i64, ptr %0, align 8
  %19 = and i64 %18, 4
  %20 = icmp ne i64 %19, 0
  br i1 %20, label %27, label %21
21:
  %22 = and i64 %18, 2
  %23 = icmp ne i64 %22, 0
  %24 = select i1 %23, ptr @PMPI_Comm_free, ptr @MPI_Comm_free
  %25 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 6
  %26 = call i32 %24(ptr noundef %25)
  br label %27
27:
  %.0 = phi i32 [ 0, %16 ], [ %26, %21 ]
  br i1 %9, label %28, label %30
28:
  %29 = select i1 %3, i64 ptrtoint (ptr @ompi_mpi_comm_null to i64), i64 67108864
  store i64 %29, ptr %1, align 8
  br label %37
30:
  br i1 %3, label %31, label %34
31:
  %32 = call i32 @PMPI_Comm_c2f(i64 noundef ptrtoint (ptr @ompi_mpi_comm_null to i64))
  %33 = sext i32 %32 to i64
  br label %34
34:
  %35 = phi i64 [ %33, %31 ], [ 67108864, %30 ]
  %36 = trunc i64 %35 to i32
  store i32 %36, ptr %1, align 4
  br label %37
37:
  ret i32 %.0
}
define internal i32 @is_fortran(ptr noundef %0) {
  %2 = load i64, ptr %0, align 8
  %3 = and i64 %2, 1
  %4 = trunc i64 %3 to i32
  ret i32 %4
}
declare i32 @PMPI_Comm_free(ptr noundef)
declare i32 @MPI_Comm_free(ptr noundef)
declare extern_weak i32 @PMPI_Comm_c2f(i64 noundef)
define linkonce_odr void @enzyme_mpi_release(ptr noundef %0) {
  %2 = load i64, ptr %0, align 8
  %3 = and i64 %2, 2
  %4 = icmp ne i64 %3, 0
  %5 = select i1 %4, ptr @PMPI_Comm_free, ptr @MPI_Comm_free
  %6 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 6
  %7 = call i32 %5(ptr noundef %6)
  ret void
}
define linkonce_odr void @enzyme_mpi_reverse(ptr noundef %0) {
  call void @check_receives_are_complete()
  %2 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 3
  %3 = load ptr, ptr %2, align 8
  %4 = icmp ne ptr %3, null
  br i1 %4, label %5, label %6
5:
  call void %3(ptr noundef %0)
  br label %6
6:
  ret void
}
define internal void @check_receives_are_complete() {
  call void @lock()
  %1 = load ptr, ptr getelementptr inbounds nuw (%struct.anon.1, ptr @enzyme_mpi_state_v1, i32 0, i32 3), align 8
  br label %2
2:
  %.0 = phi ptr [ %1, %0 ], [ %19, %18 ]
  %3 = icmp ne ptr %.0, null
  br i1 %3, label %4, label %20
4:
  %5 = getelementptr inbounds nuw %struct.Call, ptr %.0, i32 0, i32 7
  %6 = getelementptr inbounds nuw %struct.anon, ptr %5, i32 0, i32 3
  %7 = load i64, ptr %6, align 8
  %8 = call i64 @pthread_self()
  %9 = icmp eq i64 %7, %8
  br i1 %9, label %10, label %18
10:
  %11 = getelementptr inbounds nuw %struct.Call, ptr %.0, i32 0, i32 5
  %12 = getelementptr inbounds nuw %struct.Buffer, ptr %11, i32 0, i32 1
  %13 = load i64, ptr %12, align 8
  %14 = icmp ne i64 %13, 0
  br i1 %14, label %15, label %18
15:
  %16 = getelementptr inbounds nuw %struct.Call, ptr %.0, i32 0, i32 2
  %17 = load ptr, ptr %16, align 8
  call void @fail(ptr noundef %17, ptr noundef @.str.16, ptr noundef @.str.40)
  unreachable
18:
  %19 = load ptr, ptr %5, align 8
  br label %2
20:
  call void @unlock()
  ret void
}
define linkonce_odr void @enzyme_mpi_finish() {
  call void @check_receives_are_complete()
  br label %1
1:
  %2 = call i64 @pthread_self()
  %3 = call i32 @reap(i64 noundef %2)
  %4 = icmp ne i32 %3, 0
  br i1 %4, label %1, label %5
5:
  call void @lock()
  br label %6
6:
  %.0 = phi ptr [ getelementptr inbounds nuw (%struct.anon.1, ptr @enzyme_mpi_state_v1, i32 0, i32 3), %5 ], [ %.1, %17 ]
  %7 = load ptr, ptr %.0, align 8
  %8 = icmp ne ptr %7, null
  br i1 %8, label %9, label %18
9:
  %10 = getelementptr inbounds nuw %struct.Call, ptr %7, i32 0, i32 7
  %11 = getelementptr inbounds nuw %struct.anon, ptr %10, i32 0, i32 3
  %12 = load i64, ptr %11, align 8
  %13 = call i64 @pthread_self()
  %14 = icmp eq i64 %12, %13
  br i1 %14, label %15, label %17
15:
  %16 = load ptr, ptr %10, align 8
  store ptr %16, ptr %.0, align 8
  call void @free(ptr noundef %7)
  br label %17
17:
  %.1 = phi ptr [ %.0, %15 ], [ %10, %9 ]
  br label %6
18:
  call void @unlock()
  ret void
}
define internal i32 @reap(i64 noundef %0) {
  %2 = alloca i32, align 4
  call void @lock()
  br label %3
3:
  %.010 = phi ptr [ getelementptr inbounds nuw (%struct.anon.1, ptr @enzyme_mpi_state_v1, i32 0, i32 4), %1 ], [ %.111, %26 ]
  %.0 = phi i32 [ 0, %1 ], [ %.1, %26 ]
  %4 = load ptr, ptr %.010, align 8
  %5 = icmp ne ptr %4, null
  br i1 %5, label %6, label %27
6:
  %7 = getelementptr inbounds nuw %struct.Parcel, ptr %4, i32 0, i32 2
  %8 = icmp ne ptr @ompi_mpi_comm_world, null
  %9 = select i1 %8, i64 0, i64 1
  %10 = inttoptr i64 %9 to ptr
  %11 = call i32 @PMPI_Test(ptr noundef %7, ptr noundef %2, ptr noundef %10)
  %12 = load i32, ptr %2, align 4
  %13 = icmp ne i32 %12, 0
  br i1 %13, label %14, label %16
14:
  %15 = load ptr, ptr %4, align 8
  store ptr %15, ptr %.010, align 8
  call void @free(ptr noundef %4)
  br label %26
16:
  %17 = icmp ne i64 %0, 0
  br i1 %17, label %18, label %22
18:
  %19 = getelementptr inbounds nuw %struct.Parcel, ptr %4, i32 0, i32 5
  %20 = load i64, ptr %19, align 8
  %21 = icmp eq i64 %20, %0
  br label %22
22:
  %23 = phi i1 [ true, %16 ], [ %21, %18 ]
  %24 = zext i1 %23 to i32
  %25 = add nsw i32 %.0, %24
  br label %26
26:
  %.111 = phi ptr [ %.010, %14 ], [ %4, %22 ]
  %.1 = phi i32 [ %.0, %14 ], [ %25, %22 ]
  br label %3
27:
  call void @unlock()
  ret i32 %.0
}
declare i64 @pthread_self()
define internal void @lock() {
  br label %1
1:
  %2 = atomicrmw xchg ptr @enzyme_mpi_state_v1, i32 1 acquire, align 8
  %3 = icmp ne i32 %2, 0
  br i1 %3, label %1, label %4
4:
  ret void
}
define internal void @unlock() {
  store atomic i32 0, ptr @enzyme_mpi_state_v1 release, align 8
  ret void
}
define internal ptr @pack(ptr noundef %0, ptr noundef %1) {
  %3 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 4
  %4 = call i64 @bytes_of(ptr noundef %3)
  %5 = icmp ne ptr %1, null
  br i1 %5, label %8, label %6
6:
  %7 = load ptr, ptr %3, align 8
  br label %21
8:
  %9 = icmp ne i64 %4, 0
  br i1 %9, label %10, label %12
10:
  %11 = load ptr, ptr %3, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 1 %1, ptr align 1 %11, i64 %4, i1 false)
  br label %12
12:
  br label %13
13:
  %.0 = phi i64 [ 0, %12 ], [ %18, %17 ]
  %14 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 1
  %15 = load i64, ptr %14, align 8
  %16 = icmp slt i64 %.0, %15
  br i1 %16, label %17, label %21
17:
  %18 = add nsw i64 1, %.0
  %19 = mul nsw i64 %18, %4
  %20 = getelementptr inbounds i8, ptr %1, i64 %19
  call void @get_tangents(ptr noundef %0, ptr noundef %3, i64 noundef %.0, ptr noundef %20)
  br label %13
21:
  %.017 = phi ptr [ %7, %6 ], [ %1, %13 ]
  ret ptr %.017
}
define internal i32 @note_sent(ptr noundef %0, i32 noundef %1) {
  %3 = icmp ne i32 %1, 0
  br i1 %3, label %4, label %7
4:
  %5 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 4
  %6 = getelementptr inbounds nuw %struct.Buffer, ptr %5, i32 0, i32 5
  store i32 0, ptr %6, align 4
  br label %7
7:
  %8 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 3
  store ptr @exchange_adjoints, ptr %8, align 8
  ret i32 %1
}
define internal i64 @bytes_of(ptr noundef %0) {
  %2 = getelementptr inbounds nuw %struct.Buffer, ptr %0, i32 0, i32 2
  %3 = load i64, ptr %2, align 8
  %4 = getelementptr inbounds nuw %struct.Buffer, ptr %0, i32 0, i32 4
  %5 = load i32, ptr %4, align 8
  %6 = sext i32 %5 to i64
  %7 = mul nsw i64 %3, %6
  ret i64 %7
}
define internal void @get_tangents(ptr noundef %0, ptr noundef %1, i64 noundef %2, ptr noundef %3) {
  %5 = call ptr @shadow_of(ptr noundef %0, ptr noundef %1, i64 noundef %2)
  %6 = icmp ne ptr %5, null
  br i1 %6, label %7, label %9
7:
  %8 = call i64 @bytes_of(ptr noundef %1)
  call void @llvm.memcpy.p0.p0.i64(ptr align 1 %3, ptr align 1 %5, i64 %8, i1 false)
  br label %9
9:
  ret void
}
define internal ptr @shadow_of(ptr noundef %0, ptr noundef %1, i64 noundef %2) {
  %4 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 8
  %5 = mul nsw i64 2, %2
  %6 = getelementptr inbounds nuw %struct.Buffer, ptr %1, i32 0, i32 6
  %7 = load i32, ptr %6, align 8
  %8 = sext i32 %7 to i64
  %9 = add nsw i64 %5, %8
  %10 = getelementptr inbounds [0 x ptr], ptr %4, i64 0, i64 %9
  %11 = load ptr, ptr %10, align 8
  %12 = icmp ne ptr %11, null
  br i1 %12, label %13, label %20
13:
  %14 = call i64 @bytes_of(ptr noundef %1)
  %15 = icmp sgt i64 %14, 0
  br i1 %15, label %16, label %20
16:
  %17 = getelementptr inbounds nuw %struct.Buffer, ptr %1, i32 0, i32 3
  %18 = load i64, ptr %17, align 8
  %19 = getelementptr inbounds i8, ptr %11, i64 %18
  br label %20
20:
  %21 = phi ptr [ %19, %16 ], [ null, %13 ], [ null, %3 ]
  ret ptr %21
}
define internal void @exchange_adjoints(ptr noundef %0) {
  call void @send_adjoints(ptr noundef %0)
  %2 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 4
  %3 = getelementptr inbounds nuw %struct.Buffer, ptr %2, i32 0, i32 5
  %4 = load i32, ptr %3, align 4
  %5 = icmp ne i32 %4, 0
  br i1 %5, label %6, label %7
6:
  call void @receive_adjoint(ptr noundef %0)
  br label %7
7:
  ret void
}
define internal void @receive_adjoint(ptr noundef %0) {
  %2 = alloca i64, align 8
  %3 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 4
  store i64 0, ptr %2, align 8
  br label %4
4:
  %5 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 6
  %6 = load i64, ptr %5, align 8
  %7 = getelementptr inbounds nuw %struct.Buffer, ptr %3, i32 0, i32 7
  %8 = load i32, ptr %7, align 4
  %9 = getelementptr inbounds nuw %struct.Buffer, ptr %3, i32 0, i32 8
  %10 = load i32, ptr %9, align 8
  %11 = call ptr @take_arrived(i64 noundef %6, i32 noundef %8, i32 noundef %10)
  %12 = icmp ne ptr %11, null
  %13 = xor i1 %12, true
  br i1 %13, label %14, label %19
14:
  %15 = load i64, ptr %5, align 8
  %16 = load i32, ptr %7, align 4
  %17 = call i32 @adjoint_tag()
  %18 = call i32 @poll(i64 noundef %15, i32 noundef %16, i32 noundef %17, ptr noundef %2)
  br label %4
19:
  %20 = getelementptr inbounds nuw %struct.Parcel, ptr %11, i32 0, i32 4
  %21 = load i64, ptr %20, align 8
  %22 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 1
  %23 = load i64, ptr %22, align 8
  %24 = call i64 @bytes_of(ptr noundef %3)
  %25 = mul nsw i64 %23, %24
  %26 = icmp ne i64 %21, %25
  br i1 %26, label %27, label %30
27:
  %28 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 2
  %29 = load ptr, ptr %28, align 8
  call void @fail(ptr noundef %29, ptr noundef @.str.16, ptr noundef @.str.17)
  unreachable
30:
  %.0 = phi i64 [ %38, %33 ], [ 0, %19 ]
  %31 = load i64, ptr %22, align 8
  %32 = icmp slt i64 %.0, %31
  br i1 %32, label %33, label %39
33:
  %34 = getelementptr inbounds nuw %struct.Parcel, ptr %11, i32 0, i32 7
  %35 = call i64 @bytes_of(ptr noundef %3)
  %36 = mul nsw i64 %.0, %35
  %37 = getelementptr inbounds i8, ptr %34, i64 %36
  call void @add_adjoints(ptr noundef %0, ptr noundef %3, i64 noundef %.0, ptr noundef %37)
  %38 = add nsw i64 %.0, 1
  br label %30
39:
  call void @free(ptr noundef %11)
  ret void
}
define internal ptr @take_arrived(i64 noundef %0, i32 noundef %1, i32 noundef %2) {
  call void @lock()
  br label %4
4:
  %.0 = phi ptr [ getelementptr inbounds nuw (%struct.anon.1, ptr @enzyme_mpi_state_v1, i32 0, i32 5), %3 ], [ %5, %21 ]
  %5 = load ptr, ptr %.0, align 8
  %6 = icmp ne ptr %5, null
  br i1 %6, label %7, label %.critedge11
7:
  %8 = getelementptr inbounds nuw %struct.Parcel, ptr %5, i32 0, i32 1
  %9 = load i64, ptr %8, align 8
  %10 = icmp eq i64 %9, %0
  br i1 %10, label %11, label %21
11:
  %12 = getelementptr inbounds nuw %struct.Parcel, ptr %5, i32 0, i32 3
  %13 = load i64, ptr %12, align 8
  %14 = sext i32 %1 to i64
  %15 = icmp eq i64 %13, %14
  br i1 %15, label %16, label %21
16:
  %17 = getelementptr inbounds nuw %struct.Parcel, ptr %5, i32 0, i32 6
  %18 = load i64, ptr %17, align 8
  %19 = sext i32 %2 to i64
  %20 = icmp eq i64 %18, %19
  br label %21
21:
  %22 = phi i1 [ false, %11 ], [ false, %7 ], [ %20, %16 ]
  %23 = xor i1 %22, true
  br i1 %23, label %4, label %.critedge
.critedge:
  br i1 %6, label %24, label %.critedge11
24:
  %25 = load ptr, ptr %5, align 8
  store ptr %25, ptr %.0, align 8
  br label %.critedge11
.critedge11:
  call void @unlock()
  ret ptr %5
}
define internal i32 @poll(i64 noundef %0, i32 noundef %1, i32 noundef %2, ptr noundef %3) {
  %5 = alloca %union.Status, align 8
  %6 = alloca i32, align 4
  %7 = alloca i32, align 4
  store i32 0, ptr %6, align 4
  call void @lock()
  %8 = call i32 @PMPI_Improbe(i32 noundef %1, i32 noundef %2, i64 noundef %0, ptr noundef %6, ptr noundef %3, ptr noundef %5)
  %9 = load i32, ptr %6, align 4
  %10 = icmp ne i32 %9, 0
  br i1 %10, label %11, label %46
11:
  %12 = icmp ne ptr @ompi_mpi_comm_world, null
  %13 = select i1 %12, i32 1, i32 3
  %14 = sext i32 %13 to i64
  %15 = getelementptr inbounds [6 x i32], ptr %5, i64 0, i64 %14
  %16 = load i32, ptr %15, align 4
  %17 = call i32 @adjoint_tag()
  %18 = icmp eq i32 %16, %17
  br i1 %18, label %19, label %46
19:
  %20 = select i1 %12, i64 ptrtoint (ptr @ompi_mpi_byte to i64), i64 1275068685
  %21 = call i32 @PMPI_Get_count(ptr noundef %5, i64 noundef %20, ptr noundef %7)
  %22 = load i32, ptr %7, align 4
  %23 = sext i32 %22 to i64
  %24 = add i64 56, %23
  %25 = call ptr @zeros(i64 noundef %24)
  %26 = getelementptr inbounds nuw %struct.Parcel, ptr %25, i32 0, i32 1
  store i64 %0, ptr %26, align 8
  %27 = select i1 %12, i32 0, i32 2
  %28 = sext i32 %27 to i64
  %29 = getelementptr inbounds [6 x i32], ptr %5, i64 0, i64 %28
  %30 = load i32, ptr %29, align 4
  %31 = sext i32 %30 to i64
  %32 = getelementptr inbounds nuw %struct.Parcel, ptr %25, i32 0, i32 3
  store i64 %31, ptr %32, align 8
  %33 = load i32, ptr %7, align 4
  %34 = sext i32 %33 to i64
  %35 = sub i64 %34, 8
  %36 = getelementptr inbounds nuw %struct.Parcel, ptr %25, i32 0, i32 4
  store i64 %35, ptr %36, align 8
  %37 = getelementptr inbounds nuw %struct.Parcel, ptr %25, i32 0, i32 6
  %38 = load i32, ptr %7, align 4
  %39 = select i1 %12, i64 0, i64 1
  %40 = inttoptr i64 %39 to ptr
  %41 = call i32 @PMPI_Mrecv(ptr noundef %37, i32 noundef %38, i64 noundef %20, ptr noundef %3, ptr noundef %40)
  br label %42
42:
  %.0 = phi ptr [ getelementptr inbounds nuw (%struct.anon.1, ptr @enzyme_mpi_state_v1, i32 0, i32 5), %19 ], [ %43, %42 ]
  %43 = load ptr, ptr %.0, align 8
  %44 = icmp ne ptr %43, null
  br i1 %44, label %42, label %45
45:
  store ptr %25, ptr %.0, align 8
  store i32 0, ptr %6, align 4
  br label %46
46:
  call void @unlock()
  %47 = load i32, ptr %6, align 4
  ret i32 %47
}
define internal i32 @adjoint_tag() {
  %1 = alloca ptr, align 8
  %2 = alloca i32, align 4
  %3 = load atomic i32, ptr getelementptr inbounds nuw (%struct.anon.1, ptr @enzyme_mpi_state_v1, i32 0, i32 1) monotonic, align 4
  %4 = icmp ne i32 %3, 0
  br i1 %4, label %16, label %5
5:
  %6 = icmp ne ptr @ompi_mpi_comm_world, null
  %7 = select i1 %6, i64 ptrtoint (ptr @ompi_mpi_comm_world to i64), i64 1140850688
  %8 = select i1 %6, i32 0, i32 1681915905
  %9 = call i32 @PMPI_Comm_get_attr(i64 noundef %7, i32 noundef %8, ptr noundef %1, ptr noundef %2)
  %10 = load ptr, ptr %1, align 8
  %11 = load i32, ptr %10, align 4
  %12 = sub nsw i32 %11, 1009
  store atomic i32 %12, ptr getelementptr inbounds nuw (%struct.anon.1, ptr @enzyme_mpi_state_v1, i32 0, i32 1) monotonic, align 4
  %13 = load ptr, ptr %1, align 8
  %14 = load i32, ptr %13, align 4
  %15 = sub nsw i32 %14, 1009
  br label %16
16:
  %.0 = phi i32 [ %15, %5 ], [ %3, %0 ]
  ret i32 %.0
}
define internal void @fail(ptr noundef %0, ptr noundef %1, ptr noundef %2) {
  %4 = call i32 (i32, ptr, ...) @dprintf(i32 noundef 2, ptr noundef @.str.20, ptr noundef %0, ptr noundef %1, ptr noundef %2)
  call void @abort()
  unreachable
}
define internal void @add_adjoints(ptr noundef %0, ptr noundef %1, i64 noundef %2, ptr noundef %3) {
  %5 = call ptr @shadow_of(ptr noundef %0, ptr noundef %1, i64 noundef %2)
  %6 = icmp ne ptr %5, null
  br i1 %6, label %7, label %9
7:
  %8 = call i64 @bytes_of(ptr noundef %1)
  br label %9
9:
  %10 = phi i64 [ %8, %7 ], [ 0, %4 ]
  %11 = getelementptr inbounds nuw %struct.Buffer, ptr %1, i32 0, i32 5
  %12 = load i32, ptr %11, align 4
  %13 = icmp eq i32 %12, 8
  br i1 %13, label %14, label %24
14:
  %.019 = phi i64 [ %23, %17 ], [ 0, %9 ]
  %15 = sdiv i64 %10, 8
  %16 = icmp slt i64 %.019, %15
  br i1 %16, label %17, label %34
17:
  %18 = getelementptr inbounds double, ptr %3, i64 %.019
  %19 = load double, ptr %18, align 8
  %20 = getelementptr inbounds double, ptr %5, i64 %.019
  %21 = load double, ptr %20, align 8
  %22 = fadd double %21, %19
  store double %22, ptr %20, align 8
  %23 = add nsw i64 %.019, 1
  br label %14
24:
  %.0 = phi i64 [ %33, %27 ], [ 0, %9 ]
  %25 = sdiv i64 %10, 4
  %26 = icmp slt i64 %.0, %25
  br i1 %26, label %27, label %34
27:
  %28 = getelementptr inbounds float, ptr %3, i64 %.0
  %29 = load float, ptr %28, align 4
  %30 = getelementptr inbounds float, ptr %5, i64 %.0
  %31 = load float, ptr %30, align 4
  %32 = fadd float %31, %29
  store float %32, ptr %30, align 4
  %33 = add nsw i64 %.0, 1
  br label %24
34:
  ret void
}
declare i32 @PMPI_Improbe(i32 noundef, i32 noundef, i64 noundef, ptr noundef, ptr noundef, ptr noundef)
declare i32 @PMPI_Get_count(ptr noundef, i64 noundef, ptr noundef)
define internal ptr @zeros(i64 noundef %0) {
  %2 = add nsw i64 %0, 1
  %3 = call ptr @calloc(i64 noundef %2, i64 noundef 1)
  %4 = icmp ne ptr %3, null
  br i1 %4, label %6, label %5
5:
  call void @fail(ptr noundef @.str.18, ptr noundef @.str.16, ptr noundef @.str.19)
  unreachable
6:
  ret ptr %3
}
declare i32 @PMPI_Mrecv(ptr noundef, i32 noundef, i64 noundef, ptr noundef, ptr noundef)
declare ptr @calloc(i64 noundef, i64 noundef)
declare i32 @PMPI_Comm_get_attr(i64 noundef, i32 noundef, ptr noundef, ptr noundef)
declare i32 @dprintf(i32 noundef, ptr noundef, ...)
declare void @abort()
define internal i32 @has_tangents(ptr noundef %0, ptr noundef %1) {
  %3 = getelementptr inbounds nuw %struct.Buffer, ptr %1, i32 0, i32 5
  %4 = load i32, ptr %3, align 4
  %5 = icmp ne i32 %4, 0
  br i1 %5, label %6, label %11
6:
  %7 = load i64, ptr %0, align 8
  %8 = and i64 %7, 4
  %9 = icmp ne i64 %8, 0
  %10 = xor i1 %9, true
  br label %11
11:
  %12 = phi i1 [ false, %2 ], [ %10, %6 ]
  %13 = zext i1 %12 to i32
  ret i32 %13
}
declare i32 @PMPI_Bsend(ptr noundef, i32 noundef, i64 noundef, i32 noundef, i32 noundef, i64 noundef)
declare i32 @MPI_Bsend(ptr noundef, i32 noundef, i64 noundef, i32 noundef, i32 noundef, i64 noundef)
declare i32 @PMPI_Comm_create_keyval(ptr noundef, ptr noundef, ptr noundef, ptr noundef)
define internal i32 @reap_at_finalize() {
  br label %1
1:
  %2 = call i32 @reap(i64 noundef 0)
  %3 = icmp ne i32 %2, 0
  br i1 %3, label %1, label %4
4:
  ret i32 0
}
declare i32 @PMPI_Comm_set_attr(i64 noundef, i32 noundef, ptr noundef)
define internal void @send_off(ptr noundef %0) {
  %2 = call i32 @reap(i64 noundef 0)
  call void @lock()
  %3 = load ptr, ptr getelementptr inbounds nuw (%struct.anon.1, ptr @enzyme_mpi_state_v1, i32 0, i32 4), align 8
  store ptr %3, ptr %0, align 8
  store ptr %0, ptr getelementptr inbounds nuw (%struct.anon.1, ptr @enzyme_mpi_state_v1, i32 0, i32 4), align 8
  call void @unlock()
  ret void
}
declare i32 @PMPI_Isend(ptr noundef, i32 noundef, i64 noundef, i32 noundef, i32 noundef, i64 noundef, ptr noundef)
declare i32 @MPI_Isend(ptr noundef, i32 noundef, i64 noundef, i32 noundef, i32 noundef, i64 noundef, ptr noundef)
declare extern_weak i32 @PMPI_Request_c2f(i64 noundef)
declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg)
declare extern_weak i64 @PMPI_Comm_f2c(i32 noundef)
declare extern_weak void @mpirinitf_()
define internal void @take_adjoints(ptr noundef %0, ptr noundef %1, i64 noundef %2, ptr noundef %3) {
  call void @get_tangents(ptr noundef %0, ptr noundef %1, i64 noundef %2, ptr noundef %3)
  call void @clear(ptr noundef %0, ptr noundef %1, i64 noundef %2)
  ret void
}
define internal i32 @as_count(ptr noundef %0, i64 noundef %1) {
  %3 = icmp sgt i64 %1, 2147483647
  br i1 %3, label %4, label %7
4:
  %5 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 2
  %6 = load ptr, ptr %5, align 8
  call void @fail(ptr noundef %6, ptr noundef @.str.16, ptr noundef @.str.23)
  unreachable
7:
  %8 = trunc i64 %1 to i32
  ret i32 %8
}
define internal void @clear(ptr noundef %0, ptr noundef %1, i64 noundef %2) {
  %4 = call ptr @shadow_of(ptr noundef %0, ptr noundef %1, i64 noundef %2)
  %5 = icmp ne ptr %4, null
  br i1 %5, label %6, label %8
6:
  %7 = call i64 @bytes_of(ptr noundef %1)
  call void @llvm.memset.p0.i64(ptr align 1 %4, i8 0, i64 %7, i1 false)
  br label %8
8:
  ret void
}
define internal void @status_from(ptr dead_on_unwind noalias writable sret(%union.Status) align 8 %0, ptr noundef %1, ptr noundef %2) {
  call void @llvm.memset.p0.i64(ptr align 8 %0, i8 0, i64 24, i1 false)
  %4 = call i32 @is_ignored(ptr noundef %1, ptr noundef %2)
  %5 = icmp ne i32 %4, 0
  br i1 %5, label %10, label %6
6:
  %7 = icmp ne ptr @ompi_mpi_comm_world, null
  %8 = select i1 %7, i32 24, i32 20
  %9 = sext i32 %8 to i64
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %0, ptr align 1 %2, i64 %9, i1 false)
  br label %10
10:
  ret void
}
declare i32 @MPI_Mrecv(ptr noundef, i32 noundef, i64 noundef, ptr noundef, ptr noundef)
declare i32 @PMPI_Recv(ptr noundef, i32 noundef, i64 noundef, i32 noundef, i32 noundef, i64 noundef, ptr noundef)
declare i32 @MPI_Recv(ptr noundef, i32 noundef, i64 noundef, i32 noundef, i32 noundef, i64 noundef, ptr noundef)
define internal void @unpack(ptr noundef %0, ptr noundef %1) {
  %3 = alloca i32, align 4
  %4 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 5
  %5 = getelementptr inbounds nuw %struct.Buffer, ptr %4, i32 0, i32 1
  %6 = load i64, ptr %5, align 8
  %7 = call i32 @PMPI_Get_count(ptr noundef %1, i64 noundef %6, ptr noundef %3)
  %8 = load i32, ptr %3, align 4
  %9 = icmp slt i32 %8, 0
  br i1 %9, label %17, label %10
10:
  %11 = sext i32 %8 to i64
  %12 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 1
  %13 = load i64, ptr %12, align 8
  %14 = add nsw i64 1, %13
  %15 = srem i64 %11, %14
  %16 = icmp ne i64 %15, 0
  br i1 %16, label %17, label %20
17:
  %18 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 2
  %19 = load ptr, ptr %18, align 8
  call void @fail(ptr noundef %19, ptr noundef @.str.16, ptr noundef @.str.24)
  unreachable
20:
  %21 = sdiv i64 %11, %14
  %22 = getelementptr inbounds nuw %struct.Buffer, ptr %4, i32 0, i32 2
  store i64 %21, ptr %22, align 8
  %23 = load i32, ptr %3, align 4
  %24 = icmp ne i32 %23, 0
  br i1 %24, label %25, label %31
25:
  %26 = load ptr, ptr %4, align 8
  %27 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 7
  %28 = getelementptr inbounds nuw %struct.anon, ptr %27, i32 0, i32 4
  %29 = load ptr, ptr %28, align 8
  %30 = call i64 @bytes_of(ptr noundef %4)
  call void @llvm.memcpy.p0.p0.i64(ptr align 1 %26, ptr align 1 %29, i64 %30, i1 false)
  br label %31
31:
  br label %32
32:
  %.0 = phi i64 [ 0, %31 ], [ %39, %35 ]
  %33 = load i64, ptr %12, align 8
  %34 = icmp slt i64 %.0, %33
  br i1 %34, label %35, label %43
35:
  %36 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 7
  %37 = getelementptr inbounds nuw %struct.anon, ptr %36, i32 0, i32 4
  %38 = load ptr, ptr %37, align 8
  %39 = add nsw i64 1, %.0
  %40 = call i64 @bytes_of(ptr noundef %4)
  %41 = mul nsw i64 %39, %40
  %42 = getelementptr inbounds i8, ptr %38, i64 %41
  call void @set_tangents(ptr noundef %0, ptr noundef %4, i64 noundef %.0, ptr noundef %42)
  br label %32
43:
  %44 = icmp ne ptr @ompi_mpi_comm_world, null
  %45 = select i1 %44, i64 ptrtoint (ptr @ompi_mpi_byte to i64), i64 1275068685
  %46 = call i64 @bytes_of(ptr noundef %4)
  %47 = trunc i64 %46 to i32
  %48 = call i32 @PMPI_Status_set_elements(ptr noundef %1, i64 noundef %45, i32 noundef %47)
  ret void
}
define internal void @note_match(ptr noundef %0, ptr noundef %1, ptr noundef %2) {
  %4 = alloca %union.Status, align 8
  %5 = alloca i32, align 4
  %6 = alloca i32, align 4
  br label %7
7:
  %8 = call ptr @find_overtaken(ptr noundef %1, ptr noundef %2)
  %9 = icmp ne ptr %8, null
  br i1 %9, label %10, label %21
10:
  store i32 0, ptr %5, align 4
  br label %11
11:
  %12 = load i32, ptr %5, align 4
  %13 = icmp ne i32 %12, 0
  %14 = xor i1 %13, true
  br i1 %14, label %15, label %20
15:
  %16 = getelementptr inbounds nuw %struct.Call, ptr %8, i32 0, i32 7
  %17 = getelementptr inbounds nuw %struct.anon, ptr %16, i32 0, i32 2
  %18 = load i64, ptr %17, align 8
  %19 = call i32 @PMPI_Request_get_status(i64 noundef %18, ptr noundef %5, ptr noundef %4)
  br label %11
20:
  call void @note_match(ptr noundef %0, ptr noundef %8, ptr noundef %4)
  br label %7
21:
  %22 = icmp ne ptr @ompi_mpi_comm_world, null
  %23 = select i1 %22, i32 1, i32 3
  %24 = sext i32 %23 to i64
  %25 = getelementptr inbounds [6 x i32], ptr %2, i64 0, i64 %24
  %26 = load i32, ptr %25, align 4
  %27 = call i32 @adjoint_tag()
  %28 = icmp eq i32 %26, %27
  br i1 %28, label %29, label %32
29:
  %30 = getelementptr inbounds nuw %struct.Call, ptr %1, i32 0, i32 2
  %31 = load ptr, ptr %30, align 8
  call void @fail(ptr noundef %31, ptr noundef @.str.25, ptr noundef @.str.26)
  unreachable
32:
  call void @remove_pending(ptr noundef %1)
  %33 = getelementptr inbounds nuw %struct.Call, ptr %1, i32 0, i32 5
  %34 = getelementptr inbounds nuw %struct.Buffer, ptr %33, i32 0, i32 5
  %35 = load i32, ptr %34, align 4
  %36 = icmp ne i32 %35, 0
  br i1 %36, label %37, label %57
37:
  %38 = getelementptr inbounds nuw %struct.Buffer, ptr %33, i32 0, i32 1
  %39 = load i64, ptr %38, align 8
  %40 = call i32 @PMPI_Get_count(ptr noundef %2, i64 noundef %39, ptr noundef %6)
  %41 = load i32, ptr %6, align 4
  %42 = icmp ne i32 %41, 0
  br i1 %42, label %43, label %57
43:
  %44 = sext i32 %41 to i64
  %45 = getelementptr inbounds nuw %struct.Buffer, ptr %33, i32 0, i32 2
  store i64 %44, ptr %45, align 8
  %46 = select i1 %22, i32 0, i32 2
  %47 = sext i32 %46 to i64
  %48 = getelementptr inbounds [6 x i32], ptr %2, i64 0, i64 %47
  %49 = load i32, ptr %48, align 4
  %50 = getelementptr inbounds nuw %struct.Buffer, ptr %33, i32 0, i32 7
  store i32 %49, ptr %50, align 4
  %51 = load i32, ptr %25, align 4
  %52 = getelementptr inbounds nuw %struct.Buffer, ptr %33, i32 0, i32 8
  store i32 %51, ptr %52, align 8
  %53 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 7
  %54 = getelementptr inbounds nuw %struct.anon, ptr %53, i32 0, i32 1
  %55 = load ptr, ptr %54, align 8
  %56 = getelementptr inbounds nuw %struct.Call, ptr %1, i32 0, i32 7
  store ptr %55, ptr %56, align 8
  store ptr %1, ptr %54, align 8
  br label %57
57:
  ret void
}
define internal void @give_status(ptr noundef %0, ptr noundef %1, ptr noundef %2) {
  %4 = call i32 @is_ignored(ptr noundef %0, ptr noundef %2)
  %5 = icmp ne i32 %4, 0
  br i1 %5, label %10, label %6
6:
  %7 = icmp ne ptr @ompi_mpi_comm_world, null
  %8 = select i1 %7, i32 24, i32 20
  %9 = sext i32 %8 to i64
  call void @llvm.memcpy.p0.p0.i64(ptr align 1 %2, ptr align 8 %1, i64 %9, i1 false)
  br label %10
10:
  ret void
}
define internal void @set_tangents(ptr noundef %0, ptr noundef %1, i64 noundef %2, ptr noundef %3) {
  %5 = call ptr @shadow_of(ptr noundef %0, ptr noundef %1, i64 noundef %2)
  %6 = icmp ne ptr %5, null
  br i1 %6, label %7, label %9
7:
  %8 = call i64 @bytes_of(ptr noundef %1)
  call void @llvm.memcpy.p0.p0.i64(ptr align 1 %5, ptr align 1 %3, i64 %8, i1 false)
  br label %9
9:
  ret void
}
declare i32 @PMPI_Status_set_elements(ptr noundef, i64 noundef, i32 noundef)
define internal ptr @find_overtaken(ptr noundef %0, ptr noundef %1) {
  call void @lock()
  %3 = load ptr, ptr getelementptr inbounds nuw (%struct.anon.1, ptr @enzyme_mpi_state_v1, i32 0, i32 3), align 8
  br label %4
4:
  %.0 = phi ptr [ %3, %2 ], [ %26, %24 ]
  %5 = icmp ne ptr %.0, null
  %6 = icmp ne ptr %.0, %0
  %or.cond = and i1 %5, %6
  br i1 %or.cond, label %7, label %.critedge
7:
  %8 = load i64, ptr %.0, align 8
  %9 = and i64 %8, 4
  %10 = icmp ne i64 %9, 0
  br i1 %10, label %11, label %21
11:
  %12 = getelementptr inbounds nuw %struct.Call, ptr %.0, i32 0, i32 6
  %13 = load i64, ptr %12, align 8
  %14 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 6
  %15 = load i64, ptr %14, align 8
  %16 = icmp eq i64 %13, %15
  br i1 %16, label %17, label %21
17:
  %18 = getelementptr inbounds nuw %struct.Call, ptr %.0, i32 0, i32 5
  %19 = call i32 @accepts(ptr noundef %18, ptr noundef %1)
  %20 = icmp ne i32 %19, 0
  br label %21
21:
  %22 = phi i1 [ false, %11 ], [ false, %7 ], [ %20, %17 ]
  %23 = xor i1 %22, true
  br i1 %23, label %24, label %.critedge
24:
  %25 = getelementptr inbounds nuw %struct.Call, ptr %.0, i32 0, i32 7
  %26 = load ptr, ptr %25, align 8
  br label %4
.critedge:
  call void @unlock()
  %27 = icmp eq ptr %.0, %0
  %..0 = select i1 %27, ptr null, ptr %.0
  ret ptr %..0
}
declare i32 @PMPI_Request_get_status(i64 noundef, ptr noundef, ptr noundef)
define internal void @remove_pending(ptr noundef %0) {
  call void @lock()
  br label %2
2:
  %.0 = phi ptr [ getelementptr inbounds nuw (%struct.anon.1, ptr @enzyme_mpi_state_v1, i32 0, i32 3), %1 ], [ %8, %6 ]
  %3 = load ptr, ptr %.0, align 8
  %4 = icmp ne ptr %3, null
  %5 = icmp ne ptr %3, %0
  %spec.select = select i1 %4, i1 %5, i1 false
  br i1 %spec.select, label %6, label %9
6:
  %7 = load ptr, ptr %.0, align 8
  %8 = getelementptr inbounds nuw %struct.Call, ptr %7, i32 0, i32 7
  br label %2
9:
  %10 = load ptr, ptr %.0, align 8
  %11 = icmp ne ptr %10, null
  br i1 %11, label %12, label %15
12:
  %13 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 7
  %14 = load ptr, ptr %13, align 8
  store ptr %14, ptr %.0, align 8
  br label %15
15:
  call void @unlock()
  ret void
}
define internal i32 @accepts(ptr noundef %0, ptr noundef %1) {
  %3 = getelementptr inbounds nuw %struct.Buffer, ptr %0, i32 0, i32 7
  %4 = load i32, ptr %3, align 4
  %5 = icmp ne ptr @ompi_mpi_comm_world, null
  %6 = select i1 %5, i32 -1, i32 -2
  %7 = icmp eq i32 %4, %6
  br i1 %7, label %14, label %8
8:
  %9 = select i1 %5, i32 0, i32 2
  %10 = sext i32 %9 to i64
  %11 = getelementptr inbounds [6 x i32], ptr %1, i64 0, i64 %10
  %12 = load i32, ptr %11, align 4
  %13 = icmp eq i32 %4, %12
  br i1 %13, label %14, label %24
14:
  %15 = getelementptr inbounds nuw %struct.Buffer, ptr %0, i32 0, i32 8
  %16 = load i32, ptr %15, align 8
  %17 = icmp eq i32 %16, -1
  br i1 %17, label %24, label %18
18:
  %19 = select i1 %5, i32 1, i32 3
  %20 = sext i32 %19 to i64
  %21 = getelementptr inbounds [6 x i32], ptr %1, i64 0, i64 %20
  %22 = load i32, ptr %21, align 4
  %23 = icmp eq i32 %16, %22
  br label %24
24:
  %25 = phi i1 [ false, %8 ], [ true, %14 ], [ %23, %18 ]
  %26 = zext i1 %25 to i32
  ret i32 %26
}
define internal i64 @get_request(ptr noundef %0, ptr noundef %1, i64 noundef %2) {
  %4 = icmp ne ptr @ompi_mpi_comm_world, null
  br i1 %4, label %5, label %11
5:
  %6 = call i32 @is_fortran(ptr noundef %0)
  %7 = icmp ne i32 %6, 0
  br i1 %7, label %11, label %8
8:
  %9 = getelementptr inbounds i64, ptr %1, i64 %2
  %10 = load i64, ptr %9, align 8
  br label %16
11:
  %12 = getelementptr inbounds i32, ptr %1, i64 %2
  %13 = load i32, ptr %12, align 4
  %14 = zext i32 %13 to i64
  %15 = call i64 @handle(ptr noundef %0, i64 noundef %14, ptr noundef @PMPI_Request_f2c)
  br label %16
16:
  %.0 = phi i64 [ %15, %11 ], [ %10, %8 ]
  ret i64 %.0
}
define internal ptr @find_pending(i64 noundef %0) {
  call void @lock()
  %2 = load ptr, ptr getelementptr inbounds nuw (%struct.anon.1, ptr @enzyme_mpi_state_v1, i32 0, i32 3), align 8
  br label %3
3:
  %.0 = phi ptr [ %2, %1 ], [ %12, %10 ]
  %4 = icmp ne ptr %.0, null
  br i1 %4, label %5, label %.critedge
5:
  %6 = getelementptr inbounds nuw %struct.Call, ptr %.0, i32 0, i32 7
  %7 = getelementptr inbounds nuw %struct.anon, ptr %6, i32 0, i32 2
  %8 = load i64, ptr %7, align 8
  %9 = icmp ne i64 %8, %0
  br i1 %9, label %10, label %.critedge
10:
  %11 = getelementptr inbounds nuw %struct.Call, ptr %.0, i32 0, i32 7
  %12 = load ptr, ptr %11, align 8
  br label %3
.critedge:
  call void @unlock()
  ret ptr %.0
}
declare extern_weak i64 @PMPI_Request_f2c(i32 noundef)
declare i32 @PMPI_Comm_test_inter(i64 noundef, ptr noundef)
declare i32 @PMPI_Comm_rank(i64 noundef, ptr noundef)
declare i32 @PMPI_Comm_size(i64 noundef, ptr noundef)
declare i32 @PMPI_Type_get_name(i64 noundef, ptr noundef, ptr noundef)
declare i32 @PMPI_Type_size(i64 noundef, ptr noundef)
declare i32 @strncmp(ptr noundef, ptr noundef, i64 noundef)
declare i32 @strcmp(ptr noundef, ptr noundef)
define internal i32 @is_among(ptr noundef %0, ptr noundef %1) {
  br label %3
3:
  %.0 = phi ptr [ %1, %2 ], [ %15, %14 ]
  %4 = load i8, ptr %.0, align 1
  %5 = icmp ne i8 %4, 0
  br i1 %5, label %6, label %16
6:
  %7 = call i32 @strcmp(ptr noundef %0, ptr noundef %.0)
  %8 = icmp ne i32 %7, 0
  br i1 %8, label %9, label %16
9:
  %.1 = phi ptr [ %13, %12 ], [ %.0, %6 ]
  %10 = load i8, ptr %.1, align 1
  %11 = icmp ne i8 %10, 0
  br i1 %11, label %12, label %14
12:
  %13 = getelementptr inbounds nuw i8, ptr %.1, i32 1
  br label %9
14:
  %15 = getelementptr inbounds nuw i8, ptr %.1, i32 1
  br label %3
16:
  %.06 = phi i32 [ 1, %6 ], [ 0, %3 ]
  ret i32 %.06
}
define internal void @propagate(ptr noundef %0) {
  %2 = load i64, ptr %0, align 8
  %3 = and i64 %2, 4
  %4 = trunc i64 %3 to i32
  %5 = icmp ne i32 %4, 0
  %6 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 5
  %7 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 4
  %8 = select i1 %5, ptr %6, ptr %7
  %9 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 4
  %10 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 5
  %11 = select i1 %5, ptr %9, ptr %10
  br label %12
12:
  %.0 = phi i64 [ 0, %1 ], [ %32, %29 ]
  %13 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 1
  %14 = load i64, ptr %13, align 8
  %15 = icmp slt i64 %.0, %14
  br i1 %15, label %16, label %33
16:
  %17 = call i64 @bytes_of(ptr noundef %8)
  %18 = call ptr @zeros(i64 noundef %17)
  %19 = call i64 @bytes_of(ptr noundef %11)
  %20 = call ptr @zeros(i64 noundef %19)
  %21 = select i1 %5, ptr @take_adjoints, ptr @get_tangents
  call void %21(ptr noundef %0, ptr noundef %8, i64 noundef %.0, ptr noundef %18)
  br i1 %5, label %22, label %26
22:
  %23 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 7
  %24 = load i32, ptr %23, align 8
  %25 = call i32 @transposed(i32 noundef %24)
  br label %29
26:
  %27 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 7
  %28 = load i32, ptr %27, align 8
  br label %29
29:
  %30 = phi i32 [ %25, %22 ], [ %28, %26 ]
  call void @apply(ptr noundef %0, i32 noundef %30, ptr noundef %8, ptr noundef %18, ptr noundef %20)
  %31 = select i1 %5, ptr @add_adjoints, ptr @set_tangents
  call void %31(ptr noundef %0, ptr noundef %11, i64 noundef %.0, ptr noundef %20)
  call void @free(ptr noundef %18)
  call void @free(ptr noundef %20)
  %32 = add nsw i64 %.0, 1
  br label %12
33:
  ret void
}
define internal void @overwrite_with_constants(ptr noundef %0) {
  br label %2
2:
  %.0 = phi i64 [ 0, %1 ], [ %8, %6 ]
  %3 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 1
  %4 = load i64, ptr %3, align 8
  %5 = icmp slt i64 %.0, %4
  br i1 %5, label %6, label %9
6:
  %7 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 5
  call void @clear(ptr noundef %0, ptr noundef %7, i64 noundef %.0)
  %8 = add nsw i64 %.0, 1
  br label %2
9:
  ret void
}
define internal void @apply(ptr noundef %0, i32 noundef %1, ptr noundef %2, ptr noundef %3, ptr noundef %4) {
  %6 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 4
  %7 = getelementptr inbounds nuw %struct.Buffer, ptr %6, i32 0, i32 1
  %8 = load i64, ptr %7, align 8
  %9 = icmp ne i64 %8, 0
  %10 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 5
  %11 = select i1 %9, ptr %6, ptr %10
  %12 = getelementptr inbounds nuw %struct.Buffer, ptr %11, i32 0, i32 1
  %13 = load i64, ptr %12, align 8
  %14 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 6
  %15 = load i64, ptr %14, align 8
  %16 = getelementptr inbounds nuw %struct.Call, ptr %0, i32 0, i32 7
  %17 = getelementptr inbounds nuw %struct.anon.0, ptr %16, i32 0, i32 2
  %18 = load i64, ptr %17, align 8
  %19 = trunc i64 %18 to i32
  %20 = getelementptr inbounds nuw %struct.anon.0, ptr %16, i32 0, i32 1
  %21 = load i32, ptr %20, align 4
  switch i32 %1, label %43 [
    i32 0, label %22
    i32 1, label %25
    i32 2, label %29
    i32 3, label %31
    i32 4, label %33
    i32 5, label %35
    i32 6, label %39
  ]
22:
  %23 = call i64 @bytes_of(ptr noundef %2)
  call void @llvm.memcpy.p0.p0.i64(ptr align 1 %4, ptr align 1 %3, i64 %23, i1 false)
  %24 = call i32 @PMPI_Bcast(ptr noundef %4, i32 noundef %19, i64 noundef %13, i32 noundef %21, i64 noundef %15)
  br label %43
25:
  %26 = icmp ne ptr @ompi_mpi_comm_world, null
  %27 = select i1 %26, i64 ptrtoint (ptr @ompi_mpi_op_sum to i64), i64 1476395011
  %28 = call i32 @PMPI_Reduce(ptr noundef %3, ptr noundef %4, i32 noundef %19, i64 noundef %13, i64 noundef %27, i32 noundef %21, i64 noundef %15)
  br label %43
29:
  %30 = call i32 @PMPI_Gather(ptr noundef %3, i32 noundef %19, i64 noundef %13, ptr noundef %4, i32 noundef %19, i64 noundef %13, i32 noundef %21, i64 noundef %15)
  br label %43
31:
  %32 = call i32 @PMPI_Scatter(ptr noundef %3, i32 noundef %19, i64 noundef %13, ptr noundef %4, i32 noundef %19, i64 noundef %13, i32 noundef %21, i64 noundef %15)
  br label %43
33:
  %34 = call i32 @PMPI_Allgather(ptr noundef %3, i32 noundef %19, i64 noundef %13, ptr noundef %4, i32 noundef %19, i64 noundef %13, i64 noundef %15)
  br label %43
35:
  %36 = icmp ne ptr @ompi_mpi_comm_world, null
  %37 = select i1 %36, i64 ptrtoint (ptr @ompi_mpi_op_sum to i64), i64 1476395011
  %38 = call i32 @PMPI_Reduce_scatter_block(ptr noundef %3, ptr noundef %4, i32 noundef %19, i64 noundef %13, i64 noundef %37, i64 noundef %15)
  br label %43
39:
  %40 = icmp ne ptr @ompi_mpi_comm_world, null
  %41 = select i1 %40, i64 ptrtoint (ptr @ompi_mpi_op_sum to i64), i64 1476395011
  %42 = call i32 @PMPI_Allreduce(ptr noundef %3, ptr noundef %4, i32 noundef %19, i64 noundef %13, i64 noundef %41, i64 noundef %15)
  br label %43
43:
  ret void
}
define internal i32 @transposed(i32 noundef %0) {
  %2 = icmp eq i32 %0, 6
  %3 = xor i32 %0, 1
  %4 = select i1 %2, i32 %0, i32 %3
  ret i32 %4
}
declare i32 @PMPI_Reduce_scatter_block(ptr noundef, ptr noundef, i32 noundef, i64 noundef, i64 noundef, i64 noundef)
declare i32 @PMPI_Test(ptr noundef, ptr noundef, ptr noundef)
