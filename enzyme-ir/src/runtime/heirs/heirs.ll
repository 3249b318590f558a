; Made from heirs.c, which says how.
%struct.anon = type { i32, i64, %struct.Log }
%struct.Log = type { ptr, ptr, i64, i64, ptr }
%struct.Entry = type { ptr, ptr, ptr, ptr, ptr, %struct.Ends, ptr, i64, i32, i32, i32, i32, i32, i32, i64, i64, i64, i64, i64, i64, ptr, ptr, ptr, ptr, %struct.Disposal, ptr }
%struct.Ends = type { ptr, ptr, ptr, i64, i64 }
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
  %51 = call ptr @calloc(i64 noundef 1, i64 noundef 232)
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
  %16 = getelementptr inbounds nuw %struct.Entry, ptr %8, i32 0, i32 24
  store ptr %4, ptr %16, align 8
  %17 = getelementptr inbounds nuw %struct.Disposal, ptr %16, i32 0, i32 1
  store i64 %5, ptr %17, align 8
  %18 = getelementptr inbounds [2 x i64], ptr %17, i64 0, i64 1
  store i64 %6, ptr %18, align 8
  %19 = icmp ne i64 %2, 0
  br i1 %19, label %20, label %29
20:
  %21 = and i64 %3, 4
  %22 = icmp ne i64 %21, 0
  %or.cond = and i1 %9, %22
  br i1 %or.cond, label %23, label %26
23:
  %24 = call i64 @malloc_usable_size(ptr noundef %1)
  %25 = icmp ult i64 %2, %24
  %. = select i1 %25, i64 %2, i64 %24
  br label %26
26:
  %27 = phi i64 [ %., %23 ], [ %2, %20 ]
  %28 = getelementptr inbounds nuw %struct.Entry, ptr %8, i32 0, i32 17
  store i64 %27, ptr %28, align 8
  br label %29
29:
  ret void
}
declare i64 @malloc_usable_size(ptr noundef)
define linkonce_odr void @enzyme.heirs.reserving(ptr noundef %0, ptr noundef %1, i64 noundef %2) {
  %4 = load volatile ptr, ptr %1, align 8
  %5 = call ptr @enzyme.heirs.enter(ptr noundef %0, ptr noundef %4)
  %6 = getelementptr inbounds nuw %struct.Entry, ptr %5, i32 0, i32 19
  store i64 %2, ptr %6, align 8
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
  %.042 = phi i64 [ %3, %6 ], [ %56, %55 ]
  %.041 = phi ptr [ %2, %6 ], [ %58, %55 ]
  %.0 = phi ptr [ %1, %6 ], [ %57, %55 ]
  %8 = icmp ne i64 %.042, 0
  br i1 %8, label %9, label %59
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
  br i1 %20, label %22, label %55
22:
  %23 = call ptr @enzyme.heirs.enter(ptr noundef %0, ptr noundef %.0)
  %24 = getelementptr inbounds nuw %struct.Entry, ptr %23, i32 0, i32 4
  %25 = load ptr, ptr %24, align 8
  %26 = icmp ne ptr %25, null
  br i1 %26, label %55, label %27
27:
  store ptr %5, ptr %24, align 8
  %28 = getelementptr inbounds nuw %struct.Entry, ptr %23, i32 0, i32 7
  store i64 %4, ptr %28, align 8
  %29 = load volatile ptr, ptr %.041, align 8
  %30 = getelementptr inbounds nuw %struct.Entry, ptr %23, i32 0, i32 6
  store ptr %29, ptr %30, align 8
  %31 = getelementptr inbounds nuw %struct.Entry, ptr %23, i32 0, i32 5
  %32 = load volatile ptr, ptr %.0, align 8
  %33 = getelementptr inbounds nuw %struct.Ends, ptr %31, i32 0, i32 2
  store ptr %32, ptr %33, align 8
  %34 = getelementptr inbounds nuw %struct.Ends, ptr %31, i32 0, i32 1
  store ptr %32, ptr %34, align 8
  store ptr %32, ptr %31, align 8
  %35 = getelementptr inbounds nuw %struct.Ends, ptr %31, i32 0, i32 3
  store i64 1, ptr %35, align 8
  %36 = getelementptr inbounds nuw %struct.Ends, ptr %31, i32 0, i32 4
  store i64 0, ptr %36, align 8
  %37 = getelementptr inbounds nuw %struct.Link, ptr %5, i32 0, i32 3
  %38 = load i64, ptr %37, align 8
  %39 = icmp ne i64 %38, 0
  br i1 %39, label %40, label %47
40:
  %41 = getelementptr inbounds ptr, ptr %.0, i64 1
  %42 = load volatile ptr, ptr %41, align 8
  %43 = ptrtoint ptr %42 to i64
  store i64 %43, ptr %35, align 8
  %44 = getelementptr inbounds ptr, ptr %.0, i64 -1
  %45 = load volatile ptr, ptr %44, align 8
  %46 = ptrtoint ptr %45 to i64
  store i64 %46, ptr %36, align 8
  br label %47
47:
  %48 = load i64, ptr %5, align 8
  %49 = icmp ne i64 %48, 0
  br i1 %49, label %50, label %55
50:
  %51 = getelementptr inbounds ptr, ptr %.0, i64 1
  %52 = load volatile ptr, ptr %51, align 8
  store ptr %52, ptr %34, align 8
  %53 = getelementptr inbounds ptr, ptr %.0, i64 2
  %54 = load volatile ptr, ptr %53, align 8
  store ptr %54, ptr %33, align 8
  br label %55
55:
  %56 = add i64 %.042, -1
  %57 = getelementptr inbounds nuw i8, ptr %.0, i64 %4
  %58 = getelementptr inbounds nuw i8, ptr %.041, i64 %4
  br label %7
59:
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
  %12 = getelementptr inbounds nuw %struct.Entry, ptr %0, i32 0, i32 23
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
  %21 = getelementptr inbounds nuw %struct.Entry, ptr %0, i32 0, i32 23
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
  %.0293 = phi ptr [ %spec.select, %14 ], [ %12, %5 ]
  %19 = icmp ne ptr %.0293, null
  %20 = getelementptr inbounds nuw %struct.Entry, ptr %.0293, i32 0, i32 5
  %21 = select i1 %19, ptr %20, ptr %11
  %22 = load volatile ptr, ptr %2, align 8
  %23 = getelementptr inbounds nuw %struct.Ends, ptr %11, i32 0, i32 2
  store ptr %22, ptr %23, align 8
  %24 = getelementptr inbounds nuw %struct.Ends, ptr %11, i32 0, i32 1
  store ptr %22, ptr %24, align 8
  store ptr %22, ptr %11, align 8
  %25 = getelementptr inbounds nuw %struct.Ends, ptr %11, i32 0, i32 3
  store i64 1, ptr %25, align 8
  %26 = getelementptr inbounds nuw %struct.Ends, ptr %11, i32 0, i32 4
  store i64 0, ptr %26, align 8
  %27 = getelementptr inbounds nuw %struct.Link, ptr %1, i32 0, i32 3
  %28 = load i64, ptr %27, align 8
  %29 = icmp ne i64 %28, 0
  br i1 %29, label %30, label %37
30:
  %31 = getelementptr inbounds ptr, ptr %2, i64 1
  %32 = load volatile ptr, ptr %31, align 8
  %33 = ptrtoint ptr %32 to i64
  store i64 %33, ptr %25, align 8
  %34 = getelementptr inbounds ptr, ptr %2, i64 -1
  %35 = load volatile ptr, ptr %34, align 8
  %36 = ptrtoint ptr %35 to i64
  store i64 %36, ptr %26, align 8
  br label %37
37:
  %38 = load i64, ptr %1, align 8
  %39 = icmp ne i64 %38, 0
  br i1 %39, label %40, label %45
40:
  %41 = getelementptr inbounds ptr, ptr %2, i64 1
  %42 = load volatile ptr, ptr %41, align 8
  store ptr %42, ptr %24, align 8
  %43 = getelementptr inbounds ptr, ptr %2, i64 2
  %44 = load volatile ptr, ptr %43, align 8
  store ptr %44, ptr %23, align 8
  br label %45
45:
  %46 = load volatile ptr, ptr %3, align 8
  %47 = load i64, ptr %27, align 8
  %48 = icmp ne i64 %47, 0
  br i1 %48, label %49, label %54
49:
  %50 = getelementptr inbounds ptr, ptr %3, i64 1
  %51 = load volatile ptr, ptr %50, align 8
  %52 = getelementptr inbounds ptr, ptr %3, i64 -1
  %53 = load volatile ptr, ptr %52, align 8
  br label %54
54:
  %55 = load i64, ptr %1, align 8
  %56 = icmp ne i64 %55, 0
  br i1 %56, label %57, label %62
57:
  %58 = getelementptr inbounds ptr, ptr %3, i64 1
  %59 = load volatile ptr, ptr %58, align 8
  %60 = getelementptr inbounds ptr, ptr %3, i64 2
  %61 = load volatile ptr, ptr %60, align 8
  br label %62
62:
  %.sroa.4.0 = phi ptr [ %61, %57 ], [ %46, %54 ]
  %63 = load ptr, ptr %21, align 8
  %64 = icmp ne ptr %63, null
  br i1 %64, label %65, label %449
65:
  br i1 %19, label %66, label %70
66:
  %67 = getelementptr inbounds nuw %struct.Entry, ptr %.0293, i32 0, i32 6
  %68 = load ptr, ptr %67, align 8
  %69 = icmp eq ptr %63, %68
  br i1 %69, label %449, label %70
70:
  %71 = getelementptr inbounds nuw %struct.Link, ptr %1, i32 0, i32 2
  %72 = load i64, ptr %71, align 8
  %73 = icmp ne i64 %72, 0
  br i1 %73, label %74, label %81
74:
  store i64 0, ptr %10, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %10, ptr align 1 %21, i64 8, i1 false)
  %.0.128 = load i64, ptr %10, align 8
  %75 = icmp ne i64 %.0.128, 0
  %76 = lshr i64 %.0.128, 52
  %77 = icmp ne i64 %76, 0
  %78 = xor i1 %77, true
  %79 = select i1 %75, i1 %78, i1 false
  %80 = zext i1 %79 to i32
  br i1 %79, label %81, label %449
81:
  %82 = load ptr, ptr %21, align 8
  %83 = call ptr @enzyme.heirs.enter(ptr noundef %0, ptr noundef %82)
  %84 = load ptr, ptr %3, align 8
  %85 = call ptr @enzyme.heirs.find(ptr noundef %0, ptr noundef %84)
  %86 = getelementptr inbounds nuw %struct.Entry, ptr %83, i32 0, i32 10
  %87 = load i32, ptr %86, align 8
  %88 = icmp ne i32 %87, 0
  br i1 %88, label %449, label %89
89:
  %90 = load i64, ptr %1, align 8
  %91 = icmp ne i64 %90, 0
  br i1 %91, label %92, label %.critedge
92:
  br i1 %19, label %93, label %.critedge301
93:
  %94 = getelementptr inbounds nuw %struct.Entry, ptr %.0293, i32 0, i32 4
  %95 = load ptr, ptr %94, align 8
  %96 = load i64, ptr %95, align 8
  %97 = icmp ne i64 %96, 0
  %98 = zext i1 %97 to i32
  br i1 %97, label %.critedge301, label %.critedge
.critedge301:
  %99 = load ptr, ptr %21, align 8
  %100 = getelementptr inbounds nuw %struct.Ends, ptr %21, i32 0, i32 1
  %101 = load ptr, ptr %100, align 8
  %102 = icmp ule ptr %99, %101
  br i1 %102, label %103, label %.critedge
103:
  %104 = getelementptr inbounds nuw %struct.Ends, ptr %21, i32 0, i32 2
  %105 = load ptr, ptr %104, align 8
  %106 = icmp ule ptr %101, %105
  br label %.critedge
.critedge:
  %107 = phi i1 [ false, %.critedge301 ], [ false, %93 ], [ %106, %103 ], [ false, %89 ]
  %108 = zext i1 %107 to i32
  br i1 %107, label %109, label %124
109:
  %110 = getelementptr inbounds nuw %struct.Entry, ptr %83, i32 0, i32 11
  %111 = load i32, ptr %110, align 4
  %112 = icmp ne i32 %111, 0
  br i1 %112, label %113, label %124
113:
  %114 = getelementptr inbounds nuw %struct.Entry, ptr %83, i32 0, i32 17
  %115 = load i64, ptr %114, align 8
  %116 = getelementptr inbounds nuw %struct.Ends, ptr %21, i32 0, i32 2
  %117 = load ptr, ptr %116, align 8
  %118 = load ptr, ptr %21, align 8
  %119 = ptrtoint ptr %117 to i64
  %120 = ptrtoint ptr %118 to i64
  %121 = sub i64 %119, %120
  %122 = icmp eq i64 %115, %121
  %123 = zext i1 %122 to i32
  br label %124
124:
  %.0289 = phi i32 [ %123, %113 ], [ %108, %109 ], [ %108, %.critedge ]
  %125 = getelementptr inbounds nuw %struct.Entry, ptr %83, i32 0, i32 20
  %126 = load ptr, ptr %125, align 8
  %127 = getelementptr inbounds nuw %struct.Ends, ptr %21, i32 0, i32 2
  %128 = load ptr, ptr %127, align 8
  %129 = icmp eq ptr %126, %128
  br i1 %129, label %134, label %130
130:
  %131 = load ptr, ptr %21, align 8
  %132 = icmp eq ptr %46, %131
  %133 = icmp eq ptr %.sroa.4.0, %128
  %spec.select302 = select i1 %132, i1 %133, i1 false
  br label %134
134:
  %135 = phi i1 [ true, %124 ], [ %spec.select302, %130 ]
  %136 = zext i1 %135 to i32
  %137 = icmp ne i32 %.0289, 0
  br i1 %137, label %138, label %142
138:
  %139 = getelementptr inbounds nuw %struct.Link, ptr %1, i32 0, i32 1
  %140 = load i64, ptr %139, align 8
  %141 = icmp ne i64 %140, 0
  %spec.select303 = select i1 %141, i1 %135, i1 false
  br label %142
142:
  %143 = phi i1 [ %spec.select303, %138 ], [ false, %134 ]
  %144 = zext i1 %143 to i32
  %145 = getelementptr inbounds nuw %struct.Entry, ptr %83, i32 0, i32 19
  %146 = load i64, ptr %145, align 8
  %147 = icmp ne i64 %146, 0
  br i1 %147, label %148, label %166
148:
  %149 = getelementptr inbounds nuw %struct.Ends, ptr %21, i32 0, i32 3
  %150 = load i64, ptr %149, align 8
  %151 = getelementptr inbounds nuw %struct.Ends, ptr %21, i32 0, i32 4
  %152 = load i64, ptr %151, align 8
  %153 = icmp ugt i64 %150, %152
  %154 = lshr i64 %152, 63
  %155 = icmp ne i64 %154, 0
  %or.cond = or i1 %153, %155
  br i1 %or.cond, label %166, label %156
156:
  %157 = load ptr, ptr %21, align 8
  %158 = mul i64 %150, %146
  %159 = getelementptr inbounds nuw i8, ptr %157, i64 %158
  %160 = getelementptr inbounds nuw %struct.Ends, ptr %21, i32 0, i32 1
  store ptr %159, ptr %160, align 8
  %161 = load ptr, ptr %21, align 8
  %162 = load i64, ptr %151, align 8
  %163 = load i64, ptr %145, align 8
  %164 = mul i64 %162, %163
  %165 = getelementptr inbounds nuw i8, ptr %161, i64 %164
  store ptr %165, ptr %127, align 8
  br label %166
166:
  %.1 = phi i32 [ %.0289, %142 ], [ 1, %156 ], [ %.0289, %148 ]
  %.0287 = phi i32 [ %144, %142 ], [ 1, %156 ], [ %144, %148 ]
  %167 = icmp ne i32 %.0287, 0
  br i1 %167, label %174, label %168
168:
  %169 = icmp ne i32 %.1, 0
  br i1 %169, label %170, label %286
170:
  %171 = getelementptr inbounds nuw %struct.Entry, ptr %83, i32 0, i32 11
  %172 = load i32, ptr %171, align 4
  %173 = icmp ne i32 %172, 0
  br i1 %173, label %174, label %286
174:
  %175 = getelementptr inbounds nuw %struct.Ends, ptr %21, i32 0, i32 1
  %176 = load ptr, ptr %175, align 8
  %177 = load ptr, ptr %127, align 8
  %178 = ptrtoint ptr %177 to i64
  %179 = ptrtoint ptr %176 to i64
  %180 = sub i64 %178, %179
  %181 = getelementptr inbounds nuw %struct.Link, ptr %1, i32 0, i32 5
  %182 = load i64, ptr %181, align 8
  %183 = icmp ne i64 %182, 0
  %. = select i1 %183, i64 %182, i64 %180
  br label %184
184:
  %.0288 = phi i64 [ 0, %174 ], [ %220, %219 ]
  %185 = icmp ult i64 %.0288, %180
  br i1 %185, label %186, label %221
186:
  %187 = getelementptr inbounds nuw %struct.Link, ptr %1, i32 0, i32 7
  br label %188
188:
  %.0290 = phi ptr [ %187, %186 ], [ %218, %217 ]
  %189 = getelementptr inbounds nuw %struct.Link, ptr %1, i32 0, i32 6
  %190 = load i64, ptr %189, align 8
  %191 = getelementptr inbounds nuw %struct.Run, ptr %187, i64 %190
  %192 = icmp ult ptr %.0290, %191
  br i1 %192, label %193, label %219
193:
  %194 = load i64, ptr %.0290, align 8
  %195 = add i64 %.0288, %194
  %196 = getelementptr inbounds nuw %struct.Run, ptr %.0290, i32 0, i32 1
  %197 = load i64, ptr %196, align 8
  %198 = icmp ult i64 %195, %180
  %.305 = select i1 %198, i64 %195, i64 %180
  %199 = sub i64 %180, %.305
  %200 = icmp ult i64 %197, %199
  %201 = select i1 %200, i64 %197, i64 %199
  br label %202
202:
  %.0291 = phi i64 [ %201, %193 ], [ 0, %216 ]
  %203 = icmp ne i64 %.0291, 0
  br i1 %203, label %204, label %217
204:
  %205 = getelementptr inbounds nuw %struct.Run, ptr %.0290, i32 0, i32 3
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
  %218 = getelementptr inbounds nuw %struct.Run, ptr %.0290, i32 1
  br label %188
219:
  %220 = add i64 %.0288, %.
  br label %184
221:
  %222 = load i64, ptr %181, align 8
  %223 = icmp ne i64 %222, 0
  %.306 = select i1 %223, i64 %222, i64 %180
  br label %224
224:
  %.0292 = phi i64 [ 0, %221 ], [ %285, %284 ]
  %225 = icmp ult i64 %.0292, %180
  br i1 %225, label %226, label %286
226:
  %227 = getelementptr inbounds nuw %struct.Link, ptr %1, i32 0, i32 7
  br label %228
228:
  %.0294 = phi ptr [ %227, %226 ], [ %283, %282 ]
  %229 = getelementptr inbounds nuw %struct.Link, ptr %1, i32 0, i32 6
  %230 = load i64, ptr %229, align 8
  %231 = getelementptr inbounds nuw %struct.Run, ptr %227, i64 %230
  %232 = icmp ult ptr %.0294, %231
  br i1 %232, label %233, label %284
233:
  %234 = load i64, ptr %.0294, align 8
  %235 = add i64 %.0292, %234
  %236 = getelementptr inbounds nuw %struct.Run, ptr %.0294, i32 0, i32 1
  %237 = load i64, ptr %236, align 8
  %238 = icmp ult i64 %235, %180
  %.307 = select i1 %238, i64 %235, i64 %180
  %239 = sub i64 %180, %.307
  %240 = icmp ult i64 %237, %239
  %241 = select i1 %240, i64 %237, i64 %239
  br label %242
242:
  %.0295 = phi i64 [ %241, %233 ], [ 0, %248 ]
  %243 = icmp ne i64 %.0295, 0
  br i1 %243, label %244, label %282
244:
  %245 = getelementptr inbounds nuw %struct.Run, ptr %.0294, i32 0, i32 2
  %246 = load i64, ptr %245, align 8
  %247 = icmp ne i64 %246, 0
  %..0295 = select i1 %247, i64 %246, i64 %.0295
  br label %248
248:
  %.0296 = phi i64 [ %235, %244 ], [ %249, %.critedge311 ]
  %249 = add i64 %.0296, %..0295
  %250 = add i64 %235, %.0295
  %251 = icmp ule i64 %249, %250
  br i1 %251, label %252, label %242
252:
  %253 = getelementptr inbounds nuw %struct.Run, ptr %.0294, i32 0, i32 3
  %254 = load ptr, ptr %253, align 8
  %255 = icmp ne ptr %254, null
  br i1 %255, label %.critedge311, label %256
256:
  %257 = load i64, ptr %245, align 8
  %258 = icmp ne i64 %257, 0
  br i1 %258, label %259, label %280
259:
  %260 = getelementptr inbounds nuw i8, ptr %176, i64 %.0296
  store i64 -1, ptr %7, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %7, ptr align 1 %260, i64 %..0295, i1 false)
  store i64 0, ptr %6, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %6, ptr align 1 %260, i64 %..0295, i1 false)
  %.0.263 = load i64, ptr %6, align 8
  %261 = icmp ne i64 %.0.263, 0
  br i1 %261, label %262, label %.critedge309
262:
  %263 = icmp eq i64 %..0295, 8
  %264 = select i1 %263, i32 52, i32 23
  %265 = zext i32 %264 to i64
  %266 = lshr i64 %.0.263, %265
  %267 = icmp ne i64 %266, 0
  %268 = xor i1 %267, true
  %.0.258 = load i64, ptr %7, align 8
  %269 = icmp ugt i64 %.0.258, -2097152
  %or.cond322 = select i1 %268, i1 true, i1 %269
  br i1 %or.cond322, label %.critedge311, label %270
.critedge309:
  %.0.258.old = load i64, ptr %7, align 8
  %.old = icmp ugt i64 %.0.258.old, -2097152
  br i1 %.old, label %.critedge311, label %270
270:
  store i64 -1, ptr %9, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %9, ptr align 1 %260, i64 %..0295, i1 false)
  store i64 0, ptr %8, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %8, ptr align 1 %260, i64 %..0295, i1 false)
  %.0.253 = load i64, ptr %8, align 8
  %271 = icmp ne i64 %.0.253, 0
  br i1 %271, label %272, label %.critedge313
272:
  %273 = icmp eq i64 %..0295, 8
  %274 = select i1 %273, i32 52, i32 23
  %275 = zext i32 %274 to i64
  %276 = lshr i64 %.0.253, %275
  %277 = icmp ne i64 %276, 0
  %278 = xor i1 %277, true
  %.0.248 = load i64, ptr %9, align 8
  %279 = icmp ugt i64 %.0.248, -2097152
  %or.cond324 = select i1 %278, i1 true, i1 %279
  br i1 %or.cond324, label %.critedge311, label %280
.critedge313:
  %.0.248.old = load i64, ptr %9, align 8
  %.old323 = icmp ugt i64 %.0.248.old, -2097152
  br i1 %.old323, label %.critedge311, label %280
280:
  %281 = getelementptr inbounds nuw i8, ptr %176, i64 %.0296
  call void @llvm.memset.p0.i64(ptr align 1 %281, i8 0, i64 %..0295, i1 false)
  br label %.critedge311
.critedge311:
  br label %248
282:
  %283 = getelementptr inbounds nuw %struct.Run, ptr %.0294, i32 1
  br label %228
284:
  %285 = add i64 %.0292, %.306
  br label %224
286:
  %287 = icmp ne ptr %85, null
  br i1 %287, label %288, label %292
288:
  %289 = getelementptr inbounds nuw %struct.Entry, ptr %85, i32 0, i32 10
  %290 = load i32, ptr %289, align 8
  %291 = icmp ne i32 %290, 0
  br label %292
292:
  %293 = phi i1 [ false, %286 ], [ %291, %288 ]
  %294 = zext i1 %293 to i32
  %295 = getelementptr inbounds nuw %struct.Entry, ptr %83, i32 0, i32 11
  %296 = load i32, ptr %295, align 4
  %297 = icmp ne i32 %296, 0
  br i1 %297, label %305, label %298
298:
  %.not = xor i1 %293, true
  %.not316 = xor i1 %19, true
  %brmerge = or i1 %.not, %.not316
  br i1 %brmerge, label %449, label %299
299:
  %300 = getelementptr inbounds nuw %struct.Entry, ptr %.0293, i32 0, i32 6
  %301 = load ptr, ptr %300, align 8
  %302 = icmp ne ptr %301, null
  br i1 %302, label %449, label %303
303:
  %304 = call i64 @write(i32 noundef 2, ptr noundef @.str.1, i64 noundef 133)
  call void @abort()
  unreachable
305:
  %306 = icmp ne i32 %.1, 0
  br i1 %306, label %307, label %314
307:
  %308 = getelementptr inbounds nuw %struct.Ends, ptr %21, i32 0, i32 1
  %309 = load ptr, ptr %308, align 8
  %310 = load ptr, ptr %21, align 8
  %311 = ptrtoint ptr %309 to i64
  %312 = ptrtoint ptr %310 to i64
  %313 = sub i64 %311, %312
  br label %321
314:
  %315 = getelementptr inbounds nuw %struct.Entry, ptr %83, i32 0, i32 17
  %316 = load i64, ptr %315, align 8
  %317 = icmp ne i64 %316, 0
  br i1 %317, label %321, label %318
318:
  %319 = load ptr, ptr %83, align 8
  %320 = call i64 @malloc_usable_size(ptr noundef %319)
  br label %321
321:
  %322 = phi i64 [ %313, %307 ], [ %320, %318 ], [ %316, %314 ]
  br i1 %293, label %323, label %327
323:
  %324 = getelementptr inbounds nuw %struct.Entry, ptr %85, i32 0, i32 11
  %325 = load i32, ptr %324, align 4
  %326 = icmp ne i32 %325, 0
  br i1 %326, label %327, label %341
327:
  %328 = icmp eq ptr %2, %3
  %or.cond317 = and i1 %19, %328
  br i1 %or.cond317, label %329, label %449
329:
  %330 = load ptr, ptr %3, align 8
  %331 = icmp ne ptr %330, null
  br i1 %331, label %332, label %449
332:
  br i1 %287, label %333, label %337
333:
  %334 = getelementptr inbounds nuw %struct.Entry, ptr %85, i32 0, i32 11
  %335 = load i32, ptr %334, align 4
  %336 = icmp ne i32 %335, 0
  br i1 %336, label %449, label %337
337:
  %338 = load ptr, ptr %21, align 8
  %339 = call i32 @enzyme.heirs.has_seeds(ptr noundef %1, ptr noundef %338, i64 noundef %322)
  %340 = getelementptr inbounds nuw %struct.Entry, ptr %.0293, i32 0, i32 9
  store i32 %339, ptr %340, align 4
  br label %449
341:
  %342 = getelementptr inbounds nuw %struct.Entry, ptr %83, i32 0, i32 22
  %343 = load ptr, ptr %342, align 8
  %344 = load ptr, ptr %3, align 8
  %345 = icmp eq ptr %343, %344
  br i1 %345, label %449, label %346
346:
  %347 = getelementptr inbounds nuw %struct.Entry, ptr %85, i32 0, i32 17
  %348 = load i64, ptr %347, align 8
  %349 = icmp ugt i64 %348, %322
  br i1 %349, label %356, label %350
350:
  %351 = getelementptr inbounds nuw %struct.Entry, ptr %85, i32 0, i32 15
  %352 = load i64, ptr %351, align 8
  %353 = getelementptr inbounds nuw %struct.Entry, ptr %83, i32 0, i32 15
  %354 = load i64, ptr %353, align 8
  %355 = icmp ugt i64 %352, %354
  br label %356
356:
  %357 = phi i1 [ true, %346 ], [ %355, %350 ]
  %358 = zext i1 %357 to i32
  %359 = getelementptr inbounds nuw %struct.Entry, ptr %83, i32 0, i32 14
  %360 = load i64, ptr %359, align 8
  %361 = and i64 %360, 1
  %362 = icmp ne i64 %361, 0
  %.not318 = xor i1 %357, true
  %brmerge319 = select i1 %362, i1 true, i1 %.not318
  %363 = icmp ult i64 %322, 8
  %or.cond320 = select i1 %brmerge319, i1 true, i1 %363
  br i1 %or.cond320, label %383, label %364
364:
  %365 = load i64, ptr %347, align 8
  %366 = sub i64 %322, 8
  %367 = icmp ule i64 %365, %366
  br i1 %367, label %383, label %368
368:
  %369 = load ptr, ptr %83, align 8
  %370 = udiv i64 %322, 8
  %371 = sub i64 %370, 1
  %372 = getelementptr inbounds nuw i64, ptr %369, i64 %371
  %373 = load i64, ptr %372, align 8
  %374 = icmp ne i64 %373, 0
  br i1 %374, label %375, label %383
375:
  %376 = icmp ugt i64 %322, 32
  %377 = sub i64 %322, 24
  %378 = select i1 %376, i64 %377, i64 8
  %379 = call i32 @enzyme.heirs.has_seeds(ptr noundef %1, ptr noundef %369, i64 noundef %378)
  %380 = icmp ne i32 %379, 0
  br i1 %380, label %381, label %383
381:
  %382 = call i64 @write(i32 noundef 2, ptr noundef @.str.4, i64 noundef 92)
  call void @abort()
  unreachable
383:
  %.0 = phi i32 [ 0, %364 ], [ 0, %368 ], [ 0, %356 ], [ 1, %375 ]
  %384 = icmp ne i32 %.0, 0
  br i1 %384, label %449, label %385
385:
  %386 = load ptr, ptr %342, align 8
  %387 = icmp ne ptr %386, null
  br i1 %387, label %392, label %388
388:
  %389 = getelementptr inbounds nuw %struct.Entry, ptr %85, i32 0, i32 12
  %390 = load i32, ptr %389, align 8
  %391 = icmp ne i32 %390, 0
  br i1 %391, label %392, label %410
392:
  %393 = load ptr, ptr %342, align 8
  %394 = icmp ne ptr %393, null
  br i1 %394, label %397, label %395
395:
  %396 = load ptr, ptr %21, align 8
  br label %397
397:
  %398 = phi ptr [ %396, %395 ], [ %393, %392 ]
  %399 = load ptr, ptr %342, align 8
  %400 = icmp ne ptr %399, null
  br i1 %400, label %401, label %404
401:
  %402 = getelementptr inbounds nuw %struct.Entry, ptr %83, i32 0, i32 18
  %403 = load i64, ptr %402, align 8
  br label %404
404:
  %405 = phi i64 [ %403, %401 ], [ %322, %397 ]
  %406 = call i32 @enzyme.heirs.has_seeds(ptr noundef %1, ptr noundef %398, i64 noundef %405)
  %407 = icmp ne i32 %406, 0
  br i1 %407, label %408, label %449
408:
  %409 = call i64 @write(i32 noundef 2, ptr noundef @.str.2, i64 noundef 107)
  call void @abort()
  unreachable
410:
  %411 = load i64, ptr %347, align 8
  %412 = icmp ult i64 %322, %411
  %.321 = select i1 %412, i64 %322, i64 %411
  %413 = load ptr, ptr %3, align 8
  store ptr %413, ptr %342, align 8
  %414 = getelementptr inbounds nuw %struct.Entry, ptr %83, i32 0, i32 23
  store ptr %1, ptr %414, align 8
  %415 = getelementptr inbounds nuw %struct.Entry, ptr %83, i32 0, i32 18
  store i64 %.321, ptr %415, align 8
  store i32 1, ptr %389, align 8
  %416 = icmp ne i32 %4, 0
  br i1 %416, label %443, label %417
417:
  %418 = getelementptr inbounds nuw %struct.Entry, ptr %83, i32 0, i32 16
  %419 = load i64, ptr %418, align 8
  %420 = icmp ne i64 %419, 0
  br i1 %420, label %421, label %443
421:
  %.0298 = phi i32 [ %439, %428 ], [ 0, %417 ]
  %.0297 = phi i64 [ %438, %428 ], [ 1, %417 ]
  %422 = getelementptr inbounds nuw %struct.Descriptor, ptr %3, i32 0, i32 3
  %423 = load i8, ptr %422, align 4
  %424 = zext i8 %423 to i32
  %425 = mul nsw i32 2, %424
  %426 = sub nsw i32 %425, 1
  %427 = icmp slt i32 %.0298, %426
  br i1 %427, label %428, label %440
428:
  %429 = mul i64 %.0297, 1099511628211
  %430 = getelementptr inbounds nuw %struct.Descriptor, ptr %3, i32 0, i32 4
  %431 = sdiv i32 %.0298, 2
  %432 = sext i32 %431 to i64
  %433 = getelementptr inbounds [0 x [3 x i64]], ptr %430, i64 0, i64 %432
  %434 = srem i32 %.0298, 2
  %435 = sext i32 %434 to i64
  %436 = getelementptr inbounds [3 x i64], ptr %433, i64 0, i64 %435
  %437 = load i64, ptr %436, align 8
  %438 = add i64 %429, %437
  %439 = add nsw i32 %.0298, 1
  br label %421
440:
  %441 = or i64 %.0297, -9223372036854775808
  %442 = icmp ne i64 %419, %441
  br label %443
443:
  %444 = phi i1 [ true, %410 ], [ false, %417 ], [ %442, %440 ]
  %445 = zext i1 %444 to i32
  %446 = getelementptr inbounds nuw %struct.Entry, ptr %83, i32 0, i32 13
  store i32 %445, ptr %446, align 4
  %447 = load ptr, ptr %3, align 8
  %448 = load ptr, ptr %21, align 8
  call void @enzyme.heirs.move_floats(ptr noundef %83, ptr noundef %447, ptr noundef %448)
  br label %449
449:
  %.0299 = phi ptr [ null, %62 ], [ null, %74 ], [ null, %299 ], [ null, %327 ], [ null, %341 ], [ %83, %443 ], [ null, %81 ], [ null, %66 ], [ null, %298 ], [ null, %337 ], [ null, %333 ], [ null, %329 ], [ null, %383 ], [ null, %404 ]
  ret ptr %.0299
}
define linkonce_odr void @enzyme.heirs.bequeath(ptr noundef %0) {
  %2 = load ptr, ptr %0, align 8
  br label %3
3:
  %.0136 = phi i64 [ 0, %1 ], [ %.1137, %41 ]
  %.0134 = phi ptr [ %2, %1 ], [ %43, %41 ]
  %4 = icmp ne ptr %.0134, null
  br i1 %4, label %5, label %44
5:
  %6 = getelementptr inbounds nuw %struct.Entry, ptr %.0134, i32 0, i32 4
  %7 = load ptr, ptr %6, align 8
  %8 = icmp ne ptr %7, null
  br i1 %8, label %9, label %13
9:
  %10 = getelementptr inbounds nuw %struct.Link, ptr %7, i32 0, i32 4
  %11 = load i64, ptr %10, align 8
  %12 = icmp ugt i64 %11, %.0136
  %spec.select = select i1 %12, i64 %11, i64 %.0136
  br label %13
13:
  %.1137 = phi i64 [ %.0136, %5 ], [ %spec.select, %9 ]
  %14 = load ptr, ptr %6, align 8
  %15 = icmp ne ptr %14, null
  br i1 %15, label %16, label %41
16:
  %17 = load i64, ptr %14, align 8
  %18 = icmp ne i64 %17, 0
  br i1 %18, label %19, label %41
19:
  %20 = load ptr, ptr %.0134, align 8
  %21 = load volatile ptr, ptr %20, align 8
  %22 = getelementptr inbounds nuw %struct.Link, ptr %14, i32 0, i32 3
  %23 = load i64, ptr %22, align 8
  %24 = icmp ne i64 %23, 0
  br i1 %24, label %25, label %30
25:
  %26 = getelementptr inbounds ptr, ptr %20, i64 1
  %27 = load volatile ptr, ptr %26, align 8
  %28 = getelementptr inbounds ptr, ptr %20, i64 -1
  %29 = load volatile ptr, ptr %28, align 8
  br label %30
30:
  %31 = load i64, ptr %14, align 8
  %32 = icmp ne i64 %31, 0
  br i1 %32, label %33, label %38
33:
  %34 = getelementptr inbounds ptr, ptr %20, i64 1
  %35 = load volatile ptr, ptr %34, align 8
  %36 = getelementptr inbounds ptr, ptr %20, i64 2
  %37 = load volatile ptr, ptr %36, align 8
  br label %38
38:
  %.sroa.4.0 = phi ptr [ %37, %33 ], [ %21, %30 ]
  %39 = call ptr @enzyme.heirs.enter(ptr noundef %0, ptr noundef %21)
  %40 = getelementptr inbounds nuw %struct.Entry, ptr %39, i32 0, i32 20
  store ptr %.sroa.4.0, ptr %40, align 8
  br label %41
41:
  %42 = getelementptr inbounds nuw %struct.Entry, ptr %.0134, i32 0, i32 1
  %43 = load ptr, ptr %42, align 8
  br label %3
44:
  %45 = load ptr, ptr %0, align 8
  br label %46
46:
  %.0133 = phi ptr [ %45, %44 ], [ %83, %81 ]
  %47 = icmp ne ptr %.0133, null
  br i1 %47, label %48, label %84
48:
  %49 = getelementptr inbounds nuw %struct.Entry, ptr %.0133, i32 0, i32 14
  %50 = load i64, ptr %49, align 8
  %51 = and i64 %50, 2
  %52 = icmp ne i64 %51, 0
  br i1 %52, label %53, label %67
53:
  %54 = getelementptr inbounds nuw %struct.Entry, ptr %.0133, i32 0, i32 11
  %55 = load i32, ptr %54, align 4
  %56 = icmp ne i32 %55, 0
  br i1 %56, label %57, label %67
57:
  %58 = getelementptr inbounds nuw %struct.Entry, ptr %.0133, i32 0, i32 17
  %59 = load i64, ptr %58, align 8
  %60 = icmp ne i64 %59, 0
  br i1 %60, label %64, label %61
61:
  %62 = load ptr, ptr %.0133, align 8
  %63 = call i64 @malloc_usable_size(ptr noundef %62)
  br label %64
64:
  %65 = phi i64 [ %63, %61 ], [ %59, %57 ]
  %66 = and i64 %65, -8
  br label %67
67:
  %68 = phi i64 [ %66, %64 ], [ 0, %53 ], [ 0, %48 ]
  br label %69
69:
  %.0132 = phi i64 [ %68, %67 ], [ %80, %79 ]
  %70 = icmp ne i64 %.0132, 0
  br i1 %70, label %71, label %81
71:
  %72 = load ptr, ptr %.0133, align 8
  %73 = getelementptr inbounds nuw i8, ptr %72, i64 %.0132
  %74 = getelementptr inbounds i8, ptr %73, i64 -8
  %75 = call ptr @enzyme.heirs.find(ptr noundef %0, ptr noundef %74)
  %76 = icmp ne ptr %75, null
  br i1 %76, label %77, label %79
77:
  %78 = getelementptr inbounds nuw %struct.Entry, ptr %75, i32 0, i32 8
  store i32 1, ptr %78, align 8
  br label %79
79:
  %80 = sub i64 %.0132, 8
  br label %69
81:
  %82 = getelementptr inbounds nuw %struct.Entry, ptr %.0133, i32 0, i32 1
  %83 = load ptr, ptr %82, align 8
  br label %46
84:
  %.2138 = phi i64 [ %176, %175 ], [ %.0136, %46 ]
  %.0135 = phi i32 [ %.1, %175 ], [ 0, %46 ]
  %85 = icmp ne i64 %.2138, 0
  br i1 %85, label %86, label %177
86:
  %87 = load ptr, ptr %0, align 8
  br label %88
88:
  %.1 = phi i32 [ %.0135, %86 ], [ %.2, %172 ]
  %.0 = phi ptr [ %87, %86 ], [ %174, %172 ]
  %89 = icmp ne ptr %.0, null
  br i1 %89, label %90, label %175
90:
  %91 = getelementptr inbounds nuw %struct.Entry, ptr %.0, i32 0, i32 4
  %92 = load ptr, ptr %91, align 8
  %93 = icmp ne ptr %92, null
  br i1 %93, label %94, label %172
94:
  %95 = getelementptr inbounds nuw %struct.Link, ptr %92, i32 0, i32 4
  %96 = load i64, ptr %95, align 8
  %97 = icmp eq i64 %96, %.2138
  br i1 %97, label %98, label %172
98:
  %99 = getelementptr inbounds nuw %struct.Entry, ptr %.0, i32 0, i32 8
  %100 = load i32, ptr %99, align 8
  %101 = icmp ne i32 %100, 0
  br i1 %101, label %172, label %102
102:
  %103 = load ptr, ptr %.0, align 8
  %104 = call ptr @enzyme.heirs.follow(ptr noundef %0, ptr noundef %92, ptr noundef %103, ptr noundef %103, i32 noundef 0)
  br label %105
105:
  %.0140 = phi ptr [ %104, %102 ], [ %.1141, %120 ]
  %106 = icmp ne ptr %.0140, null
  br i1 %106, label %107, label %168
107:
  %108 = getelementptr inbounds nuw %struct.Entry, ptr %.0140, i32 0, i32 3
  %109 = load ptr, ptr %108, align 8
  %110 = getelementptr inbounds nuw %struct.Entry, ptr %.0140, i32 0, i32 23
  %111 = load ptr, ptr %110, align 8
  %112 = getelementptr inbounds nuw %struct.Link, ptr %111, i32 0, i32 5
  %113 = load i64, ptr %112, align 8
  %114 = icmp ne i64 %113, 0
  br i1 %114, label %118, label %115
115:
  %116 = getelementptr inbounds nuw %struct.Entry, ptr %.0140, i32 0, i32 18
  %117 = load i64, ptr %116, align 8
  br label %118
118:
  %119 = phi i64 [ %117, %115 ], [ %113, %107 ]
  br label %120
120:
  %.0143 = phi i64 [ 0, %118 ], [ %167, %166 ]
  %.1141 = phi ptr [ %109, %118 ], [ %.2142, %166 ]
  %121 = getelementptr inbounds nuw %struct.Entry, ptr %.0140, i32 0, i32 18
  %122 = load i64, ptr %121, align 8
  %123 = icmp ult i64 %.0143, %122
  br i1 %123, label %124, label %105
124:
  %125 = load ptr, ptr %110, align 8
  %126 = getelementptr inbounds nuw %struct.Link, ptr %125, i32 0, i32 7
  br label %127
127:
  %.0144 = phi ptr [ %126, %124 ], [ %165, %164 ]
  %.2142 = phi ptr [ %.1141, %124 ], [ %.3, %164 ]
  %128 = load ptr, ptr %110, align 8
  %129 = getelementptr inbounds nuw %struct.Link, ptr %128, i32 0, i32 7
  %130 = getelementptr inbounds nuw %struct.Link, ptr %128, i32 0, i32 6
  %131 = load i64, ptr %130, align 8
  %132 = getelementptr inbounds nuw %struct.Run, ptr %129, i64 %131
  %133 = icmp ult ptr %.0144, %132
  br i1 %133, label %134, label %166
134:
  %135 = load i64, ptr %.0144, align 8
  %136 = add i64 %.0143, %135
  %137 = getelementptr inbounds nuw %struct.Run, ptr %.0144, i32 0, i32 1
  %138 = load i64, ptr %137, align 8
  %139 = load i64, ptr %121, align 8
  %140 = icmp ult i64 %136, %139
  %. = select i1 %140, i64 %136, i64 %139
  %141 = sub i64 %139, %.
  %142 = icmp ult i64 %138, %141
  %143 = select i1 %142, i64 %138, i64 %141
  br label %144
144:
  %.0145 = phi i64 [ %143, %134 ], [ 0, %163 ]
  %.3 = phi ptr [ %.2142, %134 ], [ %.4, %163 ]
  %145 = icmp ne i64 %.0145, 0
  br i1 %145, label %146, label %164
146:
  %147 = getelementptr inbounds nuw %struct.Run, ptr %.0144, i32 0, i32 3
  %148 = load ptr, ptr %147, align 8
  %149 = icmp eq ptr %148, null
  %150 = icmp ult i64 %.0145, 8
  %or.cond = or i1 %149, %150
  br i1 %or.cond, label %163, label %151
151:
  %152 = load ptr, ptr %.0140, align 8
  %153 = getelementptr inbounds nuw i8, ptr %152, i64 %136
  %154 = getelementptr inbounds nuw %struct.Entry, ptr %.0140, i32 0, i32 22
  %155 = load ptr, ptr %154, align 8
  %156 = getelementptr inbounds nuw i8, ptr %155, i64 %136
  %157 = getelementptr inbounds nuw %struct.Entry, ptr %.0140, i32 0, i32 13
  %158 = load i32, ptr %157, align 4
  %159 = call ptr @enzyme.heirs.follow(ptr noundef %0, ptr noundef %148, ptr noundef %153, ptr noundef %156, i32 noundef %158)
  %160 = icmp ne ptr %159, null
  br i1 %160, label %161, label %163
161:
  %162 = getelementptr inbounds nuw %struct.Entry, ptr %159, i32 0, i32 3
  store ptr %.3, ptr %162, align 8
  br label %163
163:
  %.4 = phi ptr [ %.3, %146 ], [ %159, %161 ], [ %.3, %151 ]
  br label %144
164:
  %165 = getelementptr inbounds nuw %struct.Run, ptr %.0144, i32 1
  br label %127
166:
  %167 = add i64 %.0143, %119
  br label %120
168:
  %169 = getelementptr inbounds nuw %struct.Entry, ptr %.0, i32 0, i32 9
  %170 = load i32, ptr %169, align 4
  %171 = or i32 %.1, %170
  br label %172
172:
  %.2 = phi i32 [ %.1, %98 ], [ %171, %168 ], [ %.1, %94 ], [ %.1, %90 ]
  %173 = getelementptr inbounds nuw %struct.Entry, ptr %.0, i32 0, i32 1
  %174 = load ptr, ptr %173, align 8
  br label %88
175:
  %176 = add i64 %.2138, -1
  br label %84
177:
  %178 = icmp ne i32 %.0135, 0
  br i1 %178, label %179, label %241
179:
  %180 = load ptr, ptr %0, align 8
  br label %181
181:
  %.0131 = phi ptr [ %180, %179 ], [ %201, %199 ]
  %182 = icmp ne ptr %.0131, null
  br i1 %182, label %183, label %202
183:
  %184 = getelementptr inbounds nuw %struct.Entry, ptr %.0131, i32 0, i32 4
  %185 = load ptr, ptr %184, align 8
  %186 = icmp ne ptr %185, null
  br i1 %186, label %187, label %199
187:
  %188 = getelementptr inbounds nuw %struct.Entry, ptr %.0131, i32 0, i32 8
  %189 = load i32, ptr %188, align 8
  %190 = icmp ne i32 %189, 0
  br i1 %190, label %199, label %191
191:
  %192 = getelementptr inbounds nuw %struct.Entry, ptr %.0131, i32 0, i32 5
  %193 = load ptr, ptr %192, align 8
  %194 = icmp ne ptr %193, null
  br i1 %194, label %195, label %199
195:
  %196 = load ptr, ptr %.0131, align 8
  %197 = call ptr @enzyme.heirs.enter(ptr noundef %0, ptr noundef %193)
  %198 = getelementptr inbounds nuw %struct.Entry, ptr %197, i32 0, i32 21
  store ptr %196, ptr %198, align 8
  br label %199
199:
  %200 = getelementptr inbounds nuw %struct.Entry, ptr %.0131, i32 0, i32 1
  %201 = load ptr, ptr %200, align 8
  br label %181
202:
  %203 = load ptr, ptr %0, align 8
  br label %204
204:
  %.0139 = phi ptr [ %203, %202 ], [ %240, %238 ]
  %205 = icmp ne ptr %.0139, null
  br i1 %205, label %206, label %241
206:
  %207 = getelementptr inbounds nuw %struct.Entry, ptr %.0139, i32 0, i32 9
  %208 = load i32, ptr %207, align 4
  %209 = icmp ne i32 %208, 0
  br i1 %209, label %210, label %214
210:
  %211 = load ptr, ptr %.0139, align 8
  %212 = load ptr, ptr %211, align 8
  %213 = call ptr @enzyme.heirs.find(ptr noundef %0, ptr noundef %212)
  br label %214
214:
  %215 = phi ptr [ %213, %210 ], [ null, %206 ]
  %216 = icmp ne ptr %215, null
  br i1 %216, label %217, label %226
217:
  %218 = getelementptr inbounds nuw %struct.Entry, ptr %215, i32 0, i32 21
  %219 = load ptr, ptr %218, align 8
  %220 = icmp ne ptr %219, null
  br i1 %220, label %221, label %226
221:
  %222 = load ptr, ptr %.0139, align 8
  %223 = ptrtoint ptr %219 to i64
  %224 = ptrtoint ptr %222 to i64
  %225 = sub i64 %223, %224
  br label %226
226:
  %227 = phi i64 [ %225, %221 ], [ 0, %217 ], [ 0, %214 ]
  %228 = icmp ne i64 %227, 0
  br i1 %228, label %229, label %238
229:
  %230 = getelementptr inbounds nuw %struct.Entry, ptr %.0139, i32 0, i32 7
  %231 = load i64, ptr %230, align 8
  %232 = icmp ne i64 %231, 0
  br i1 %232, label %233, label %236
233:
  %234 = srem i64 %227, %231
  %235 = icmp ne i64 %234, 0
  br i1 %235, label %236, label %238
236:
  %237 = call i64 @write(i32 noundef 2, ptr noundef @.str.5, i64 noundef 129)
  call void @abort()
  unreachable
238:
  %239 = getelementptr inbounds nuw %struct.Entry, ptr %.0139, i32 0, i32 1
  %240 = load ptr, ptr %239, align 8
  br label %204
241:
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
  %15 = getelementptr inbounds nuw %struct.Entry, ptr %14, i32 0, i32 25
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
  %9 = getelementptr inbounds nuw %struct.Entry, ptr %.0, i32 0, i32 22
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
  %6 = getelementptr inbounds nuw %struct.Entry, ptr %.0, i32 0, i32 22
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
  %12 = getelementptr inbounds nuw %struct.Entry, ptr %9, i32 0, i32 21
  %13 = load ptr, ptr %12, align 8
  %14 = icmp ne ptr %13, null
  br i1 %14, label %15, label %23
15:
  %16 = getelementptr inbounds nuw %struct.Entry, ptr %0, i32 0, i32 24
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
  %25 = getelementptr inbounds nuw %struct.Entry, ptr %9, i32 0, i32 21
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
  %38 = getelementptr inbounds nuw %struct.Entry, ptr %0, i32 0, i32 23
  %39 = load ptr, ptr %38, align 8
  %40 = getelementptr inbounds nuw %struct.Entry, ptr %9, i32 0, i32 23
  store ptr %39, ptr %40, align 8
  %41 = getelementptr inbounds nuw %struct.Entry, ptr %0, i32 0, i32 18
  %42 = load i64, ptr %41, align 8
  %43 = getelementptr inbounds nuw %struct.Entry, ptr %9, i32 0, i32 18
  store i64 %42, ptr %43, align 8
  %44 = getelementptr inbounds nuw %struct.Entry, ptr %0, i32 0, i32 24
  %45 = load ptr, ptr %44, align 8
  %46 = getelementptr inbounds nuw %struct.Entry, ptr %9, i32 0, i32 24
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
  %63 = getelementptr inbounds nuw %struct.Entry, ptr %0, i32 0, i32 22
  %64 = load ptr, ptr %63, align 8
  %65 = getelementptr inbounds nuw %struct.Entry, ptr %.041, i32 0, i32 22
  store ptr %64, ptr %65, align 8
  %66 = icmp ne ptr %64, null
  br i1 %66, label %67, label %72
67:
  %68 = load ptr, ptr %.041, align 8
  %69 = getelementptr inbounds nuw %struct.Step, ptr %1, i32 0, i32 3
  %70 = call ptr @enzyme.heirs.enter(ptr noundef %69, ptr noundef %64)
  %71 = getelementptr inbounds nuw %struct.Entry, ptr %70, i32 0, i32 21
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
  %24 = getelementptr inbounds nuw %struct.Entry, ptr %23, i32 0, i32 25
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
  %44 = getelementptr inbounds nuw %struct.Entry, ptr %.080, i32 0, i32 22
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
  %58 = getelementptr inbounds nuw %struct.Entry, ptr %51, i32 0, i32 22
  %59 = load ptr, ptr %58, align 8
  %60 = getelementptr inbounds nuw %struct.Entry, ptr %.080, i32 0, i32 22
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
