; Made from heirs.c, which says how.
%struct.anon = type { i32, i64, %struct.Log }
%struct.Log = type { ptr, ptr, i64, i64, ptr }
%struct.Entry = type { ptr, ptr, ptr, ptr, [3 x ptr], ptr, i64, i32, i32, i32, i32, i32, i32, i64, i64, ptr, ptr, ptr, ptr, %struct.Disposal, ptr }
%struct.Disposal = type { ptr, [2 x i64] }
%struct.Descriptor = type { ptr, i64, i32, i8, [0 x [3 x i64]] }
%struct.Link = type { i64, i64, i64, i64, [0 x %struct.Run] }
%struct.Run = type { i64, i64, ptr }
%struct.Step = type { ptr, ptr, ptr, %struct.Log }
@.str = private unnamed_addr constant [134 x i8] c"enzyme-rules: a shadow has a block where its argument has none, so its seeds would be lost; give the output its size before the call\0A\00", align 1
@.str.1 = private unnamed_addr constant [108 x i8] c"enzyme-rules: the seeds of a block that the function frees fit several new ones; write the output in place\0A\00", align 1
@enzyme.heirs.steps = linkonce_odr global %struct.anon zeroinitializer, align 8
@.str.2 = private unnamed_addr constant [46 x i8] c"enzyme-rules: a derivative ran out of memory\0A\00", align 1
@.str.3 = private unnamed_addr constant [130 x i8] c"enzyme-rules: the function frees a block with seeds, and moves another of the caller's into its place; write the output in place\0A\00", align 1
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
  %22 = call i64 @write(i32 noundef 2, ptr noundef @.str.2, i64 noundef 45)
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
  %51 = call ptr @calloc(i64 noundef 1, i64 noundef 176)
  %52 = icmp ne ptr %51, null
  br i1 %52, label %55, label %53
53:
  %54 = call i64 @write(i32 noundef 2, ptr noundef @.str.2, i64 noundef 45)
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
  %7 = getelementptr inbounds nuw %struct.Entry, ptr %4, i32 0, i32 9
  store i32 %6, ptr %7, align 8
  %8 = getelementptr inbounds nuw %struct.Entry, ptr %4, i32 0, i32 13
  store i64 %2, ptr %8, align 8
  ret void
}
define linkonce_odr void @enzyme.heirs.dead(ptr noundef %0, ptr noundef %1, i64 noundef %2, i64 noundef %3, ptr noundef %4, i64 noundef %5, i64 noundef %6) {
  %8 = call ptr @enzyme.heirs.enter(ptr noundef %0, ptr noundef %1)
  %9 = icmp ne ptr %1, null
  %10 = zext i1 %9 to i32
  %11 = getelementptr inbounds nuw %struct.Entry, ptr %8, i32 0, i32 10
  store i32 %10, ptr %11, align 4
  %12 = icmp ne i64 %3, 0
  %13 = zext i1 %12 to i32
  %14 = getelementptr inbounds nuw %struct.Entry, ptr %8, i32 0, i32 12
  store i32 %13, ptr %14, align 4
  %15 = getelementptr inbounds nuw %struct.Entry, ptr %8, i32 0, i32 19
  store ptr %4, ptr %15, align 8
  %16 = getelementptr inbounds nuw %struct.Disposal, ptr %15, i32 0, i32 1
  store i64 %5, ptr %16, align 8
  %17 = getelementptr inbounds [2 x i64], ptr %16, i64 0, i64 1
  store i64 %6, ptr %17, align 8
  %18 = icmp ne i64 %2, 0
  br i1 %18, label %19, label %21
19:
  %20 = getelementptr inbounds nuw %struct.Entry, ptr %8, i32 0, i32 13
  store i64 %2, ptr %20, align 8
  br label %21
21:
  ret void
}
define linkonce_odr void @enzyme.heirs.described(ptr noundef %0, ptr noundef %1, ptr noundef %2) {
  %4 = load ptr, ptr %2, align 8
  %5 = icmp ne ptr %4, null
  br i1 %5, label %6, label %33
6:
  %7 = getelementptr inbounds nuw %struct.Descriptor, ptr %2, i32 0, i32 2
  %8 = load i32, ptr %7, align 8
  switch i32 %8, label %33 [
    i32 20180515, label %9
    i32 20240719, label %9
  ]
9:
  %10 = call ptr @enzyme.heirs.enter(ptr noundef %0, ptr noundef %1)
  %11 = getelementptr inbounds nuw %struct.Entry, ptr %10, i32 0, i32 13
  %12 = load i64, ptr %11, align 8
  %13 = icmp ne i64 %12, 0
  br i1 %13, label %33, label %14
14:
  %15 = getelementptr inbounds nuw %struct.Descriptor, ptr %2, i32 0, i32 1
  %16 = load i64, ptr %15, align 8
  br label %17
17:
  %.017 = phi i64 [ %16, %14 ], [ %29, %22 ]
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
  %29 = mul i64 %.017, %.
  %30 = add nsw i32 %.0, 1
  br label %17
31:
  %32 = icmp ne i64 %.017, 0
  %.017. = select i1 %32, i64 %.017, i64 1
  store i64 %.017., ptr %11, align 8
  br label %33
33:
  ret void
}
define linkonce_odr void @enzyme.heirs.overwriting(ptr noundef %0, ptr noundef %1, ptr noundef %2, i64 noundef %3, i64 noundef %4, ptr noundef %5) {
  br label %7
7:
  %.023 = phi i64 [ %3, %6 ], [ %29, %28 ]
  %.022 = phi ptr [ %2, %6 ], [ %31, %28 ]
  %.021 = phi ptr [ %1, %6 ], [ %30, %28 ]
  %8 = icmp ne i64 %.023, 0
  br i1 %8, label %9, label %32
9:
  %10 = call ptr @enzyme.heirs.enter(ptr noundef %0, ptr noundef %.021)
  %11 = getelementptr inbounds nuw %struct.Entry, ptr %10, i32 0, i32 3
  %12 = load ptr, ptr %11, align 8
  %13 = icmp ne ptr %12, null
  br i1 %13, label %28, label %14
14:
  store ptr %5, ptr %11, align 8
  %15 = getelementptr inbounds nuw %struct.Entry, ptr %10, i32 0, i32 6
  store i64 %4, ptr %15, align 8
  %16 = load ptr, ptr %.022, align 8
  %17 = getelementptr inbounds nuw %struct.Entry, ptr %10, i32 0, i32 5
  store ptr %16, ptr %17, align 8
  br label %18
18:
  %.0 = phi i64 [ 0, %14 ], [ %27, %22 ]
  %19 = load i64, ptr %5, align 8
  %20 = mul i64 2, %19
  %21 = icmp ule i64 %.0, %20
  br i1 %21, label %22, label %28
22:
  %23 = getelementptr inbounds nuw ptr, ptr %.021, i64 %.0
  %24 = load ptr, ptr %23, align 8
  %25 = getelementptr inbounds nuw %struct.Entry, ptr %10, i32 0, i32 4
  %26 = getelementptr inbounds nuw [3 x ptr], ptr %25, i64 0, i64 %.0
  store ptr %24, ptr %26, align 8
  %27 = add i64 %.0, 1
  br label %18
28:
  %29 = add i64 %.023, -1
  %30 = getelementptr inbounds nuw i8, ptr %.021, i64 %4
  %31 = getelementptr inbounds nuw i8, ptr %.022, i64 %4
  br label %7
32:
  ret void
}
define linkonce_odr void @enzyme.heirs.move_floats(ptr noundef %0, ptr noundef %1, ptr noundef %2, i64 noundef %3) {
  %5 = getelementptr inbounds nuw %struct.Link, ptr %0, i32 0, i32 2
  %6 = load i64, ptr %5, align 8
  %7 = icmp ne i64 %6, 0
  %. = select i1 %7, i64 %6, i64 %3
  br label %8
8:
  %.032 = phi i64 [ 0, %4 ], [ %41, %40 ]
  %9 = icmp ult i64 %.032, %3
  br i1 %9, label %10, label %42
10:
  %11 = getelementptr inbounds nuw %struct.Link, ptr %0, i32 0, i32 4
  br label %12
12:
  %.033 = phi ptr [ %11, %10 ], [ %39, %38 ]
  %13 = getelementptr inbounds nuw %struct.Link, ptr %0, i32 0, i32 3
  %14 = load i64, ptr %13, align 8
  %15 = getelementptr inbounds nuw %struct.Run, ptr %11, i64 %14
  %16 = icmp ult ptr %.033, %15
  br i1 %16, label %17, label %40
17:
  %18 = load i64, ptr %.033, align 8
  %19 = add i64 %.032, %18
  %20 = icmp ult i64 %19, %3
  br i1 %20, label %21, label %26
21:
  %22 = getelementptr inbounds nuw %struct.Run, ptr %.033, i32 0, i32 1
  %23 = load i64, ptr %22, align 8
  %24 = sub i64 %3, %19
  %25 = icmp ult i64 %23, %24
  %.34 = select i1 %25, i64 %23, i64 %24
  br label %26
26:
  %27 = phi i64 [ %.34, %21 ], [ 0, %17 ]
  br label %28
28:
  %.0 = phi i64 [ %27, %26 ], [ 0, %37 ]
  %29 = icmp ne i64 %.0, 0
  br i1 %29, label %30, label %38
30:
  %31 = getelementptr inbounds nuw %struct.Run, ptr %.033, i32 0, i32 2
  %32 = load ptr, ptr %31, align 8
  %33 = icmp ne ptr %32, null
  br i1 %33, label %37, label %34
34:
  %35 = getelementptr inbounds nuw i8, ptr %1, i64 %19
  %36 = getelementptr inbounds nuw i8, ptr %2, i64 %19
  call void @llvm.memcpy.p0.p0.i64(ptr align 1 %35, ptr align 1 %36, i64 %.0, i1 false)
  call void @llvm.memset.p0.i64(ptr align 1 %36, i8 0, i64 %.0, i1 false)
  br label %37
37:
  br label %28
38:
  %39 = getelementptr inbounds nuw %struct.Run, ptr %.033, i32 1
  br label %12
40:
  %41 = add i64 %.032, %.
  br label %8
42:
  ret void
}
declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg)
declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg)
define linkonce_odr i32 @enzyme.heirs.has_seeds(ptr noundef %0, ptr noundef %1, i64 noundef %2) {
  %4 = getelementptr inbounds nuw %struct.Link, ptr %0, i32 0, i32 2
  %5 = load i64, ptr %4, align 8
  %6 = icmp ne i64 %5, 0
  %. = select i1 %6, i64 %5, i64 %2
  br label %7
7:
  %.034 = phi i64 [ 0, %3 ], [ %44, %43 ]
  %8 = icmp ult i64 %.034, %2
  br i1 %8, label %9, label %45
9:
  %10 = getelementptr inbounds nuw %struct.Link, ptr %0, i32 0, i32 4
  br label %11
11:
  %.033 = phi ptr [ %10, %9 ], [ %42, %41 ]
  %12 = getelementptr inbounds nuw %struct.Link, ptr %0, i32 0, i32 3
  %13 = load i64, ptr %12, align 8
  %14 = getelementptr inbounds nuw %struct.Run, ptr %10, i64 %13
  %15 = icmp ult ptr %.033, %14
  br i1 %15, label %16, label %43
16:
  %17 = load i64, ptr %.033, align 8
  %18 = add i64 %.034, %17
  %19 = icmp ult i64 %18, %2
  br i1 %19, label %20, label %25
20:
  %21 = getelementptr inbounds nuw %struct.Run, ptr %.033, i32 0, i32 1
  %22 = load i64, ptr %21, align 8
  %23 = sub i64 %2, %18
  %24 = icmp ult i64 %22, %23
  %.35 = select i1 %24, i64 %22, i64 %23
  br label %25
25:
  %26 = phi i64 [ %.35, %20 ], [ 0, %16 ]
  br label %27
27:
  %.031 = phi i64 [ %26, %25 ], [ 0, %29 ]
  %28 = icmp ne i64 %.031, 0
  br i1 %28, label %29, label %41
29:
  %.0 = phi i64 [ %40, %39 ], [ 0, %27 ]
  %30 = getelementptr inbounds nuw %struct.Run, ptr %.033, i32 0, i32 2
  %31 = load ptr, ptr %30, align 8
  %32 = icmp ne ptr %31, null
  %33 = icmp ult i64 %.0, %.031
  %spec.select = select i1 %32, i1 false, i1 %33
  br i1 %spec.select, label %34, label %27
34:
  %35 = add i64 %18, %.0
  %36 = getelementptr inbounds nuw i8, ptr %1, i64 %35
  %37 = load i8, ptr %36, align 1
  %38 = icmp ne i8 %37, 0
  br i1 %38, label %45, label %39
39:
  %40 = add i64 %.0, 1
  br label %29
41:
  %42 = getelementptr inbounds nuw %struct.Run, ptr %.033, i32 1
  br label %11
43:
  %44 = add i64 %.034, %.
  br label %7
45:
  %.032 = phi i32 [ 1, %34 ], [ 0, %7 ]
  ret i32 %.032
}
define linkonce_odr void @enzyme.heirs.pass_over(ptr noundef %0, ptr noundef %1, ptr noundef %2, i64 noundef %3, i32 noundef %4) {
  %6 = getelementptr inbounds nuw %struct.Link, ptr %1, i32 0, i32 2
  %7 = load i64, ptr %6, align 8
  %8 = icmp ne i64 %7, 0
  %. = select i1 %8, i64 %7, i64 %3
  br label %9
9:
  %.0 = phi i64 [ 0, %5 ], [ %53, %52 ]
  %10 = icmp ult i64 %.0, %3
  br i1 %10, label %11, label %54
11:
  %12 = getelementptr inbounds nuw %struct.Link, ptr %1, i32 0, i32 4
  br label %13
13:
  %.035 = phi ptr [ %12, %11 ], [ %51, %50 ]
  %14 = getelementptr inbounds nuw %struct.Link, ptr %1, i32 0, i32 3
  %15 = load i64, ptr %14, align 8
  %16 = getelementptr inbounds nuw %struct.Run, ptr %12, i64 %15
  %17 = icmp ult ptr %.035, %16
  br i1 %17, label %18, label %52
18:
  %19 = load i64, ptr %.035, align 8
  %20 = add i64 %.0, %19
  %21 = icmp ult i64 %20, %3
  br i1 %21, label %22, label %27
22:
  %23 = getelementptr inbounds nuw %struct.Run, ptr %.035, i32 0, i32 1
  %24 = load i64, ptr %23, align 8
  %25 = sub i64 %3, %20
  %26 = icmp ult i64 %24, %25
  %.36 = select i1 %26, i64 %24, i64 %25
  br label %27
27:
  %28 = phi i64 [ %.36, %22 ], [ 0, %18 ]
  br label %29
29:
  %.034 = phi i64 [ %28, %27 ], [ 0, %49 ]
  %30 = icmp ne i64 %.034, 0
  br i1 %30, label %31, label %50
31:
  %32 = getelementptr inbounds nuw %struct.Run, ptr %.035, i32 0, i32 2
  %33 = load ptr, ptr %32, align 8
  %34 = icmp ne ptr %33, null
  br i1 %34, label %35, label %38
35:
  %36 = getelementptr inbounds nuw i8, ptr %2, i64 %20
  %37 = call ptr @enzyme.heirs.find(ptr noundef %0, ptr noundef %36)
  br label %38
38:
  %39 = phi ptr [ %37, %35 ], [ null, %31 ]
  %40 = icmp ne ptr %39, null
  br i1 %40, label %41, label %43
41:
  %42 = getelementptr inbounds nuw %struct.Entry, ptr %39, i32 0, i32 7
  store i32 1, ptr %42, align 8
  br label %43
43:
  %44 = load ptr, ptr %32, align 8
  %45 = icmp eq ptr %44, null
  %46 = icmp ne i32 %4, 0
  %or.cond = and i1 %45, %46
  br i1 %or.cond, label %47, label %49
47:
  %48 = getelementptr inbounds nuw i8, ptr %2, i64 %20
  call void @llvm.memset.p0.i64(ptr align 1 %48, i8 0, i64 %.034, i1 false)
  br label %49
49:
  br label %29
50:
  %51 = getelementptr inbounds nuw %struct.Run, ptr %.035, i32 1
  br label %13
52:
  %53 = add i64 %.0, %.
  br label %9
54:
  ret void
}
define linkonce_odr void @enzyme.heirs.follow(ptr noundef %0, ptr noundef %1, ptr noundef %2, ptr noundef %3) {
  %5 = call ptr @enzyme.heirs.find(ptr noundef %0, ptr noundef %2)
  %6 = icmp ne ptr %5, null
  br i1 %6, label %7, label %11
7:
  %8 = getelementptr inbounds nuw %struct.Entry, ptr %5, i32 0, i32 3
  %9 = load ptr, ptr %8, align 8
  %10 = icmp ne ptr %9, null
  %spec.select = select i1 %10, ptr %5, ptr null
  br label %11
11:
  %.0126 = phi ptr [ %spec.select, %7 ], [ %5, %4 ]
  %12 = icmp ne ptr %.0126, null
  %13 = getelementptr inbounds nuw %struct.Entry, ptr %.0126, i32 0, i32 4
  %14 = select i1 %12, ptr %13, ptr %2
  %15 = load ptr, ptr %14, align 8
  %16 = icmp ne ptr %15, null
  br i1 %16, label %17, label %219
17:
  br i1 %12, label %18, label %22
18:
  %19 = getelementptr inbounds nuw %struct.Entry, ptr %.0126, i32 0, i32 5
  %20 = load ptr, ptr %19, align 8
  %21 = icmp eq ptr %15, %20
  br i1 %21, label %219, label %22
22:
  %23 = load ptr, ptr %14, align 8
  %24 = call ptr @enzyme.heirs.enter(ptr noundef %0, ptr noundef %23)
  %25 = load ptr, ptr %3, align 8
  %26 = call ptr @enzyme.heirs.find(ptr noundef %0, ptr noundef %25)
  %27 = getelementptr inbounds nuw %struct.Entry, ptr %24, i32 0, i32 9
  %28 = load i32, ptr %27, align 8
  %29 = icmp ne i32 %28, 0
  br i1 %29, label %219, label %30
30:
  %31 = load i64, ptr %1, align 8
  %32 = icmp ne i64 %31, 0
  br i1 %32, label %33, label %48
33:
  br i1 %12, label %34, label %39
34:
  %35 = getelementptr inbounds nuw %struct.Entry, ptr %.0126, i32 0, i32 3
  %36 = load ptr, ptr %35, align 8
  %37 = load i64, ptr %36, align 8
  %38 = icmp ne i64 %37, 0
  br i1 %38, label %39, label %48
39:
  %40 = load ptr, ptr %14, align 8
  %41 = getelementptr inbounds ptr, ptr %14, i64 1
  %42 = load ptr, ptr %41, align 8
  %43 = icmp ule ptr %40, %42
  br i1 %43, label %44, label %48
44:
  %45 = getelementptr inbounds ptr, ptr %14, i64 2
  %46 = load ptr, ptr %45, align 8
  %47 = icmp ule ptr %42, %46
  br label %48
48:
  %49 = phi i1 [ false, %39 ], [ false, %34 ], [ false, %30 ], [ %47, %44 ]
  %50 = zext i1 %49 to i32
  br i1 %49, label %51, label %77
51:
  %52 = getelementptr inbounds nuw %struct.Entry, ptr %24, i32 0, i32 10
  %53 = load i32, ptr %52, align 4
  %54 = icmp ne i32 %53, 0
  br i1 %54, label %69, label %55
55:
  %56 = getelementptr inbounds nuw %struct.Entry, ptr %24, i32 0, i32 15
  %57 = load ptr, ptr %56, align 8
  %58 = getelementptr inbounds ptr, ptr %14, i64 2
  %59 = load ptr, ptr %58, align 8
  %60 = icmp eq ptr %57, %59
  br i1 %60, label %69, label %61
61:
  %62 = load ptr, ptr %3, align 8
  %63 = load ptr, ptr %14, align 8
  %64 = icmp eq ptr %62, %63
  br i1 %64, label %65, label %77
65:
  %66 = getelementptr inbounds ptr, ptr %3, i64 2
  %67 = load ptr, ptr %66, align 8
  %68 = icmp eq ptr %67, %59
  br i1 %68, label %69, label %77
69:
  %70 = getelementptr inbounds ptr, ptr %14, i64 1
  %71 = load ptr, ptr %70, align 8
  %72 = getelementptr inbounds ptr, ptr %14, i64 2
  %73 = load ptr, ptr %72, align 8
  %74 = ptrtoint ptr %73 to i64
  %75 = ptrtoint ptr %71 to i64
  %76 = sub i64 %74, %75
  call void @enzyme.heirs.pass_over(ptr noundef %0, ptr noundef %1, ptr noundef %71, i64 noundef %76, i32 noundef 1)
  br label %77
77:
  %78 = icmp ne ptr %26, null
  br i1 %78, label %79, label %83
79:
  %80 = getelementptr inbounds nuw %struct.Entry, ptr %26, i32 0, i32 9
  %81 = load i32, ptr %80, align 8
  %82 = icmp ne i32 %81, 0
  br label %83
83:
  %84 = phi i1 [ false, %77 ], [ %82, %79 ]
  %85 = zext i1 %84 to i32
  %86 = getelementptr inbounds nuw %struct.Entry, ptr %24, i32 0, i32 10
  %87 = load i32, ptr %86, align 4
  %88 = icmp ne i32 %87, 0
  br i1 %88, label %96, label %89
89:
  %.not = xor i1 %84, true
  %.not129 = xor i1 %12, true
  %brmerge = or i1 %.not, %.not129
  br i1 %brmerge, label %219, label %90
90:
  %91 = getelementptr inbounds nuw %struct.Entry, ptr %.0126, i32 0, i32 5
  %92 = load ptr, ptr %91, align 8
  %93 = icmp ne ptr %92, null
  br i1 %93, label %219, label %94
94:
  %95 = call i64 @write(i32 noundef 2, ptr noundef @.str, i64 noundef 133)
  call void @abort()
  unreachable
96:
  br i1 %49, label %97, label %104
97:
  %98 = getelementptr inbounds ptr, ptr %14, i64 1
  %99 = load ptr, ptr %98, align 8
  %100 = load ptr, ptr %14, align 8
  %101 = ptrtoint ptr %99 to i64
  %102 = ptrtoint ptr %100 to i64
  %103 = sub i64 %101, %102
  br label %111
104:
  %105 = getelementptr inbounds nuw %struct.Entry, ptr %24, i32 0, i32 13
  %106 = load i64, ptr %105, align 8
  %107 = icmp ne i64 %106, 0
  br i1 %107, label %111, label %108
108:
  %109 = load ptr, ptr %14, align 8
  %110 = call i64 @malloc_usable_size(ptr noundef %109)
  br label %111
111:
  %112 = phi i64 [ %103, %97 ], [ %110, %108 ], [ %106, %104 ]
  %113 = load ptr, ptr %14, align 8
  call void @enzyme.heirs.pass_over(ptr noundef %0, ptr noundef %1, ptr noundef %113, i64 noundef %112, i32 noundef 0)
  br i1 %84, label %114, label %118
114:
  %115 = getelementptr inbounds nuw %struct.Entry, ptr %26, i32 0, i32 10
  %116 = load i32, ptr %115, align 4
  %117 = icmp ne i32 %116, 0
  br i1 %117, label %118, label %132
118:
  %119 = icmp eq ptr %2, %3
  %or.cond = and i1 %12, %119
  br i1 %or.cond, label %120, label %219
120:
  %121 = load ptr, ptr %3, align 8
  %122 = icmp ne ptr %121, null
  br i1 %122, label %123, label %219
123:
  br i1 %78, label %124, label %128
124:
  %125 = getelementptr inbounds nuw %struct.Entry, ptr %26, i32 0, i32 10
  %126 = load i32, ptr %125, align 4
  %127 = icmp ne i32 %126, 0
  br i1 %127, label %219, label %128
128:
  %129 = load ptr, ptr %14, align 8
  %130 = call i32 @enzyme.heirs.has_seeds(ptr noundef %1, ptr noundef %129, i64 noundef %112)
  %131 = getelementptr inbounds nuw %struct.Entry, ptr %.0126, i32 0, i32 8
  store i32 %130, ptr %131, align 4
  br label %219
132:
  %133 = getelementptr inbounds nuw %struct.Entry, ptr %24, i32 0, i32 17
  %134 = load ptr, ptr %133, align 8
  %135 = load ptr, ptr %3, align 8
  %136 = icmp eq ptr %134, %135
  br i1 %136, label %219, label %137
137:
  %138 = getelementptr inbounds nuw %struct.Entry, ptr %26, i32 0, i32 13
  %139 = load i64, ptr %138, align 8
  %140 = icmp ugt i64 %139, %112
  br i1 %140, label %141, label %145
141:
  %142 = getelementptr inbounds nuw %struct.Entry, ptr %24, i32 0, i32 12
  %143 = load i32, ptr %142, align 4
  %144 = icmp ne i32 %143, 0
  br i1 %144, label %145, label %219
145:
  %146 = load ptr, ptr %133, align 8
  %147 = icmp ne ptr %146, null
  br i1 %147, label %152, label %148
148:
  %149 = getelementptr inbounds nuw %struct.Entry, ptr %26, i32 0, i32 11
  %150 = load i32, ptr %149, align 8
  %151 = icmp ne i32 %150, 0
  br i1 %151, label %152, label %170
152:
  %153 = load ptr, ptr %133, align 8
  %154 = icmp ne ptr %153, null
  br i1 %154, label %157, label %155
155:
  %156 = load ptr, ptr %14, align 8
  br label %157
157:
  %158 = phi ptr [ %156, %155 ], [ %153, %152 ]
  %159 = load ptr, ptr %133, align 8
  %160 = icmp ne ptr %159, null
  br i1 %160, label %161, label %164
161:
  %162 = getelementptr inbounds nuw %struct.Entry, ptr %24, i32 0, i32 14
  %163 = load i64, ptr %162, align 8
  br label %164
164:
  %165 = phi i64 [ %163, %161 ], [ %112, %157 ]
  %166 = call i32 @enzyme.heirs.has_seeds(ptr noundef %1, ptr noundef %158, i64 noundef %165)
  %167 = icmp ne i32 %166, 0
  br i1 %167, label %168, label %219
168:
  %169 = call i64 @write(i32 noundef 2, ptr noundef @.str.1, i64 noundef 107)
  call void @abort()
  unreachable
170:
  %171 = load i64, ptr %138, align 8
  %172 = icmp ult i64 %112, %171
  %. = select i1 %172, i64 %112, i64 %171
  %173 = load ptr, ptr %3, align 8
  store ptr %173, ptr %133, align 8
  %174 = getelementptr inbounds nuw %struct.Entry, ptr %24, i32 0, i32 18
  store ptr %1, ptr %174, align 8
  %175 = getelementptr inbounds nuw %struct.Entry, ptr %24, i32 0, i32 14
  store i64 %., ptr %175, align 8
  store i32 1, ptr %149, align 8
  %176 = load ptr, ptr %3, align 8
  %177 = load ptr, ptr %14, align 8
  call void @enzyme.heirs.move_floats(ptr noundef %1, ptr noundef %176, ptr noundef %177, i64 noundef %.)
  %178 = getelementptr inbounds nuw %struct.Link, ptr %1, i32 0, i32 2
  %179 = load i64, ptr %178, align 8
  %180 = icmp ne i64 %179, 0
  %181 = select i1 %180, i64 %179, i64 %.
  br label %182
182:
  %.0128 = phi i64 [ 0, %170 ], [ %218, %217 ]
  %183 = icmp ult i64 %.0128, %.
  br i1 %183, label %184, label %219
184:
  %185 = getelementptr inbounds nuw %struct.Link, ptr %1, i32 0, i32 4
  br label %186
186:
  %.0127 = phi ptr [ %185, %184 ], [ %216, %215 ]
  %187 = getelementptr inbounds nuw %struct.Link, ptr %1, i32 0, i32 3
  %188 = load i64, ptr %187, align 8
  %189 = getelementptr inbounds nuw %struct.Run, ptr %185, i64 %188
  %190 = icmp ult ptr %.0127, %189
  br i1 %190, label %191, label %217
191:
  %192 = load i64, ptr %.0127, align 8
  %193 = add i64 %.0128, %192
  %194 = icmp ult i64 %193, %.
  br i1 %194, label %195, label %200
195:
  %196 = getelementptr inbounds nuw %struct.Run, ptr %.0127, i32 0, i32 1
  %197 = load i64, ptr %196, align 8
  %198 = sub i64 %., %193
  %199 = icmp ult i64 %197, %198
  %.130 = select i1 %199, i64 %197, i64 %198
  br label %200
200:
  %201 = phi i64 [ %.130, %195 ], [ 0, %191 ]
  br label %202
202:
  %.0 = phi i64 [ %201, %200 ], [ 0, %214 ]
  %203 = icmp ne i64 %.0, 0
  br i1 %203, label %204, label %215
204:
  %205 = getelementptr inbounds nuw %struct.Run, ptr %.0127, i32 0, i32 2
  %206 = load ptr, ptr %205, align 8
  %207 = icmp ne ptr %206, null
  %208 = icmp eq i64 %.0, 8
  %or.cond131 = and i1 %207, %208
  br i1 %or.cond131, label %209, label %214
209:
  %210 = load ptr, ptr %14, align 8
  %211 = getelementptr inbounds nuw i8, ptr %210, i64 %193
  %212 = load ptr, ptr %3, align 8
  %213 = getelementptr inbounds nuw i8, ptr %212, i64 %193
  call void @enzyme.heirs.follow(ptr noundef %0, ptr noundef %206, ptr noundef %211, ptr noundef %213)
  br label %214
214:
  br label %202
215:
  %216 = getelementptr inbounds nuw %struct.Run, ptr %.0127, i32 1
  br label %186
217:
  %218 = add i64 %.0128, %181
  br label %182
219:
  ret void
}
declare i64 @write(i32 noundef, ptr noundef, i64 noundef)
declare void @abort()
declare i64 @malloc_usable_size(ptr noundef)
define linkonce_odr void @enzyme.heirs.bequeath(ptr noundef %0) {
  %2 = load ptr, ptr %0, align 8
  br label %3
3:
  %.055 = phi i64 [ 0, %1 ], [ %.156, %26 ]
  %.053 = phi ptr [ %2, %1 ], [ %28, %26 ]
  %4 = icmp ne ptr %.053, null
  br i1 %4, label %5, label %29
5:
  %6 = load ptr, ptr %.053, align 8
  %7 = getelementptr inbounds nuw %struct.Entry, ptr %.053, i32 0, i32 3
  %8 = load ptr, ptr %7, align 8
  %9 = icmp ne ptr %8, null
  br i1 %9, label %10, label %14
10:
  %11 = getelementptr inbounds nuw %struct.Link, ptr %8, i32 0, i32 1
  %12 = load i64, ptr %11, align 8
  %13 = icmp ugt i64 %12, %.055
  %spec.select = select i1 %13, i64 %12, i64 %.055
  br label %14
14:
  %.156 = phi i64 [ %.055, %5 ], [ %spec.select, %10 ]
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
  %25 = getelementptr inbounds nuw %struct.Entry, ptr %24, i32 0, i32 15
  store ptr %22, ptr %25, align 8
  br label %26
26:
  %27 = getelementptr inbounds nuw %struct.Entry, ptr %.053, i32 0, i32 1
  %28 = load ptr, ptr %27, align 8
  br label %3
29:
  %.257 = phi i64 [ %56, %55 ], [ %.055, %3 ]
  %.054 = phi i32 [ %.1, %55 ], [ 0, %3 ]
  %30 = icmp ne i64 %.257, 0
  br i1 %30, label %31, label %57
31:
  %32 = load ptr, ptr %0, align 8
  br label %33
33:
  %.1 = phi i32 [ %.054, %31 ], [ %.2, %52 ]
  %.0 = phi ptr [ %32, %31 ], [ %54, %52 ]
  %34 = icmp ne ptr %.0, null
  br i1 %34, label %35, label %55
35:
  %36 = getelementptr inbounds nuw %struct.Entry, ptr %.0, i32 0, i32 3
  %37 = load ptr, ptr %36, align 8
  %38 = icmp ne ptr %37, null
  br i1 %38, label %39, label %52
39:
  %40 = getelementptr inbounds nuw %struct.Link, ptr %37, i32 0, i32 1
  %41 = load i64, ptr %40, align 8
  %42 = icmp eq i64 %41, %.257
  br i1 %42, label %43, label %52
43:
  %44 = getelementptr inbounds nuw %struct.Entry, ptr %.0, i32 0, i32 7
  %45 = load i32, ptr %44, align 8
  %46 = icmp ne i32 %45, 0
  br i1 %46, label %52, label %47
47:
  %48 = load ptr, ptr %.0, align 8
  call void @enzyme.heirs.follow(ptr noundef %0, ptr noundef %37, ptr noundef %48, ptr noundef %48)
  %49 = getelementptr inbounds nuw %struct.Entry, ptr %.0, i32 0, i32 8
  %50 = load i32, ptr %49, align 4
  %51 = or i32 %.1, %50
  br label %52
52:
  %.2 = phi i32 [ %.1, %43 ], [ %51, %47 ], [ %.1, %39 ], [ %.1, %35 ]
  %53 = getelementptr inbounds nuw %struct.Entry, ptr %.0, i32 0, i32 1
  %54 = load ptr, ptr %53, align 8
  br label %33
55:
  %56 = add i64 %.257, -1
  br label %29
57:
  %58 = icmp ne i32 %.054, 0
  br i1 %58, label %59, label %121
59:
  %60 = load ptr, ptr %0, align 8
  br label %61
61:
  %.052 = phi ptr [ %60, %59 ], [ %81, %79 ]
  %62 = icmp ne ptr %.052, null
  br i1 %62, label %63, label %82
63:
  %64 = getelementptr inbounds nuw %struct.Entry, ptr %.052, i32 0, i32 3
  %65 = load ptr, ptr %64, align 8
  %66 = icmp ne ptr %65, null
  br i1 %66, label %67, label %79
67:
  %68 = getelementptr inbounds nuw %struct.Entry, ptr %.052, i32 0, i32 7
  %69 = load i32, ptr %68, align 8
  %70 = icmp ne i32 %69, 0
  br i1 %70, label %79, label %71
71:
  %72 = getelementptr inbounds nuw %struct.Entry, ptr %.052, i32 0, i32 4
  %73 = load ptr, ptr %72, align 8
  %74 = icmp ne ptr %73, null
  br i1 %74, label %75, label %79
75:
  %76 = load ptr, ptr %.052, align 8
  %77 = call ptr @enzyme.heirs.enter(ptr noundef %0, ptr noundef %73)
  %78 = getelementptr inbounds nuw %struct.Entry, ptr %77, i32 0, i32 16
  store ptr %76, ptr %78, align 8
  br label %79
79:
  %80 = getelementptr inbounds nuw %struct.Entry, ptr %.052, i32 0, i32 1
  %81 = load ptr, ptr %80, align 8
  br label %61
82:
  %83 = load ptr, ptr %0, align 8
  br label %84
84:
  %.058 = phi ptr [ %83, %82 ], [ %120, %118 ]
  %85 = icmp ne ptr %.058, null
  br i1 %85, label %86, label %121
86:
  %87 = getelementptr inbounds nuw %struct.Entry, ptr %.058, i32 0, i32 8
  %88 = load i32, ptr %87, align 4
  %89 = icmp ne i32 %88, 0
  br i1 %89, label %90, label %94
90:
  %91 = load ptr, ptr %.058, align 8
  %92 = load ptr, ptr %91, align 8
  %93 = call ptr @enzyme.heirs.find(ptr noundef %0, ptr noundef %92)
  br label %94
94:
  %95 = phi ptr [ %93, %90 ], [ null, %86 ]
  %96 = icmp ne ptr %95, null
  br i1 %96, label %97, label %106
97:
  %98 = getelementptr inbounds nuw %struct.Entry, ptr %95, i32 0, i32 16
  %99 = load ptr, ptr %98, align 8
  %100 = icmp ne ptr %99, null
  br i1 %100, label %101, label %106
101:
  %102 = load ptr, ptr %.058, align 8
  %103 = ptrtoint ptr %99 to i64
  %104 = ptrtoint ptr %102 to i64
  %105 = sub i64 %103, %104
  br label %106
106:
  %107 = phi i64 [ %105, %101 ], [ 0, %97 ], [ 0, %94 ]
  %108 = icmp ne i64 %107, 0
  br i1 %108, label %109, label %118
109:
  %110 = getelementptr inbounds nuw %struct.Entry, ptr %.058, i32 0, i32 6
  %111 = load i64, ptr %110, align 8
  %112 = icmp ne i64 %111, 0
  br i1 %112, label %113, label %116
113:
  %114 = srem i64 %107, %111
  %115 = icmp ne i64 %114, 0
  br i1 %115, label %116, label %118
116:
  %117 = call i64 @write(i32 noundef 2, ptr noundef @.str.3, i64 noundef 129)
  call void @abort()
  unreachable
118:
  %119 = getelementptr inbounds nuw %struct.Entry, ptr %.058, i32 0, i32 1
  %120 = load ptr, ptr %119, align 8
  br label %84
121:
  ret void
}
define linkonce_odr void @enzyme.heirs.suspend(ptr noundef %0, ptr noundef %1) {
  %3 = call ptr @calloc(i64 noundef 1, i64 noundef 64)
  %4 = icmp ne ptr %3, null
  br i1 %4, label %7, label %5
5:
  %6 = call i64 @write(i32 noundef 2, ptr noundef @.str.2, i64 noundef 45)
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
  %15 = getelementptr inbounds nuw %struct.Entry, ptr %14, i32 0, i32 20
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
  %.0 = phi ptr [ %5, %1 ], [ %20, %18 ]
  %7 = icmp ne ptr %.0, null
  br i1 %7, label %8, label %21
8:
  %9 = getelementptr inbounds nuw %struct.Entry, ptr %.0, i32 0, i32 17
  %10 = load ptr, ptr %9, align 8
  %11 = icmp ne ptr %10, null
  br i1 %11, label %12, label %18
12:
  %13 = getelementptr inbounds nuw %struct.Entry, ptr %.0, i32 0, i32 18
  %14 = load ptr, ptr %13, align 8
  %15 = load ptr, ptr %.0, align 8
  %16 = getelementptr inbounds nuw %struct.Entry, ptr %.0, i32 0, i32 14
  %17 = load i64, ptr %16, align 8
  call void @enzyme.heirs.move_floats(ptr noundef %14, ptr noundef %15, ptr noundef %10, i64 noundef %17)
  br label %18
18:
  %19 = getelementptr inbounds nuw %struct.Entry, ptr %.0, i32 0, i32 1
  %20 = load ptr, ptr %19, align 8
  br label %6
21:
  ret void
}
define linkonce_odr void @enzyme.heirs.deliver(ptr noundef %0) {
  %2 = load ptr, ptr %0, align 8
  br label %3
3:
  %.0 = phi ptr [ %2, %1 ], [ %17, %15 ]
  %4 = icmp ne ptr %.0, null
  br i1 %4, label %5, label %18
5:
  %6 = getelementptr inbounds nuw %struct.Entry, ptr %.0, i32 0, i32 17
  %7 = load ptr, ptr %6, align 8
  %8 = icmp ne ptr %7, null
  br i1 %8, label %9, label %15
9:
  %10 = getelementptr inbounds nuw %struct.Entry, ptr %.0, i32 0, i32 18
  %11 = load ptr, ptr %10, align 8
  %12 = load ptr, ptr %.0, align 8
  %13 = getelementptr inbounds nuw %struct.Entry, ptr %.0, i32 0, i32 14
  %14 = load i64, ptr %13, align 8
  call void @enzyme.heirs.move_floats(ptr noundef %11, ptr noundef %7, ptr noundef %12, i64 noundef %14)
  br label %15
15:
  %16 = getelementptr inbounds nuw %struct.Entry, ptr %.0, i32 0, i32 1
  %17 = load ptr, ptr %16, align 8
  br label %3
18:
  %19 = getelementptr inbounds nuw %struct.Log, ptr %0, i32 0, i32 4
  %20 = load ptr, ptr %19, align 8
  %21 = icmp ne ptr %20, null
  br i1 %21, label %22, label %24
22:
  %23 = getelementptr inbounds nuw %struct.Step, ptr %20, i32 0, i32 3
  call void @enzyme.heirs.deliver(ptr noundef %23)
  br label %24
24:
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
  %12 = getelementptr inbounds nuw %struct.Entry, ptr %9, i32 0, i32 16
  %13 = load ptr, ptr %12, align 8
  %14 = icmp ne ptr %13, null
  br i1 %14, label %15, label %23
15:
  %16 = getelementptr inbounds nuw %struct.Entry, ptr %0, i32 0, i32 19
  %17 = load ptr, ptr %16, align 8
  %18 = load ptr, ptr %0, align 8
  %19 = getelementptr inbounds nuw %struct.Disposal, ptr %16, i32 0, i32 1
  %20 = load i64, ptr %19, align 8
  %21 = getelementptr inbounds [2 x i64], ptr %19, i64 0, i64 1
  %22 = load i64, ptr %21, align 8
  call void %17(ptr noundef %18, i64 noundef %20, i64 noundef %22)
  br label %23
23:
  br i1 %10, label %24, label %67
24:
  %25 = getelementptr inbounds nuw %struct.Entry, ptr %9, i32 0, i32 16
  %26 = load ptr, ptr %25, align 8
  %27 = icmp ne ptr %26, null
  br i1 %27, label %28, label %36
28:
  store ptr null, ptr %25, align 8
  %29 = getelementptr inbounds nuw %struct.Step, ptr %1, i32 0, i32 3
  %30 = call ptr @enzyme.heirs.find(ptr noundef %29, ptr noundef %26)
  %31 = getelementptr inbounds nuw %struct.Entry, ptr %30, i32 0, i32 14
  %32 = load i64, ptr %31, align 8
  %33 = getelementptr inbounds nuw %struct.Entry, ptr %0, i32 0, i32 14
  %34 = load i64, ptr %33, align 8
  %35 = icmp ult i64 %32, %34
  %. = select i1 %35, i64 %32, i64 %34
  store i64 %., ptr %31, align 8
  br label %57
36:
  %37 = getelementptr inbounds nuw %struct.Entry, ptr %9, i32 0, i32 10
  store i32 1, ptr %37, align 4
  %38 = getelementptr inbounds nuw %struct.Entry, ptr %0, i32 0, i32 18
  %39 = load ptr, ptr %38, align 8
  %40 = getelementptr inbounds nuw %struct.Entry, ptr %9, i32 0, i32 18
  store ptr %39, ptr %40, align 8
  %41 = getelementptr inbounds nuw %struct.Entry, ptr %0, i32 0, i32 14
  %42 = load i64, ptr %41, align 8
  %43 = getelementptr inbounds nuw %struct.Entry, ptr %9, i32 0, i32 14
  store i64 %42, ptr %43, align 8
  %44 = getelementptr inbounds nuw %struct.Entry, ptr %0, i32 0, i32 19
  %45 = load ptr, ptr %44, align 8
  %46 = getelementptr inbounds nuw %struct.Entry, ptr %9, i32 0, i32 19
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
  %.039 = phi ptr [ %30, %28 ], [ %9, %47 ]
  %58 = getelementptr inbounds nuw %struct.Entry, ptr %0, i32 0, i32 17
  %59 = load ptr, ptr %58, align 8
  %60 = getelementptr inbounds nuw %struct.Entry, ptr %.039, i32 0, i32 17
  store ptr %59, ptr %60, align 8
  %61 = icmp ne ptr %59, null
  br i1 %61, label %62, label %67
62:
  %63 = load ptr, ptr %.039, align 8
  %64 = getelementptr inbounds nuw %struct.Step, ptr %1, i32 0, i32 3
  %65 = call ptr @enzyme.heirs.enter(ptr noundef %64, ptr noundef %59)
  %66 = getelementptr inbounds nuw %struct.Entry, ptr %65, i32 0, i32 16
  store ptr %63, ptr %66, align 8
  br label %67
67:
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
  %24 = getelementptr inbounds nuw %struct.Entry, ptr %23, i32 0, i32 20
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
  %44 = getelementptr inbounds nuw %struct.Entry, ptr %.080, i32 0, i32 17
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
  %54 = getelementptr inbounds nuw %struct.Entry, ptr %51, i32 0, i32 10
  %55 = load i32, ptr %54, align 4
  %56 = icmp ne i32 %55, 0
  br i1 %56, label %57, label %66
57:
  %58 = getelementptr inbounds nuw %struct.Entry, ptr %51, i32 0, i32 17
  %59 = load ptr, ptr %58, align 8
  %60 = getelementptr inbounds nuw %struct.Entry, ptr %.080, i32 0, i32 17
  store ptr %59, ptr %60, align 8
  %61 = getelementptr inbounds nuw %struct.Entry, ptr %.080, i32 0, i32 14
  %62 = load i64, ptr %61, align 8
  %63 = getelementptr inbounds nuw %struct.Entry, ptr %51, i32 0, i32 14
  %64 = load i64, ptr %63, align 8
  %65 = icmp ult i64 %62, %64
  %. = select i1 %65, i64 %62, i64 %64
  store i64 %., ptr %61, align 8
  br label %66
66:
  %67 = getelementptr inbounds nuw %struct.Entry, ptr %.080, i32 0, i32 10
  %68 = load i32, ptr %67, align 4
  %69 = icmp ne i32 %68, 0
  br i1 %69, label %70, label %74
70:
  %71 = getelementptr inbounds nuw %struct.Entry, ptr %.080, i32 0, i32 9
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
  %86 = getelementptr inbounds nuw %struct.Entry, ptr %.078, i32 0, i32 10
  %87 = load i32, ptr %86, align 4
  %88 = icmp ne i32 %87, 0
  br i1 %88, label %89, label %98
89:
  %90 = icmp ne ptr %85, null
  br i1 %90, label %91, label %95
91:
  %92 = getelementptr inbounds nuw %struct.Entry, ptr %85, i32 0, i32 9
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
