; Made from workspaces.c, which says how.
%struct.Table = type { ptr, i64, i64, ptr, ptr }
%struct.Region = type { i64, i64, ptr }
%struct.Mapping = type { ptr, ptr, i64, i64 }
%struct.Block = type { ptr, ptr }
@.str = private unnamed_addr constant [59 x i8] c"enzyme-rules: a shadow in locked memory cannot be cleared\0A\00", align 1
@.str.1 = private unnamed_addr constant [16 x i8] c"/proc/self/maps\00", align 1
@.str.2 = private unnamed_addr constant [3 x i8] c"re\00", align 1
@.str.3 = private unnamed_addr constant [17 x i8] c"%lx-%lx %c%*[^\0A]\00", align 1
@.str.4 = private unnamed_addr constant [117 x i8] c"enzyme-rules: memory behind a global pointer needs /proc/self/maps for its shadow; pass it as a duplicated argument\0A\00", align 1
@.str.5 = private unnamed_addr constant [46 x i8] c"enzyme-rules: a derivative ran out of memory\0A\00", align 1
define linkonce_odr ptr @enzyme.workspace.shadow(ptr noundef %0, ptr noundef %1, ptr noundef %2, i64 noundef %3, i64 noundef %4) {
  %6 = alloca i64, align 8
  %7 = alloca i64, align 8
  %8 = alloca i8, align 1
  %9 = ptrtoint ptr %1 to i64
  %10 = icmp ne ptr %2, null
  %11 = icmp ne ptr %2, %1
  %or.cond = and i1 %10, %11
  br i1 %or.cond, label %157, label %12
12:
  %13 = icmp ult i64 %9, 65536
  br i1 %13, label %157, label %14
14:
  %15 = load atomic i64, ptr %0 acquire, align 8
  %16 = inttoptr i64 %15 to ptr
  %17 = icmp ne ptr %16, null
  br i1 %17, label %72, label %18
18:
  %19 = getelementptr inbounds nuw %struct.Table, ptr %0, i32 0, i32 2
  %20 = atomicrmw xchg ptr %19, i64 1 acquire, align 8
  %21 = icmp ne i64 %20, 0
  br i1 %21, label %18, label %22
22:
  %23 = load ptr, ptr %0, align 8
  %24 = icmp ne ptr %23, null
  br i1 %24, label %71, label %25
25:
  %26 = call ptr @fopen(ptr noundef @.str.1, ptr noundef @.str.2)
  br label %27
27:
  %.0118 = phi ptr [ null, %25 ], [ %.1119, %59 ], [ %.0118, %32 ]
  %.0113 = phi i64 [ 0, %25 ], [ %.1114, %59 ], [ %.0113, %32 ]
  %.0111 = phi i64 [ 0, %25 ], [ %.1112, %59 ], [ %.0111, %32 ]
  %28 = icmp ne ptr %26, null
  br i1 %28, label %29, label %.critedge
29:
  %30 = call i32 (ptr, ptr, ...) @fscanf(ptr noundef %26, ptr noundef @.str.3, ptr noundef %6, ptr noundef %7, ptr noundef %8)
  %31 = icmp eq i32 %30, 3
  br i1 %31, label %32, label %.critedge
32:
  %33 = load i8, ptr %8, align 1
  %34 = sext i8 %33 to i32
  %35 = icmp ne i32 %34, 114
  br i1 %35, label %27, label %36
36:
  %37 = icmp eq i64 %.0111, %.0113
  br i1 %37, label %38, label %45
38:
  %39 = mul i64 2, %.0113
  %40 = add i64 %39, 32
  %41 = mul i64 %40, 24
  %42 = call ptr @realloc(ptr noundef %.0118, i64 noundef %41)
  %magicptr = ptrtoint ptr %42 to i64
  switch i64 %magicptr, label %45 [
    i64 0, label %43
    i64 -1, label %43
  ]
43:
  %44 = call i64 @write(i32 noundef 2, ptr noundef @.str.5, i64 noundef 45)
  call void @abort()
  unreachable
45:
  %.1119 = phi ptr [ %.0118, %36 ], [ %42, %38 ]
  %.1114 = phi i64 [ %.0113, %36 ], [ %40, %38 ]
  %46 = icmp ne i64 %.0111, 0
  br i1 %46, label %47, label %54
47:
  %48 = sub i64 %.0111, 1
  %49 = getelementptr inbounds nuw %struct.Region, ptr %.1119, i64 %48
  %50 = getelementptr inbounds nuw %struct.Region, ptr %49, i32 0, i32 1
  %51 = load i64, ptr %50, align 8
  %52 = load i64, ptr %6, align 8
  %53 = icmp ult i64 %51, %52
  br i1 %53, label %54, label %59
54:
  %55 = load i64, ptr %6, align 8
  %56 = getelementptr inbounds nuw %struct.Region, ptr %.1119, i64 %.0111
  store i64 %55, ptr %56, align 8
  %57 = add i64 %.0111, 1
  %58 = getelementptr inbounds nuw %struct.Region, ptr %56, i32 0, i32 2
  store ptr null, ptr %58, align 8
  br label %59
59:
  %.1112 = phi i64 [ %57, %54 ], [ %.0111, %47 ]
  %60 = load i64, ptr %7, align 8
  %61 = sub i64 %.1112, 1
  %62 = getelementptr inbounds nuw %struct.Region, ptr %.1119, i64 %61
  %63 = getelementptr inbounds nuw %struct.Region, ptr %62, i32 0, i32 1
  store i64 %60, ptr %63, align 8
  br label %27
.critedge:
  %64 = icmp ne i64 %.0111, 0
  br i1 %64, label %67, label %65
65:
  %66 = call i64 @write(i32 noundef 2, ptr noundef @.str.4, i64 noundef 116)
  call void @abort()
  unreachable
67:
  %68 = call i32 @fclose(ptr noundef %26)
  %69 = getelementptr inbounds nuw %struct.Table, ptr %0, i32 0, i32 1
  store i64 %.0111, ptr %69, align 8
  %70 = ptrtoint ptr %.0118 to i64
  store atomic i64 %70, ptr %0 release, align 8
  br label %71
71:
  store atomic i64 0, ptr %19 release, align 8
  br label %72
72:
  %73 = load ptr, ptr %0, align 8
  %74 = getelementptr inbounds nuw %struct.Table, ptr %0, i32 0, i32 1
  %75 = load i64, ptr %74, align 8
  br label %76
76:
  %.0116 = phi ptr [ %73, %72 ], [ %spec.select, %78 ]
  %.0115 = phi i64 [ %75, %72 ], [ %83, %78 ]
  %77 = icmp ugt i64 %.0115, 1
  br i1 %77, label %78, label %84
78:
  %79 = udiv i64 %.0115, 2
  %80 = getelementptr inbounds nuw %struct.Region, ptr %.0116, i64 %79
  %81 = load i64, ptr %80, align 8
  %82 = icmp ule i64 %81, %9
  %spec.select = select i1 %82, ptr %80, ptr %.0116
  %83 = sub i64 %.0115, %79
  br label %76
84:
  %85 = load i64, ptr %.0116, align 8
  %86 = icmp ult i64 %9, %85
  br i1 %86, label %157, label %87
87:
  %88 = getelementptr inbounds nuw %struct.Region, ptr %.0116, i32 0, i32 1
  %89 = load i64, ptr %88, align 8
  %90 = icmp ugt i64 %9, %89
  br i1 %90, label %157, label %91
91:
  %92 = sub i64 %89, %85
  %93 = getelementptr inbounds nuw %struct.Region, ptr %.0116, i32 0, i32 2
  %94 = load atomic i64, ptr %93 acquire, align 8
  %95 = inttoptr i64 %94 to ptr
  %96 = icmp ne ptr %95, null
  br i1 %96, label %150, label %97
97:
  %98 = getelementptr inbounds nuw %struct.Table, ptr %0, i32 0, i32 2
  %99 = atomicrmw xchg ptr %98, i64 1 acquire, align 8
  %100 = icmp ne i64 %99, 0
  br i1 %100, label %97, label %101
101:
  %102 = load ptr, ptr %93, align 8
  %103 = icmp ne ptr %102, null
  br i1 %103, label %149, label %104
104:
  %105 = mul i64 %92, %4
  %106 = getelementptr inbounds nuw %struct.Table, ptr %0, i32 0, i32 3
  %107 = load ptr, ptr %106, align 8
  br label %108
108:
  %.0 = phi ptr [ %107, %104 ], [ %118, %.critedge124 ]
  %109 = icmp ne ptr %.0, null
  br i1 %109, label %110, label %.critedge125
110:
  %111 = getelementptr inbounds nuw %struct.Mapping, ptr %.0, i32 0, i32 3
  %112 = load i64, ptr %111, align 8
  %113 = icmp ne i64 %112, 0
  br i1 %113, label %.critedge124, label %114
114:
  %115 = getelementptr inbounds nuw %struct.Mapping, ptr %.0, i32 0, i32 2
  %116 = load i64, ptr %115, align 8
  %117 = icmp ult i64 %116, %105
  br i1 %117, label %.critedge124, label %.critedge122
.critedge124:
  %118 = load ptr, ptr %.0, align 8
  br label %108
.critedge122:
  br i1 %109, label %144, label %.critedge125
.critedge125:
  %119 = call ptr @calloc(i64 noundef 1, i64 noundef 32)
  %magicptr126 = ptrtoint ptr %119 to i64
  switch i64 %magicptr126, label %122 [
    i64 0, label %120
    i64 -1, label %120
  ]
120:
  %121 = call i64 @write(i32 noundef 2, ptr noundef @.str.5, i64 noundef 45)
  call void @abort()
  unreachable
122:
  %123 = getelementptr inbounds nuw %struct.Mapping, ptr %119, i32 0, i32 2
  store i64 65536, ptr %123, align 8
  br label %124
124:
  %125 = load i64, ptr %123, align 8
  %126 = icmp ult i64 %125, %105
  br i1 %126, label %127, label %129
127:
  %128 = mul i64 %125, 2
  store i64 %128, ptr %123, align 8
  br label %124
129:
  %130 = add i64 %125, 131072
  %131 = call ptr @mmap(ptr noundef null, i64 noundef %130, i32 noundef 0, i32 noundef 16418, i32 noundef -1, i64 noundef 0)
  %magicptr127 = ptrtoint ptr %131 to i64
  switch i64 %magicptr127, label %134 [
    i64 0, label %132
    i64 -1, label %132
  ]
132:
  %133 = call i64 @write(i32 noundef 2, ptr noundef @.str.5, i64 noundef 45)
  call void @abort()
  unreachable
134:
  %135 = getelementptr inbounds i8, ptr %131, i64 65536
  %136 = load i64, ptr %123, align 8
  %137 = call i32 @mprotect(ptr noundef %135, i64 noundef %136, i32 noundef 3)
  %138 = icmp ne i32 %137, 0
  %. = select i1 %138, ptr null, ptr %135
  %magicptr128 = ptrtoint ptr %. to i64
  switch i64 %magicptr128, label %141 [
    i64 0, label %139
    i64 -1, label %139
  ]
139:
  %140 = call i64 @write(i32 noundef 2, ptr noundef @.str.5, i64 noundef 45)
  call void @abort()
  unreachable
141:
  %142 = getelementptr inbounds nuw %struct.Mapping, ptr %119, i32 0, i32 1
  store ptr %., ptr %142, align 8
  %143 = load ptr, ptr %106, align 8
  store ptr %143, ptr %119, align 8
  store ptr %119, ptr %106, align 8
  br label %144
144:
  %.1 = phi ptr [ %.0, %.critedge122 ], [ %119, %141 ]
  %145 = getelementptr inbounds nuw %struct.Mapping, ptr %.1, i32 0, i32 3
  store i64 1, ptr %145, align 8
  %146 = getelementptr inbounds nuw %struct.Mapping, ptr %.1, i32 0, i32 1
  %147 = load ptr, ptr %146, align 8
  %148 = ptrtoint ptr %147 to i64
  store atomic i64 %148, ptr %93 release, align 8
  br label %149
149:
  store atomic i64 0, ptr %98 release, align 8
  br label %150
150:
  %151 = load ptr, ptr %93, align 8
  %152 = mul i64 %3, %92
  %153 = getelementptr inbounds nuw i8, ptr %151, i64 %152
  %154 = load i64, ptr %.0116, align 8
  %155 = sub i64 %9, %154
  %156 = getelementptr inbounds nuw i8, ptr %153, i64 %155
  br label %157
157:
  %.0120 = phi ptr [ %156, %150 ], [ %2, %5 ], [ %1, %12 ], [ %1, %87 ], [ %1, %84 ]
  ret ptr %.0120
}
define linkonce_odr i64 @enzyme.workspace.is_mapped(ptr noundef %0, ptr noundef %1) {
  br label %3
3:
  %4 = getelementptr inbounds nuw %struct.Table, ptr %0, i32 0, i32 2
  %5 = atomicrmw xchg ptr %4, i64 1 acquire, align 8
  %6 = icmp ne i64 %5, 0
  br i1 %6, label %3, label %7
7:
  %8 = getelementptr inbounds nuw %struct.Table, ptr %0, i32 0, i32 3
  %9 = load ptr, ptr %8, align 8
  br label %10
10:
  %.0 = phi ptr [ %9, %7 ], [ %22, %21 ]
  %11 = icmp ne ptr %.0, null
  br i1 %11, label %12, label %.critedge
12:
  %13 = ptrtoint ptr %1 to i64
  %14 = getelementptr inbounds nuw %struct.Mapping, ptr %.0, i32 0, i32 1
  %15 = load ptr, ptr %14, align 8
  %16 = ptrtoint ptr %15 to i64
  %17 = sub i64 %13, %16
  %18 = getelementptr inbounds nuw %struct.Mapping, ptr %.0, i32 0, i32 2
  %19 = load i64, ptr %18, align 8
  %20 = icmp ugt i64 %17, %19
  br i1 %20, label %21, label %.critedge
21:
  %22 = load ptr, ptr %.0, align 8
  br label %10
.critedge:
  store atomic i64 0, ptr %4 release, align 8
  %23 = zext i1 %11 to i32
  %24 = sext i32 %23 to i64
  ret i64 %24
}
define linkonce_odr ptr @enzyme.workspace.allocate(ptr noundef %0, i64 noundef %1) {
  %3 = add i64 16, %1
  %4 = call ptr @calloc(i64 noundef 1, i64 noundef %3)
  %magicptr = ptrtoint ptr %4 to i64
  switch i64 %magicptr, label %7 [
    i64 0, label %5
    i64 -1, label %5
  ]
5:
  %6 = call i64 @write(i32 noundef 2, ptr noundef @.str.5, i64 noundef 45)
  call void @abort()
  unreachable
7:
  %8 = getelementptr inbounds nuw %struct.Table, ptr %0, i32 0, i32 2
  %9 = atomicrmw xchg ptr %8, i64 1 acquire, align 8
  %10 = icmp ne i64 %9, 0
  br i1 %10, label %7, label %11
11:
  %12 = getelementptr inbounds nuw %struct.Table, ptr %0, i32 0, i32 4
  %13 = load ptr, ptr %12, align 8
  store ptr %13, ptr %4, align 8
  %14 = getelementptr inbounds nuw %struct.Block, ptr %4, i32 0, i32 1
  store ptr %12, ptr %14, align 8
  store ptr %4, ptr %12, align 8
  %15 = load ptr, ptr %4, align 8
  %16 = icmp ne ptr %15, null
  br i1 %16, label %17, label %19
17:
  %18 = getelementptr inbounds nuw %struct.Block, ptr %15, i32 0, i32 1
  store ptr %4, ptr %18, align 8
  br label %19
19:
  store atomic i64 0, ptr %8 release, align 8
  %20 = getelementptr inbounds %struct.Block, ptr %4, i64 1
  ret ptr %20
}
declare ptr @calloc(i64 noundef, i64 noundef)
define linkonce_odr void @enzyme.workspace.free(ptr noundef %0, ptr noundef %1) {
  %3 = getelementptr inbounds %struct.Block, ptr %1, i64 -1
  br label %4
4:
  %5 = getelementptr inbounds nuw %struct.Table, ptr %0, i32 0, i32 2
  %6 = atomicrmw xchg ptr %5, i64 1 acquire, align 8
  %7 = icmp ne i64 %6, 0
  br i1 %7, label %4, label %8
8:
  %9 = load ptr, ptr %3, align 8
  %10 = getelementptr inbounds nuw %struct.Block, ptr %3, i32 0, i32 1
  %11 = load ptr, ptr %10, align 8
  store ptr %9, ptr %11, align 8
  %12 = load ptr, ptr %3, align 8
  %13 = icmp ne ptr %12, null
  br i1 %13, label %14, label %17
14:
  %15 = load ptr, ptr %10, align 8
  %16 = getelementptr inbounds nuw %struct.Block, ptr %12, i32 0, i32 1
  store ptr %15, ptr %16, align 8
  br label %17
17:
  store atomic i64 0, ptr %5 release, align 8
  call void @free(ptr noundef %3)
  ret void
}
declare void @free(ptr noundef)
define linkonce_odr void @enzyme.workspace.reset(ptr noundef %0, i64 noundef %1) {
  br label %3
3:
  %4 = getelementptr inbounds nuw %struct.Table, ptr %0, i32 0, i32 4
  %5 = load ptr, ptr %4, align 8
  %6 = icmp ne ptr %5, null
  br i1 %6, label %7, label %9
7:
  %8 = getelementptr inbounds %struct.Block, ptr %5, i64 1
  call void @enzyme.workspace.free(ptr noundef %0, ptr noundef %8)
  br label %3
9:
  %10 = load ptr, ptr %0, align 8
  call void @free(ptr noundef %10)
  store ptr null, ptr %0, align 8
  %11 = getelementptr inbounds nuw %struct.Table, ptr %0, i32 0, i32 3
  %12 = load ptr, ptr %11, align 8
  br label %13
13:
  %.0 = phi ptr [ %12, %9 ], [ %16, %37 ]
  %14 = icmp ne ptr %.0, null
  br i1 %14, label %15, label %38
15:
  %16 = load ptr, ptr %.0, align 8
  %17 = icmp ne i64 %1, 0
  br i1 %17, label %18, label %29
18:
  %19 = getelementptr inbounds nuw %struct.Mapping, ptr %.0, i32 0, i32 1
  %20 = load ptr, ptr %19, align 8
  %21 = getelementptr inbounds nuw %struct.Mapping, ptr %.0, i32 0, i32 2
  %22 = load i64, ptr %21, align 8
  %23 = call i32 @madvise(ptr noundef %20, i64 noundef %22, i32 noundef 4)
  %24 = icmp ne i32 %23, 0
  br i1 %24, label %25, label %27
25:
  %26 = call i64 @write(i32 noundef 2, ptr noundef @.str, i64 noundef 58)
  call void @abort()
  unreachable
27:
  %28 = getelementptr inbounds nuw %struct.Mapping, ptr %.0, i32 0, i32 3
  store i64 0, ptr %28, align 8
  br label %37
29:
  %30 = getelementptr inbounds nuw %struct.Mapping, ptr %.0, i32 0, i32 1
  %31 = load ptr, ptr %30, align 8
  %32 = getelementptr inbounds i8, ptr %31, i64 -65536
  %33 = getelementptr inbounds nuw %struct.Mapping, ptr %.0, i32 0, i32 2
  %34 = load i64, ptr %33, align 8
  %35 = add i64 %34, 131072
  %36 = call i32 @munmap(ptr noundef %32, i64 noundef %35)
  call void @free(ptr noundef %.0)
  store ptr %16, ptr %11, align 8
  br label %37
37:
  br label %13
38:
  ret void
}
declare i32 @madvise(ptr noundef, i64 noundef, i32 noundef)
declare i64 @write(i32 noundef, ptr noundef, i64 noundef)
declare void @abort()
declare i32 @munmap(ptr noundef, i64 noundef)
declare ptr @fopen(ptr noundef, ptr noundef)
declare i32 @fscanf(ptr noundef, ptr noundef, ...)
declare ptr @realloc(ptr noundef, i64 noundef)
declare i32 @fclose(ptr noundef)
declare ptr @mmap(ptr noundef, i64 noundef, i32 noundef, i32 noundef, i32 noundef, i64 noundef)
declare i32 @mprotect(ptr noundef, i64 noundef, i32 noundef)
