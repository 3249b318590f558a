; Made from heirs.c, which says how.
%struct.anon = type { i32, i64, %struct.Log }
%struct.Log = type { ptr, ptr, i64, i64, ptr }
%struct.Entry = type { ptr, ptr, ptr, ptr, ptr, %struct.Ends, ptr, i64, i32, i32, i32, i32, i32, i32, i64, i64, i64, i64, i64, ptr, ptr, ptr, ptr, %struct.Disposal, ptr }
%struct.Ends = type { ptr, ptr, ptr }
%struct.Disposal = type { ptr, [2 x i64] }
%struct.Descriptor = type { ptr, i64, i32, i8, [0 x [3 x i64]] }
%struct.Link = type { i64, i64, i64, i64, i64, i64, i64, [0 x %struct.Run] }
%struct.Run = type { i64, i64, i64, ptr }
%struct.Step = type { ptr, ptr, ptr, %struct.Log }
@.str = private unnamed_addr constant [164 x i8] c"enzyme-rules: an array with seeds or a gradient is replaced by one with other bounds; give it its final bounds before the call, or let the function work on a copy\0A\00", align 1
@.str.1 = private unnamed_addr constant [134 x i8] c"enzyme-rules: a shadow has a block where its argument has none, so its seeds would be lost; give the output its size before the call\0A\00", align 1
@.str.2 = private unnamed_addr constant [108 x i8] c"enzyme-rules: the seeds of a block that the function frees fit several new ones; write the output in place\0A\00", align 1
@enzyme.heirs.steps = linkonce_odr global %struct.anon zeroinitializer, align 8
@.str.3 = private unnamed_addr constant [46 x i8] c"enzyme-rules: a derivative ran out of memory\0A\00", align 1
@.str.4 = private unnamed_addr constant [93 x i8] c"enzyme-rules: an output with seeds changes its size; give it its final size before the call\0A\00", align 1
@.str.5 = private unnamed_addr constant [130 x i8] c"enzyme-rules: the function frees a block with seeds, and moves another of the caller's into its place; write the output in place\0A\00", align 1
define linkonce_odr ptr @enzyme.heirs.find(ptr noundef %0, ptr noundef %1) {
  %3 = getelementptr inbounds nuw %struct.Log, ptr %0, i32 0, i32 3
  %4 = load i64, ptr %3, align 8
  %5 = icmp ne i64 %4, 0
  br i1 %5, label %6, label %16
6:
  %7 = getelementptr inbounds nuw %struct.Log, ptr %0, i32 0, i32 1
  %8 = load ptr, ptr %7, align 8
  %9 = ptrtoint ptr %1 to i64
  %10 = mul i64 %9, -7046029254386353131
  %11 = lshr i64 %10, 32
  %12 = sub i64 %4, 1
  %13 = and i64 %11, %12
  %14 = getelementptr inbounds nuw ptr, ptr %8, i64 %13
  %15 = load ptr, ptr %14, align 8
  br label %16
16:
  %17 = phi ptr [ %15, %6 ], [ null, %2 ]
  br label %18
18:
  %.0 = phi ptr [ %17, %16 ], [ %25, %23 ]
  %19 = icmp ne ptr %.0, null
  br i1 %19, label %20, label %.critedge
20:
  %21 = load ptr, ptr %.0, align 8
  %22 = icmp ne ptr %21, %1
  br i1 %22, label %23, label %.critedge
23:
  %24 = getelementptr inbounds nuw %struct.Entry, ptr %.0, i32 0, i32 2
  %25 = load ptr, ptr %24, align 8
  br label %18
.critedge:
  ret ptr %.0
}
define linkonce_odr ptr @enzyme.heirs.enter(ptr noundef %0, ptr noundef %1) {
  %3 = call ptr @enzyme.heirs.find(ptr noundef %0, ptr noundef %1)
  %4 = icmp ne ptr %3, null
  br i1 %4, label %74, label %5
5:
  %6 = getelementptr inbounds nuw %struct.Log, ptr %0, i32 0, i32 2
  %7 = load i64, ptr %6, align 8
  %8 = add i64 %7, 1
  store i64 %8, ptr %6, align 8
  %9 = getelementptr inbounds nuw %struct.Log, ptr %0, i32 0, i32 3
  %10 = load i64, ptr %9, align 8
  %11 = icmp eq i64 %7, %10
  br i1 %11, label %12, label %50
12:
  %13 = getelementptr inbounds nuw %struct.Log, ptr %0, i32 0, i32 1
  %14 = load ptr, ptr %13, align 8
  call void @free(ptr noundef %14)
  %15 = load i64, ptr %9, align 8
  %16 = icmp ne i64 %15, 0
  %17 = mul i64 4, %15
  %18 = select i1 %16, i64 %17, i64 16
  store i64 %18, ptr %9, align 8
  %19 = call ptr @calloc(i64 noundef %18, i64 noundef 8)
  %20 = icmp ne ptr %19, null
  br i1 %20, label %23, label %21
21:
  %22 = call i64 @write(i32 noundef 2, ptr noundef @.str.3, i64 noundef 45)
  call void @abort()
  unreachable
23:
  store ptr %19, ptr %13, align 8
  %24 = load ptr, ptr %0, align 8
  br label %25
25:
  %.0 = phi ptr [ %24, %23 ], [ %49, %27 ]
  %26 = icmp ne ptr %.0, null
  br i1 %26, label %27, label %50
27:
  %28 = load ptr, ptr %.0, align 8
  %29 = load ptr, ptr %13, align 8
  %30 = ptrtoint ptr %28 to i64
  %31 = mul i64 %30, -7046029254386353131
  %32 = lshr i64 %31, 32
  %33 = load i64, ptr %9, align 8
  %34 = sub i64 %33, 1
  %35 = and i64 %32, %34
  %36 = getelementptr inbounds nuw ptr, ptr %29, i64 %35
  %37 = load ptr, ptr %36, align 8
  %38 = getelementptr inbounds nuw %struct.Entry, ptr %.0, i32 0, i32 2
  store ptr %37, ptr %38, align 8
  %39 = load ptr, ptr %.0, align 8
  %40 = load ptr, ptr %13, align 8
  %41 = ptrtoint ptr %39 to i64
  %42 = mul i64 %41, -7046029254386353131
  %43 = lshr i64 %42, 32
  %44 = load i64, ptr %9, align 8
  %45 = sub i64 %44, 1
  %46 = and i64 %43, %45
  %47 = getelementptr inbounds nuw ptr, ptr %40, i64 %46
  store ptr %.0, ptr %47, align 8
  %48 = getelementptr inbounds nuw %struct.Entry, ptr %.0, i32 0, i32 1
  %49 = load ptr, ptr %48, align 8
  br label %25
50:
  %51 = call ptr @calloc(i64 noundef 1, i64 noundef 208)
  %52 = icmp ne ptr %51, null
  br i1 %52, label %55, label %53
53:
  %54 = call i64 @write(i32 noundef 2, ptr noundef @.str.3, i64 noundef 45)
  call void @abort()
  unreachable
55:
  store ptr %1, ptr %51, align 8
  %56 = load ptr, ptr %0, align 8
  %57 = getelementptr inbounds nuw %struct.Entry, ptr %51, i32 0, i32 1
  store ptr %56, ptr %57, align 8
  %58 = getelementptr inbounds nuw %struct.Log, ptr %0, i32 0, i32 1
  %59 = load ptr, ptr %58, align 8
  %60 = ptrtoint ptr %1 to i64
  %61 = mul i64 %60, -7046029254386353131
  %62 = lshr i64 %61, 32
  %63 = load i64, ptr %9, align 8
  %64 = sub i64 %63, 1
  %65 = and i64 %62, %64
  %66 = getelementptr inbounds nuw ptr, ptr %59, i64 %65
  %67 = load ptr, ptr %66, align 8
  %68 = getelementptr inbounds nuw %struct.Entry, ptr %51, i32 0, i32 2
  store ptr %67, ptr %68, align 8
  %69 = load ptr, ptr %58, align 8
  %70 = load i64, ptr %9, align 8
  %71 = sub i64 %70, 1
  %72 = and i64 %62, %71
  %73 = getelementptr inbounds nuw ptr, ptr %69, i64 %72
  store ptr %51, ptr %73, align 8
  store ptr %51, ptr %0, align 8
  br label %74
74:
  %.051 = phi ptr [ %51, %55 ], [ %3, %2 ]
  ret ptr %.051
}
declare void @free(ptr noundef)
define linkonce_odr void @enzyme.heirs.born(ptr noundef %0, ptr noundef %1, i64 noundef %2) {
  %4 = call ptr @enzyme.heirs.enter(ptr noundef %0, ptr noundef %1)
  %5 = icmp ne ptr %1, null
  %6 = zext i1 %5 to i32
  %7 = getelementptr inbounds nuw %struct.Entry, ptr %4, i32 0, i32 10
  store i32 %6, ptr %7, align 8
  %8 = getelementptr inbounds nuw %struct.Entry, ptr %4, i32 0, i32 17
  store i64 %2, ptr %8, align 8
  %9 = getelementptr inbounds nuw %struct.Log, ptr %0, i32 0, i32 2
  %10 = load i64, ptr %9, align 8
  %11 = getelementptr inbounds nuw %struct.Entry, ptr %4, i32 0, i32 15
  store i64 %10, ptr %11, align 8
  ret void
}
define linkonce_odr void @enzyme.heirs.dead(ptr noundef %0, ptr noundef %1, i64 noundef %2, i64 noundef %3, ptr noundef %4, i64 noundef %5, i64 noundef %6) {
  %8 = call ptr @enzyme.heirs.enter(ptr noundef %0, ptr noundef %1)
  %9 = icmp ne ptr %1, null
  %10 = zext i1 %9 to i32
  %11 = getelementptr inbounds nuw %struct.Entry, ptr %8, i32 0, i32 11
  store i32 %10, ptr %11, align 4
  %12 = getelementptr inbounds nuw %struct.Entry, ptr %8, i32 0, i32 14
  store i64 %3, ptr %12, align 8
  %13 = getelementptr inbounds nuw %struct.Log, ptr %0, i32 0, i32 2
  %14 = load i64, ptr %13, align 8
  %15 = getelementptr inbounds nuw %struct.Entry, ptr %8, i32 0, i32 15
  store i64 %14, ptr %15, align 8
  %16 = getelementptr inbounds nuw %struct.Entry, ptr %8, i32 0, i32 23
  store ptr %4, ptr %16, align 8
  %17 = getelementptr inbounds nuw %struct.Disposal, ptr %16, i32 0, i32 1
  store i64 %5, ptr %17, align 8
  %18 = getelementptr inbounds [2 x i64], ptr %17, i64 0, i64 1
  store i64 %6, ptr %18, align 8
  %19 = icmp ne i64 %2, 0
  br i1 %19, label %20, label %22
20:
  %21 = getelementptr inbounds nuw %struct.Entry, ptr %8, i32 0, i32 17
  store i64 %2, ptr %21, align 8
  br label %22
22:
  ret void
}
define linkonce_odr void @enzyme.heirs.described(ptr noundef %0, ptr noundef %1, ptr noundef %2) {
  %4 = load ptr, ptr %2, align 8
  %5 = icmp ne ptr %4, null
  br i1 %5, label %6, label %54
6:
  %7 = getelementptr inbounds nuw %struct.Descriptor, ptr %2, i32 0, i32 2
  %8 = load i32, ptr %7, align 8
  switch i32 %8, label %54 [
    i32 20180515, label %9
    i32 20240719, label %9
  ]
9:
  %10 = call ptr @enzyme.heirs.enter(ptr noundef %0, ptr noundef %1)
  %11 = getelementptr inbounds nuw %struct.Entry, ptr %10, i32 0, i32 17
  %12 = load i64, ptr %11, align 8
  %13 = icmp ne i64 %12, 0
  br i1 %13, label %54, label %14
14:
  %15 = getelementptr inbounds nuw %struct.Descriptor, ptr %2, i32 0, i32 1
  %16 = load i64, ptr %15, align 8
  br label %17
17:
  %.027 = phi i64 [ %16, %14 ], [ %29, %22 ]
  %.0 = phi i32 [ 0, %14 ], [ %30, %22 ]
  %18 = getelementptr inbounds nuw %struct.Descriptor, ptr %2, i32 0, i32 3
  %19 = load i8, ptr %18, align 4
  %20 = zext i8 %19 to i32
  %21 = icmp slt i32 %.0, %20
  br i1 %21, label %22, label %31
22:
  %23 = getelementptr inbounds nuw %struct.Descriptor, ptr %2, i32 0, i32 4
  %24 = sext i32 %.0 to i64
  %25 = getelementptr inbounds [0 x [3 x i64]], ptr %23, i64 0, i64 %24
  %26 = getelementptr inbounds [3 x i64], ptr %25, i64 0, i64 1
  %27 = load i64, ptr %26, align 8
  %28 = icmp sgt i64 %27, 0
  %. = select i1 %28, i64 %27, i64 0
  %29 = mul i64 %.027, %.
  %30 = add nsw i32 %.0, 1
  br label %17
31:
  %32 = icmp ne i64 %.027, 0
  %.027. = select i1 %32, i64 %.027, i64 1
  store i64 %.027., ptr %11, align 8
  br label %33
33:
  %.029 = phi i32 [ 0, %31 ], [ %50, %39 ]
  %.028 = phi i64 [ 1, %31 ], [ %49, %39 ]
  %34 = load i8, ptr %18, align 4
  %35 = zext i8 %34 to i32
  %36 = mul nsw i32 2, %35
  %37 = sub nsw i32 %36, 1
  %38 = icmp slt i32 %.029, %37
  br i1 %38, label %39, label %51
39:
  %40 = mul i64 %.028, 1099511628211
  %41 = getelementptr inbounds nuw %struct.Descriptor, ptr %2, i32 0, i32 4
  %42 = sdiv i32 %.029, 2
  %43 = sext i32 %42 to i64
  %44 = getelementptr inbounds [0 x [3 x i64]], ptr %41, i64 0, i64 %43
  %45 = srem i32 %.029, 2
  %46 = sext i32 %45 to i64
  %47 = getelementptr inbounds [3 x i64], ptr %44, i64 0, i64 %46
  %48 = load i64, ptr %47, align 8
  %49 = add i64 %40, %48
  %50 = add nsw i32 %.029, 1
  br label %33
51:
  %52 = or i64 %.028, -9223372036854775808
  %53 = getelementptr inbounds nuw %struct.Entry, ptr %10, i32 0, i32 16
  store i64 %52, ptr %53, align 8
  br label %54
54:
  ret void
}
define linkonce_odr void @enzyme.heirs.overwriting(ptr noundef %0, ptr noundef %1, ptr noundef %2, i64 noundef %3, i64 noundef %4, ptr noundef %5) {
  br label %7
7:
  %.047 = phi i64 [ %3, %6 ], [ %67, %66 ]
  %.046 = phi ptr [ %2, %6 ], [ %69, %66 ]
  %.0 = phi ptr [ %1, %6 ], [ %68, %66 ]
  %8 = icmp ne i64 %.047, 0
  br i1 %8, label %9, label %70
9:
  %10 = load volatile ptr, ptr %.0, align 8
  %11 = getelementptr inbounds nuw %struct.Link, ptr %5, i32 0, i32 2
  %12 = load i64, ptr %11, align 8
  %13 = icmp ne i64 %12, 0
  br i1 %13, label %14, label %22
14:
  %15 = ptrtoint ptr %10 to i64
  %16 = icmp ne i64 %15, 0
  %17 = lshr i64 %15, 52
  %18 = icmp ne i64 %17, 0
  %19 = xor i1 %18, true
  %20 = select i1 %16, i1 %19, i1 false
  %21 = zext i1 %20 to i32
  br i1 %20, label %22, label %66
22:
  %23 = call ptr @enzyme.heirs.enter(ptr noundef %0, ptr noundef %.0)
  %24 = getelementptr inbounds nuw %struct.Entry, ptr %23, i32 0, i32 4
  %25 = load ptr, ptr %24, align 8
  %26 = icmp ne ptr %25, null
  br i1 %26, label %66, label %27
27:
  store ptr %5, ptr %24, align 8
  %28 = getelementptr inbounds nuw %struct.Entry, ptr %23, i32 0, i32 7
  store i64 %4, ptr %28, align 8
  %29 = load volatile ptr, ptr %.046, align 8
  %30 = getelementptr inbounds nuw %struct.Entry, ptr %23, i32 0, i32 6
  store ptr %29, ptr %30, align 8
  %31 = getelementptr inbounds nuw %struct.Entry, ptr %23, i32 0, i32 5
  %32 = load volatile ptr, ptr %.0, align 8
  %33 = getelementptr inbounds nuw %struct.Ends, ptr %31, i32 0, i32 2
  store ptr %32, ptr %33, align 8
  %34 = getelementptr inbounds nuw %struct.Ends, ptr %31, i32 0, i32 1
  store ptr %32, ptr %34, align 8
  store ptr %32, ptr %31, align 8
  %35 = getelementptr inbounds nuw %struct.Link, ptr %5, i32 0, i32 3
  %36 = load i64, ptr %35, align 8
  %37 = icmp ne i64 %36, 0
  br i1 %37, label %38, label %58
38:
  %39 = getelementptr inbounds ptr, ptr %.0, i64 -1
  %40 = load volatile ptr, ptr %39, align 8
  %41 = ptrtoint ptr %40 to i64
  %42 = getelementptr inbounds ptr, ptr %.0, i64 1
  %43 = load volatile ptr, ptr %42, align 8
  %44 = ptrtoint ptr %43 to i64
  %45 = lshr i64 %41, 63
  %46 = icmp ne i64 %45, 0
  br i1 %46, label %52, label %47
47:
  %48 = load ptr, ptr %31, align 8
  %49 = load i64, ptr %35, align 8
  %50 = mul i64 %44, %49
  %51 = getelementptr inbounds nuw i8, ptr %48, i64 %50
  br label %52
52:
  %53 = phi ptr [ %51, %47 ], [ inttoptr (i64 -1 to ptr), %38 ]
  store ptr %53, ptr %34, align 8
  %54 = load ptr, ptr %31, align 8
  %55 = load i64, ptr %35, align 8
  %56 = mul i64 %41, %55
  %57 = getelementptr inbounds nuw i8, ptr %54, i64 %56
  store ptr %57, ptr %33, align 8
  br label %66
58:
  %59 = load i64, ptr %5, align 8
  %60 = icmp ne i64 %59, 0
  br i1 %60, label %61, label %66
61:
  %62 = getelementptr inbounds ptr, ptr %.0, i64 1
  %63 = load volatile ptr, ptr %62, align 8
  store ptr %63, ptr %34, align 8
  %64 = getelementptr inbounds ptr, ptr %.0, i64 2
  %65 = load volatile ptr, ptr %64, align 8
  store ptr %65, ptr %33, align 8
  br label %66
66:
  %67 = add i64 %.047, -1
  %68 = getelementptr inbounds nuw i8, ptr %.0, i64 %4
  %69 = getelementptr inbounds nuw i8, ptr %.046, i64 %4
  br label %7
70:
  ret void
}
define linkonce_odr i32 @enzyme.heirs.has_seeds(ptr noundef %0, ptr noundef %1, i64 noundef %2) {
  %4 = alloca i64, align 8
  %5 = alloca i64, align 8
  %6 = alloca i64, align 8
  %7 = alloca i64, align 8
  %8 = getelementptr inbounds nuw %struct.Link, ptr %0, i32 0, i32 5
  %9 = load i64, ptr %8, align 8
  %10 = icmp ne i64 %9, 0
  %. = select i1 %10, i64 %9, i64 %2
  br label %11
11:
  %.074 = phi i64 [ 0, %3 ], [ %82, %81 ]
  %12 = icmp ult i64 %.074, %2
  br i1 %12, label %13, label %83
13:
  %14 = getelementptr inbounds nuw %struct.Link, ptr %0, i32 0, i32 7
  br label %15
15:
  %.075 = phi ptr [ %14, %13 ], [ %80, %79 ]
  %16 = getelementptr inbounds nuw %struct.Link, ptr %0, i32 0, i32 6
  %17 = load i64, ptr %16, align 8
  %18 = getelementptr inbounds nuw %struct.Run, ptr %14, i64 %17
  %19 = icmp ult ptr %.075, %18
  br i1 %19, label %20, label %81
20:
  %21 = load i64, ptr %.075, align 8
  %22 = add i64 %.074, %21
  %23 = getelementptr inbounds nuw %struct.Run, ptr %.075, i32 0, i32 1
  %24 = load i64, ptr %23, align 8
  %25 = icmp ult i64 %22, %2
  %.76 = select i1 %25, i64 %22, i64 %2
  %26 = sub i64 %2, %.76
  %27 = icmp ult i64 %24, %26
  %28 = select i1 %27, i64 %24, i64 %26
  br label %29
29:
  %.073 = phi i64 [ %28, %20 ], [ 0, %35 ]
  %30 = icmp ne i64 %.073, 0
  br i1 %30, label %31, label %79
31:
  %32 = getelementptr inbounds nuw %struct.Run, ptr %.075, i32 0, i32 2
  %33 = load i64, ptr %32, align 8
  %34 = icmp ne i64 %33, 0
  %..073 = select i1 %34, i64 %33, i64 %.073
  br label %35
35:
  %.072 = phi i64 [ %22, %31 ], [ %36, %.critedge78 ]
  %36 = add i64 %.072, %..073
  %37 = add i64 %22, %.073
  %38 = icmp ule i64 %36, %37
  br i1 %38, label %39, label %29
39:
  %40 = getelementptr inbounds nuw %struct.Run, ptr %.075, i32 0, i32 3
  %41 = load ptr, ptr %40, align 8
  %42 = icmp ne ptr %41, null
  br i1 %42, label %.critedge78, label %43
43:
  %44 = load i64, ptr %32, align 8
  %45 = icmp ne i64 %44, 0
  br i1 %45, label %46, label %69
46:
  %47 = getelementptr inbounds nuw i8, ptr %1, i64 %.072
  store i64 -1, ptr %5, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %5, ptr align 1 %47, i64 %..073, i1 false)
  store i64 0, ptr %4, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %4, ptr align 1 %47, i64 %..073, i1 false)
  %.0.66 = load i64, ptr %4, align 8
  %48 = icmp ne i64 %.0.66, 0
  br i1 %48, label %49, label %.critedge
49:
  %50 = icmp eq i64 %..073, 8
  %51 = select i1 %50, i32 52, i32 23
  %52 = zext i32 %51 to i64
  %53 = lshr i64 %.0.66, %52
  %54 = icmp ne i64 %53, 0
  %55 = xor i1 %54, true
  br i1 %55, label %.critedge78, label %.critedge
.critedge:
  %.0.61 = load i64, ptr %5, align 8
  %56 = icmp ugt i64 %.0.61, -2097152
  %57 = zext i1 %56 to i32
  br i1 %56, label %.critedge78, label %58
58:
  store i64 -1, ptr %7, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %7, ptr align 1 %47, i64 %..073, i1 false)
  store i64 0, ptr %6, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %6, ptr align 1 %47, i64 %..073, i1 false)
  %.0.56 = load i64, ptr %6, align 8
  %59 = icmp ne i64 %.0.56, 0
  br i1 %59, label %60, label %.critedge80
60:
  %61 = icmp eq i64 %..073, 8
  %62 = select i1 %61, i32 52, i32 23
  %63 = zext i32 %62 to i64
  %64 = lshr i64 %.0.56, %63
  %65 = icmp ne i64 %64, 0
  %66 = xor i1 %65, true
  br i1 %66, label %.critedge78, label %.critedge80
.critedge80:
  %.0.51 = load i64, ptr %7, align 8
  %67 = icmp ugt i64 %.0.51, -2097152
  %68 = zext i1 %67 to i32
  br i1 %67, label %.critedge78, label %69
69:
  br label %70
70:
  %.0 = phi i64 [ 0, %69 ], [ %78, %77 ]
  %71 = icmp ult i64 %.0, %..073
  br i1 %71, label %72, label %.critedge78
72:
  %73 = add i64 %.072, %.0
  %74 = getelementptr inbounds nuw i8, ptr %1, i64 %73
  %75 = load i8, ptr %74, align 1
  %76 = icmp ne i8 %75, 0
  br i1 %76, label %83, label %77
77:
  %78 = add i64 %.0, 1
  br label %70
.critedge78:
  br label %35
79:
  %80 = getelementptr inbounds nuw %struct.Run, ptr %.075, i32 1
  br label %15
81:
  %82 = add i64 %.074, %.
  br label %11
83:
  %.071 = phi i32 [ 1, %72 ], [ 0, %11 ]
  ret i32 %.071
}
define linkonce_odr void @enzyme.heirs.move_floats(ptr noundef %0, ptr noundef %1, ptr noundef %2) {
  %4 = alloca i64, align 8
  %5 = alloca i64, align 8
  %6 = alloca i64, align 8
  %7 = alloca i64, align 8
  %8 = getelementptr inbounds nuw %struct.Entry, ptr %0, i32 0, i32 13
  %9 = load i32, ptr %8, align 4
  %10 = icmp ne i32 %9, 0
  br i1 %10, label %11, label %20
11:
  %12 = getelementptr inbounds nuw %struct.Entry, ptr %0, i32 0, i32 22
  %13 = load ptr, ptr %12, align 8
  %14 = getelementptr inbounds nuw %struct.Entry, ptr %0, i32 0, i32 18
  %15 = load i64, ptr %14, align 8
  %16 = call i32 @enzyme.heirs.has_seeds(ptr noundef %13, ptr noundef %2, i64 noundef %15)
  %17 = icmp ne i32 %16, 0
  br i1 %17, label %18, label %20
18:
  %19 = call i64 @write(i32 noundef 2, ptr noundef @.str, i64 noundef 163)
  call void @abort()
  unreachable
20:
  %21 = getelementptr inbounds nuw %struct.Entry, ptr %0, i32 0, i32 22
  %22 = load ptr, ptr %21, align 8
  %23 = getelementptr inbounds nuw %struct.Link, ptr %22, i32 0, i32 5
  %24 = load i64, ptr %23, align 8
  %25 = icmp ne i64 %24, 0
  br i1 %25, label %29, label %26
26:
  %27 = getelementptr inbounds nuw %struct.Entry, ptr %0, i32 0, i32 18
  %28 = load i64, ptr %27, align 8
  br label %29
29:
  %30 = phi i64 [ %28, %26 ], [ %24, %20 ]
  br label %31
31:
  %.0 = phi i64 [ 0, %29 ], [ %102, %101 ]
  %32 = getelementptr inbounds nuw %struct.Entry, ptr %0, i32 0, i32 18
  %33 = load i64, ptr %32, align 8
  %34 = icmp ult i64 %.0, %33
  br i1 %34, label %35, label %103
35:
  %36 = load ptr, ptr %21, align 8
  %37 = getelementptr inbounds nuw %struct.Link, ptr %36, i32 0, i32 7
  br label %38
38:
  %.078 = phi ptr [ %37, %35 ], [ %100, %99 ]
  %39 = load ptr, ptr %21, align 8
  %40 = getelementptr inbounds nuw %struct.Link, ptr %39, i32 0, i32 7
  %41 = getelementptr inbounds nuw %struct.Link, ptr %39, i32 0, i32 6
  %42 = load i64, ptr %41, align 8
  %43 = getelementptr inbounds nuw %struct.Run, ptr %40, i64 %42
  %44 = icmp ult ptr %.078, %43
  br i1 %44, label %45, label %101
45:
  %46 = load i64, ptr %.078, align 8
  %47 = add i64 %.0, %46
  %48 = getelementptr inbounds nuw %struct.Run, ptr %.078, i32 0, i32 1
  %49 = load i64, ptr %48, align 8
  %50 = load i64, ptr %32, align 8
  %51 = icmp ult i64 %47, %50
  %. = select i1 %51, i64 %47, i64 %50
  %52 = sub i64 %50, %.
  %53 = icmp ult i64 %49, %52
  %54 = select i1 %53, i64 %49, i64 %52
  br label %55
55:
  %.077 = phi i64 [ %54, %45 ], [ 0, %61 ]
  %56 = icmp ne i64 %.077, 0
  br i1 %56, label %57, label %99
57:
  %58 = getelementptr inbounds nuw %struct.Run, ptr %.078, i32 0, i32 2
  %59 = load i64, ptr %58, align 8
  %60 = icmp ne i64 %59, 0
  %..077 = select i1 %60, i64 %59, i64 %.077
  br label %61
61:
  %.076 = phi i64 [ %47, %57 ], [ %62, %.critedge80 ]
  %62 = add i64 %.076, %..077
  %63 = add i64 %47, %.077
  %64 = icmp ule i64 %62, %63
  br i1 %64, label %65, label %55
65:
  %66 = getelementptr inbounds nuw %struct.Run, ptr %.078, i32 0, i32 3
  %67 = load ptr, ptr %66, align 8
  %68 = icmp ne ptr %67, null
  br i1 %68, label %.critedge80, label %69
69:
  %70 = load i64, ptr %58, align 8
  %71 = icmp ne i64 %70, 0
  br i1 %71, label %72, label %96
72:
  %73 = getelementptr inbounds nuw i8, ptr %1, i64 %.076
  store i64 -1, ptr %5, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %5, ptr align 1 %73, i64 %..077, i1 false)
  store i64 0, ptr %4, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %4, ptr align 1 %73, i64 %..077, i1 false)
  %.0.71 = load i64, ptr %4, align 8
  %74 = icmp ne i64 %.0.71, 0
  br i1 %74, label %75, label %.critedge
75:
  %76 = icmp eq i64 %..077, 8
  %77 = select i1 %76, i32 52, i32 23
  %78 = zext i32 %77 to i64
  %79 = lshr i64 %.0.71, %78
  %80 = icmp ne i64 %79, 0
  %81 = xor i1 %80, true
  br i1 %81, label %.critedge80, label %.critedge
.critedge:
  %.0.66 = load i64, ptr %5, align 8
  %82 = icmp ugt i64 %.0.66, -2097152
  %83 = zext i1 %82 to i32
  br i1 %82, label %.critedge80, label %84
84:
  %85 = getelementptr inbounds nuw i8, ptr %2, i64 %.076
  store i64 -1, ptr %7, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %7, ptr align 1 %85, i64 %..077, i1 false)
  store i64 0, ptr %6, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %6, ptr align 1 %85, i64 %..077, i1 false)
  %.0.61 = load i64, ptr %6, align 8
  %86 = icmp ne i64 %.0.61, 0
  br i1 %86, label %87, label %.critedge82
87:
  %88 = icmp eq i64 %..077, 8
  %89 = select i1 %88, i32 52, i32 23
  %90 = zext i32 %89 to i64
  %91 = lshr i64 %.0.61, %90
  %92 = icmp ne i64 %91, 0
  %93 = xor i1 %92, true
  br i1 %93, label %.critedge80, label %.critedge82
.critedge82:
  %.0.56 = load i64, ptr %7, align 8
  %94 = icmp ugt i64 %.0.56, -2097152
  %95 = zext i1 %94 to i32
  br i1 %94, label %.critedge80, label %96
96:
  %97 = getelementptr inbounds nuw i8, ptr %1, i64 %.076
  %98 = getelementptr inbounds nuw i8, ptr %2, i64 %.076
  call void @llvm.memcpy.p0.p0.i64(ptr align 1 %97, ptr align 1 %98, i64 %..077, i1 false)
  call void @llvm.memset.p0.i64(ptr align 1 %98, i8 0, i64 %..077, i1 false)
  br label %.critedge80
.critedge80:
  br label %61
99:
  %100 = getelementptr inbounds nuw %struct.Run, ptr %.078, i32 1
  br label %38
101:
  %102 = add i64 %.0, %30
  br label %31
103:
  ret void
}
declare i64 @write(i32 noundef, ptr noundef, i64 noundef)
declare void @abort()
declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg)
declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg)
define linkonce_odr ptr @enzyme.heirs.follow(ptr noundef %0, ptr noundef %1, ptr noundef %2, ptr noundef %3, i32 noundef %4) {
  %6 = alloca i64, align 8
  %7 = alloca i64, align 8
  %8 = alloca i64, align 8
  %9 = alloca i64, align 8
  %10 = alloca i64, align 8
  %11 = alloca %struct.Ends, align 8
  %12 = call ptr @enzyme.heirs.find(ptr noundef %0, ptr noundef %2)
  %13 = icmp ne ptr %12, null
  br i1 %13, label %14, label %18
14:
  %15 = getelementptr inbounds nuw %struct.Entry, ptr %12, i32 0, i32 4
  %16 = load ptr, ptr %15, align 8
  %17 = icmp ne ptr %16, null
  %spec.select = select i1 %17, ptr %12, ptr null
  br label %18
18:
  %.0292 = phi ptr [ %spec.select, %14 ], [ %12, %5 ]
  %19 = icmp ne ptr %.0292, null
  %20 = getelementptr inbounds nuw %struct.Entry, ptr %.0292, i32 0, i32 5
  %21 = select i1 %19, ptr %20, ptr %11
  %22 = load volatile ptr, ptr %2, align 8
  %23 = getelementptr inbounds nuw %struct.Ends, ptr %11, i32 0, i32 2
  store ptr %22, ptr %23, align 8
  %24 = getelementptr inbounds nuw %struct.Ends, ptr %11, i32 0, i32 1
  store ptr %22, ptr %24, align 8
  store ptr %22, ptr %11, align 8
  %25 = getelementptr inbounds nuw %struct.Link, ptr %1, i32 0, i32 3
  %26 = load i64, ptr %25, align 8
  %27 = icmp ne i64 %26, 0
  br i1 %27, label %28, label %48
28:
  %29 = getelementptr inbounds ptr, ptr %2, i64 -1
  %30 = load volatile ptr, ptr %29, align 8
  %31 = ptrtoint ptr %30 to i64
  %32 = getelementptr inbounds ptr, ptr %2, i64 1
  %33 = load volatile ptr, ptr %32, align 8
  %34 = ptrtoint ptr %33 to i64
  %35 = lshr i64 %31, 63
  %36 = icmp ne i64 %35, 0
  br i1 %36, label %42, label %37
37:
  %38 = load ptr, ptr %11, align 8
  %39 = load i64, ptr %25, align 8
  %40 = mul i64 %34, %39
  %41 = getelementptr inbounds nuw i8, ptr %38, i64 %40
  br label %42
42:
  %43 = phi ptr [ %41, %37 ], [ inttoptr (i64 -1 to ptr), %28 ]
  store ptr %43, ptr %24, align 8
  %44 = load ptr, ptr %11, align 8
  %45 = load i64, ptr %25, align 8
  %46 = mul i64 %31, %45
  %47 = getelementptr inbounds nuw i8, ptr %44, i64 %46
  store ptr %47, ptr %23, align 8
  br label %56
48:
  %49 = load i64, ptr %1, align 8
  %50 = icmp ne i64 %49, 0
  br i1 %50, label %51, label %56
51:
  %52 = getelementptr inbounds ptr, ptr %2, i64 1
  %53 = load volatile ptr, ptr %52, align 8
  store ptr %53, ptr %24, align 8
  %54 = getelementptr inbounds ptr, ptr %2, i64 2
  %55 = load volatile ptr, ptr %54, align 8
  store ptr %55, ptr %23, align 8
  br label %56
56:
  %57 = load volatile ptr, ptr %3, align 8
  %58 = load i64, ptr %25, align 8
  %59 = icmp ne i64 %58, 0
  br i1 %59, label %60, label %76
60:
  %61 = getelementptr inbounds ptr, ptr %3, i64 -1
  %62 = load volatile ptr, ptr %61, align 8
  %63 = ptrtoint ptr %62 to i64
  %64 = getelementptr inbounds ptr, ptr %3, i64 1
  %65 = load volatile ptr, ptr %64, align 8
  %66 = ptrtoint ptr %65 to i64
  %67 = lshr i64 %63, 63
  %68 = icmp ne i64 %67, 0
  br i1 %68, label %72, label %69
69:
  %70 = load i64, ptr %25, align 8
  %71 = mul i64 %66, %70
  br label %72
72:
  %73 = load i64, ptr %25, align 8
  %74 = mul i64 %63, %73
  %75 = getelementptr inbounds nuw i8, ptr %57, i64 %74
  br label %84
76:
  %77 = load i64, ptr %1, align 8
  %78 = icmp ne i64 %77, 0
  br i1 %78, label %79, label %84
79:
  %80 = getelementptr inbounds ptr, ptr %3, i64 1
  %81 = load volatile ptr, ptr %80, align 8
  %82 = getelementptr inbounds ptr, ptr %3, i64 2
  %83 = load volatile ptr, ptr %82, align 8
  br label %84
84:
  %.sroa.7.0 = phi ptr [ %75, %72 ], [ %83, %79 ], [ %57, %76 ]
  %85 = load ptr, ptr %21, align 8
  %86 = icmp ne ptr %85, null
  br i1 %86, label %87, label %447
87:
  br i1 %19, label %88, label %92
88:
  %89 = getelementptr inbounds nuw %struct.Entry, ptr %.0292, i32 0, i32 6
  %90 = load ptr, ptr %89, align 8
  %91 = icmp eq ptr %85, %90
  br i1 %91, label %447, label %92
92:
  %93 = getelementptr inbounds nuw %struct.Link, ptr %1, i32 0, i32 2
  %94 = load i64, ptr %93, align 8
  %95 = icmp ne i64 %94, 0
  br i1 %95, label %96, label %103
96:
  store i64 0, ptr %10, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %10, ptr align 1 %21, i64 8, i1 false)
  %.0.113 = load i64, ptr %10, align 8
  %97 = icmp ne i64 %.0.113, 0
  %98 = lshr i64 %.0.113, 52
  %99 = icmp ne i64 %98, 0
  %100 = xor i1 %99, true
  %101 = select i1 %97, i1 %100, i1 false
  %102 = zext i1 %101 to i32
  br i1 %101, label %103, label %447
103:
  %104 = load ptr, ptr %21, align 8
  %105 = call ptr @enzyme.heirs.enter(ptr noundef %0, ptr noundef %104)
  %106 = load ptr, ptr %3, align 8
  %107 = call ptr @enzyme.heirs.find(ptr noundef %0, ptr noundef %106)
  %108 = getelementptr inbounds nuw %struct.Entry, ptr %105, i32 0, i32 10
  %109 = load i32, ptr %108, align 8
  %110 = icmp ne i32 %109, 0
  br i1 %110, label %447, label %111
111:
  %112 = load i64, ptr %1, align 8
  %113 = icmp ne i64 %112, 0
  br i1 %113, label %114, label %.critedge
114:
  br i1 %19, label %115, label %.critedge301
115:
  %116 = getelementptr inbounds nuw %struct.Entry, ptr %.0292, i32 0, i32 4
  %117 = load ptr, ptr %116, align 8
  %118 = load i64, ptr %117, align 8
  %119 = icmp ne i64 %118, 0
  %120 = zext i1 %119 to i32
  br i1 %119, label %.critedge301, label %.critedge
.critedge301:
  %121 = load ptr, ptr %21, align 8
  %122 = getelementptr inbounds nuw %struct.Ends, ptr %21, i32 0, i32 1
  %123 = load ptr, ptr %122, align 8
  %124 = icmp ule ptr %121, %123
  br i1 %124, label %125, label %.critedge
125:
  %126 = getelementptr inbounds nuw %struct.Ends, ptr %21, i32 0, i32 2
  %127 = load ptr, ptr %126, align 8
  %128 = icmp ule ptr %123, %127
  br label %.critedge
.critedge:
  %129 = phi i1 [ false, %.critedge301 ], [ false, %115 ], [ %128, %125 ], [ false, %111 ]
  %130 = zext i1 %129 to i32
  br i1 %129, label %131, label %151
131:
  %132 = getelementptr inbounds nuw %struct.Entry, ptr %105, i32 0, i32 11
  %133 = load i32, ptr %132, align 4
  %134 = icmp ne i32 %133, 0
  br i1 %134, label %135, label %151
135:
  %136 = load i64, ptr %25, align 8
  %137 = icmp ne i64 %136, 0
  br i1 %137, label %148, label %138
138:
  %139 = getelementptr inbounds nuw %struct.Entry, ptr %105, i32 0, i32 17
  %140 = load i64, ptr %139, align 8
  %141 = getelementptr inbounds nuw %struct.Ends, ptr %21, i32 0, i32 2
  %142 = load ptr, ptr %141, align 8
  %143 = load ptr, ptr %21, align 8
  %144 = ptrtoint ptr %142 to i64
  %145 = ptrtoint ptr %143 to i64
  %146 = sub i64 %144, %145
  %147 = icmp eq i64 %140, %146
  br label %148
148:
  %149 = phi i1 [ true, %135 ], [ %147, %138 ]
  %150 = zext i1 %149 to i32
  br label %151
151:
  %.0288 = phi i32 [ %150, %148 ], [ %130, %131 ], [ %130, %.critedge ]
  %152 = getelementptr inbounds nuw %struct.Entry, ptr %105, i32 0, i32 19
  %153 = load ptr, ptr %152, align 8
  %154 = getelementptr inbounds nuw %struct.Ends, ptr %21, i32 0, i32 2
  %155 = load ptr, ptr %154, align 8
  %156 = icmp eq ptr %153, %155
  br i1 %156, label %161, label %157
157:
  %158 = load ptr, ptr %21, align 8
  %159 = icmp eq ptr %57, %158
  %160 = icmp eq ptr %.sroa.7.0, %155
  %spec.select302 = select i1 %159, i1 %160, i1 false
  br label %161
161:
  %162 = phi i1 [ true, %151 ], [ %spec.select302, %157 ]
  %163 = zext i1 %162 to i32
  %164 = icmp ne i32 %.0288, 0
  br i1 %164, label %165, label %.critedge322
165:
  %166 = getelementptr inbounds nuw %struct.Link, ptr %1, i32 0, i32 1
  %167 = load i64, ptr %166, align 8
  %168 = icmp ne i64 %167, 0
  %spec.select303 = select i1 %168, i1 %162, i1 false
  %169 = zext i1 %spec.select303 to i32
  br i1 %spec.select303, label %174, label %.critedge305
.critedge305:
  br i1 %164, label %170, label %.critedge322
170:
  %171 = getelementptr inbounds nuw %struct.Entry, ptr %105, i32 0, i32 11
  %172 = load i32, ptr %171, align 4
  %173 = icmp ne i32 %172, 0
  br i1 %173, label %174, label %.critedge322
174:
  %175 = getelementptr inbounds nuw %struct.Ends, ptr %21, i32 0, i32 1
  %176 = load ptr, ptr %175, align 8
  %177 = load ptr, ptr %154, align 8
  %178 = ptrtoint ptr %177 to i64
  %179 = ptrtoint ptr %176 to i64
  %180 = sub i64 %178, %179
  %181 = getelementptr inbounds nuw %struct.Link, ptr %1, i32 0, i32 5
  %182 = load i64, ptr %181, align 8
  %183 = icmp ne i64 %182, 0
  %. = select i1 %183, i64 %182, i64 %180
  br label %184
184:
  %.0286 = phi i64 [ 0, %174 ], [ %220, %219 ]
  %185 = icmp ult i64 %.0286, %180
  br i1 %185, label %186, label %221
186:
  %187 = getelementptr inbounds nuw %struct.Link, ptr %1, i32 0, i32 7
  br label %188
188:
  %.0287 = phi ptr [ %187, %186 ], [ %218, %217 ]
  %189 = getelementptr inbounds nuw %struct.Link, ptr %1, i32 0, i32 6
  %190 = load i64, ptr %189, align 8
  %191 = getelementptr inbounds nuw %struct.Run, ptr %187, i64 %190
  %192 = icmp ult ptr %.0287, %191
  br i1 %192, label %193, label %219
193:
  %194 = load i64, ptr %.0287, align 8
  %195 = add i64 %.0286, %194
  %196 = getelementptr inbounds nuw %struct.Run, ptr %.0287, i32 0, i32 1
  %197 = load i64, ptr %196, align 8
  %198 = icmp ult i64 %195, %180
  %.306 = select i1 %198, i64 %195, i64 %180
  %199 = sub i64 %180, %.306
  %200 = icmp ult i64 %197, %199
  %201 = select i1 %200, i64 %197, i64 %199
  br label %202
202:
  %.0289 = phi i64 [ %201, %193 ], [ 0, %216 ]
  %203 = icmp ne i64 %.0289, 0
  br i1 %203, label %204, label %217
204:
  %205 = getelementptr inbounds nuw %struct.Run, ptr %.0287, i32 0, i32 3
  %206 = load ptr, ptr %205, align 8
  %207 = icmp ne ptr %206, null
  br i1 %207, label %208, label %211
208:
  %209 = getelementptr inbounds nuw i8, ptr %176, i64 %195
  %210 = call ptr @enzyme.heirs.find(ptr noundef %0, ptr noundef %209)
  br label %211
211:
  %212 = phi ptr [ %210, %208 ], [ null, %204 ]
  %213 = icmp ne ptr %212, null
  br i1 %213, label %214, label %216
214:
  %215 = getelementptr inbounds nuw %struct.Entry, ptr %212, i32 0, i32 8
  store i32 1, ptr %215, align 8
  br label %216
216:
  br label %202
217:
  %218 = getelementptr inbounds nuw %struct.Run, ptr %.0287, i32 1
  br label %188
219:
  %220 = add i64 %.0286, %.
  br label %184
221:
  %222 = load i64, ptr %181, align 8
  %223 = icmp ne i64 %222, 0
  %.307 = select i1 %223, i64 %222, i64 %180
  br label %224
224:
  %.0290 = phi i64 [ 0, %221 ], [ %285, %284 ]
  %225 = icmp ult i64 %.0290, %180
  br i1 %225, label %226, label %.critedge322
226:
  %227 = getelementptr inbounds nuw %struct.Link, ptr %1, i32 0, i32 7
  br label %228
228:
  %.0291 = phi ptr [ %227, %226 ], [ %283, %282 ]
  %229 = getelementptr inbounds nuw %struct.Link, ptr %1, i32 0, i32 6
  %230 = load i64, ptr %229, align 8
  %231 = getelementptr inbounds nuw %struct.Run, ptr %227, i64 %230
  %232 = icmp ult ptr %.0291, %231
  br i1 %232, label %233, label %284
233:
  %234 = load i64, ptr %.0291, align 8
  %235 = add i64 %.0290, %234
  %236 = getelementptr inbounds nuw %struct.Run, ptr %.0291, i32 0, i32 1
  %237 = load i64, ptr %236, align 8
  %238 = icmp ult i64 %235, %180
  %.308 = select i1 %238, i64 %235, i64 %180
  %239 = sub i64 %180, %.308
  %240 = icmp ult i64 %237, %239
  %241 = select i1 %240, i64 %237, i64 %239
  br label %242
242:
  %.0293 = phi i64 [ %241, %233 ], [ 0, %248 ]
  %243 = icmp ne i64 %.0293, 0
  br i1 %243, label %244, label %282
244:
  %245 = getelementptr inbounds nuw %struct.Run, ptr %.0291, i32 0, i32 2
  %246 = load i64, ptr %245, align 8
  %247 = icmp ne i64 %246, 0
  %..0293 = select i1 %247, i64 %246, i64 %.0293
  br label %248
248:
  %.0294 = phi i64 [ %235, %244 ], [ %249, %.critedge312 ]
  %249 = add i64 %.0294, %..0293
  %250 = add i64 %235, %.0293
  %251 = icmp ule i64 %249, %250
  br i1 %251, label %252, label %242
252:
  %253 = getelementptr inbounds nuw %struct.Run, ptr %.0291, i32 0, i32 3
  %254 = load ptr, ptr %253, align 8
  %255 = icmp ne ptr %254, null
  br i1 %255, label %.critedge312, label %256
256:
  %257 = load i64, ptr %245, align 8
  %258 = icmp ne i64 %257, 0
  br i1 %258, label %259, label %280
259:
  %260 = getelementptr inbounds nuw i8, ptr %176, i64 %.0294
  store i64 -1, ptr %7, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %7, ptr align 1 %260, i64 %..0293, i1 false)
  store i64 0, ptr %6, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %6, ptr align 1 %260, i64 %..0293, i1 false)
  %.0.262 = load i64, ptr %6, align 8
  %261 = icmp ne i64 %.0.262, 0
  br i1 %261, label %262, label %.critedge310
262:
  %263 = icmp eq i64 %..0293, 8
  %264 = select i1 %263, i32 52, i32 23
  %265 = zext i32 %264 to i64
  %266 = lshr i64 %.0.262, %265
  %267 = icmp ne i64 %266, 0
  %268 = xor i1 %267, true
  %.0.257 = load i64, ptr %7, align 8
  %269 = icmp ugt i64 %.0.257, -2097152
  %or.cond323 = select i1 %268, i1 true, i1 %269
  br i1 %or.cond323, label %.critedge312, label %270
.critedge310:
  %.0.257.old = load i64, ptr %7, align 8
  %.old = icmp ugt i64 %.0.257.old, -2097152
  br i1 %.old, label %.critedge312, label %270
270:
  store i64 -1, ptr %9, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %9, ptr align 1 %260, i64 %..0293, i1 false)
  store i64 0, ptr %8, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %8, ptr align 1 %260, i64 %..0293, i1 false)
  %.0.252 = load i64, ptr %8, align 8
  %271 = icmp ne i64 %.0.252, 0
  br i1 %271, label %272, label %.critedge314
272:
  %273 = icmp eq i64 %..0293, 8
  %274 = select i1 %273, i32 52, i32 23
  %275 = zext i32 %274 to i64
  %276 = lshr i64 %.0.252, %275
  %277 = icmp ne i64 %276, 0
  %278 = xor i1 %277, true
  %.0.247 = load i64, ptr %9, align 8
  %279 = icmp ugt i64 %.0.247, -2097152
  %or.cond325 = select i1 %278, i1 true, i1 %279
  br i1 %or.cond325, label %.critedge312, label %280
.critedge314:
  %.0.247.old = load i64, ptr %9, align 8
  %.old324 = icmp ugt i64 %.0.247.old, -2097152
  br i1 %.old324, label %.critedge312, label %280
280:
  %281 = getelementptr inbounds nuw i8, ptr %176, i64 %.0294
  call void @llvm.memset.p0.i64(ptr align 1 %281, i8 0, i64 %..0293, i1 false)
  br label %.critedge312
.critedge312:
  br label %248
282:
  %283 = getelementptr inbounds nuw %struct.Run, ptr %.0291, i32 1
  br label %228
284:
  %285 = add i64 %.0290, %.307
  br label %224
.critedge322:
  %286 = icmp ne ptr %107, null
  br i1 %286, label %287, label %291
287:
  %288 = getelementptr inbounds nuw %struct.Entry, ptr %107, i32 0, i32 10
  %289 = load i32, ptr %288, align 8
  %290 = icmp ne i32 %289, 0
  br label %291
291:
  %292 = phi i1 [ false, %.critedge322 ], [ %290, %287 ]
  %293 = zext i1 %292 to i32
  %294 = getelementptr inbounds nuw %struct.Entry, ptr %105, i32 0, i32 11
  %295 = load i32, ptr %294, align 4
  %296 = icmp ne i32 %295, 0
  br i1 %296, label %304, label %297
297:
  %.not = xor i1 %292, true
  %.not317 = xor i1 %19, true
  %brmerge = or i1 %.not, %.not317
  br i1 %brmerge, label %447, label %298
298:
  %299 = getelementptr inbounds nuw %struct.Entry, ptr %.0292, i32 0, i32 6
  %300 = load ptr, ptr %299, align 8
  %301 = icmp ne ptr %300, null
  br i1 %301, label %447, label %302
302:
  %303 = call i64 @write(i32 noundef 2, ptr noundef @.str.1, i64 noundef 133)
  call void @abort()
  unreachable
304:
  br i1 %164, label %305, label %312
305:
  %306 = getelementptr inbounds nuw %struct.Ends, ptr %21, i32 0, i32 1
  %307 = load ptr, ptr %306, align 8
  %308 = load ptr, ptr %21, align 8
  %309 = ptrtoint ptr %307 to i64
  %310 = ptrtoint ptr %308 to i64
  %311 = sub i64 %309, %310
  br label %319
312:
  %313 = getelementptr inbounds nuw %struct.Entry, ptr %105, i32 0, i32 17
  %314 = load i64, ptr %313, align 8
  %315 = icmp ne i64 %314, 0
  br i1 %315, label %319, label %316
316:
  %317 = load ptr, ptr %105, align 8
  %318 = call i64 @malloc_usable_size(ptr noundef %317)
  br label %319
319:
  %320 = phi i64 [ %311, %305 ], [ %318, %316 ], [ %314, %312 ]
  br i1 %292, label %321, label %325
321:
  %322 = getelementptr inbounds nuw %struct.Entry, ptr %107, i32 0, i32 11
  %323 = load i32, ptr %322, align 4
  %324 = icmp ne i32 %323, 0
  br i1 %324, label %325, label %339
325:
  %326 = icmp eq ptr %2, %3
  %or.cond = and i1 %19, %326
  br i1 %or.cond, label %327, label %447
327:
  %328 = load ptr, ptr %3, align 8
  %329 = icmp ne ptr %328, null
  br i1 %329, label %330, label %447
330:
  br i1 %286, label %331, label %335
331:
  %332 = getelementptr inbounds nuw %struct.Entry, ptr %107, i32 0, i32 11
  %333 = load i32, ptr %332, align 4
  %334 = icmp ne i32 %333, 0
  br i1 %334, label %447, label %335
335:
  %336 = load ptr, ptr %21, align 8
  %337 = call i32 @enzyme.heirs.has_seeds(ptr noundef %1, ptr noundef %336, i64 noundef %320)
  %338 = getelementptr inbounds nuw %struct.Entry, ptr %.0292, i32 0, i32 9
  store i32 %337, ptr %338, align 4
  br label %447
339:
  %340 = getelementptr inbounds nuw %struct.Entry, ptr %105, i32 0, i32 21
  %341 = load ptr, ptr %340, align 8
  %342 = load ptr, ptr %3, align 8
  %343 = icmp eq ptr %341, %342
  br i1 %343, label %447, label %344
344:
  %345 = getelementptr inbounds nuw %struct.Entry, ptr %107, i32 0, i32 17
  %346 = load i64, ptr %345, align 8
  %347 = icmp ugt i64 %346, %320
  br i1 %347, label %354, label %348
348:
  %349 = getelementptr inbounds nuw %struct.Entry, ptr %107, i32 0, i32 15
  %350 = load i64, ptr %349, align 8
  %351 = getelementptr inbounds nuw %struct.Entry, ptr %105, i32 0, i32 15
  %352 = load i64, ptr %351, align 8
  %353 = icmp ugt i64 %350, %352
  br label %354
354:
  %355 = phi i1 [ true, %344 ], [ %353, %348 ]
  %356 = zext i1 %355 to i32
  %357 = getelementptr inbounds nuw %struct.Entry, ptr %105, i32 0, i32 14
  %358 = load i64, ptr %357, align 8
  %359 = and i64 %358, 1
  %360 = icmp ne i64 %359, 0
  %.not318 = xor i1 %355, true
  %brmerge319 = select i1 %360, i1 true, i1 %.not318
  %361 = icmp ult i64 %320, 8
  %or.cond320 = select i1 %brmerge319, i1 true, i1 %361
  br i1 %or.cond320, label %381, label %362
362:
  %363 = load i64, ptr %345, align 8
  %364 = sub i64 %320, 8
  %365 = icmp ule i64 %363, %364
  br i1 %365, label %381, label %366
366:
  %367 = load ptr, ptr %105, align 8
  %368 = udiv i64 %320, 8
  %369 = sub i64 %368, 1
  %370 = getelementptr inbounds nuw i64, ptr %367, i64 %369
  %371 = load i64, ptr %370, align 8
  %372 = icmp ne i64 %371, 0
  br i1 %372, label %373, label %381
373:
  %374 = icmp ugt i64 %320, 32
  %375 = sub i64 %320, 24
  %376 = select i1 %374, i64 %375, i64 8
  %377 = call i32 @enzyme.heirs.has_seeds(ptr noundef %1, ptr noundef %367, i64 noundef %376)
  %378 = icmp ne i32 %377, 0
  br i1 %378, label %379, label %381
379:
  %380 = call i64 @write(i32 noundef 2, ptr noundef @.str.4, i64 noundef 92)
  call void @abort()
  unreachable
381:
  %.0 = phi i32 [ 0, %362 ], [ 0, %366 ], [ 0, %354 ], [ 1, %373 ]
  %382 = icmp ne i32 %.0, 0
  br i1 %382, label %447, label %383
383:
  %384 = load ptr, ptr %340, align 8
  %385 = icmp ne ptr %384, null
  br i1 %385, label %390, label %386
386:
  %387 = getelementptr inbounds nuw %struct.Entry, ptr %107, i32 0, i32 12
  %388 = load i32, ptr %387, align 8
  %389 = icmp ne i32 %388, 0
  br i1 %389, label %390, label %408
390:
  %391 = load ptr, ptr %340, align 8
  %392 = icmp ne ptr %391, null
  br i1 %392, label %395, label %393
393:
  %394 = load ptr, ptr %21, align 8
  br label %395
395:
  %396 = phi ptr [ %394, %393 ], [ %391, %390 ]
  %397 = load ptr, ptr %340, align 8
  %398 = icmp ne ptr %397, null
  br i1 %398, label %399, label %402
399:
  %400 = getelementptr inbounds nuw %struct.Entry, ptr %105, i32 0, i32 18
  %401 = load i64, ptr %400, align 8
  br label %402
402:
  %403 = phi i64 [ %401, %399 ], [ %320, %395 ]
  %404 = call i32 @enzyme.heirs.has_seeds(ptr noundef %1, ptr noundef %396, i64 noundef %403)
  %405 = icmp ne i32 %404, 0
  br i1 %405, label %406, label %447
406:
  %407 = call i64 @write(i32 noundef 2, ptr noundef @.str.2, i64 noundef 107)
  call void @abort()
  unreachable
408:
  %409 = load i64, ptr %345, align 8
  %410 = icmp ult i64 %320, %409
  %.321 = select i1 %410, i64 %320, i64 %409
  %411 = load ptr, ptr %3, align 8
  store ptr %411, ptr %340, align 8
  %412 = getelementptr inbounds nuw %struct.Entry, ptr %105, i32 0, i32 22
  store ptr %1, ptr %412, align 8
  %413 = getelementptr inbounds nuw %struct.Entry, ptr %105, i32 0, i32 18
  store i64 %.321, ptr %413, align 8
  store i32 1, ptr %387, align 8
  %414 = icmp ne i32 %4, 0
  br i1 %414, label %441, label %415
415:
  %416 = getelementptr inbounds nuw %struct.Entry, ptr %105, i32 0, i32 16
  %417 = load i64, ptr %416, align 8
  %418 = icmp ne i64 %417, 0
  br i1 %418, label %419, label %441
419:
  %.0296 = phi i32 [ %437, %426 ], [ 0, %415 ]
  %.0295 = phi i64 [ %436, %426 ], [ 1, %415 ]
  %420 = getelementptr inbounds nuw %struct.Descriptor, ptr %3, i32 0, i32 3
  %421 = load i8, ptr %420, align 4
  %422 = zext i8 %421 to i32
  %423 = mul nsw i32 2, %422
  %424 = sub nsw i32 %423, 1
  %425 = icmp slt i32 %.0296, %424
  br i1 %425, label %426, label %438
426:
  %427 = mul i64 %.0295, 1099511628211
  %428 = getelementptr inbounds nuw %struct.Descriptor, ptr %3, i32 0, i32 4
  %429 = sdiv i32 %.0296, 2
  %430 = sext i32 %429 to i64
  %431 = getelementptr inbounds [0 x [3 x i64]], ptr %428, i64 0, i64 %430
  %432 = srem i32 %.0296, 2
  %433 = sext i32 %432 to i64
  %434 = getelementptr inbounds [3 x i64], ptr %431, i64 0, i64 %433
  %435 = load i64, ptr %434, align 8
  %436 = add i64 %427, %435
  %437 = add nsw i32 %.0296, 1
  br label %419
438:
  %439 = or i64 %.0295, -9223372036854775808
  %440 = icmp ne i64 %417, %439
  br label %441
441:
  %442 = phi i1 [ true, %408 ], [ false, %415 ], [ %440, %438 ]
  %443 = zext i1 %442 to i32
  %444 = getelementptr inbounds nuw %struct.Entry, ptr %105, i32 0, i32 13
  store i32 %443, ptr %444, align 4
  %445 = load ptr, ptr %3, align 8
  %446 = load ptr, ptr %21, align 8
  call void @enzyme.heirs.move_floats(ptr noundef %105, ptr noundef %445, ptr noundef %446)
  br label %447
447:
  %.0297 = phi ptr [ null, %84 ], [ null, %96 ], [ null, %298 ], [ null, %325 ], [ null, %339 ], [ %105, %441 ], [ null, %103 ], [ null, %88 ], [ null, %297 ], [ null, %335 ], [ null, %331 ], [ null, %327 ], [ null, %381 ], [ null, %402 ]
  ret ptr %.0297
}
define linkonce_odr void @enzyme.heirs.bequeath(ptr noundef %0) {
  %2 = load ptr, ptr %0, align 8
  br label %3
3:
  %.0141 = phi i64 [ 0, %1 ], [ %.1142, %52 ]
  %.0139 = phi ptr [ %2, %1 ], [ %54, %52 ]
  %4 = icmp ne ptr %.0139, null
  br i1 %4, label %5, label %55
5:
  %6 = getelementptr inbounds nuw %struct.Entry, ptr %.0139, i32 0, i32 4
  %7 = load ptr, ptr %6, align 8
  %8 = icmp ne ptr %7, null
  br i1 %8, label %9, label %13
9:
  %10 = getelementptr inbounds nuw %struct.Link, ptr %7, i32 0, i32 4
  %11 = load i64, ptr %10, align 8
  %12 = icmp ugt i64 %11, %.0141
  %spec.select = select i1 %12, i64 %11, i64 %.0141
  br label %13
13:
  %.1142 = phi i64 [ %.0141, %5 ], [ %spec.select, %9 ]
  %14 = load ptr, ptr %6, align 8
  %15 = icmp ne ptr %14, null
  br i1 %15, label %16, label %52
16:
  %17 = load i64, ptr %14, align 8
  %18 = icmp ne i64 %17, 0
  br i1 %18, label %19, label %52
19:
  %20 = load ptr, ptr %.0139, align 8
  %21 = load volatile ptr, ptr %20, align 8
  %22 = getelementptr inbounds nuw %struct.Link, ptr %14, i32 0, i32 3
  %23 = load i64, ptr %22, align 8
  %24 = icmp ne i64 %23, 0
  br i1 %24, label %25, label %41
25:
  %26 = getelementptr inbounds ptr, ptr %20, i64 -1
  %27 = load volatile ptr, ptr %26, align 8
  %28 = ptrtoint ptr %27 to i64
  %29 = getelementptr inbounds ptr, ptr %20, i64 1
  %30 = load volatile ptr, ptr %29, align 8
  %31 = ptrtoint ptr %30 to i64
  %32 = lshr i64 %28, 63
  %33 = icmp ne i64 %32, 0
  br i1 %33, label %37, label %34
34:
  %35 = load i64, ptr %22, align 8
  %36 = mul i64 %31, %35
  br label %37
37:
  %38 = load i64, ptr %22, align 8
  %39 = mul i64 %28, %38
  %40 = getelementptr inbounds nuw i8, ptr %21, i64 %39
  br label %49
41:
  %42 = load i64, ptr %14, align 8
  %43 = icmp ne i64 %42, 0
  br i1 %43, label %44, label %49
44:
  %45 = getelementptr inbounds ptr, ptr %20, i64 1
  %46 = load volatile ptr, ptr %45, align 8
  %47 = getelementptr inbounds ptr, ptr %20, i64 2
  %48 = load volatile ptr, ptr %47, align 8
  br label %49
49:
  %.sroa.7.0 = phi ptr [ %40, %37 ], [ %48, %44 ], [ %21, %41 ]
  %50 = call ptr @enzyme.heirs.enter(ptr noundef %0, ptr noundef %21)
  %51 = getelementptr inbounds nuw %struct.Entry, ptr %50, i32 0, i32 19
  store ptr %.sroa.7.0, ptr %51, align 8
  br label %52
52:
  %53 = getelementptr inbounds nuw %struct.Entry, ptr %.0139, i32 0, i32 1
  %54 = load ptr, ptr %53, align 8
  br label %3
55:
  %56 = load ptr, ptr %0, align 8
  br label %57
57:
  %.0138 = phi ptr [ %56, %55 ], [ %94, %92 ]
  %58 = icmp ne ptr %.0138, null
  br i1 %58, label %59, label %95
59:
  %60 = getelementptr inbounds nuw %struct.Entry, ptr %.0138, i32 0, i32 14
  %61 = load i64, ptr %60, align 8
  %62 = and i64 %61, 2
  %63 = icmp ne i64 %62, 0
  br i1 %63, label %64, label %78
64:
  %65 = getelementptr inbounds nuw %struct.Entry, ptr %.0138, i32 0, i32 11
  %66 = load i32, ptr %65, align 4
  %67 = icmp ne i32 %66, 0
  br i1 %67, label %68, label %78
68:
  %69 = getelementptr inbounds nuw %struct.Entry, ptr %.0138, i32 0, i32 17
  %70 = load i64, ptr %69, align 8
  %71 = icmp ne i64 %70, 0
  br i1 %71, label %75, label %72
72:
  %73 = load ptr, ptr %.0138, align 8
  %74 = call i64 @malloc_usable_size(ptr noundef %73)
  br label %75
75:
  %76 = phi i64 [ %74, %72 ], [ %70, %68 ]
  %77 = and i64 %76, -8
  br label %78
78:
  %79 = phi i64 [ %77, %75 ], [ 0, %64 ], [ 0, %59 ]
  br label %80
80:
  %.0137 = phi i64 [ %79, %78 ], [ %91, %90 ]
  %81 = icmp ne i64 %.0137, 0
  br i1 %81, label %82, label %92
82:
  %83 = load ptr, ptr %.0138, align 8
  %84 = getelementptr inbounds nuw i8, ptr %83, i64 %.0137
  %85 = getelementptr inbounds i8, ptr %84, i64 -8
  %86 = call ptr @enzyme.heirs.find(ptr noundef %0, ptr noundef %85)
  %87 = icmp ne ptr %86, null
  br i1 %87, label %88, label %90
88:
  %89 = getelementptr inbounds nuw %struct.Entry, ptr %86, i32 0, i32 8
  store i32 1, ptr %89, align 8
  br label %90
90:
  %91 = sub i64 %.0137, 8
  br label %80
92:
  %93 = getelementptr inbounds nuw %struct.Entry, ptr %.0138, i32 0, i32 1
  %94 = load ptr, ptr %93, align 8
  br label %57
95:
  %.2143 = phi i64 [ %187, %186 ], [ %.0141, %57 ]
  %.0140 = phi i32 [ %.1, %186 ], [ 0, %57 ]
  %96 = icmp ne i64 %.2143, 0
  br i1 %96, label %97, label %188
97:
  %98 = load ptr, ptr %0, align 8
  br label %99
99:
  %.1 = phi i32 [ %.0140, %97 ], [ %.2, %183 ]
  %.0 = phi ptr [ %98, %97 ], [ %185, %183 ]
  %100 = icmp ne ptr %.0, null
  br i1 %100, label %101, label %186
101:
  %102 = getelementptr inbounds nuw %struct.Entry, ptr %.0, i32 0, i32 4
  %103 = load ptr, ptr %102, align 8
  %104 = icmp ne ptr %103, null
  br i1 %104, label %105, label %183
105:
  %106 = getelementptr inbounds nuw %struct.Link, ptr %103, i32 0, i32 4
  %107 = load i64, ptr %106, align 8
  %108 = icmp eq i64 %107, %.2143
  br i1 %108, label %109, label %183
109:
  %110 = getelementptr inbounds nuw %struct.Entry, ptr %.0, i32 0, i32 8
  %111 = load i32, ptr %110, align 8
  %112 = icmp ne i32 %111, 0
  br i1 %112, label %183, label %113
113:
  %114 = load ptr, ptr %.0, align 8
  %115 = call ptr @enzyme.heirs.follow(ptr noundef %0, ptr noundef %103, ptr noundef %114, ptr noundef %114, i32 noundef 0)
  br label %116
116:
  %.0145 = phi ptr [ %115, %113 ], [ %.1146, %131 ]
  %117 = icmp ne ptr %.0145, null
  br i1 %117, label %118, label %179
118:
  %119 = getelementptr inbounds nuw %struct.Entry, ptr %.0145, i32 0, i32 3
  %120 = load ptr, ptr %119, align 8
  %121 = getelementptr inbounds nuw %struct.Entry, ptr %.0145, i32 0, i32 22
  %122 = load ptr, ptr %121, align 8
  %123 = getelementptr inbounds nuw %struct.Link, ptr %122, i32 0, i32 5
  %124 = load i64, ptr %123, align 8
  %125 = icmp ne i64 %124, 0
  br i1 %125, label %129, label %126
126:
  %127 = getelementptr inbounds nuw %struct.Entry, ptr %.0145, i32 0, i32 18
  %128 = load i64, ptr %127, align 8
  br label %129
129:
  %130 = phi i64 [ %128, %126 ], [ %124, %118 ]
  br label %131
131:
  %.0148 = phi i64 [ 0, %129 ], [ %178, %177 ]
  %.1146 = phi ptr [ %120, %129 ], [ %.2147, %177 ]
  %132 = getelementptr inbounds nuw %struct.Entry, ptr %.0145, i32 0, i32 18
  %133 = load i64, ptr %132, align 8
  %134 = icmp ult i64 %.0148, %133
  br i1 %134, label %135, label %116
135:
  %136 = load ptr, ptr %121, align 8
  %137 = getelementptr inbounds nuw %struct.Link, ptr %136, i32 0, i32 7
  br label %138
138:
  %.0149 = phi ptr [ %137, %135 ], [ %176, %175 ]
  %.2147 = phi ptr [ %.1146, %135 ], [ %.3, %175 ]
  %139 = load ptr, ptr %121, align 8
  %140 = getelementptr inbounds nuw %struct.Link, ptr %139, i32 0, i32 7
  %141 = getelementptr inbounds nuw %struct.Link, ptr %139, i32 0, i32 6
  %142 = load i64, ptr %141, align 8
  %143 = getelementptr inbounds nuw %struct.Run, ptr %140, i64 %142
  %144 = icmp ult ptr %.0149, %143
  br i1 %144, label %145, label %177
145:
  %146 = load i64, ptr %.0149, align 8
  %147 = add i64 %.0148, %146
  %148 = getelementptr inbounds nuw %struct.Run, ptr %.0149, i32 0, i32 1
  %149 = load i64, ptr %148, align 8
  %150 = load i64, ptr %132, align 8
  %151 = icmp ult i64 %147, %150
  %. = select i1 %151, i64 %147, i64 %150
  %152 = sub i64 %150, %.
  %153 = icmp ult i64 %149, %152
  %154 = select i1 %153, i64 %149, i64 %152
  br label %155
155:
  %.0150 = phi i64 [ %154, %145 ], [ 0, %174 ]
  %.3 = phi ptr [ %.2147, %145 ], [ %.4, %174 ]
  %156 = icmp ne i64 %.0150, 0
  br i1 %156, label %157, label %175
157:
  %158 = getelementptr inbounds nuw %struct.Run, ptr %.0149, i32 0, i32 3
  %159 = load ptr, ptr %158, align 8
  %160 = icmp eq ptr %159, null
  %161 = icmp ult i64 %.0150, 8
  %or.cond = or i1 %160, %161
  br i1 %or.cond, label %174, label %162
162:
  %163 = load ptr, ptr %.0145, align 8
  %164 = getelementptr inbounds nuw i8, ptr %163, i64 %147
  %165 = getelementptr inbounds nuw %struct.Entry, ptr %.0145, i32 0, i32 21
  %166 = load ptr, ptr %165, align 8
  %167 = getelementptr inbounds nuw i8, ptr %166, i64 %147
  %168 = getelementptr inbounds nuw %struct.Entry, ptr %.0145, i32 0, i32 13
  %169 = load i32, ptr %168, align 4
  %170 = call ptr @enzyme.heirs.follow(ptr noundef %0, ptr noundef %159, ptr noundef %164, ptr noundef %167, i32 noundef %169)
  %171 = icmp ne ptr %170, null
  br i1 %171, label %172, label %174
172:
  %173 = getelementptr inbounds nuw %struct.Entry, ptr %170, i32 0, i32 3
  store ptr %.3, ptr %173, align 8
  br label %174
174:
  %.4 = phi ptr [ %.3, %157 ], [ %170, %172 ], [ %.3, %162 ]
  br label %155
175:
  %176 = getelementptr inbounds nuw %struct.Run, ptr %.0149, i32 1
  br label %138
177:
  %178 = add i64 %.0148, %130
  br label %131
179:
  %180 = getelementptr inbounds nuw %struct.Entry, ptr %.0, i32 0, i32 9
  %181 = load i32, ptr %180, align 4
  %182 = or i32 %.1, %181
  br label %183
183:
  %.2 = phi i32 [ %.1, %109 ], [ %182, %179 ], [ %.1, %105 ], [ %.1, %101 ]
  %184 = getelementptr inbounds nuw %struct.Entry, ptr %.0, i32 0, i32 1
  %185 = load ptr, ptr %184, align 8
  br label %99
186:
  %187 = add i64 %.2143, -1
  br label %95
188:
  %189 = icmp ne i32 %.0140, 0
  br i1 %189, label %190, label %252
190:
  %191 = load ptr, ptr %0, align 8
  br label %192
192:
  %.0136 = phi ptr [ %191, %190 ], [ %212, %210 ]
  %193 = icmp ne ptr %.0136, null
  br i1 %193, label %194, label %213
194:
  %195 = getelementptr inbounds nuw %struct.Entry, ptr %.0136, i32 0, i32 4
  %196 = load ptr, ptr %195, align 8
  %197 = icmp ne ptr %196, null
  br i1 %197, label %198, label %210
198:
  %199 = getelementptr inbounds nuw %struct.Entry, ptr %.0136, i32 0, i32 8
  %200 = load i32, ptr %199, align 8
  %201 = icmp ne i32 %200, 0
  br i1 %201, label %210, label %202
202:
  %203 = getelementptr inbounds nuw %struct.Entry, ptr %.0136, i32 0, i32 5
  %204 = load ptr, ptr %203, align 8
  %205 = icmp ne ptr %204, null
  br i1 %205, label %206, label %210
206:
  %207 = load ptr, ptr %.0136, align 8
  %208 = call ptr @enzyme.heirs.enter(ptr noundef %0, ptr noundef %204)
  %209 = getelementptr inbounds nuw %struct.Entry, ptr %208, i32 0, i32 20
  store ptr %207, ptr %209, align 8
  br label %210
210:
  %211 = getelementptr inbounds nuw %struct.Entry, ptr %.0136, i32 0, i32 1
  %212 = load ptr, ptr %211, align 8
  br label %192
213:
  %214 = load ptr, ptr %0, align 8
  br label %215
215:
  %.0144 = phi ptr [ %214, %213 ], [ %251, %249 ]
  %216 = icmp ne ptr %.0144, null
  br i1 %216, label %217, label %252
217:
  %218 = getelementptr inbounds nuw %struct.Entry, ptr %.0144, i32 0, i32 9
  %219 = load i32, ptr %218, align 4
  %220 = icmp ne i32 %219, 0
  br i1 %220, label %221, label %225
221:
  %222 = load ptr, ptr %.0144, align 8
  %223 = load ptr, ptr %222, align 8
  %224 = call ptr @enzyme.heirs.find(ptr noundef %0, ptr noundef %223)
  br label %225
225:
  %226 = phi ptr [ %224, %221 ], [ null, %217 ]
  %227 = icmp ne ptr %226, null
  br i1 %227, label %228, label %237
228:
  %229 = getelementptr inbounds nuw %struct.Entry, ptr %226, i32 0, i32 20
  %230 = load ptr, ptr %229, align 8
  %231 = icmp ne ptr %230, null
  br i1 %231, label %232, label %237
232:
  %233 = load ptr, ptr %.0144, align 8
  %234 = ptrtoint ptr %230 to i64
  %235 = ptrtoint ptr %233 to i64
  %236 = sub i64 %234, %235
  br label %237
237:
  %238 = phi i64 [ %236, %232 ], [ 0, %228 ], [ 0, %225 ]
  %239 = icmp ne i64 %238, 0
  br i1 %239, label %240, label %249
240:
  %241 = getelementptr inbounds nuw %struct.Entry, ptr %.0144, i32 0, i32 7
  %242 = load i64, ptr %241, align 8
  %243 = icmp ne i64 %242, 0
  br i1 %243, label %244, label %247
244:
  %245 = srem i64 %238, %242
  %246 = icmp ne i64 %245, 0
  br i1 %246, label %247, label %249
247:
  %248 = call i64 @write(i32 noundef 2, ptr noundef @.str.5, i64 noundef 129)
  call void @abort()
  unreachable
249:
  %250 = getelementptr inbounds nuw %struct.Entry, ptr %.0144, i32 0, i32 1
  %251 = load ptr, ptr %250, align 8
  br label %215
252:
  ret void
}
define linkonce_odr void @enzyme.heirs.suspend(ptr noundef %0, ptr noundef %1) {
  %3 = call ptr @calloc(i64 noundef 1, i64 noundef 64)
  %4 = icmp ne ptr %3, null
  br i1 %4, label %7, label %5
5:
  %6 = call i64 @write(i32 noundef 2, ptr noundef @.str.3, i64 noundef 45)
  call void @abort()
  unreachable
7:
  %8 = getelementptr inbounds nuw %struct.Log, ptr %0, i32 0, i32 4
  store ptr %3, ptr %8, align 8
  br label %9
9:
  %10 = atomicrmw xchg ptr @enzyme.heirs.steps, i32 1 acquire, align 8
  %11 = icmp ne i32 %10, 0
  br i1 %11, label %9, label %12
12:
  %13 = getelementptr inbounds nuw %struct.Step, ptr %3, i32 0, i32 2
  store ptr %1, ptr %13, align 8
  %14 = call ptr @enzyme.heirs.enter(ptr noundef getelementptr inbounds nuw (%struct.anon, ptr @enzyme.heirs.steps, i32 0, i32 2), ptr noundef %1)
  %15 = getelementptr inbounds nuw %struct.Entry, ptr %14, i32 0, i32 24
  %16 = load ptr, ptr %15, align 8
  store ptr %16, ptr %3, align 8
  %17 = icmp ne ptr %16, null
  br i1 %17, label %18, label %20
18:
  %19 = getelementptr inbounds nuw %struct.Step, ptr %16, i32 0, i32 1
  store ptr %3, ptr %19, align 8
  br label %20
20:
  store ptr %3, ptr %15, align 8
  %21 = load i64, ptr getelementptr inbounds nuw (%struct.anon, ptr @enzyme.heirs.steps, i32 0, i32 1), align 8
  %22 = add i64 %21, 1
  store i64 %22, ptr getelementptr inbounds nuw (%struct.anon, ptr @enzyme.heirs.steps, i32 0, i32 1), align 8
  store atomic i32 0, ptr @enzyme.heirs.steps release, align 8
  ret void
}
define linkonce_odr void @enzyme.heirs.resume(ptr noundef %0) {
  %2 = getelementptr inbounds nuw %struct.Log, ptr %0, i32 0, i32 4
  %3 = load ptr, ptr %2, align 8
  %4 = getelementptr inbounds nuw %struct.Step, ptr %3, i32 0, i32 3
  %5 = load ptr, ptr %4, align 8
  br label %6
6:
  %.0 = phi ptr [ %5, %1 ], [ %16, %14 ]
  %7 = icmp ne ptr %.0, null
  br i1 %7, label %8, label %17
8:
  %9 = getelementptr inbounds nuw %struct.Entry, ptr %.0, i32 0, i32 21
  %10 = load ptr, ptr %9, align 8
  %11 = icmp ne ptr %10, null
  br i1 %11, label %12, label %14
12:
  %13 = load ptr, ptr %.0, align 8
  call void @enzyme.heirs.move_floats(ptr noundef %.0, ptr noundef %13, ptr noundef %10)
  br label %14
14:
  %15 = getelementptr inbounds nuw %struct.Entry, ptr %.0, i32 0, i32 1
  %16 = load ptr, ptr %15, align 8
  br label %6
17:
  ret void
}
define linkonce_odr void @enzyme.heirs.deliver(ptr noundef %0) {
  %2 = load ptr, ptr %0, align 8
  br label %3
3:
  %.0 = phi ptr [ %2, %1 ], [ %13, %11 ]
  %4 = icmp ne ptr %.0, null
  br i1 %4, label %5, label %14
5:
  %6 = getelementptr inbounds nuw %struct.Entry, ptr %.0, i32 0, i32 21
  %7 = load ptr, ptr %6, align 8
  %8 = icmp ne ptr %7, null
  br i1 %8, label %9, label %11
9:
  %10 = load ptr, ptr %.0, align 8
  call void @enzyme.heirs.move_floats(ptr noundef %.0, ptr noundef %7, ptr noundef %10)
  br label %11
11:
  %12 = getelementptr inbounds nuw %struct.Entry, ptr %.0, i32 0, i32 1
  %13 = load ptr, ptr %12, align 8
  br label %3
14:
  %15 = getelementptr inbounds nuw %struct.Log, ptr %0, i32 0, i32 4
  %16 = load ptr, ptr %15, align 8
  %17 = icmp ne ptr %16, null
  br i1 %17, label %18, label %20
18:
  %19 = getelementptr inbounds nuw %struct.Step, ptr %16, i32 0, i32 3
  call void @enzyme.heirs.deliver(ptr noundef %19)
  br label %20
20:
  ret void
}
define linkonce_odr void @enzyme.heirs.dispose(ptr noundef %0, ptr noundef %1) {
  %3 = icmp ne ptr %1, null
  br i1 %3, label %4, label %8
4:
  %5 = getelementptr inbounds nuw %struct.Step, ptr %1, i32 0, i32 3
  %6 = load ptr, ptr %0, align 8
  %7 = call ptr @enzyme.heirs.enter(ptr noundef %5, ptr noundef %6)
  br label %8
8:
  %9 = phi ptr [ %7, %4 ], [ null, %2 ]
  %10 = icmp ne ptr %9, null
  br i1 %10, label %11, label %15
11:
  %12 = getelementptr inbounds nuw %struct.Entry, ptr %9, i32 0, i32 20
  %13 = load ptr, ptr %12, align 8
  %14 = icmp ne ptr %13, null
  br i1 %14, label %15, label %23
15:
  %16 = getelementptr inbounds nuw %struct.Entry, ptr %0, i32 0, i32 23
  %17 = load ptr, ptr %16, align 8
  %18 = load ptr, ptr %0, align 8
  %19 = getelementptr inbounds nuw %struct.Disposal, ptr %16, i32 0, i32 1
  %20 = load i64, ptr %19, align 8
  %21 = getelementptr inbounds [2 x i64], ptr %19, i64 0, i64 1
  %22 = load i64, ptr %21, align 8
  call void %17(ptr noundef %18, i64 noundef %20, i64 noundef %22)
  br label %23
23:
  br i1 %10, label %24, label %72
24:
  %25 = getelementptr inbounds nuw %struct.Entry, ptr %9, i32 0, i32 20
  %26 = load ptr, ptr %25, align 8
  %27 = icmp ne ptr %26, null
  br i1 %27, label %28, label %36
28:
  store ptr null, ptr %25, align 8
  %29 = getelementptr inbounds nuw %struct.Step, ptr %1, i32 0, i32 3
  %30 = call ptr @enzyme.heirs.find(ptr noundef %29, ptr noundef %26)
  %31 = getelementptr inbounds nuw %struct.Entry, ptr %30, i32 0, i32 18
  %32 = load i64, ptr %31, align 8
  %33 = getelementptr inbounds nuw %struct.Entry, ptr %0, i32 0, i32 18
  %34 = load i64, ptr %33, align 8
  %35 = icmp ult i64 %32, %34
  %. = select i1 %35, i64 %32, i64 %34
  store i64 %., ptr %31, align 8
  br label %57
36:
  %37 = getelementptr inbounds nuw %struct.Entry, ptr %9, i32 0, i32 11
  store i32 1, ptr %37, align 4
  %38 = getelementptr inbounds nuw %struct.Entry, ptr %0, i32 0, i32 22
  %39 = load ptr, ptr %38, align 8
  %40 = getelementptr inbounds nuw %struct.Entry, ptr %9, i32 0, i32 22
  store ptr %39, ptr %40, align 8
  %41 = getelementptr inbounds nuw %struct.Entry, ptr %0, i32 0, i32 18
  %42 = load i64, ptr %41, align 8
  %43 = getelementptr inbounds nuw %struct.Entry, ptr %9, i32 0, i32 18
  store i64 %42, ptr %43, align 8
  %44 = getelementptr inbounds nuw %struct.Entry, ptr %0, i32 0, i32 23
  %45 = load ptr, ptr %44, align 8
  %46 = getelementptr inbounds nuw %struct.Entry, ptr %9, i32 0, i32 23
  store ptr %45, ptr %46, align 8
  br label %47
47:
  %.0 = phi i32 [ 0, %36 ], [ %56, %49 ]
  %48 = icmp slt i32 %.0, 2
  br i1 %48, label %49, label %57
49:
  %50 = getelementptr inbounds nuw %struct.Disposal, ptr %44, i32 0, i32 1
  %51 = sext i32 %.0 to i64
  %52 = getelementptr inbounds [2 x i64], ptr %50, i64 0, i64 %51
  %53 = load i64, ptr %52, align 8
  %54 = getelementptr inbounds nuw %struct.Disposal, ptr %46, i32 0, i32 1
  %55 = getelementptr inbounds [2 x i64], ptr %54, i64 0, i64 %51
  store i64 %53, ptr %55, align 8
  %56 = add nsw i32 %.0, 1
  br label %47
57:
  %.041 = phi ptr [ %30, %28 ], [ %9, %47 ]
  %58 = getelementptr inbounds nuw %struct.Entry, ptr %0, i32 0, i32 13
  %59 = load i32, ptr %58, align 4
  %60 = getelementptr inbounds nuw %struct.Entry, ptr %.041, i32 0, i32 13
  %61 = load i32, ptr %60, align 4
  %62 = or i32 %61, %59
  store i32 %62, ptr %60, align 4
  %63 = getelementptr inbounds nuw %struct.Entry, ptr %0, i32 0, i32 21
  %64 = load ptr, ptr %63, align 8
  %65 = getelementptr inbounds nuw %struct.Entry, ptr %.041, i32 0, i32 21
  store ptr %64, ptr %65, align 8
  %66 = icmp ne ptr %64, null
  br i1 %66, label %67, label %72
67:
  %68 = load ptr, ptr %.041, align 8
  %69 = getelementptr inbounds nuw %struct.Step, ptr %1, i32 0, i32 3
  %70 = call ptr @enzyme.heirs.enter(ptr noundef %69, ptr noundef %64)
  %71 = getelementptr inbounds nuw %struct.Entry, ptr %70, i32 0, i32 20
  store ptr %68, ptr %71, align 8
  br label %72
72:
  ret void
}
define linkonce_odr void @enzyme.heirs.release(ptr noundef %0) {
  %2 = getelementptr inbounds nuw %struct.Log, ptr %0, i32 0, i32 4
  %3 = load ptr, ptr %2, align 8
  %4 = icmp ne ptr %3, null
  br i1 %4, label %5, label %38
5:
  %6 = atomicrmw xchg ptr @enzyme.heirs.steps, i32 1 acquire, align 8
  %7 = icmp ne i32 %6, 0
  br i1 %7, label %5, label %8
8:
  %9 = load ptr, ptr %3, align 8
  %10 = icmp ne ptr %9, null
  br i1 %10, label %11, label %15
11:
  %12 = getelementptr inbounds nuw %struct.Step, ptr %3, i32 0, i32 1
  %13 = load ptr, ptr %12, align 8
  %14 = getelementptr inbounds nuw %struct.Step, ptr %9, i32 0, i32 1
  store ptr %13, ptr %14, align 8
  br label %15
15:
  %16 = getelementptr inbounds nuw %struct.Step, ptr %3, i32 0, i32 1
  %17 = load ptr, ptr %16, align 8
  %18 = icmp ne ptr %17, null
  br i1 %18, label %19, label %20
19:
  store ptr %9, ptr %17, align 8
  br label %25
20:
  %21 = getelementptr inbounds nuw %struct.Step, ptr %3, i32 0, i32 2
  %22 = load ptr, ptr %21, align 8
  %23 = call ptr @enzyme.heirs.find(ptr noundef getelementptr inbounds nuw (%struct.anon, ptr @enzyme.heirs.steps, i32 0, i32 2), ptr noundef %22)
  %24 = getelementptr inbounds nuw %struct.Entry, ptr %23, i32 0, i32 24
  store ptr %9, ptr %24, align 8
  br label %25
25:
  %26 = load i64, ptr getelementptr inbounds nuw (%struct.anon, ptr @enzyme.heirs.steps, i32 0, i32 1), align 8
  %27 = add i64 %26, -1
  store i64 %27, ptr getelementptr inbounds nuw (%struct.anon, ptr @enzyme.heirs.steps, i32 0, i32 1), align 8
  %28 = icmp ne i64 %27, 0
  br i1 %28, label %38, label %29
29:
  %30 = load ptr, ptr getelementptr inbounds nuw (%struct.anon, ptr @enzyme.heirs.steps, i32 0, i32 2), align 8
  br label %31
31:
  %.0 = phi ptr [ %30, %29 ], [ %35, %33 ]
  %32 = icmp ne ptr %.0, null
  br i1 %32, label %33, label %36
33:
  %34 = getelementptr inbounds nuw %struct.Entry, ptr %.0, i32 0, i32 1
  %35 = load ptr, ptr %34, align 8
  call void @free(ptr noundef %.0)
  br label %31
36:
  %37 = load ptr, ptr getelementptr inbounds nuw (i8, ptr @enzyme.heirs.steps, i64 24), align 8
  call void @free(ptr noundef %37)
  store ptr null, ptr getelementptr inbounds nuw (%struct.anon, ptr @enzyme.heirs.steps, i32 0, i32 2), align 8
  store ptr null, ptr getelementptr inbounds nuw (i8, ptr @enzyme.heirs.steps, i64 24), align 8
  store i64 0, ptr getelementptr inbounds nuw (i8, ptr @enzyme.heirs.steps, i64 40), align 8
  store i64 0, ptr getelementptr inbounds nuw (i8, ptr @enzyme.heirs.steps, i64 32), align 8
  br label %38
38:
  %.081 = phi ptr [ null, %1 ], [ %9, %36 ], [ %9, %25 ]
  %39 = load ptr, ptr %0, align 8
  br label %40
40:
  %.080 = phi ptr [ %39, %38 ], [ %76, %74 ]
  %41 = icmp ne ptr %.080, null
  br i1 %41, label %42, label %77
42:
  br i1 %4, label %43, label %50
43:
  %44 = getelementptr inbounds nuw %struct.Entry, ptr %.080, i32 0, i32 21
  %45 = load ptr, ptr %44, align 8
  %46 = icmp ne ptr %45, null
  br i1 %46, label %47, label %50
47:
  %48 = getelementptr inbounds nuw %struct.Step, ptr %3, i32 0, i32 3
  %49 = call ptr @enzyme.heirs.find(ptr noundef %48, ptr noundef %45)
  br label %50
50:
  %51 = phi ptr [ %49, %47 ], [ null, %43 ], [ null, %42 ]
  %52 = icmp ne ptr %51, null
  br i1 %52, label %53, label %66
53:
  %54 = getelementptr inbounds nuw %struct.Entry, ptr %51, i32 0, i32 11
  %55 = load i32, ptr %54, align 4
  %56 = icmp ne i32 %55, 0
  br i1 %56, label %57, label %66
57:
  %58 = getelementptr inbounds nuw %struct.Entry, ptr %51, i32 0, i32 21
  %59 = load ptr, ptr %58, align 8
  %60 = getelementptr inbounds nuw %struct.Entry, ptr %.080, i32 0, i32 21
  store ptr %59, ptr %60, align 8
  %61 = getelementptr inbounds nuw %struct.Entry, ptr %.080, i32 0, i32 18
  %62 = load i64, ptr %61, align 8
  %63 = getelementptr inbounds nuw %struct.Entry, ptr %51, i32 0, i32 18
  %64 = load i64, ptr %63, align 8
  %65 = icmp ult i64 %62, %64
  %. = select i1 %65, i64 %62, i64 %64
  store i64 %., ptr %61, align 8
  br label %66
66:
  %67 = getelementptr inbounds nuw %struct.Entry, ptr %.080, i32 0, i32 11
  %68 = load i32, ptr %67, align 4
  %69 = icmp ne i32 %68, 0
  br i1 %69, label %70, label %74
70:
  %71 = getelementptr inbounds nuw %struct.Entry, ptr %.080, i32 0, i32 10
  %72 = load i32, ptr %71, align 8
  %73 = icmp ne i32 %72, 0
  %..081 = select i1 %73, ptr null, ptr %.081
  call void @enzyme.heirs.dispose(ptr noundef %.080, ptr noundef %..081)
  br label %74
74:
  %75 = getelementptr inbounds nuw %struct.Entry, ptr %.080, i32 0, i32 1
  %76 = load ptr, ptr %75, align 8
  br label %40
77:
  br i1 %4, label %78, label %113
78:
  %79 = getelementptr inbounds nuw %struct.Step, ptr %3, i32 0, i32 3
  %80 = load ptr, ptr %79, align 8
  br label %81
81:
  %.078 = phi ptr [ %80, %78 ], [ %100, %98 ]
  %82 = icmp ne ptr %.078, null
  br i1 %82, label %83, label %101
83:
  %84 = load ptr, ptr %.078, align 8
  %85 = call ptr @enzyme.heirs.find(ptr noundef %0, ptr noundef %84)
  %86 = getelementptr inbounds nuw %struct.Entry, ptr %.078, i32 0, i32 11
  %87 = load i32, ptr %86, align 4
  %88 = icmp ne i32 %87, 0
  br i1 %88, label %89, label %98
89:
  %90 = icmp ne ptr %85, null
  br i1 %90, label %91, label %95
91:
  %92 = getelementptr inbounds nuw %struct.Entry, ptr %85, i32 0, i32 10
  %93 = load i32, ptr %92, align 8
  %94 = icmp ne i32 %93, 0
  br i1 %94, label %96, label %95
95:
  br label %96
96:
  %97 = phi ptr [ %.081, %95 ], [ null, %91 ]
  call void @enzyme.heirs.dispose(ptr noundef %.078, ptr noundef %97)
  br label %98
98:
  %99 = getelementptr inbounds nuw %struct.Entry, ptr %.078, i32 0, i32 1
  %100 = load ptr, ptr %99, align 8
  br label %81
101:
  store atomic i32 0, ptr @enzyme.heirs.steps release, align 8
  %102 = load ptr, ptr %79, align 8
  br label %103
103:
  %.079 = phi ptr [ %102, %101 ], [ %107, %105 ]
  %104 = icmp ne ptr %.079, null
  br i1 %104, label %105, label %108
105:
  %106 = getelementptr inbounds nuw %struct.Entry, ptr %.079, i32 0, i32 1
  %107 = load ptr, ptr %106, align 8
  call void @free(ptr noundef %.079)
  br label %103
108:
  %109 = getelementptr inbounds nuw %struct.Log, ptr %79, i32 0, i32 1
  %110 = load ptr, ptr %109, align 8
  call void @free(ptr noundef %110)
  store ptr null, ptr %79, align 8
  store ptr null, ptr %109, align 8
  %111 = getelementptr inbounds nuw %struct.Log, ptr %79, i32 0, i32 3
  store i64 0, ptr %111, align 8
  %112 = getelementptr inbounds nuw %struct.Log, ptr %79, i32 0, i32 2
  store i64 0, ptr %112, align 8
  call void @free(ptr noundef %3)
  br label %113
113:
  %114 = load ptr, ptr %0, align 8
  br label %115
115:
  %.082 = phi ptr [ %114, %113 ], [ %119, %117 ]
  %116 = icmp ne ptr %.082, null
  br i1 %116, label %117, label %120
117:
  %118 = getelementptr inbounds nuw %struct.Entry, ptr %.082, i32 0, i32 1
  %119 = load ptr, ptr %118, align 8
  call void @free(ptr noundef %.082)
  br label %115
120:
  %121 = getelementptr inbounds nuw %struct.Log, ptr %0, i32 0, i32 1
  %122 = load ptr, ptr %121, align 8
  call void @free(ptr noundef %122)
  store ptr null, ptr %0, align 8
  store ptr null, ptr %121, align 8
  %123 = getelementptr inbounds nuw %struct.Log, ptr %0, i32 0, i32 3
  store i64 0, ptr %123, align 8
  %124 = getelementptr inbounds nuw %struct.Log, ptr %0, i32 0, i32 2
  store i64 0, ptr %124, align 8
  ret void
}
declare ptr @calloc(i64 noundef, i64 noundef)
declare i64 @malloc_usable_size(ptr noundef)
