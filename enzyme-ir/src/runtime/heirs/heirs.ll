; Made from heirs.c, which says how.
%struct.anon = type { i32, i64, %struct.Log }
%struct.Log = type { ptr, ptr, i64, i64, ptr }
%struct.Entry = type { ptr, ptr, ptr, ptr, ptr, [3 x ptr], ptr, i64, i32, i32, i32, i32, i32, i32, i64, i64, i64, i64, i64, ptr, ptr, ptr, ptr, %struct.Disposal, ptr }
%struct.Disposal = type { ptr, [2 x i64] }
%struct.Descriptor = type { ptr, i64, i32, i8, [0 x [3 x i64]] }
%struct.Link = type { i64, i64, i64, i64, i64, i64, [0 x %struct.Run] }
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
  %.031 = phi i64 [ %3, %6 ], [ %42, %41 ]
  %.030 = phi ptr [ %2, %6 ], [ %44, %41 ]
  %.029 = phi ptr [ %1, %6 ], [ %43, %41 ]
  %8 = icmp ne i64 %.031, 0
  br i1 %8, label %9, label %45
9:
  %10 = load volatile ptr, ptr %.029, align 8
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
  br i1 %20, label %22, label %41
22:
  %23 = call ptr @enzyme.heirs.enter(ptr noundef %0, ptr noundef %.029)
  %24 = getelementptr inbounds nuw %struct.Entry, ptr %23, i32 0, i32 4
  %25 = load ptr, ptr %24, align 8
  %26 = icmp ne ptr %25, null
  br i1 %26, label %41, label %27
27:
  store ptr %5, ptr %24, align 8
  %28 = getelementptr inbounds nuw %struct.Entry, ptr %23, i32 0, i32 7
  store i64 %4, ptr %28, align 8
  %29 = load volatile ptr, ptr %.030, align 8
  %30 = getelementptr inbounds nuw %struct.Entry, ptr %23, i32 0, i32 6
  store ptr %29, ptr %30, align 8
  br label %31
31:
  %.0 = phi i64 [ 0, %27 ], [ %40, %35 ]
  %32 = load i64, ptr %5, align 8
  %33 = mul i64 2, %32
  %34 = icmp ule i64 %.0, %33
  br i1 %34, label %35, label %41
35:
  %36 = getelementptr inbounds nuw ptr, ptr %.029, i64 %.0
  %37 = load volatile ptr, ptr %36, align 8
  %38 = getelementptr inbounds nuw %struct.Entry, ptr %23, i32 0, i32 5
  %39 = getelementptr inbounds nuw [3 x ptr], ptr %38, i64 0, i64 %.0
  store ptr %37, ptr %39, align 8
  %40 = add i64 %.0, 1
  br label %31
41:
  %42 = add i64 %.031, -1
  %43 = getelementptr inbounds nuw i8, ptr %.029, i64 %4
  %44 = getelementptr inbounds nuw i8, ptr %.030, i64 %4
  br label %7
45:
  ret void
}
define linkonce_odr i32 @enzyme.heirs.has_seeds(ptr noundef %0, ptr noundef %1, i64 noundef %2) {
  %4 = alloca i64, align 8
  %5 = alloca i64, align 8
  %6 = getelementptr inbounds nuw %struct.Link, ptr %0, i32 0, i32 4
  %7 = load i64, ptr %6, align 8
  %8 = icmp ne i64 %7, 0
  %. = select i1 %8, i64 %7, i64 %2
  br label %9
9:
  %.064 = phi i64 [ 0, %3 ], [ %77, %76 ]
  %10 = icmp ult i64 %.064, %2
  br i1 %10, label %11, label %78
11:
  %12 = getelementptr inbounds nuw %struct.Link, ptr %0, i32 0, i32 6
  br label %13
13:
  %.065 = phi ptr [ %12, %11 ], [ %75, %74 ]
  %14 = getelementptr inbounds nuw %struct.Link, ptr %0, i32 0, i32 5
  %15 = load i64, ptr %14, align 8
  %16 = getelementptr inbounds nuw %struct.Run, ptr %12, i64 %15
  %17 = icmp ult ptr %.065, %16
  br i1 %17, label %18, label %76
18:
  %19 = load i64, ptr %.065, align 8
  %20 = add i64 %.064, %19
  %21 = getelementptr inbounds nuw %struct.Run, ptr %.065, i32 0, i32 1
  %22 = load i64, ptr %21, align 8
  %23 = icmp ult i64 %20, %2
  %.66 = select i1 %23, i64 %20, i64 %2
  %24 = sub i64 %2, %.66
  %25 = icmp ult i64 %22, %24
  %26 = select i1 %25, i64 %22, i64 %24
  br label %27
27:
  %.063 = phi i64 [ %26, %18 ], [ 0, %33 ]
  %28 = icmp ne i64 %.063, 0
  br i1 %28, label %29, label %74
29:
  %30 = getelementptr inbounds nuw %struct.Run, ptr %.065, i32 0, i32 2
  %31 = load i64, ptr %30, align 8
  %32 = icmp ne i64 %31, 0
  %..063 = select i1 %32, i64 %31, i64 %.063
  br label %33
33:
  %.062 = phi i64 [ %20, %29 ], [ %34, %73 ]
  %34 = add i64 %.062, %..063
  %35 = add i64 %20, %.063
  %36 = icmp ule i64 %34, %35
  br i1 %36, label %37, label %27
37:
  %38 = getelementptr inbounds nuw %struct.Run, ptr %.065, i32 0, i32 3
  %39 = load ptr, ptr %38, align 8
  %40 = icmp ne ptr %39, null
  br i1 %40, label %73, label %41
41:
  %42 = load i64, ptr %30, align 8
  %43 = icmp ne i64 %42, 0
  br i1 %43, label %44, label %.critedge68
44:
  %45 = getelementptr inbounds nuw i8, ptr %1, i64 %.062
  store i64 0, ptr %4, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %4, ptr align 1 %45, i64 %..063, i1 false)
  %.0.48 = load i64, ptr %4, align 8
  %46 = icmp ne i64 %.0.48, 0
  br i1 %46, label %47, label %.critedge
47:
  %48 = icmp eq i64 %..063, 8
  %49 = select i1 %48, i32 52, i32 23
  %50 = zext i32 %49 to i64
  %51 = lshr i64 %.0.48, %50
  %52 = icmp ne i64 %51, 0
  %53 = xor i1 %52, true
  %54 = zext i1 %53 to i32
  br i1 %53, label %73, label %.critedge
.critedge:
  store i64 0, ptr %5, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %5, ptr align 1 %45, i64 %..063, i1 false)
  %.0.43 = load i64, ptr %5, align 8
  %55 = icmp ne i64 %.0.43, 0
  br i1 %55, label %56, label %.critedge68
56:
  %57 = icmp eq i64 %..063, 8
  %58 = select i1 %57, i32 52, i32 23
  %59 = zext i32 %58 to i64
  %60 = lshr i64 %.0.43, %59
  %61 = icmp ne i64 %60, 0
  %62 = xor i1 %61, true
  %63 = zext i1 %62 to i32
  br i1 %62, label %73, label %.critedge68
.critedge68:
  br label %64
64:
  %.0 = phi i64 [ 0, %.critedge68 ], [ %72, %71 ]
  %65 = icmp ult i64 %.0, %..063
  br i1 %65, label %66, label %73
66:
  %67 = add i64 %.062, %.0
  %68 = getelementptr inbounds nuw i8, ptr %1, i64 %67
  %69 = load i8, ptr %68, align 1
  %70 = icmp ne i8 %69, 0
  br i1 %70, label %78, label %71
71:
  %72 = add i64 %.0, 1
  br label %64
73:
  br label %33
74:
  %75 = getelementptr inbounds nuw %struct.Run, ptr %.065, i32 1
  br label %13
76:
  %77 = add i64 %.064, %.
  br label %9
78:
  %.061 = phi i32 [ 1, %66 ], [ 0, %9 ]
  ret i32 %.061
}
define linkonce_odr void @enzyme.heirs.move_floats(ptr noundef %0, ptr noundef %1, ptr noundef %2) {
  %4 = alloca i64, align 8
  %5 = alloca i64, align 8
  %6 = getelementptr inbounds nuw %struct.Entry, ptr %0, i32 0, i32 13
  %7 = load i32, ptr %6, align 4
  %8 = icmp ne i32 %7, 0
  br i1 %8, label %9, label %18
9:
  %10 = getelementptr inbounds nuw %struct.Entry, ptr %0, i32 0, i32 22
  %11 = load ptr, ptr %10, align 8
  %12 = getelementptr inbounds nuw %struct.Entry, ptr %0, i32 0, i32 18
  %13 = load i64, ptr %12, align 8
  %14 = call i32 @enzyme.heirs.has_seeds(ptr noundef %11, ptr noundef %2, i64 noundef %13)
  %15 = icmp ne i32 %14, 0
  br i1 %15, label %16, label %18
16:
  %17 = call i64 @write(i32 noundef 2, ptr noundef @.str, i64 noundef 163)
  call void @abort()
  unreachable
18:
  %19 = getelementptr inbounds nuw %struct.Entry, ptr %0, i32 0, i32 22
  %20 = load ptr, ptr %19, align 8
  %21 = getelementptr inbounds nuw %struct.Link, ptr %20, i32 0, i32 4
  %22 = load i64, ptr %21, align 8
  %23 = icmp ne i64 %22, 0
  br i1 %23, label %27, label %24
24:
  %25 = getelementptr inbounds nuw %struct.Entry, ptr %0, i32 0, i32 18
  %26 = load i64, ptr %25, align 8
  br label %27
27:
  %28 = phi i64 [ %26, %24 ], [ %22, %18 ]
  br label %29
29:
  %.0 = phi i64 [ 0, %27 ], [ %97, %96 ]
  %30 = getelementptr inbounds nuw %struct.Entry, ptr %0, i32 0, i32 18
  %31 = load i64, ptr %30, align 8
  %32 = icmp ult i64 %.0, %31
  br i1 %32, label %33, label %98
33:
  %34 = load ptr, ptr %19, align 8
  %35 = getelementptr inbounds nuw %struct.Link, ptr %34, i32 0, i32 6
  br label %36
36:
  %.068 = phi ptr [ %35, %33 ], [ %95, %94 ]
  %37 = load ptr, ptr %19, align 8
  %38 = getelementptr inbounds nuw %struct.Link, ptr %37, i32 0, i32 6
  %39 = getelementptr inbounds nuw %struct.Link, ptr %37, i32 0, i32 5
  %40 = load i64, ptr %39, align 8
  %41 = getelementptr inbounds nuw %struct.Run, ptr %38, i64 %40
  %42 = icmp ult ptr %.068, %41
  br i1 %42, label %43, label %96
43:
  %44 = load i64, ptr %.068, align 8
  %45 = add i64 %.0, %44
  %46 = getelementptr inbounds nuw %struct.Run, ptr %.068, i32 0, i32 1
  %47 = load i64, ptr %46, align 8
  %48 = load i64, ptr %30, align 8
  %49 = icmp ult i64 %45, %48
  %. = select i1 %49, i64 %45, i64 %48
  %50 = sub i64 %48, %.
  %51 = icmp ult i64 %47, %50
  %52 = select i1 %51, i64 %47, i64 %50
  br label %53
53:
  %.067 = phi i64 [ %52, %43 ], [ 0, %59 ]
  %54 = icmp ne i64 %.067, 0
  br i1 %54, label %55, label %94
55:
  %56 = getelementptr inbounds nuw %struct.Run, ptr %.068, i32 0, i32 2
  %57 = load i64, ptr %56, align 8
  %58 = icmp ne i64 %57, 0
  %..067 = select i1 %58, i64 %57, i64 %.067
  br label %59
59:
  %.066 = phi i64 [ %45, %55 ], [ %60, %93 ]
  %60 = add i64 %.066, %..067
  %61 = add i64 %45, %.067
  %62 = icmp ule i64 %60, %61
  br i1 %62, label %63, label %53
63:
  %64 = getelementptr inbounds nuw %struct.Run, ptr %.068, i32 0, i32 3
  %65 = load ptr, ptr %64, align 8
  %66 = icmp ne ptr %65, null
  br i1 %66, label %93, label %67
67:
  %68 = load i64, ptr %56, align 8
  %69 = icmp ne i64 %68, 0
  br i1 %69, label %70, label %.critedge70
70:
  %71 = getelementptr inbounds nuw i8, ptr %1, i64 %.066
  store i64 0, ptr %4, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %4, ptr align 1 %71, i64 %..067, i1 false)
  %.0.53 = load i64, ptr %4, align 8
  %72 = icmp ne i64 %.0.53, 0
  br i1 %72, label %73, label %.critedge
73:
  %74 = icmp eq i64 %..067, 8
  %75 = select i1 %74, i32 52, i32 23
  %76 = zext i32 %75 to i64
  %77 = lshr i64 %.0.53, %76
  %78 = icmp ne i64 %77, 0
  %79 = xor i1 %78, true
  %80 = zext i1 %79 to i32
  br i1 %79, label %93, label %.critedge
.critedge:
  %81 = getelementptr inbounds nuw i8, ptr %2, i64 %.066
  store i64 0, ptr %5, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %5, ptr align 1 %81, i64 %..067, i1 false)
  %.0.48 = load i64, ptr %5, align 8
  %82 = icmp ne i64 %.0.48, 0
  br i1 %82, label %83, label %.critedge70
83:
  %84 = icmp eq i64 %..067, 8
  %85 = select i1 %84, i32 52, i32 23
  %86 = zext i32 %85 to i64
  %87 = lshr i64 %.0.48, %86
  %88 = icmp ne i64 %87, 0
  %89 = xor i1 %88, true
  %90 = zext i1 %89 to i32
  br i1 %89, label %93, label %.critedge70
.critedge70:
  %91 = getelementptr inbounds nuw i8, ptr %1, i64 %.066
  %92 = getelementptr inbounds nuw i8, ptr %2, i64 %.066
  call void @llvm.memcpy.p0.p0.i64(ptr align 1 %91, ptr align 1 %92, i64 %..067, i1 false)
  call void @llvm.memset.p0.i64(ptr align 1 %92, i8 0, i64 %..067, i1 false)
  br label %93
93:
  br label %59
94:
  %95 = getelementptr inbounds nuw %struct.Run, ptr %.068, i32 1
  br label %36
96:
  %97 = add i64 %.0, %28
  br label %29
98:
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
  %9 = call ptr @enzyme.heirs.find(ptr noundef %0, ptr noundef %2)
  %10 = icmp ne ptr %9, null
  br i1 %10, label %11, label %15
11:
  %12 = getelementptr inbounds nuw %struct.Entry, ptr %9, i32 0, i32 4
  %13 = load ptr, ptr %12, align 8
  %14 = icmp ne ptr %13, null
  %spec.select = select i1 %14, ptr %9, ptr null
  br label %15
15:
  %.0233 = phi ptr [ %spec.select, %11 ], [ %9, %5 ]
  %16 = icmp ne ptr %.0233, null
  %17 = getelementptr inbounds nuw %struct.Entry, ptr %.0233, i32 0, i32 5
  %18 = select i1 %16, ptr %17, ptr %2
  %19 = load ptr, ptr %18, align 8
  %20 = icmp ne ptr %19, null
  br i1 %20, label %21, label %377
21:
  %22 = getelementptr inbounds nuw %struct.Link, ptr %1, i32 0, i32 2
  %23 = load i64, ptr %22, align 8
  %24 = icmp ne i64 %23, 0
  br i1 %24, label %25, label %32
25:
  store i64 0, ptr %8, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %8, ptr align 1 %18, i64 8, i1 false)
  %.0.109 = load i64, ptr %8, align 8
  %26 = icmp ne i64 %.0.109, 0
  %27 = lshr i64 %.0.109, 52
  %28 = icmp ne i64 %27, 0
  %29 = xor i1 %28, true
  %30 = select i1 %26, i1 %29, i1 false
  %31 = zext i1 %30 to i32
  br i1 %30, label %32, label %377
32:
  br i1 %16, label %33, label %38
33:
  %34 = load ptr, ptr %18, align 8
  %35 = getelementptr inbounds nuw %struct.Entry, ptr %.0233, i32 0, i32 6
  %36 = load ptr, ptr %35, align 8
  %37 = icmp eq ptr %34, %36
  br i1 %37, label %377, label %38
38:
  %39 = load ptr, ptr %18, align 8
  %40 = call ptr @enzyme.heirs.enter(ptr noundef %0, ptr noundef %39)
  %41 = load ptr, ptr %3, align 8
  %42 = call ptr @enzyme.heirs.find(ptr noundef %0, ptr noundef %41)
  %43 = getelementptr inbounds nuw %struct.Entry, ptr %40, i32 0, i32 10
  %44 = load i32, ptr %43, align 8
  %45 = icmp ne i32 %44, 0
  br i1 %45, label %377, label %46
46:
  %47 = load i64, ptr %1, align 8
  %48 = icmp ne i64 %47, 0
  br i1 %48, label %49, label %64
49:
  br i1 %16, label %50, label %55
50:
  %51 = getelementptr inbounds nuw %struct.Entry, ptr %.0233, i32 0, i32 4
  %52 = load ptr, ptr %51, align 8
  %53 = load i64, ptr %52, align 8
  %54 = icmp ne i64 %53, 0
  br i1 %54, label %55, label %64
55:
  %56 = load ptr, ptr %18, align 8
  %57 = getelementptr inbounds ptr, ptr %18, i64 1
  %58 = load ptr, ptr %57, align 8
  %59 = icmp ule ptr %56, %58
  br i1 %59, label %60, label %64
60:
  %61 = getelementptr inbounds ptr, ptr %18, i64 2
  %62 = load ptr, ptr %61, align 8
  %63 = icmp ule ptr %58, %62
  br label %64
64:
  %65 = phi i1 [ false, %55 ], [ false, %50 ], [ false, %46 ], [ %63, %60 ]
  %66 = zext i1 %65 to i32
  br i1 %65, label %67, label %82
67:
  %68 = getelementptr inbounds nuw %struct.Entry, ptr %40, i32 0, i32 11
  %69 = load i32, ptr %68, align 4
  %70 = icmp ne i32 %69, 0
  br i1 %70, label %71, label %82
71:
  %72 = getelementptr inbounds nuw %struct.Entry, ptr %40, i32 0, i32 17
  %73 = load i64, ptr %72, align 8
  %74 = getelementptr inbounds ptr, ptr %18, i64 2
  %75 = load ptr, ptr %74, align 8
  %76 = load ptr, ptr %18, align 8
  %77 = ptrtoint ptr %75 to i64
  %78 = ptrtoint ptr %76 to i64
  %79 = sub i64 %77, %78
  %80 = icmp eq i64 %73, %79
  %81 = zext i1 %80 to i32
  br label %82
82:
  %.0229 = phi i32 [ %81, %71 ], [ %66, %67 ], [ %66, %64 ]
  %83 = icmp ne i32 %.0229, 0
  br i1 %83, label %84, label %.critedge254
84:
  %85 = getelementptr inbounds nuw %struct.Link, ptr %1, i32 0, i32 1
  %86 = load i64, ptr %85, align 8
  %87 = icmp ne i64 %86, 0
  br i1 %87, label %88, label %.critedge
88:
  %89 = getelementptr inbounds nuw %struct.Entry, ptr %40, i32 0, i32 19
  %90 = load ptr, ptr %89, align 8
  %91 = getelementptr inbounds ptr, ptr %18, i64 2
  %92 = load ptr, ptr %91, align 8
  %93 = icmp eq ptr %90, %92
  br i1 %93, label %.critedge241, label %94
94:
  %95 = load ptr, ptr %3, align 8
  %96 = load ptr, ptr %18, align 8
  %97 = icmp eq ptr %95, %96
  br i1 %97, label %98, label %.critedge
98:
  %99 = getelementptr inbounds ptr, ptr %3, i64 2
  %100 = load ptr, ptr %99, align 8
  %101 = icmp eq ptr %100, %92
  %102 = zext i1 %101 to i32
  br i1 %101, label %.critedge241, label %.critedge
.critedge:
  br i1 %83, label %103, label %.critedge254
103:
  %104 = getelementptr inbounds nuw %struct.Entry, ptr %40, i32 0, i32 11
  %105 = load i32, ptr %104, align 4
  %106 = icmp ne i32 %105, 0
  br i1 %106, label %.critedge241, label %.critedge254
.critedge241:
  %107 = getelementptr inbounds ptr, ptr %18, i64 1
  %108 = load ptr, ptr %107, align 8
  %109 = getelementptr inbounds ptr, ptr %18, i64 2
  %110 = load ptr, ptr %109, align 8
  %111 = ptrtoint ptr %110 to i64
  %112 = ptrtoint ptr %108 to i64
  %113 = sub i64 %111, %112
  %114 = getelementptr inbounds nuw %struct.Link, ptr %1, i32 0, i32 4
  %115 = load i64, ptr %114, align 8
  %116 = icmp ne i64 %115, 0
  %. = select i1 %116, i64 %115, i64 %113
  br label %117
117:
  %.0228 = phi i64 [ 0, %.critedge241 ], [ %153, %152 ]
  %118 = icmp ult i64 %.0228, %113
  br i1 %118, label %119, label %154
119:
  %120 = getelementptr inbounds nuw %struct.Link, ptr %1, i32 0, i32 6
  br label %121
121:
  %.0230 = phi ptr [ %120, %119 ], [ %151, %150 ]
  %122 = getelementptr inbounds nuw %struct.Link, ptr %1, i32 0, i32 5
  %123 = load i64, ptr %122, align 8
  %124 = getelementptr inbounds nuw %struct.Run, ptr %120, i64 %123
  %125 = icmp ult ptr %.0230, %124
  br i1 %125, label %126, label %152
126:
  %127 = load i64, ptr %.0230, align 8
  %128 = add i64 %.0228, %127
  %129 = getelementptr inbounds nuw %struct.Run, ptr %.0230, i32 0, i32 1
  %130 = load i64, ptr %129, align 8
  %131 = icmp ult i64 %128, %113
  %.242 = select i1 %131, i64 %128, i64 %113
  %132 = sub i64 %113, %.242
  %133 = icmp ult i64 %130, %132
  %134 = select i1 %133, i64 %130, i64 %132
  br label %135
135:
  %.0231 = phi i64 [ %134, %126 ], [ 0, %149 ]
  %136 = icmp ne i64 %.0231, 0
  br i1 %136, label %137, label %150
137:
  %138 = getelementptr inbounds nuw %struct.Run, ptr %.0230, i32 0, i32 3
  %139 = load ptr, ptr %138, align 8
  %140 = icmp ne ptr %139, null
  br i1 %140, label %141, label %144
141:
  %142 = getelementptr inbounds nuw i8, ptr %108, i64 %128
  %143 = call ptr @enzyme.heirs.find(ptr noundef %0, ptr noundef %142)
  br label %144
144:
  %145 = phi ptr [ %143, %141 ], [ null, %137 ]
  %146 = icmp ne ptr %145, null
  br i1 %146, label %147, label %149
147:
  %148 = getelementptr inbounds nuw %struct.Entry, ptr %145, i32 0, i32 8
  store i32 1, ptr %148, align 8
  br label %149
149:
  br label %135
150:
  %151 = getelementptr inbounds nuw %struct.Run, ptr %.0230, i32 1
  br label %121
152:
  %153 = add i64 %.0228, %.
  br label %117
154:
  %155 = load i64, ptr %114, align 8
  %156 = icmp ne i64 %155, 0
  %.243 = select i1 %156, i64 %155, i64 %113
  br label %157
157:
  %.0232 = phi i64 [ 0, %154 ], [ %215, %214 ]
  %158 = icmp ult i64 %.0232, %113
  br i1 %158, label %159, label %.critedge254
159:
  %160 = getelementptr inbounds nuw %struct.Link, ptr %1, i32 0, i32 6
  br label %161
161:
  %.0234 = phi ptr [ %160, %159 ], [ %213, %212 ]
  %162 = getelementptr inbounds nuw %struct.Link, ptr %1, i32 0, i32 5
  %163 = load i64, ptr %162, align 8
  %164 = getelementptr inbounds nuw %struct.Run, ptr %160, i64 %163
  %165 = icmp ult ptr %.0234, %164
  br i1 %165, label %166, label %214
166:
  %167 = load i64, ptr %.0234, align 8
  %168 = add i64 %.0232, %167
  %169 = getelementptr inbounds nuw %struct.Run, ptr %.0234, i32 0, i32 1
  %170 = load i64, ptr %169, align 8
  %171 = icmp ult i64 %168, %113
  %.244 = select i1 %171, i64 %168, i64 %113
  %172 = sub i64 %113, %.244
  %173 = icmp ult i64 %170, %172
  %174 = select i1 %173, i64 %170, i64 %172
  br label %175
175:
  %.0235 = phi i64 [ %174, %166 ], [ 0, %181 ]
  %176 = icmp ne i64 %.0235, 0
  br i1 %176, label %177, label %212
177:
  %178 = getelementptr inbounds nuw %struct.Run, ptr %.0234, i32 0, i32 2
  %179 = load i64, ptr %178, align 8
  %180 = icmp ne i64 %179, 0
  %..0235 = select i1 %180, i64 %179, i64 %.0235
  br label %181
181:
  %.0236 = phi i64 [ %168, %177 ], [ %182, %211 ]
  %182 = add i64 %.0236, %..0235
  %183 = add i64 %168, %.0235
  %184 = icmp ule i64 %182, %183
  br i1 %184, label %185, label %175
185:
  %186 = getelementptr inbounds nuw %struct.Run, ptr %.0234, i32 0, i32 3
  %187 = load ptr, ptr %186, align 8
  %188 = icmp ne ptr %187, null
  br i1 %188, label %211, label %189
189:
  %190 = load i64, ptr %178, align 8
  %191 = icmp ne i64 %190, 0
  br i1 %191, label %192, label %.critedge248
192:
  %193 = getelementptr inbounds nuw i8, ptr %108, i64 %.0236
  store i64 0, ptr %6, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %6, ptr align 1 %193, i64 %..0235, i1 false)
  %.0.188 = load i64, ptr %6, align 8
  %194 = icmp ne i64 %.0.188, 0
  br i1 %194, label %195, label %.critedge246
195:
  %196 = icmp eq i64 %..0235, 8
  %197 = select i1 %196, i32 52, i32 23
  %198 = zext i32 %197 to i64
  %199 = lshr i64 %.0.188, %198
  %200 = icmp ne i64 %199, 0
  %201 = xor i1 %200, true
  br i1 %201, label %211, label %.critedge246
.critedge246:
  store i64 0, ptr %7, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %7, ptr align 1 %193, i64 %..0235, i1 false)
  %.0.183 = load i64, ptr %7, align 8
  %202 = icmp ne i64 %.0.183, 0
  br i1 %202, label %203, label %.critedge248
203:
  %204 = icmp eq i64 %..0235, 8
  %205 = select i1 %204, i32 52, i32 23
  %206 = zext i32 %205 to i64
  %207 = lshr i64 %.0.183, %206
  %208 = icmp ne i64 %207, 0
  %209 = xor i1 %208, true
  br i1 %209, label %211, label %.critedge248
.critedge248:
  %210 = getelementptr inbounds nuw i8, ptr %108, i64 %.0236
  call void @llvm.memset.p0.i64(ptr align 1 %210, i8 0, i64 %..0235, i1 false)
  br label %211
211:
  br label %181
212:
  %213 = getelementptr inbounds nuw %struct.Run, ptr %.0234, i32 1
  br label %161
214:
  %215 = add i64 %.0232, %.243
  br label %157
.critedge254:
  %216 = icmp ne ptr %42, null
  br i1 %216, label %217, label %221
217:
  %218 = getelementptr inbounds nuw %struct.Entry, ptr %42, i32 0, i32 10
  %219 = load i32, ptr %218, align 8
  %220 = icmp ne i32 %219, 0
  br label %221
221:
  %222 = phi i1 [ false, %.critedge254 ], [ %220, %217 ]
  %223 = zext i1 %222 to i32
  %224 = getelementptr inbounds nuw %struct.Entry, ptr %40, i32 0, i32 11
  %225 = load i32, ptr %224, align 4
  %226 = icmp ne i32 %225, 0
  br i1 %226, label %234, label %227
227:
  %.not = xor i1 %222, true
  %.not249 = xor i1 %16, true
  %brmerge = or i1 %.not, %.not249
  br i1 %brmerge, label %377, label %228
228:
  %229 = getelementptr inbounds nuw %struct.Entry, ptr %.0233, i32 0, i32 6
  %230 = load ptr, ptr %229, align 8
  %231 = icmp ne ptr %230, null
  br i1 %231, label %377, label %232
232:
  %233 = call i64 @write(i32 noundef 2, ptr noundef @.str.1, i64 noundef 133)
  call void @abort()
  unreachable
234:
  br i1 %83, label %235, label %242
235:
  %236 = getelementptr inbounds ptr, ptr %18, i64 1
  %237 = load ptr, ptr %236, align 8
  %238 = load ptr, ptr %18, align 8
  %239 = ptrtoint ptr %237 to i64
  %240 = ptrtoint ptr %238 to i64
  %241 = sub i64 %239, %240
  br label %249
242:
  %243 = getelementptr inbounds nuw %struct.Entry, ptr %40, i32 0, i32 17
  %244 = load i64, ptr %243, align 8
  %245 = icmp ne i64 %244, 0
  br i1 %245, label %249, label %246
246:
  %247 = load ptr, ptr %40, align 8
  %248 = call i64 @malloc_usable_size(ptr noundef %247)
  br label %249
249:
  %250 = phi i64 [ %241, %235 ], [ %248, %246 ], [ %244, %242 ]
  br i1 %222, label %251, label %255
251:
  %252 = getelementptr inbounds nuw %struct.Entry, ptr %42, i32 0, i32 11
  %253 = load i32, ptr %252, align 4
  %254 = icmp ne i32 %253, 0
  br i1 %254, label %255, label %269
255:
  %256 = icmp eq ptr %2, %3
  %or.cond = and i1 %16, %256
  br i1 %or.cond, label %257, label %377
257:
  %258 = load ptr, ptr %3, align 8
  %259 = icmp ne ptr %258, null
  br i1 %259, label %260, label %377
260:
  br i1 %216, label %261, label %265
261:
  %262 = getelementptr inbounds nuw %struct.Entry, ptr %42, i32 0, i32 11
  %263 = load i32, ptr %262, align 4
  %264 = icmp ne i32 %263, 0
  br i1 %264, label %377, label %265
265:
  %266 = load ptr, ptr %18, align 8
  %267 = call i32 @enzyme.heirs.has_seeds(ptr noundef %1, ptr noundef %266, i64 noundef %250)
  %268 = getelementptr inbounds nuw %struct.Entry, ptr %.0233, i32 0, i32 9
  store i32 %267, ptr %268, align 4
  br label %377
269:
  %270 = getelementptr inbounds nuw %struct.Entry, ptr %40, i32 0, i32 21
  %271 = load ptr, ptr %270, align 8
  %272 = load ptr, ptr %3, align 8
  %273 = icmp eq ptr %271, %272
  br i1 %273, label %377, label %274
274:
  %275 = getelementptr inbounds nuw %struct.Entry, ptr %42, i32 0, i32 17
  %276 = load i64, ptr %275, align 8
  %277 = icmp ugt i64 %276, %250
  br i1 %277, label %284, label %278
278:
  %279 = getelementptr inbounds nuw %struct.Entry, ptr %42, i32 0, i32 15
  %280 = load i64, ptr %279, align 8
  %281 = getelementptr inbounds nuw %struct.Entry, ptr %40, i32 0, i32 15
  %282 = load i64, ptr %281, align 8
  %283 = icmp ugt i64 %280, %282
  br label %284
284:
  %285 = phi i1 [ true, %274 ], [ %283, %278 ]
  %286 = zext i1 %285 to i32
  %287 = getelementptr inbounds nuw %struct.Entry, ptr %40, i32 0, i32 14
  %288 = load i64, ptr %287, align 8
  %289 = and i64 %288, 1
  %290 = icmp ne i64 %289, 0
  %.not250 = xor i1 %285, true
  %brmerge251 = select i1 %290, i1 true, i1 %.not250
  %291 = icmp ult i64 %250, 8
  %or.cond252 = select i1 %brmerge251, i1 true, i1 %291
  br i1 %or.cond252, label %311, label %292
292:
  %293 = load i64, ptr %275, align 8
  %294 = sub i64 %250, 8
  %295 = icmp ule i64 %293, %294
  br i1 %295, label %311, label %296
296:
  %297 = load ptr, ptr %40, align 8
  %298 = udiv i64 %250, 8
  %299 = sub i64 %298, 1
  %300 = getelementptr inbounds nuw i64, ptr %297, i64 %299
  %301 = load i64, ptr %300, align 8
  %302 = icmp ne i64 %301, 0
  br i1 %302, label %303, label %311
303:
  %304 = icmp ugt i64 %250, 32
  %305 = sub i64 %250, 24
  %306 = select i1 %304, i64 %305, i64 8
  %307 = call i32 @enzyme.heirs.has_seeds(ptr noundef %1, ptr noundef %297, i64 noundef %306)
  %308 = icmp ne i32 %307, 0
  br i1 %308, label %309, label %311
309:
  %310 = call i64 @write(i32 noundef 2, ptr noundef @.str.4, i64 noundef 92)
  call void @abort()
  unreachable
311:
  %.0 = phi i32 [ 0, %292 ], [ 0, %296 ], [ 0, %284 ], [ 1, %303 ]
  %312 = icmp ne i32 %.0, 0
  br i1 %312, label %377, label %313
313:
  %314 = load ptr, ptr %270, align 8
  %315 = icmp ne ptr %314, null
  br i1 %315, label %320, label %316
316:
  %317 = getelementptr inbounds nuw %struct.Entry, ptr %42, i32 0, i32 12
  %318 = load i32, ptr %317, align 8
  %319 = icmp ne i32 %318, 0
  br i1 %319, label %320, label %338
320:
  %321 = load ptr, ptr %270, align 8
  %322 = icmp ne ptr %321, null
  br i1 %322, label %325, label %323
323:
  %324 = load ptr, ptr %18, align 8
  br label %325
325:
  %326 = phi ptr [ %324, %323 ], [ %321, %320 ]
  %327 = load ptr, ptr %270, align 8
  %328 = icmp ne ptr %327, null
  br i1 %328, label %329, label %332
329:
  %330 = getelementptr inbounds nuw %struct.Entry, ptr %40, i32 0, i32 18
  %331 = load i64, ptr %330, align 8
  br label %332
332:
  %333 = phi i64 [ %331, %329 ], [ %250, %325 ]
  %334 = call i32 @enzyme.heirs.has_seeds(ptr noundef %1, ptr noundef %326, i64 noundef %333)
  %335 = icmp ne i32 %334, 0
  br i1 %335, label %336, label %377
336:
  %337 = call i64 @write(i32 noundef 2, ptr noundef @.str.2, i64 noundef 107)
  call void @abort()
  unreachable
338:
  %339 = load i64, ptr %275, align 8
  %340 = icmp ult i64 %250, %339
  %.253 = select i1 %340, i64 %250, i64 %339
  %341 = load ptr, ptr %3, align 8
  store ptr %341, ptr %270, align 8
  %342 = getelementptr inbounds nuw %struct.Entry, ptr %40, i32 0, i32 22
  store ptr %1, ptr %342, align 8
  %343 = getelementptr inbounds nuw %struct.Entry, ptr %40, i32 0, i32 18
  store i64 %.253, ptr %343, align 8
  store i32 1, ptr %317, align 8
  %344 = icmp ne i32 %4, 0
  br i1 %344, label %371, label %345
345:
  %346 = getelementptr inbounds nuw %struct.Entry, ptr %40, i32 0, i32 16
  %347 = load i64, ptr %346, align 8
  %348 = icmp ne i64 %347, 0
  br i1 %348, label %349, label %371
349:
  %.0238 = phi i32 [ %367, %356 ], [ 0, %345 ]
  %.0237 = phi i64 [ %366, %356 ], [ 1, %345 ]
  %350 = getelementptr inbounds nuw %struct.Descriptor, ptr %3, i32 0, i32 3
  %351 = load i8, ptr %350, align 4
  %352 = zext i8 %351 to i32
  %353 = mul nsw i32 2, %352
  %354 = sub nsw i32 %353, 1
  %355 = icmp slt i32 %.0238, %354
  br i1 %355, label %356, label %368
356:
  %357 = mul i64 %.0237, 1099511628211
  %358 = getelementptr inbounds nuw %struct.Descriptor, ptr %3, i32 0, i32 4
  %359 = sdiv i32 %.0238, 2
  %360 = sext i32 %359 to i64
  %361 = getelementptr inbounds [0 x [3 x i64]], ptr %358, i64 0, i64 %360
  %362 = srem i32 %.0238, 2
  %363 = sext i32 %362 to i64
  %364 = getelementptr inbounds [3 x i64], ptr %361, i64 0, i64 %363
  %365 = load i64, ptr %364, align 8
  %366 = add i64 %357, %365
  %367 = add nsw i32 %.0238, 1
  br label %349
368:
  %369 = or i64 %.0237, -9223372036854775808
  %370 = icmp ne i64 %347, %369
  br label %371
371:
  %372 = phi i1 [ true, %338 ], [ false, %345 ], [ %370, %368 ]
  %373 = zext i1 %372 to i32
  %374 = getelementptr inbounds nuw %struct.Entry, ptr %40, i32 0, i32 13
  store i32 %373, ptr %374, align 4
  %375 = load ptr, ptr %3, align 8
  %376 = load ptr, ptr %18, align 8
  call void @enzyme.heirs.move_floats(ptr noundef %40, ptr noundef %375, ptr noundef %376)
  br label %377
377:
  %.0239 = phi ptr [ null, %38 ], [ null, %15 ], [ null, %228 ], [ null, %255 ], [ null, %269 ], [ %40, %371 ], [ null, %33 ], [ null, %25 ], [ null, %227 ], [ null, %265 ], [ null, %261 ], [ null, %257 ], [ null, %311 ], [ null, %332 ]
  ret ptr %.0239
}
define linkonce_odr void @enzyme.heirs.bequeath(ptr noundef %0) {
  %2 = load ptr, ptr %0, align 8
  br label %3
3:
  %.0121 = phi i64 [ 0, %1 ], [ %.1122, %26 ]
  %.0119 = phi ptr [ %2, %1 ], [ %28, %26 ]
  %4 = icmp ne ptr %.0119, null
  br i1 %4, label %5, label %29
5:
  %6 = load ptr, ptr %.0119, align 8
  %7 = getelementptr inbounds nuw %struct.Entry, ptr %.0119, i32 0, i32 4
  %8 = load ptr, ptr %7, align 8
  %9 = icmp ne ptr %8, null
  br i1 %9, label %10, label %14
10:
  %11 = getelementptr inbounds nuw %struct.Link, ptr %8, i32 0, i32 3
  %12 = load i64, ptr %11, align 8
  %13 = icmp ugt i64 %12, %.0121
  %spec.select = select i1 %13, i64 %12, i64 %.0121
  br label %14
14:
  %.1122 = phi i64 [ %.0121, %5 ], [ %spec.select, %10 ]
  %15 = load ptr, ptr %7, align 8
  %16 = icmp ne ptr %15, null
  br i1 %16, label %17, label %26
17:
  %18 = load i64, ptr %15, align 8
  %19 = icmp ne i64 %18, 0
  br i1 %19, label %20, label %26
20:
  %21 = getelementptr inbounds ptr, ptr %6, i64 2
  %22 = load ptr, ptr %21, align 8
  %23 = load ptr, ptr %6, align 8
  %24 = call ptr @enzyme.heirs.enter(ptr noundef %0, ptr noundef %23)
  %25 = getelementptr inbounds nuw %struct.Entry, ptr %24, i32 0, i32 19
  store ptr %22, ptr %25, align 8
  br label %26
26:
  %27 = getelementptr inbounds nuw %struct.Entry, ptr %.0119, i32 0, i32 1
  %28 = load ptr, ptr %27, align 8
  br label %3
29:
  %30 = load ptr, ptr %0, align 8
  br label %31
31:
  %.0117 = phi ptr [ %30, %29 ], [ %68, %66 ]
  %32 = icmp ne ptr %.0117, null
  br i1 %32, label %33, label %69
33:
  %34 = getelementptr inbounds nuw %struct.Entry, ptr %.0117, i32 0, i32 14
  %35 = load i64, ptr %34, align 8
  %36 = and i64 %35, 2
  %37 = icmp ne i64 %36, 0
  br i1 %37, label %38, label %52
38:
  %39 = getelementptr inbounds nuw %struct.Entry, ptr %.0117, i32 0, i32 11
  %40 = load i32, ptr %39, align 4
  %41 = icmp ne i32 %40, 0
  br i1 %41, label %42, label %52
42:
  %43 = getelementptr inbounds nuw %struct.Entry, ptr %.0117, i32 0, i32 17
  %44 = load i64, ptr %43, align 8
  %45 = icmp ne i64 %44, 0
  br i1 %45, label %49, label %46
46:
  %47 = load ptr, ptr %.0117, align 8
  %48 = call i64 @malloc_usable_size(ptr noundef %47)
  br label %49
49:
  %50 = phi i64 [ %48, %46 ], [ %44, %42 ]
  %51 = and i64 %50, -8
  br label %52
52:
  %53 = phi i64 [ %51, %49 ], [ 0, %38 ], [ 0, %33 ]
  br label %54
54:
  %.0116 = phi i64 [ %53, %52 ], [ %65, %64 ]
  %55 = icmp ne i64 %.0116, 0
  br i1 %55, label %56, label %66
56:
  %57 = load ptr, ptr %.0117, align 8
  %58 = getelementptr inbounds nuw i8, ptr %57, i64 %.0116
  %59 = getelementptr inbounds i8, ptr %58, i64 -8
  %60 = call ptr @enzyme.heirs.find(ptr noundef %0, ptr noundef %59)
  %61 = icmp ne ptr %60, null
  br i1 %61, label %62, label %64
62:
  %63 = getelementptr inbounds nuw %struct.Entry, ptr %60, i32 0, i32 8
  store i32 1, ptr %63, align 8
  br label %64
64:
  %65 = sub i64 %.0116, 8
  br label %54
66:
  %67 = getelementptr inbounds nuw %struct.Entry, ptr %.0117, i32 0, i32 1
  %68 = load ptr, ptr %67, align 8
  br label %31
69:
  %.2123 = phi i64 [ %161, %160 ], [ %.0121, %31 ]
  %.0120 = phi i32 [ %.1, %160 ], [ 0, %31 ]
  %70 = icmp ne i64 %.2123, 0
  br i1 %70, label %71, label %162
71:
  %72 = load ptr, ptr %0, align 8
  br label %73
73:
  %.1 = phi i32 [ %.0120, %71 ], [ %.2, %157 ]
  %.0 = phi ptr [ %72, %71 ], [ %159, %157 ]
  %74 = icmp ne ptr %.0, null
  br i1 %74, label %75, label %160
75:
  %76 = getelementptr inbounds nuw %struct.Entry, ptr %.0, i32 0, i32 4
  %77 = load ptr, ptr %76, align 8
  %78 = icmp ne ptr %77, null
  br i1 %78, label %79, label %157
79:
  %80 = getelementptr inbounds nuw %struct.Link, ptr %77, i32 0, i32 3
  %81 = load i64, ptr %80, align 8
  %82 = icmp eq i64 %81, %.2123
  br i1 %82, label %83, label %157
83:
  %84 = getelementptr inbounds nuw %struct.Entry, ptr %.0, i32 0, i32 8
  %85 = load i32, ptr %84, align 8
  %86 = icmp ne i32 %85, 0
  br i1 %86, label %157, label %87
87:
  %88 = load ptr, ptr %.0, align 8
  %89 = call ptr @enzyme.heirs.follow(ptr noundef %0, ptr noundef %77, ptr noundef %88, ptr noundef %88, i32 noundef 0)
  br label %90
90:
  %.0124 = phi ptr [ %89, %87 ], [ %.1125, %105 ]
  %91 = icmp ne ptr %.0124, null
  br i1 %91, label %92, label %153
92:
  %93 = getelementptr inbounds nuw %struct.Entry, ptr %.0124, i32 0, i32 3
  %94 = load ptr, ptr %93, align 8
  %95 = getelementptr inbounds nuw %struct.Entry, ptr %.0124, i32 0, i32 22
  %96 = load ptr, ptr %95, align 8
  %97 = getelementptr inbounds nuw %struct.Link, ptr %96, i32 0, i32 4
  %98 = load i64, ptr %97, align 8
  %99 = icmp ne i64 %98, 0
  br i1 %99, label %103, label %100
100:
  %101 = getelementptr inbounds nuw %struct.Entry, ptr %.0124, i32 0, i32 18
  %102 = load i64, ptr %101, align 8
  br label %103
103:
  %104 = phi i64 [ %102, %100 ], [ %98, %92 ]
  br label %105
105:
  %.0127 = phi i64 [ 0, %103 ], [ %152, %151 ]
  %.1125 = phi ptr [ %94, %103 ], [ %.2126, %151 ]
  %106 = getelementptr inbounds nuw %struct.Entry, ptr %.0124, i32 0, i32 18
  %107 = load i64, ptr %106, align 8
  %108 = icmp ult i64 %.0127, %107
  br i1 %108, label %109, label %90
109:
  %110 = load ptr, ptr %95, align 8
  %111 = getelementptr inbounds nuw %struct.Link, ptr %110, i32 0, i32 6
  br label %112
112:
  %.0128 = phi ptr [ %111, %109 ], [ %150, %149 ]
  %.2126 = phi ptr [ %.1125, %109 ], [ %.3, %149 ]
  %113 = load ptr, ptr %95, align 8
  %114 = getelementptr inbounds nuw %struct.Link, ptr %113, i32 0, i32 6
  %115 = getelementptr inbounds nuw %struct.Link, ptr %113, i32 0, i32 5
  %116 = load i64, ptr %115, align 8
  %117 = getelementptr inbounds nuw %struct.Run, ptr %114, i64 %116
  %118 = icmp ult ptr %.0128, %117
  br i1 %118, label %119, label %151
119:
  %120 = load i64, ptr %.0128, align 8
  %121 = add i64 %.0127, %120
  %122 = getelementptr inbounds nuw %struct.Run, ptr %.0128, i32 0, i32 1
  %123 = load i64, ptr %122, align 8
  %124 = load i64, ptr %106, align 8
  %125 = icmp ult i64 %121, %124
  %. = select i1 %125, i64 %121, i64 %124
  %126 = sub i64 %124, %.
  %127 = icmp ult i64 %123, %126
  %128 = select i1 %127, i64 %123, i64 %126
  br label %129
129:
  %.0129 = phi i64 [ %128, %119 ], [ 0, %148 ]
  %.3 = phi ptr [ %.2126, %119 ], [ %.4, %148 ]
  %130 = icmp ne i64 %.0129, 0
  br i1 %130, label %131, label %149
131:
  %132 = getelementptr inbounds nuw %struct.Run, ptr %.0128, i32 0, i32 3
  %133 = load ptr, ptr %132, align 8
  %134 = icmp eq ptr %133, null
  %135 = icmp ult i64 %.0129, 8
  %or.cond = or i1 %134, %135
  br i1 %or.cond, label %148, label %136
136:
  %137 = load ptr, ptr %.0124, align 8
  %138 = getelementptr inbounds nuw i8, ptr %137, i64 %121
  %139 = getelementptr inbounds nuw %struct.Entry, ptr %.0124, i32 0, i32 21
  %140 = load ptr, ptr %139, align 8
  %141 = getelementptr inbounds nuw i8, ptr %140, i64 %121
  %142 = getelementptr inbounds nuw %struct.Entry, ptr %.0124, i32 0, i32 13
  %143 = load i32, ptr %142, align 4
  %144 = call ptr @enzyme.heirs.follow(ptr noundef %0, ptr noundef %133, ptr noundef %138, ptr noundef %141, i32 noundef %143)
  %145 = icmp ne ptr %144, null
  br i1 %145, label %146, label %148
146:
  %147 = getelementptr inbounds nuw %struct.Entry, ptr %144, i32 0, i32 3
  store ptr %.3, ptr %147, align 8
  br label %148
148:
  %.4 = phi ptr [ %.3, %131 ], [ %144, %146 ], [ %.3, %136 ]
  br label %129
149:
  %150 = getelementptr inbounds nuw %struct.Run, ptr %.0128, i32 1
  br label %112
151:
  %152 = add i64 %.0127, %104
  br label %105
153:
  %154 = getelementptr inbounds nuw %struct.Entry, ptr %.0, i32 0, i32 9
  %155 = load i32, ptr %154, align 4
  %156 = or i32 %.1, %155
  br label %157
157:
  %.2 = phi i32 [ %.1, %83 ], [ %156, %153 ], [ %.1, %79 ], [ %.1, %75 ]
  %158 = getelementptr inbounds nuw %struct.Entry, ptr %.0, i32 0, i32 1
  %159 = load ptr, ptr %158, align 8
  br label %73
160:
  %161 = add i64 %.2123, -1
  br label %69
162:
  %163 = icmp ne i32 %.0120, 0
  br i1 %163, label %164, label %226
164:
  %165 = load ptr, ptr %0, align 8
  br label %166
166:
  %.0115 = phi ptr [ %165, %164 ], [ %186, %184 ]
  %167 = icmp ne ptr %.0115, null
  br i1 %167, label %168, label %187
168:
  %169 = getelementptr inbounds nuw %struct.Entry, ptr %.0115, i32 0, i32 4
  %170 = load ptr, ptr %169, align 8
  %171 = icmp ne ptr %170, null
  br i1 %171, label %172, label %184
172:
  %173 = getelementptr inbounds nuw %struct.Entry, ptr %.0115, i32 0, i32 8
  %174 = load i32, ptr %173, align 8
  %175 = icmp ne i32 %174, 0
  br i1 %175, label %184, label %176
176:
  %177 = getelementptr inbounds nuw %struct.Entry, ptr %.0115, i32 0, i32 5
  %178 = load ptr, ptr %177, align 8
  %179 = icmp ne ptr %178, null
  br i1 %179, label %180, label %184
180:
  %181 = load ptr, ptr %.0115, align 8
  %182 = call ptr @enzyme.heirs.enter(ptr noundef %0, ptr noundef %178)
  %183 = getelementptr inbounds nuw %struct.Entry, ptr %182, i32 0, i32 20
  store ptr %181, ptr %183, align 8
  br label %184
184:
  %185 = getelementptr inbounds nuw %struct.Entry, ptr %.0115, i32 0, i32 1
  %186 = load ptr, ptr %185, align 8
  br label %166
187:
  %188 = load ptr, ptr %0, align 8
  br label %189
189:
  %.0118 = phi ptr [ %188, %187 ], [ %225, %223 ]
  %190 = icmp ne ptr %.0118, null
  br i1 %190, label %191, label %226
191:
  %192 = getelementptr inbounds nuw %struct.Entry, ptr %.0118, i32 0, i32 9
  %193 = load i32, ptr %192, align 4
  %194 = icmp ne i32 %193, 0
  br i1 %194, label %195, label %199
195:
  %196 = load ptr, ptr %.0118, align 8
  %197 = load ptr, ptr %196, align 8
  %198 = call ptr @enzyme.heirs.find(ptr noundef %0, ptr noundef %197)
  br label %199
199:
  %200 = phi ptr [ %198, %195 ], [ null, %191 ]
  %201 = icmp ne ptr %200, null
  br i1 %201, label %202, label %211
202:
  %203 = getelementptr inbounds nuw %struct.Entry, ptr %200, i32 0, i32 20
  %204 = load ptr, ptr %203, align 8
  %205 = icmp ne ptr %204, null
  br i1 %205, label %206, label %211
206:
  %207 = load ptr, ptr %.0118, align 8
  %208 = ptrtoint ptr %204 to i64
  %209 = ptrtoint ptr %207 to i64
  %210 = sub i64 %208, %209
  br label %211
211:
  %212 = phi i64 [ %210, %206 ], [ 0, %202 ], [ 0, %199 ]
  %213 = icmp ne i64 %212, 0
  br i1 %213, label %214, label %223
214:
  %215 = getelementptr inbounds nuw %struct.Entry, ptr %.0118, i32 0, i32 7
  %216 = load i64, ptr %215, align 8
  %217 = icmp ne i64 %216, 0
  br i1 %217, label %218, label %221
218:
  %219 = srem i64 %212, %216
  %220 = icmp ne i64 %219, 0
  br i1 %220, label %221, label %223
221:
  %222 = call i64 @write(i32 noundef 2, ptr noundef @.str.5, i64 noundef 129)
  call void @abort()
  unreachable
223:
  %224 = getelementptr inbounds nuw %struct.Entry, ptr %.0118, i32 0, i32 1
  %225 = load ptr, ptr %224, align 8
  br label %189
226:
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
