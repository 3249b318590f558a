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
  %.061 = phi i64 [ 0, %3 ], [ %79, %78 ]
  %10 = icmp ult i64 %.061, %2
  br i1 %10, label %11, label %80
11:
  %12 = getelementptr inbounds nuw %struct.Link, ptr %0, i32 0, i32 6
  br label %13
13:
  %.062 = phi ptr [ %12, %11 ], [ %77, %76 ]
  %14 = getelementptr inbounds nuw %struct.Link, ptr %0, i32 0, i32 5
  %15 = load i64, ptr %14, align 8
  %16 = getelementptr inbounds nuw %struct.Run, ptr %12, i64 %15
  %17 = icmp ult ptr %.062, %16
  br i1 %17, label %18, label %78
18:
  %19 = load i64, ptr %.062, align 8
  %20 = add i64 %.061, %19
  %21 = icmp ult i64 %20, %2
  br i1 %21, label %22, label %27
22:
  %23 = getelementptr inbounds nuw %struct.Run, ptr %.062, i32 0, i32 1
  %24 = load i64, ptr %23, align 8
  %25 = sub i64 %2, %20
  %26 = icmp ult i64 %24, %25
  %.63 = select i1 %26, i64 %24, i64 %25
  br label %27
27:
  %28 = phi i64 [ %.63, %22 ], [ 0, %18 ]
  br label %29
29:
  %.060 = phi i64 [ %28, %27 ], [ 0, %35 ]
  %30 = icmp ne i64 %.060, 0
  br i1 %30, label %31, label %76
31:
  %32 = getelementptr inbounds nuw %struct.Run, ptr %.062, i32 0, i32 2
  %33 = load i64, ptr %32, align 8
  %34 = icmp ne i64 %33, 0
  %..060 = select i1 %34, i64 %33, i64 %.060
  br label %35
35:
  %.059 = phi i64 [ %20, %31 ], [ %36, %75 ]
  %36 = add i64 %.059, %..060
  %37 = add i64 %20, %.060
  %38 = icmp ule i64 %36, %37
  br i1 %38, label %39, label %29
39:
  %40 = getelementptr inbounds nuw %struct.Run, ptr %.062, i32 0, i32 3
  %41 = load ptr, ptr %40, align 8
  %42 = icmp ne ptr %41, null
  br i1 %42, label %75, label %43
43:
  %44 = load i64, ptr %32, align 8
  %45 = icmp ne i64 %44, 0
  br i1 %45, label %46, label %.critedge65
46:
  %47 = getelementptr inbounds nuw i8, ptr %1, i64 %.059
  store i64 0, ptr %4, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %4, ptr align 1 %47, i64 %..060, i1 false)
  %.0.49 = load i64, ptr %4, align 8
  %48 = icmp ne i64 %.0.49, 0
  br i1 %48, label %49, label %.critedge
49:
  %50 = icmp eq i64 %..060, 8
  %51 = select i1 %50, i32 52, i32 23
  %52 = zext i32 %51 to i64
  %53 = lshr i64 %.0.49, %52
  %54 = icmp ne i64 %53, 0
  %55 = xor i1 %54, true
  %56 = zext i1 %55 to i32
  br i1 %55, label %75, label %.critedge
.critedge:
  store i64 0, ptr %5, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %5, ptr align 1 %47, i64 %..060, i1 false)
  %.0.44 = load i64, ptr %5, align 8
  %57 = icmp ne i64 %.0.44, 0
  br i1 %57, label %58, label %.critedge65
58:
  %59 = icmp eq i64 %..060, 8
  %60 = select i1 %59, i32 52, i32 23
  %61 = zext i32 %60 to i64
  %62 = lshr i64 %.0.44, %61
  %63 = icmp ne i64 %62, 0
  %64 = xor i1 %63, true
  %65 = zext i1 %64 to i32
  br i1 %64, label %75, label %.critedge65
.critedge65:
  br label %66
66:
  %.0 = phi i64 [ 0, %.critedge65 ], [ %74, %73 ]
  %67 = icmp ult i64 %.0, %..060
  br i1 %67, label %68, label %75
68:
  %69 = add i64 %.059, %.0
  %70 = getelementptr inbounds nuw i8, ptr %1, i64 %69
  %71 = load i8, ptr %70, align 1
  %72 = icmp ne i8 %71, 0
  br i1 %72, label %80, label %73
73:
  %74 = add i64 %.0, 1
  br label %66
75:
  br label %35
76:
  %77 = getelementptr inbounds nuw %struct.Run, ptr %.062, i32 1
  br label %13
78:
  %79 = add i64 %.061, %.
  br label %9
80:
  %.058 = phi i32 [ 1, %68 ], [ 0, %9 ]
  ret i32 %.058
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
  %.0 = phi i64 [ 0, %27 ], [ %99, %98 ]
  %30 = getelementptr inbounds nuw %struct.Entry, ptr %0, i32 0, i32 18
  %31 = load i64, ptr %30, align 8
  %32 = icmp ult i64 %.0, %31
  br i1 %32, label %33, label %100
33:
  %34 = load ptr, ptr %19, align 8
  %35 = getelementptr inbounds nuw %struct.Link, ptr %34, i32 0, i32 6
  br label %36
36:
  %.065 = phi ptr [ %35, %33 ], [ %97, %96 ]
  %37 = load ptr, ptr %19, align 8
  %38 = getelementptr inbounds nuw %struct.Link, ptr %37, i32 0, i32 6
  %39 = getelementptr inbounds nuw %struct.Link, ptr %37, i32 0, i32 5
  %40 = load i64, ptr %39, align 8
  %41 = getelementptr inbounds nuw %struct.Run, ptr %38, i64 %40
  %42 = icmp ult ptr %.065, %41
  br i1 %42, label %43, label %98
43:
  %44 = load i64, ptr %.065, align 8
  %45 = add i64 %.0, %44
  %46 = load i64, ptr %30, align 8
  %47 = icmp ult i64 %45, %46
  br i1 %47, label %48, label %53
48:
  %49 = getelementptr inbounds nuw %struct.Run, ptr %.065, i32 0, i32 1
  %50 = load i64, ptr %49, align 8
  %51 = sub i64 %46, %45
  %52 = icmp ult i64 %50, %51
  %. = select i1 %52, i64 %50, i64 %51
  br label %53
53:
  %54 = phi i64 [ %., %48 ], [ 0, %43 ]
  br label %55
55:
  %.064 = phi i64 [ %54, %53 ], [ 0, %61 ]
  %56 = icmp ne i64 %.064, 0
  br i1 %56, label %57, label %96
57:
  %58 = getelementptr inbounds nuw %struct.Run, ptr %.065, i32 0, i32 2
  %59 = load i64, ptr %58, align 8
  %60 = icmp ne i64 %59, 0
  %..064 = select i1 %60, i64 %59, i64 %.064
  br label %61
61:
  %.063 = phi i64 [ %45, %57 ], [ %62, %95 ]
  %62 = add i64 %.063, %..064
  %63 = add i64 %45, %.064
  %64 = icmp ule i64 %62, %63
  br i1 %64, label %65, label %55
65:
  %66 = getelementptr inbounds nuw %struct.Run, ptr %.065, i32 0, i32 3
  %67 = load ptr, ptr %66, align 8
  %68 = icmp ne ptr %67, null
  br i1 %68, label %95, label %69
69:
  %70 = load i64, ptr %58, align 8
  %71 = icmp ne i64 %70, 0
  br i1 %71, label %72, label %.critedge67
72:
  %73 = getelementptr inbounds nuw i8, ptr %1, i64 %.063
  store i64 0, ptr %4, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %4, ptr align 1 %73, i64 %..064, i1 false)
  %.0.54 = load i64, ptr %4, align 8
  %74 = icmp ne i64 %.0.54, 0
  br i1 %74, label %75, label %.critedge
75:
  %76 = icmp eq i64 %..064, 8
  %77 = select i1 %76, i32 52, i32 23
  %78 = zext i32 %77 to i64
  %79 = lshr i64 %.0.54, %78
  %80 = icmp ne i64 %79, 0
  %81 = xor i1 %80, true
  %82 = zext i1 %81 to i32
  br i1 %81, label %95, label %.critedge
.critedge:
  %83 = getelementptr inbounds nuw i8, ptr %2, i64 %.063
  store i64 0, ptr %5, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %5, ptr align 1 %83, i64 %..064, i1 false)
  %.0.49 = load i64, ptr %5, align 8
  %84 = icmp ne i64 %.0.49, 0
  br i1 %84, label %85, label %.critedge67
85:
  %86 = icmp eq i64 %..064, 8
  %87 = select i1 %86, i32 52, i32 23
  %88 = zext i32 %87 to i64
  %89 = lshr i64 %.0.49, %88
  %90 = icmp ne i64 %89, 0
  %91 = xor i1 %90, true
  %92 = zext i1 %91 to i32
  br i1 %91, label %95, label %.critedge67
.critedge67:
  %93 = getelementptr inbounds nuw i8, ptr %1, i64 %.063
  %94 = getelementptr inbounds nuw i8, ptr %2, i64 %.063
  call void @llvm.memcpy.p0.p0.i64(ptr align 1 %93, ptr align 1 %94, i64 %..064, i1 false)
  call void @llvm.memset.p0.i64(ptr align 1 %94, i8 0, i64 %..064, i1 false)
  br label %95
95:
  br label %61
96:
  %97 = getelementptr inbounds nuw %struct.Run, ptr %.065, i32 1
  br label %36
98:
  %99 = add i64 %.0, %28
  br label %29
100:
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
  %.0224 = phi ptr [ %spec.select, %11 ], [ %9, %5 ]
  %16 = icmp ne ptr %.0224, null
  %17 = getelementptr inbounds nuw %struct.Entry, ptr %.0224, i32 0, i32 5
  %18 = select i1 %16, ptr %17, ptr %2
  %19 = load ptr, ptr %18, align 8
  %20 = icmp ne ptr %19, null
  br i1 %20, label %21, label %380
21:
  %22 = getelementptr inbounds nuw %struct.Link, ptr %1, i32 0, i32 2
  %23 = load i64, ptr %22, align 8
  %24 = icmp ne i64 %23, 0
  br i1 %24, label %25, label %32
25:
  store i64 0, ptr %8, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %8, ptr align 1 %18, i64 8, i1 false)
  %.0.107 = load i64, ptr %8, align 8
  %26 = icmp ne i64 %.0.107, 0
  %27 = lshr i64 %.0.107, 52
  %28 = icmp ne i64 %27, 0
  %29 = xor i1 %28, true
  %30 = select i1 %26, i1 %29, i1 false
  %31 = zext i1 %30 to i32
  br i1 %30, label %32, label %380
32:
  br i1 %16, label %33, label %38
33:
  %34 = load ptr, ptr %18, align 8
  %35 = getelementptr inbounds nuw %struct.Entry, ptr %.0224, i32 0, i32 6
  %36 = load ptr, ptr %35, align 8
  %37 = icmp eq ptr %34, %36
  br i1 %37, label %380, label %38
38:
  %39 = load ptr, ptr %18, align 8
  %40 = call ptr @enzyme.heirs.enter(ptr noundef %0, ptr noundef %39)
  %41 = load ptr, ptr %3, align 8
  %42 = call ptr @enzyme.heirs.find(ptr noundef %0, ptr noundef %41)
  %43 = getelementptr inbounds nuw %struct.Entry, ptr %40, i32 0, i32 10
  %44 = load i32, ptr %43, align 8
  %45 = icmp ne i32 %44, 0
  br i1 %45, label %380, label %46
46:
  %47 = load i64, ptr %1, align 8
  %48 = icmp ne i64 %47, 0
  br i1 %48, label %49, label %64
49:
  br i1 %16, label %50, label %55
50:
  %51 = getelementptr inbounds nuw %struct.Entry, ptr %.0224, i32 0, i32 4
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
  %67 = getelementptr inbounds nuw %struct.Entry, ptr %40, i32 0, i32 11
  %68 = load i32, ptr %67, align 4
  %69 = icmp ne i32 %68, 0
  br i1 %69, label %70, label %82
70:
  %71 = getelementptr inbounds nuw %struct.Entry, ptr %40, i32 0, i32 17
  %72 = load i64, ptr %71, align 8
  %73 = getelementptr inbounds ptr, ptr %18, i64 2
  %74 = load ptr, ptr %73, align 8
  %75 = load ptr, ptr %18, align 8
  %76 = ptrtoint ptr %74 to i64
  %77 = ptrtoint ptr %75 to i64
  %78 = sub i64 %76, %77
  %79 = icmp eq i64 %72, %78
  %80 = zext i1 %79 to i32
  %81 = and i32 %66, %80
  br label %82
82:
  %.0220 = phi i32 [ %81, %70 ], [ %66, %64 ]
  %83 = icmp ne i32 %.0220, 0
  br i1 %83, label %84, label %219
84:
  %85 = load i32, ptr %67, align 4
  %86 = icmp ne i32 %85, 0
  br i1 %86, label %105, label %87
87:
  %88 = getelementptr inbounds nuw %struct.Link, ptr %1, i32 0, i32 1
  %89 = load i64, ptr %88, align 8
  %90 = icmp ne i64 %89, 0
  br i1 %90, label %91, label %219
91:
  %92 = getelementptr inbounds nuw %struct.Entry, ptr %40, i32 0, i32 19
  %93 = load ptr, ptr %92, align 8
  %94 = getelementptr inbounds ptr, ptr %18, i64 2
  %95 = load ptr, ptr %94, align 8
  %96 = icmp eq ptr %93, %95
  br i1 %96, label %105, label %97
97:
  %98 = load ptr, ptr %3, align 8
  %99 = load ptr, ptr %18, align 8
  %100 = icmp eq ptr %98, %99
  br i1 %100, label %101, label %219
101:
  %102 = getelementptr inbounds ptr, ptr %3, i64 2
  %103 = load ptr, ptr %102, align 8
  %104 = icmp eq ptr %103, %95
  br i1 %104, label %105, label %219
105:
  %106 = getelementptr inbounds ptr, ptr %18, i64 1
  %107 = load ptr, ptr %106, align 8
  %108 = getelementptr inbounds ptr, ptr %18, i64 2
  %109 = load ptr, ptr %108, align 8
  %110 = ptrtoint ptr %109 to i64
  %111 = ptrtoint ptr %107 to i64
  %112 = sub i64 %110, %111
  %113 = getelementptr inbounds nuw %struct.Link, ptr %1, i32 0, i32 4
  %114 = load i64, ptr %113, align 8
  %115 = icmp ne i64 %114, 0
  %. = select i1 %115, i64 %114, i64 %112
  br label %116
116:
  %.0221 = phi i64 [ 0, %105 ], [ %154, %153 ]
  %117 = icmp ult i64 %.0221, %112
  br i1 %117, label %118, label %155
118:
  %119 = getelementptr inbounds nuw %struct.Link, ptr %1, i32 0, i32 6
  br label %120
120:
  %.0222 = phi ptr [ %119, %118 ], [ %152, %151 ]
  %121 = getelementptr inbounds nuw %struct.Link, ptr %1, i32 0, i32 5
  %122 = load i64, ptr %121, align 8
  %123 = getelementptr inbounds nuw %struct.Run, ptr %119, i64 %122
  %124 = icmp ult ptr %.0222, %123
  br i1 %124, label %125, label %153
125:
  %126 = load i64, ptr %.0222, align 8
  %127 = add i64 %.0221, %126
  %128 = icmp ult i64 %127, %112
  br i1 %128, label %129, label %134
129:
  %130 = getelementptr inbounds nuw %struct.Run, ptr %.0222, i32 0, i32 1
  %131 = load i64, ptr %130, align 8
  %132 = sub i64 %112, %127
  %133 = icmp ult i64 %131, %132
  %.232 = select i1 %133, i64 %131, i64 %132
  br label %134
134:
  %135 = phi i64 [ %.232, %129 ], [ 0, %125 ]
  br label %136
136:
  %.0223 = phi i64 [ %135, %134 ], [ 0, %150 ]
  %137 = icmp ne i64 %.0223, 0
  br i1 %137, label %138, label %151
138:
  %139 = getelementptr inbounds nuw %struct.Run, ptr %.0222, i32 0, i32 3
  %140 = load ptr, ptr %139, align 8
  %141 = icmp ne ptr %140, null
  br i1 %141, label %142, label %145
142:
  %143 = getelementptr inbounds nuw i8, ptr %107, i64 %127
  %144 = call ptr @enzyme.heirs.find(ptr noundef %0, ptr noundef %143)
  br label %145
145:
  %146 = phi ptr [ %144, %142 ], [ null, %138 ]
  %147 = icmp ne ptr %146, null
  br i1 %147, label %148, label %150
148:
  %149 = getelementptr inbounds nuw %struct.Entry, ptr %146, i32 0, i32 8
  store i32 1, ptr %149, align 8
  br label %150
150:
  br label %136
151:
  %152 = getelementptr inbounds nuw %struct.Run, ptr %.0222, i32 1
  br label %120
153:
  %154 = add i64 %.0221, %.
  br label %116
155:
  %156 = load i64, ptr %113, align 8
  %157 = icmp ne i64 %156, 0
  %.233 = select i1 %157, i64 %156, i64 %112
  br label %158
158:
  %.0225 = phi i64 [ 0, %155 ], [ %218, %217 ]
  %159 = icmp ult i64 %.0225, %112
  br i1 %159, label %160, label %219
160:
  %161 = getelementptr inbounds nuw %struct.Link, ptr %1, i32 0, i32 6
  br label %162
162:
  %.0226 = phi ptr [ %161, %160 ], [ %216, %215 ]
  %163 = getelementptr inbounds nuw %struct.Link, ptr %1, i32 0, i32 5
  %164 = load i64, ptr %163, align 8
  %165 = getelementptr inbounds nuw %struct.Run, ptr %161, i64 %164
  %166 = icmp ult ptr %.0226, %165
  br i1 %166, label %167, label %217
167:
  %168 = load i64, ptr %.0226, align 8
  %169 = add i64 %.0225, %168
  %170 = icmp ult i64 %169, %112
  br i1 %170, label %171, label %176
171:
  %172 = getelementptr inbounds nuw %struct.Run, ptr %.0226, i32 0, i32 1
  %173 = load i64, ptr %172, align 8
  %174 = sub i64 %112, %169
  %175 = icmp ult i64 %173, %174
  %.234 = select i1 %175, i64 %173, i64 %174
  br label %176
176:
  %177 = phi i64 [ %.234, %171 ], [ 0, %167 ]
  br label %178
178:
  %.0227 = phi i64 [ %177, %176 ], [ 0, %184 ]
  %179 = icmp ne i64 %.0227, 0
  br i1 %179, label %180, label %215
180:
  %181 = getelementptr inbounds nuw %struct.Run, ptr %.0226, i32 0, i32 2
  %182 = load i64, ptr %181, align 8
  %183 = icmp ne i64 %182, 0
  %..0227 = select i1 %183, i64 %182, i64 %.0227
  br label %184
184:
  %.0228 = phi i64 [ %169, %180 ], [ %185, %214 ]
  %185 = add i64 %.0228, %..0227
  %186 = add i64 %169, %.0227
  %187 = icmp ule i64 %185, %186
  br i1 %187, label %188, label %178
188:
  %189 = getelementptr inbounds nuw %struct.Run, ptr %.0226, i32 0, i32 3
  %190 = load ptr, ptr %189, align 8
  %191 = icmp ne ptr %190, null
  br i1 %191, label %214, label %192
192:
  %193 = load i64, ptr %181, align 8
  %194 = icmp ne i64 %193, 0
  br i1 %194, label %195, label %.critedge236
195:
  %196 = getelementptr inbounds nuw i8, ptr %107, i64 %.0228
  store i64 0, ptr %6, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %6, ptr align 1 %196, i64 %..0227, i1 false)
  %.0.188 = load i64, ptr %6, align 8
  %197 = icmp ne i64 %.0.188, 0
  br i1 %197, label %198, label %.critedge
198:
  %199 = icmp eq i64 %..0227, 8
  %200 = select i1 %199, i32 52, i32 23
  %201 = zext i32 %200 to i64
  %202 = lshr i64 %.0.188, %201
  %203 = icmp ne i64 %202, 0
  %204 = xor i1 %203, true
  br i1 %204, label %214, label %.critedge
.critedge:
  store i64 0, ptr %7, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %7, ptr align 1 %196, i64 %..0227, i1 false)
  %.0.183 = load i64, ptr %7, align 8
  %205 = icmp ne i64 %.0.183, 0
  br i1 %205, label %206, label %.critedge236
206:
  %207 = icmp eq i64 %..0227, 8
  %208 = select i1 %207, i32 52, i32 23
  %209 = zext i32 %208 to i64
  %210 = lshr i64 %.0.183, %209
  %211 = icmp ne i64 %210, 0
  %212 = xor i1 %211, true
  br i1 %212, label %214, label %.critedge236
.critedge236:
  %213 = getelementptr inbounds nuw i8, ptr %107, i64 %.0228
  call void @llvm.memset.p0.i64(ptr align 1 %213, i8 0, i64 %..0227, i1 false)
  br label %214
214:
  br label %184
215:
  %216 = getelementptr inbounds nuw %struct.Run, ptr %.0226, i32 1
  br label %162
217:
  %218 = add i64 %.0225, %.233
  br label %158
219:
  %220 = icmp ne ptr %42, null
  br i1 %220, label %221, label %225
221:
  %222 = getelementptr inbounds nuw %struct.Entry, ptr %42, i32 0, i32 10
  %223 = load i32, ptr %222, align 8
  %224 = icmp ne i32 %223, 0
  br label %225
225:
  %226 = phi i1 [ false, %219 ], [ %224, %221 ]
  %227 = zext i1 %226 to i32
  %228 = load i32, ptr %67, align 4
  %229 = icmp ne i32 %228, 0
  br i1 %229, label %237, label %230
230:
  %.not = xor i1 %226, true
  %.not237 = xor i1 %16, true
  %brmerge = or i1 %.not, %.not237
  br i1 %brmerge, label %380, label %231
231:
  %232 = getelementptr inbounds nuw %struct.Entry, ptr %.0224, i32 0, i32 6
  %233 = load ptr, ptr %232, align 8
  %234 = icmp ne ptr %233, null
  br i1 %234, label %380, label %235
235:
  %236 = call i64 @write(i32 noundef 2, ptr noundef @.str.1, i64 noundef 133)
  call void @abort()
  unreachable
237:
  br i1 %83, label %238, label %245
238:
  %239 = getelementptr inbounds ptr, ptr %18, i64 1
  %240 = load ptr, ptr %239, align 8
  %241 = load ptr, ptr %18, align 8
  %242 = ptrtoint ptr %240 to i64
  %243 = ptrtoint ptr %241 to i64
  %244 = sub i64 %242, %243
  br label %252
245:
  %246 = getelementptr inbounds nuw %struct.Entry, ptr %40, i32 0, i32 17
  %247 = load i64, ptr %246, align 8
  %248 = icmp ne i64 %247, 0
  br i1 %248, label %252, label %249
249:
  %250 = load ptr, ptr %40, align 8
  %251 = call i64 @malloc_usable_size(ptr noundef %250)
  br label %252
252:
  %253 = phi i64 [ %244, %238 ], [ %251, %249 ], [ %247, %245 ]
  br i1 %226, label %254, label %258
254:
  %255 = getelementptr inbounds nuw %struct.Entry, ptr %42, i32 0, i32 11
  %256 = load i32, ptr %255, align 4
  %257 = icmp ne i32 %256, 0
  br i1 %257, label %258, label %272
258:
  %259 = icmp eq ptr %2, %3
  %or.cond = and i1 %16, %259
  br i1 %or.cond, label %260, label %380
260:
  %261 = load ptr, ptr %3, align 8
  %262 = icmp ne ptr %261, null
  br i1 %262, label %263, label %380
263:
  br i1 %220, label %264, label %268
264:
  %265 = getelementptr inbounds nuw %struct.Entry, ptr %42, i32 0, i32 11
  %266 = load i32, ptr %265, align 4
  %267 = icmp ne i32 %266, 0
  br i1 %267, label %380, label %268
268:
  %269 = load ptr, ptr %18, align 8
  %270 = call i32 @enzyme.heirs.has_seeds(ptr noundef %1, ptr noundef %269, i64 noundef %253)
  %271 = getelementptr inbounds nuw %struct.Entry, ptr %.0224, i32 0, i32 9
  store i32 %270, ptr %271, align 4
  br label %380
272:
  %273 = getelementptr inbounds nuw %struct.Entry, ptr %40, i32 0, i32 21
  %274 = load ptr, ptr %273, align 8
  %275 = load ptr, ptr %3, align 8
  %276 = icmp eq ptr %274, %275
  br i1 %276, label %380, label %277
277:
  %278 = getelementptr inbounds nuw %struct.Entry, ptr %42, i32 0, i32 17
  %279 = load i64, ptr %278, align 8
  %280 = icmp ugt i64 %279, %253
  br i1 %280, label %287, label %281
281:
  %282 = getelementptr inbounds nuw %struct.Entry, ptr %42, i32 0, i32 15
  %283 = load i64, ptr %282, align 8
  %284 = getelementptr inbounds nuw %struct.Entry, ptr %40, i32 0, i32 15
  %285 = load i64, ptr %284, align 8
  %286 = icmp ugt i64 %283, %285
  br label %287
287:
  %288 = phi i1 [ true, %277 ], [ %286, %281 ]
  %289 = zext i1 %288 to i32
  %290 = getelementptr inbounds nuw %struct.Entry, ptr %40, i32 0, i32 14
  %291 = load i64, ptr %290, align 8
  %292 = and i64 %291, 1
  %293 = icmp ne i64 %292, 0
  %.not238 = xor i1 %288, true
  %brmerge239 = select i1 %293, i1 true, i1 %.not238
  %294 = icmp ult i64 %253, 8
  %or.cond240 = select i1 %brmerge239, i1 true, i1 %294
  br i1 %or.cond240, label %314, label %295
295:
  %296 = load i64, ptr %278, align 8
  %297 = sub i64 %253, 8
  %298 = icmp ule i64 %296, %297
  br i1 %298, label %314, label %299
299:
  %300 = load ptr, ptr %40, align 8
  %301 = udiv i64 %253, 8
  %302 = sub i64 %301, 1
  %303 = getelementptr inbounds nuw i64, ptr %300, i64 %302
  %304 = load i64, ptr %303, align 8
  %305 = icmp ne i64 %304, 0
  br i1 %305, label %306, label %314
306:
  %307 = icmp ugt i64 %253, 32
  %308 = sub i64 %253, 24
  %309 = select i1 %307, i64 %308, i64 8
  %310 = call i32 @enzyme.heirs.has_seeds(ptr noundef %1, ptr noundef %300, i64 noundef %309)
  %311 = icmp ne i32 %310, 0
  br i1 %311, label %312, label %314
312:
  %313 = call i64 @write(i32 noundef 2, ptr noundef @.str.4, i64 noundef 92)
  call void @abort()
  unreachable
314:
  %.0 = phi i32 [ 0, %295 ], [ 0, %287 ], [ 0, %299 ], [ 1, %306 ]
  %315 = icmp ne i32 %.0, 0
  br i1 %315, label %380, label %316
316:
  %317 = load ptr, ptr %273, align 8
  %318 = icmp ne ptr %317, null
  br i1 %318, label %323, label %319
319:
  %320 = getelementptr inbounds nuw %struct.Entry, ptr %42, i32 0, i32 12
  %321 = load i32, ptr %320, align 8
  %322 = icmp ne i32 %321, 0
  br i1 %322, label %323, label %341
323:
  %324 = load ptr, ptr %273, align 8
  %325 = icmp ne ptr %324, null
  br i1 %325, label %328, label %326
326:
  %327 = load ptr, ptr %18, align 8
  br label %328
328:
  %329 = phi ptr [ %327, %326 ], [ %324, %323 ]
  %330 = load ptr, ptr %273, align 8
  %331 = icmp ne ptr %330, null
  br i1 %331, label %332, label %335
332:
  %333 = getelementptr inbounds nuw %struct.Entry, ptr %40, i32 0, i32 18
  %334 = load i64, ptr %333, align 8
  br label %335
335:
  %336 = phi i64 [ %334, %332 ], [ %253, %328 ]
  %337 = call i32 @enzyme.heirs.has_seeds(ptr noundef %1, ptr noundef %329, i64 noundef %336)
  %338 = icmp ne i32 %337, 0
  br i1 %338, label %339, label %380
339:
  %340 = call i64 @write(i32 noundef 2, ptr noundef @.str.2, i64 noundef 107)
  call void @abort()
  unreachable
341:
  %342 = load i64, ptr %278, align 8
  %343 = icmp ult i64 %253, %342
  %.241 = select i1 %343, i64 %253, i64 %342
  %344 = load ptr, ptr %3, align 8
  store ptr %344, ptr %273, align 8
  %345 = getelementptr inbounds nuw %struct.Entry, ptr %40, i32 0, i32 22
  store ptr %1, ptr %345, align 8
  %346 = getelementptr inbounds nuw %struct.Entry, ptr %40, i32 0, i32 18
  store i64 %.241, ptr %346, align 8
  store i32 1, ptr %320, align 8
  %347 = icmp ne i32 %4, 0
  br i1 %347, label %374, label %348
348:
  %349 = getelementptr inbounds nuw %struct.Entry, ptr %40, i32 0, i32 16
  %350 = load i64, ptr %349, align 8
  %351 = icmp ne i64 %350, 0
  br i1 %351, label %352, label %374
352:
  %.0231 = phi i32 [ %370, %359 ], [ 0, %348 ]
  %.0229 = phi i64 [ %369, %359 ], [ 1, %348 ]
  %353 = getelementptr inbounds nuw %struct.Descriptor, ptr %3, i32 0, i32 3
  %354 = load i8, ptr %353, align 4
  %355 = zext i8 %354 to i32
  %356 = mul nsw i32 2, %355
  %357 = sub nsw i32 %356, 1
  %358 = icmp slt i32 %.0231, %357
  br i1 %358, label %359, label %371
359:
  %360 = mul i64 %.0229, 1099511628211
  %361 = getelementptr inbounds nuw %struct.Descriptor, ptr %3, i32 0, i32 4
  %362 = sdiv i32 %.0231, 2
  %363 = sext i32 %362 to i64
  %364 = getelementptr inbounds [0 x [3 x i64]], ptr %361, i64 0, i64 %363
  %365 = srem i32 %.0231, 2
  %366 = sext i32 %365 to i64
  %367 = getelementptr inbounds [3 x i64], ptr %364, i64 0, i64 %366
  %368 = load i64, ptr %367, align 8
  %369 = add i64 %360, %368
  %370 = add nsw i32 %.0231, 1
  br label %352
371:
  %372 = or i64 %.0229, -9223372036854775808
  %373 = icmp ne i64 %350, %372
  br label %374
374:
  %375 = phi i1 [ true, %341 ], [ false, %348 ], [ %373, %371 ]
  %376 = zext i1 %375 to i32
  %377 = getelementptr inbounds nuw %struct.Entry, ptr %40, i32 0, i32 13
  store i32 %376, ptr %377, align 4
  %378 = load ptr, ptr %3, align 8
  %379 = load ptr, ptr %18, align 8
  call void @enzyme.heirs.move_floats(ptr noundef %40, ptr noundef %378, ptr noundef %379)
  br label %380
380:
  %.0230 = phi ptr [ null, %38 ], [ null, %15 ], [ null, %231 ], [ null, %258 ], [ null, %272 ], [ %40, %374 ], [ null, %33 ], [ null, %25 ], [ null, %230 ], [ null, %268 ], [ null, %264 ], [ null, %260 ], [ null, %314 ], [ null, %335 ]
  ret ptr %.0230
}
define linkonce_odr void @enzyme.heirs.bequeath(ptr noundef %0) {
  %2 = load ptr, ptr %0, align 8
  br label %3
3:
  %.0116 = phi i64 [ 0, %1 ], [ %.1117, %26 ]
  %.0114 = phi ptr [ %2, %1 ], [ %28, %26 ]
  %4 = icmp ne ptr %.0114, null
  br i1 %4, label %5, label %29
5:
  %6 = load ptr, ptr %.0114, align 8
  %7 = getelementptr inbounds nuw %struct.Entry, ptr %.0114, i32 0, i32 4
  %8 = load ptr, ptr %7, align 8
  %9 = icmp ne ptr %8, null
  br i1 %9, label %10, label %14
10:
  %11 = getelementptr inbounds nuw %struct.Link, ptr %8, i32 0, i32 3
  %12 = load i64, ptr %11, align 8
  %13 = icmp ugt i64 %12, %.0116
  %spec.select = select i1 %13, i64 %12, i64 %.0116
  br label %14
14:
  %.1117 = phi i64 [ %.0116, %5 ], [ %spec.select, %10 ]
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
  %27 = getelementptr inbounds nuw %struct.Entry, ptr %.0114, i32 0, i32 1
  %28 = load ptr, ptr %27, align 8
  br label %3
29:
  %30 = load ptr, ptr %0, align 8
  br label %31
31:
  %.0112 = phi ptr [ %30, %29 ], [ %68, %66 ]
  %32 = icmp ne ptr %.0112, null
  br i1 %32, label %33, label %69
33:
  %34 = getelementptr inbounds nuw %struct.Entry, ptr %.0112, i32 0, i32 14
  %35 = load i64, ptr %34, align 8
  %36 = and i64 %35, 2
  %37 = icmp ne i64 %36, 0
  br i1 %37, label %38, label %52
38:
  %39 = getelementptr inbounds nuw %struct.Entry, ptr %.0112, i32 0, i32 11
  %40 = load i32, ptr %39, align 4
  %41 = icmp ne i32 %40, 0
  br i1 %41, label %42, label %52
42:
  %43 = getelementptr inbounds nuw %struct.Entry, ptr %.0112, i32 0, i32 17
  %44 = load i64, ptr %43, align 8
  %45 = icmp ne i64 %44, 0
  br i1 %45, label %49, label %46
46:
  %47 = load ptr, ptr %.0112, align 8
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
  %.0111 = phi i64 [ %53, %52 ], [ %65, %64 ]
  %55 = icmp ne i64 %.0111, 0
  br i1 %55, label %56, label %66
56:
  %57 = load ptr, ptr %.0112, align 8
  %58 = getelementptr inbounds nuw i8, ptr %57, i64 %.0111
  %59 = getelementptr inbounds i8, ptr %58, i64 -8
  %60 = call ptr @enzyme.heirs.find(ptr noundef %0, ptr noundef %59)
  %61 = icmp ne ptr %60, null
  br i1 %61, label %62, label %64
62:
  %63 = getelementptr inbounds nuw %struct.Entry, ptr %60, i32 0, i32 8
  store i32 1, ptr %63, align 8
  br label %64
64:
  %65 = sub i64 %.0111, 8
  br label %54
66:
  %67 = getelementptr inbounds nuw %struct.Entry, ptr %.0112, i32 0, i32 1
  %68 = load ptr, ptr %67, align 8
  br label %31
69:
  %.2118 = phi i64 [ %163, %162 ], [ %.0116, %31 ]
  %.0115 = phi i32 [ %.1, %162 ], [ 0, %31 ]
  %70 = icmp ne i64 %.2118, 0
  br i1 %70, label %71, label %164
71:
  %72 = load ptr, ptr %0, align 8
  br label %73
73:
  %.1 = phi i32 [ %.0115, %71 ], [ %.2, %159 ]
  %.0 = phi ptr [ %72, %71 ], [ %161, %159 ]
  %74 = icmp ne ptr %.0, null
  br i1 %74, label %75, label %162
75:
  %76 = getelementptr inbounds nuw %struct.Entry, ptr %.0, i32 0, i32 4
  %77 = load ptr, ptr %76, align 8
  %78 = icmp ne ptr %77, null
  br i1 %78, label %79, label %159
79:
  %80 = getelementptr inbounds nuw %struct.Link, ptr %77, i32 0, i32 3
  %81 = load i64, ptr %80, align 8
  %82 = icmp eq i64 %81, %.2118
  br i1 %82, label %83, label %159
83:
  %84 = getelementptr inbounds nuw %struct.Entry, ptr %.0, i32 0, i32 8
  %85 = load i32, ptr %84, align 8
  %86 = icmp ne i32 %85, 0
  br i1 %86, label %159, label %87
87:
  %88 = load ptr, ptr %.0, align 8
  %89 = call ptr @enzyme.heirs.follow(ptr noundef %0, ptr noundef %77, ptr noundef %88, ptr noundef %88, i32 noundef 0)
  br label %90
90:
  %.0119 = phi ptr [ %89, %87 ], [ %.1120, %105 ]
  %91 = icmp ne ptr %.0119, null
  br i1 %91, label %92, label %155
92:
  %93 = getelementptr inbounds nuw %struct.Entry, ptr %.0119, i32 0, i32 3
  %94 = load ptr, ptr %93, align 8
  %95 = getelementptr inbounds nuw %struct.Entry, ptr %.0119, i32 0, i32 22
  %96 = load ptr, ptr %95, align 8
  %97 = getelementptr inbounds nuw %struct.Link, ptr %96, i32 0, i32 4
  %98 = load i64, ptr %97, align 8
  %99 = icmp ne i64 %98, 0
  br i1 %99, label %103, label %100
100:
  %101 = getelementptr inbounds nuw %struct.Entry, ptr %.0119, i32 0, i32 18
  %102 = load i64, ptr %101, align 8
  br label %103
103:
  %104 = phi i64 [ %102, %100 ], [ %98, %92 ]
  br label %105
105:
  %.0122 = phi i64 [ 0, %103 ], [ %154, %153 ]
  %.1120 = phi ptr [ %94, %103 ], [ %.2121, %153 ]
  %106 = getelementptr inbounds nuw %struct.Entry, ptr %.0119, i32 0, i32 18
  %107 = load i64, ptr %106, align 8
  %108 = icmp ult i64 %.0122, %107
  br i1 %108, label %109, label %90
109:
  %110 = load ptr, ptr %95, align 8
  %111 = getelementptr inbounds nuw %struct.Link, ptr %110, i32 0, i32 6
  br label %112
112:
  %.0123 = phi ptr [ %111, %109 ], [ %152, %151 ]
  %.2121 = phi ptr [ %.1120, %109 ], [ %.3, %151 ]
  %113 = load ptr, ptr %95, align 8
  %114 = getelementptr inbounds nuw %struct.Link, ptr %113, i32 0, i32 6
  %115 = getelementptr inbounds nuw %struct.Link, ptr %113, i32 0, i32 5
  %116 = load i64, ptr %115, align 8
  %117 = getelementptr inbounds nuw %struct.Run, ptr %114, i64 %116
  %118 = icmp ult ptr %.0123, %117
  br i1 %118, label %119, label %153
119:
  %120 = load i64, ptr %.0123, align 8
  %121 = add i64 %.0122, %120
  %122 = load i64, ptr %106, align 8
  %123 = icmp ult i64 %121, %122
  br i1 %123, label %124, label %129
124:
  %125 = getelementptr inbounds nuw %struct.Run, ptr %.0123, i32 0, i32 1
  %126 = load i64, ptr %125, align 8
  %127 = sub i64 %122, %121
  %128 = icmp ult i64 %126, %127
  %. = select i1 %128, i64 %126, i64 %127
  br label %129
129:
  %130 = phi i64 [ %., %124 ], [ 0, %119 ]
  br label %131
131:
  %.0124 = phi i64 [ %130, %129 ], [ 0, %150 ]
  %.3 = phi ptr [ %.2121, %129 ], [ %.4, %150 ]
  %132 = icmp ne i64 %.0124, 0
  br i1 %132, label %133, label %151
133:
  %134 = getelementptr inbounds nuw %struct.Run, ptr %.0123, i32 0, i32 3
  %135 = load ptr, ptr %134, align 8
  %136 = icmp eq ptr %135, null
  %137 = icmp ult i64 %.0124, 8
  %or.cond = or i1 %136, %137
  br i1 %or.cond, label %150, label %138
138:
  %139 = load ptr, ptr %.0119, align 8
  %140 = getelementptr inbounds nuw i8, ptr %139, i64 %121
  %141 = getelementptr inbounds nuw %struct.Entry, ptr %.0119, i32 0, i32 21
  %142 = load ptr, ptr %141, align 8
  %143 = getelementptr inbounds nuw i8, ptr %142, i64 %121
  %144 = getelementptr inbounds nuw %struct.Entry, ptr %.0119, i32 0, i32 13
  %145 = load i32, ptr %144, align 4
  %146 = call ptr @enzyme.heirs.follow(ptr noundef %0, ptr noundef %135, ptr noundef %140, ptr noundef %143, i32 noundef %145)
  %147 = icmp ne ptr %146, null
  br i1 %147, label %148, label %150
148:
  %149 = getelementptr inbounds nuw %struct.Entry, ptr %146, i32 0, i32 3
  store ptr %.3, ptr %149, align 8
  br label %150
150:
  %.4 = phi ptr [ %.3, %133 ], [ %146, %148 ], [ %.3, %138 ]
  br label %131
151:
  %152 = getelementptr inbounds nuw %struct.Run, ptr %.0123, i32 1
  br label %112
153:
  %154 = add i64 %.0122, %104
  br label %105
155:
  %156 = getelementptr inbounds nuw %struct.Entry, ptr %.0, i32 0, i32 9
  %157 = load i32, ptr %156, align 4
  %158 = or i32 %.1, %157
  br label %159
159:
  %.2 = phi i32 [ %.1, %83 ], [ %158, %155 ], [ %.1, %79 ], [ %.1, %75 ]
  %160 = getelementptr inbounds nuw %struct.Entry, ptr %.0, i32 0, i32 1
  %161 = load ptr, ptr %160, align 8
  br label %73
162:
  %163 = add i64 %.2118, -1
  br label %69
164:
  %165 = icmp ne i32 %.0115, 0
  br i1 %165, label %166, label %228
166:
  %167 = load ptr, ptr %0, align 8
  br label %168
168:
  %.0110 = phi ptr [ %167, %166 ], [ %188, %186 ]
  %169 = icmp ne ptr %.0110, null
  br i1 %169, label %170, label %189
170:
  %171 = getelementptr inbounds nuw %struct.Entry, ptr %.0110, i32 0, i32 4
  %172 = load ptr, ptr %171, align 8
  %173 = icmp ne ptr %172, null
  br i1 %173, label %174, label %186
174:
  %175 = getelementptr inbounds nuw %struct.Entry, ptr %.0110, i32 0, i32 8
  %176 = load i32, ptr %175, align 8
  %177 = icmp ne i32 %176, 0
  br i1 %177, label %186, label %178
178:
  %179 = getelementptr inbounds nuw %struct.Entry, ptr %.0110, i32 0, i32 5
  %180 = load ptr, ptr %179, align 8
  %181 = icmp ne ptr %180, null
  br i1 %181, label %182, label %186
182:
  %183 = load ptr, ptr %.0110, align 8
  %184 = call ptr @enzyme.heirs.enter(ptr noundef %0, ptr noundef %180)
  %185 = getelementptr inbounds nuw %struct.Entry, ptr %184, i32 0, i32 20
  store ptr %183, ptr %185, align 8
  br label %186
186:
  %187 = getelementptr inbounds nuw %struct.Entry, ptr %.0110, i32 0, i32 1
  %188 = load ptr, ptr %187, align 8
  br label %168
189:
  %190 = load ptr, ptr %0, align 8
  br label %191
191:
  %.0113 = phi ptr [ %190, %189 ], [ %227, %225 ]
  %192 = icmp ne ptr %.0113, null
  br i1 %192, label %193, label %228
193:
  %194 = getelementptr inbounds nuw %struct.Entry, ptr %.0113, i32 0, i32 9
  %195 = load i32, ptr %194, align 4
  %196 = icmp ne i32 %195, 0
  br i1 %196, label %197, label %201
197:
  %198 = load ptr, ptr %.0113, align 8
  %199 = load ptr, ptr %198, align 8
  %200 = call ptr @enzyme.heirs.find(ptr noundef %0, ptr noundef %199)
  br label %201
201:
  %202 = phi ptr [ %200, %197 ], [ null, %193 ]
  %203 = icmp ne ptr %202, null
  br i1 %203, label %204, label %213
204:
  %205 = getelementptr inbounds nuw %struct.Entry, ptr %202, i32 0, i32 20
  %206 = load ptr, ptr %205, align 8
  %207 = icmp ne ptr %206, null
  br i1 %207, label %208, label %213
208:
  %209 = load ptr, ptr %.0113, align 8
  %210 = ptrtoint ptr %206 to i64
  %211 = ptrtoint ptr %209 to i64
  %212 = sub i64 %210, %211
  br label %213
213:
  %214 = phi i64 [ %212, %208 ], [ 0, %204 ], [ 0, %201 ]
  %215 = icmp ne i64 %214, 0
  br i1 %215, label %216, label %225
216:
  %217 = getelementptr inbounds nuw %struct.Entry, ptr %.0113, i32 0, i32 7
  %218 = load i64, ptr %217, align 8
  %219 = icmp ne i64 %218, 0
  br i1 %219, label %220, label %223
220:
  %221 = srem i64 %214, %218
  %222 = icmp ne i64 %221, 0
  br i1 %222, label %223, label %225
223:
  %224 = call i64 @write(i32 noundef 2, ptr noundef @.str.5, i64 noundef 129)
  call void @abort()
  unreachable
225:
  %226 = getelementptr inbounds nuw %struct.Entry, ptr %.0113, i32 0, i32 1
  %227 = load ptr, ptr %226, align 8
  br label %191
228:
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
