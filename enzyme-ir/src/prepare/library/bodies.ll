; Made from bodies.c, which says how.
%struct.Link = type { ptr, ptr }
%struct.Node = type { i32, ptr, ptr, ptr }
define void @_ZNSt8__detail15_List_node_base7_M_hookEPS0_(ptr noundef %0, ptr noundef %1) {
  %3 = getelementptr inbounds nuw %struct.Link, ptr %1, i32 0, i32 1
  %4 = load ptr, ptr %3, align 8
  store ptr %0, ptr %4, align 8
  %5 = getelementptr inbounds nuw %struct.Link, ptr %0, i32 0, i32 1
  store ptr %4, ptr %5, align 8
  store ptr %1, ptr %0, align 8
  store ptr %0, ptr %3, align 8
  ret void
}
define void @_ZNSt8__detail15_List_node_base9_M_unhookEv(ptr noundef %0) {
  %2 = getelementptr inbounds nuw %struct.Link, ptr %0, i32 0, i32 1
  %3 = load ptr, ptr %2, align 8
  %4 = load ptr, ptr %0, align 8
  store ptr %4, ptr %3, align 8
  %5 = getelementptr inbounds nuw %struct.Link, ptr %4, i32 0, i32 1
  store ptr %3, ptr %5, align 8
  ret void
}
define void @_ZNSt8__detail15_List_node_base11_M_transferEPS0_S1_(ptr noundef %0, ptr noundef %1, ptr noundef %2) {
  %4 = icmp eq ptr %0, %2
  br i1 %4, label %12, label %5
5:
  %6 = getelementptr inbounds nuw %struct.Link, ptr %2, i32 0, i32 1
  %7 = load ptr, ptr %6, align 8
  %8 = getelementptr inbounds nuw %struct.Link, ptr %1, i32 0, i32 1
  %9 = load ptr, ptr %8, align 8
  store ptr %2, ptr %9, align 8
  store ptr %9, ptr %6, align 8
  %10 = getelementptr inbounds nuw %struct.Link, ptr %0, i32 0, i32 1
  %11 = load ptr, ptr %10, align 8
  store ptr %1, ptr %11, align 8
  store ptr %11, ptr %8, align 8
  store ptr %0, ptr %7, align 8
  store ptr %7, ptr %10, align 8
  br label %12
12:
  ret void
}
define void @_ZNSt8__detail15_List_node_base10_M_reverseEv(ptr noundef %0) {
  br label %2
2:
  %.0 = phi ptr [ %0, %1 ], [ %3, %2 ]
  %3 = load ptr, ptr %.0, align 8
  %4 = getelementptr inbounds nuw %struct.Link, ptr %.0, i32 0, i32 1
  %5 = load ptr, ptr %4, align 8
  store ptr %5, ptr %.0, align 8
  store ptr %3, ptr %4, align 8
  %6 = icmp ne ptr %3, %0
  br i1 %6, label %2, label %7
7:
  ret void
}
define void @_ZNSt8__detail15_List_node_base4swapERS0_S1_(ptr noundef %0, ptr noundef %1) {
  %3 = load ptr, ptr %0, align 8
  %4 = getelementptr inbounds nuw %struct.Link, ptr %0, i32 0, i32 1
  %5 = load ptr, ptr %4, align 8
  %6 = load ptr, ptr %1, align 8
  %7 = getelementptr inbounds nuw %struct.Link, ptr %1, i32 0, i32 1
  %8 = load ptr, ptr %7, align 8
  %9 = icmp eq ptr %6, %1
  %. = select i1 %9, ptr %0, ptr %6
  store ptr %., ptr %0, align 8
  %10 = getelementptr inbounds nuw %struct.Link, ptr %., i32 0, i32 1
  store ptr %0, ptr %10, align 8
  %11 = icmp eq ptr %8, %1
  %12 = select i1 %11, ptr %0, ptr %8
  store ptr %0, ptr %12, align 8
  store ptr %12, ptr %4, align 8
  %13 = icmp eq ptr %3, %0
  %14 = select i1 %13, ptr %1, ptr %3
  store ptr %14, ptr %1, align 8
  %15 = getelementptr inbounds nuw %struct.Link, ptr %14, i32 0, i32 1
  store ptr %1, ptr %15, align 8
  %16 = icmp eq ptr %5, %0
  %17 = select i1 %16, ptr %1, ptr %5
  store ptr %1, ptr %17, align 8
  store ptr %17, ptr %7, align 8
  ret void
}
define ptr @_ZSt18_Rb_tree_incrementPSt18_Rb_tree_node_base(ptr noundef %0) {
  %2 = getelementptr inbounds nuw %struct.Node, ptr %0, i32 0, i32 2
  %3 = load ptr, ptr %2, align 8
  %4 = getelementptr inbounds nuw %struct.Node, ptr %0, i32 0, i32 3
  %5 = load ptr, ptr %4, align 8
  %6 = icmp ne ptr %5, null
  br i1 %6, label %7, label %19
7:
  %8 = load ptr, ptr %2, align 8
  %9 = load ptr, ptr %4, align 8
  br label %10
10:
  %.0 = phi ptr [ %9, %7 ], [ %17, %16 ]
  %11 = getelementptr inbounds nuw %struct.Node, ptr %.0, i32 0, i32 2
  %12 = load ptr, ptr %11, align 8
  %13 = getelementptr inbounds nuw %struct.Node, ptr %.0, i32 0, i32 3
  %14 = load ptr, ptr %13, align 8
  %15 = icmp ne ptr %12, null
  br i1 %15, label %16, label %.critedge51
16:
  %17 = load ptr, ptr %11, align 8
  %18 = load ptr, ptr %13, align 8
  br label %10
19:
  %20 = getelementptr inbounds nuw %struct.Node, ptr %0, i32 0, i32 1
  %21 = load ptr, ptr %20, align 8
  br label %22
22:
  %.049 = phi ptr [ %0, %19 ], [ %.047, %37 ]
  %.047 = phi ptr [ %21, %19 ], [ %39, %37 ]
  %23 = load i32, ptr %.047, align 8
  %24 = icmp eq i32 %23, 0
  br i1 %24, label %25, label %.critedge
25:
  %26 = getelementptr inbounds nuw %struct.Node, ptr %.047, i32 0, i32 1
  %27 = load ptr, ptr %26, align 8
  %28 = getelementptr inbounds nuw %struct.Node, ptr %27, i32 0, i32 1
  %29 = load ptr, ptr %28, align 8
  %30 = icmp eq ptr %29, %.047
  %31 = zext i1 %30 to i32
  br i1 %30, label %.critedge51, label %.critedge
.critedge:
  %32 = getelementptr inbounds nuw %struct.Node, ptr %.047, i32 0, i32 2
  %33 = load ptr, ptr %32, align 8
  %34 = getelementptr inbounds nuw %struct.Node, ptr %.047, i32 0, i32 3
  %35 = load ptr, ptr %34, align 8
  %36 = icmp eq ptr %.049, %35
  br i1 %36, label %37, label %.critedge51
37:
  %38 = getelementptr inbounds nuw %struct.Node, ptr %.047, i32 0, i32 1
  %39 = load ptr, ptr %38, align 8
  br label %22
.critedge51:
  %.048 = phi ptr [ %.0, %10 ], [ %.047, %25 ], [ %.047, %.critedge ]
  ret ptr %.048
}
define ptr @_ZSt18_Rb_tree_incrementPKSt18_Rb_tree_node_base(ptr noundef %0) {
  %2 = getelementptr inbounds nuw %struct.Node, ptr %0, i32 0, i32 2
  %3 = load ptr, ptr %2, align 8
  %4 = getelementptr inbounds nuw %struct.Node, ptr %0, i32 0, i32 3
  %5 = load ptr, ptr %4, align 8
  %6 = icmp ne ptr %5, null
  br i1 %6, label %7, label %19
7:
  %8 = load ptr, ptr %2, align 8
  %9 = load ptr, ptr %4, align 8
  br label %10
10:
  %.0 = phi ptr [ %9, %7 ], [ %17, %16 ]
  %11 = getelementptr inbounds nuw %struct.Node, ptr %.0, i32 0, i32 2
  %12 = load ptr, ptr %11, align 8
  %13 = getelementptr inbounds nuw %struct.Node, ptr %.0, i32 0, i32 3
  %14 = load ptr, ptr %13, align 8
  %15 = icmp ne ptr %12, null
  br i1 %15, label %16, label %.critedge51
16:
  %17 = load ptr, ptr %11, align 8
  %18 = load ptr, ptr %13, align 8
  br label %10
19:
  %20 = getelementptr inbounds nuw %struct.Node, ptr %0, i32 0, i32 1
  %21 = load ptr, ptr %20, align 8
  br label %22
22:
  %.049 = phi ptr [ %0, %19 ], [ %.047, %37 ]
  %.047 = phi ptr [ %21, %19 ], [ %39, %37 ]
  %23 = load i32, ptr %.047, align 8
  %24 = icmp eq i32 %23, 0
  br i1 %24, label %25, label %.critedge
25:
  %26 = getelementptr inbounds nuw %struct.Node, ptr %.047, i32 0, i32 1
  %27 = load ptr, ptr %26, align 8
  %28 = getelementptr inbounds nuw %struct.Node, ptr %27, i32 0, i32 1
  %29 = load ptr, ptr %28, align 8
  %30 = icmp eq ptr %29, %.047
  %31 = zext i1 %30 to i32
  br i1 %30, label %.critedge51, label %.critedge
.critedge:
  %32 = getelementptr inbounds nuw %struct.Node, ptr %.047, i32 0, i32 2
  %33 = load ptr, ptr %32, align 8
  %34 = getelementptr inbounds nuw %struct.Node, ptr %.047, i32 0, i32 3
  %35 = load ptr, ptr %34, align 8
  %36 = icmp eq ptr %.049, %35
  br i1 %36, label %37, label %.critedge51
37:
  %38 = getelementptr inbounds nuw %struct.Node, ptr %.047, i32 0, i32 1
  %39 = load ptr, ptr %38, align 8
  br label %22
.critedge51:
  %.048 = phi ptr [ %.0, %10 ], [ %.047, %25 ], [ %.047, %.critedge ]
  ret ptr %.048
}
define ptr @_ZSt18_Rb_tree_decrementPSt18_Rb_tree_node_base(ptr noundef %0) {
  %2 = load i32, ptr %0, align 8
  %3 = icmp eq i32 %2, 0
  br i1 %3, label %4, label %.critedge
4:
  %5 = getelementptr inbounds nuw %struct.Node, ptr %0, i32 0, i32 1
  %6 = load ptr, ptr %5, align 8
  %7 = getelementptr inbounds nuw %struct.Node, ptr %6, i32 0, i32 1
  %8 = load ptr, ptr %7, align 8
  %9 = icmp eq ptr %8, %0
  %10 = zext i1 %9 to i32
  br i1 %9, label %11, label %.critedge
11:
  %12 = getelementptr inbounds nuw %struct.Node, ptr %0, i32 0, i32 2
  %13 = load ptr, ptr %12, align 8
  %14 = getelementptr inbounds nuw %struct.Node, ptr %0, i32 0, i32 3
  %15 = load ptr, ptr %14, align 8
  br label %.critedge63
.critedge:
  %16 = getelementptr inbounds nuw %struct.Node, ptr %0, i32 0, i32 2
  %17 = load ptr, ptr %16, align 8
  %18 = getelementptr inbounds nuw %struct.Node, ptr %0, i32 0, i32 3
  %19 = load ptr, ptr %18, align 8
  %20 = icmp ne ptr %17, null
  br i1 %20, label %21, label %33
21:
  %22 = load ptr, ptr %16, align 8
  %23 = load ptr, ptr %18, align 8
  br label %24
24:
  %.0 = phi ptr [ %22, %21 ], [ %32, %30 ]
  %25 = getelementptr inbounds nuw %struct.Node, ptr %.0, i32 0, i32 2
  %26 = load ptr, ptr %25, align 8
  %27 = getelementptr inbounds nuw %struct.Node, ptr %.0, i32 0, i32 3
  %28 = load ptr, ptr %27, align 8
  %29 = icmp ne ptr %28, null
  br i1 %29, label %30, label %.critedge63
30:
  %31 = load ptr, ptr %25, align 8
  %32 = load ptr, ptr %27, align 8
  br label %24
33:
  %34 = getelementptr inbounds nuw %struct.Node, ptr %0, i32 0, i32 1
  %35 = load ptr, ptr %34, align 8
  br label %36
36:
  %.059 = phi ptr [ %0, %33 ], [ %.057, %51 ]
  %.057 = phi ptr [ %35, %33 ], [ %53, %51 ]
  %37 = load i32, ptr %.057, align 8
  %38 = icmp eq i32 %37, 0
  br i1 %38, label %39, label %.critedge61
39:
  %40 = getelementptr inbounds nuw %struct.Node, ptr %.057, i32 0, i32 1
  %41 = load ptr, ptr %40, align 8
  %42 = getelementptr inbounds nuw %struct.Node, ptr %41, i32 0, i32 1
  %43 = load ptr, ptr %42, align 8
  %44 = icmp eq ptr %43, %.057
  %45 = zext i1 %44 to i32
  br i1 %44, label %.critedge63, label %.critedge61
.critedge61:
  %46 = getelementptr inbounds nuw %struct.Node, ptr %.057, i32 0, i32 2
  %47 = load ptr, ptr %46, align 8
  %48 = getelementptr inbounds nuw %struct.Node, ptr %.057, i32 0, i32 3
  %49 = load ptr, ptr %48, align 8
  %50 = icmp eq ptr %.059, %47
  br i1 %50, label %51, label %.critedge63
51:
  %52 = getelementptr inbounds nuw %struct.Node, ptr %.057, i32 0, i32 1
  %53 = load ptr, ptr %52, align 8
  br label %36
.critedge63:
  %54 = phi ptr [ %15, %11 ], [ %.0, %24 ], [ %.057, %39 ], [ %.057, %.critedge61 ]
  ret ptr %54
}
define ptr @_ZSt18_Rb_tree_decrementPKSt18_Rb_tree_node_base(ptr noundef %0) {
  %2 = load i32, ptr %0, align 8
  %3 = icmp eq i32 %2, 0
  br i1 %3, label %4, label %.critedge
4:
  %5 = getelementptr inbounds nuw %struct.Node, ptr %0, i32 0, i32 1
  %6 = load ptr, ptr %5, align 8
  %7 = getelementptr inbounds nuw %struct.Node, ptr %6, i32 0, i32 1
  %8 = load ptr, ptr %7, align 8
  %9 = icmp eq ptr %8, %0
  %10 = zext i1 %9 to i32
  br i1 %9, label %11, label %.critedge
11:
  %12 = getelementptr inbounds nuw %struct.Node, ptr %0, i32 0, i32 2
  %13 = load ptr, ptr %12, align 8
  %14 = getelementptr inbounds nuw %struct.Node, ptr %0, i32 0, i32 3
  %15 = load ptr, ptr %14, align 8
  br label %.critedge63
.critedge:
  %16 = getelementptr inbounds nuw %struct.Node, ptr %0, i32 0, i32 2
  %17 = load ptr, ptr %16, align 8
  %18 = getelementptr inbounds nuw %struct.Node, ptr %0, i32 0, i32 3
  %19 = load ptr, ptr %18, align 8
  %20 = icmp ne ptr %17, null
  br i1 %20, label %21, label %33
21:
  %22 = load ptr, ptr %16, align 8
  %23 = load ptr, ptr %18, align 8
  br label %24
24:
  %.0 = phi ptr [ %22, %21 ], [ %32, %30 ]
  %25 = getelementptr inbounds nuw %struct.Node, ptr %.0, i32 0, i32 2
  %26 = load ptr, ptr %25, align 8
  %27 = getelementptr inbounds nuw %struct.Node, ptr %.0, i32 0, i32 3
  %28 = load ptr, ptr %27, align 8
  %29 = icmp ne ptr %28, null
  br i1 %29, label %30, label %.critedge63
30:
  %31 = load ptr, ptr %25, align 8
  %32 = load ptr, ptr %27, align 8
  br label %24
33:
  %34 = getelementptr inbounds nuw %struct.Node, ptr %0, i32 0, i32 1
  %35 = load ptr, ptr %34, align 8
  br label %36
36:
  %.059 = phi ptr [ %0, %33 ], [ %.057, %51 ]
  %.057 = phi ptr [ %35, %33 ], [ %53, %51 ]
  %37 = load i32, ptr %.057, align 8
  %38 = icmp eq i32 %37, 0
  br i1 %38, label %39, label %.critedge61
39:
  %40 = getelementptr inbounds nuw %struct.Node, ptr %.057, i32 0, i32 1
  %41 = load ptr, ptr %40, align 8
  %42 = getelementptr inbounds nuw %struct.Node, ptr %41, i32 0, i32 1
  %43 = load ptr, ptr %42, align 8
  %44 = icmp eq ptr %43, %.057
  %45 = zext i1 %44 to i32
  br i1 %44, label %.critedge63, label %.critedge61
.critedge61:
  %46 = getelementptr inbounds nuw %struct.Node, ptr %.057, i32 0, i32 2
  %47 = load ptr, ptr %46, align 8
  %48 = getelementptr inbounds nuw %struct.Node, ptr %.057, i32 0, i32 3
  %49 = load ptr, ptr %48, align 8
  %50 = icmp eq ptr %.059, %47
  br i1 %50, label %51, label %.critedge63
51:
  %52 = getelementptr inbounds nuw %struct.Node, ptr %.057, i32 0, i32 1
  %53 = load ptr, ptr %52, align 8
  br label %36
.critedge63:
  %54 = phi ptr [ %15, %11 ], [ %.0, %24 ], [ %.057, %39 ], [ %.057, %.critedge61 ]
  ret ptr %54
}
define void @_ZSt29_Rb_tree_insert_and_rebalancebPSt18_Rb_tree_node_baseS0_RS_(i1 noundef %0, ptr noundef %1, ptr noundef %2, ptr noundef %3) {
  %5 = zext i1 %0 to i8
  store i32 0, ptr %1, align 8
  %6 = getelementptr inbounds nuw %struct.Node, ptr %1, i32 0, i32 1
  store ptr %2, ptr %6, align 8
  %7 = getelementptr inbounds nuw %struct.Node, ptr %1, i32 0, i32 3
  store ptr null, ptr %7, align 8
  %8 = getelementptr inbounds nuw %struct.Node, ptr %1, i32 0, i32 2
  store ptr null, ptr %8, align 8
  %9 = icmp eq ptr %2, %3
  br i1 %9, label %10, label %14
10:
  %11 = getelementptr inbounds nuw %struct.Node, ptr %3, i32 0, i32 3
  store ptr %1, ptr %11, align 8
  %12 = getelementptr inbounds nuw %struct.Node, ptr %3, i32 0, i32 2
  store ptr %1, ptr %12, align 8
  %13 = getelementptr inbounds nuw %struct.Node, ptr %3, i32 0, i32 1
  store ptr %1, ptr %13, align 8
  br label %32
14:
  %15 = xor i1 %0, true
  %16 = zext i1 %15 to i32
  %17 = getelementptr inbounds nuw %struct.Node, ptr %2, i32 0, i32 2
  %18 = load ptr, ptr %17, align 8
  %19 = getelementptr inbounds nuw %struct.Node, ptr %2, i32 0, i32 3
  %20 = load ptr, ptr %19, align 8
  %. = select i1 %0, ptr %1, ptr %18
  store ptr %., ptr %17, align 8
  %21 = select i1 %0, ptr %20, ptr %1
  store ptr %21, ptr %19, align 8
  %22 = getelementptr inbounds nuw %struct.Node, ptr %3, i32 0, i32 2
  %23 = load ptr, ptr %22, align 8
  %24 = getelementptr inbounds nuw %struct.Node, ptr %3, i32 0, i32 3
  %25 = load ptr, ptr %24, align 8
  %26 = select i1 %0, ptr %23, ptr %25
  %27 = icmp eq ptr %26, %2
  br i1 %27, label %28, label %32
28:
  %29 = load ptr, ptr %22, align 8
  %30 = load ptr, ptr %24, align 8
  %.235 = select i1 %0, ptr %1, ptr %29
  store ptr %.235, ptr %22, align 8
  %31 = select i1 %0, ptr %30, ptr %1
  store ptr %31, ptr %24, align 8
  br label %32
32:
  br label %33
33:
  %.0 = phi ptr [ %1, %32 ], [ %46, %60 ]
  %34 = getelementptr inbounds nuw %struct.Node, ptr %3, i32 0, i32 1
  %35 = load ptr, ptr %34, align 8
  %36 = icmp ne ptr %.0, %35
  br i1 %36, label %37, label %.critedge
37:
  %38 = getelementptr inbounds nuw %struct.Node, ptr %.0, i32 0, i32 1
  %39 = load ptr, ptr %38, align 8
  %40 = load i32, ptr %39, align 8
  %41 = icmp eq i32 %40, 0
  br i1 %41, label %42, label %.critedge
42:
  %43 = getelementptr inbounds nuw %struct.Node, ptr %.0, i32 0, i32 1
  %44 = load ptr, ptr %43, align 8
  %45 = getelementptr inbounds nuw %struct.Node, ptr %44, i32 0, i32 1
  %46 = load ptr, ptr %45, align 8
  %47 = getelementptr inbounds nuw %struct.Node, ptr %46, i32 0, i32 2
  %48 = load ptr, ptr %47, align 8
  %49 = icmp ne ptr %48, %44
  %50 = zext i1 %49 to i32
  %51 = xor i1 %49, true
  %52 = zext i1 %51 to i32
  %53 = getelementptr inbounds nuw %struct.Node, ptr %46, i32 0, i32 3
  %54 = load ptr, ptr %53, align 8
  %.236 = select i1 %49, ptr %48, ptr %54
  store i32 0, ptr %46, align 8
  %55 = icmp ne ptr %.236, null
  br i1 %55, label %56, label %.critedge238
56:
  %57 = load i32, ptr %.236, align 8
  %58 = icmp eq i32 %57, 0
  %59 = zext i1 %58 to i32
  br i1 %58, label %60, label %.critedge238
60:
  store i32 1, ptr %.236, align 8
  store i32 1, ptr %44, align 8
  br label %33
.critedge238:
  %61 = getelementptr inbounds nuw %struct.Node, ptr %44, i32 0, i32 2
  %62 = load ptr, ptr %61, align 8
  %63 = getelementptr inbounds nuw %struct.Node, ptr %44, i32 0, i32 3
  %64 = load ptr, ptr %63, align 8
  %.239 = select i1 %49, ptr %62, ptr %64
  %65 = icmp eq ptr %.0, %.239
  br i1 %65, label %66, label %105
66:
  %67 = load ptr, ptr %61, align 8
  %68 = load ptr, ptr %63, align 8
  %.240 = select i1 %49, ptr %67, ptr %68
  %69 = getelementptr inbounds nuw %struct.Node, ptr %.240, i32 0, i32 2
  %70 = load ptr, ptr %69, align 8
  %71 = getelementptr inbounds nuw %struct.Node, ptr %.240, i32 0, i32 3
  %72 = load ptr, ptr %71, align 8
  %73 = icmp eq i32 %50, 0
  %74 = select i1 %73, ptr %70, ptr %72
  %75 = load ptr, ptr %61, align 8
  %76 = load ptr, ptr %63, align 8
  %77 = select i1 %49, ptr %74, ptr %75
  store ptr %77, ptr %61, align 8
  %78 = select i1 %49, ptr %76, ptr %74
  store ptr %78, ptr %63, align 8
  %79 = icmp ne ptr %74, null
  br i1 %79, label %80, label %82
80:
  %81 = getelementptr inbounds nuw %struct.Node, ptr %74, i32 0, i32 1
  store ptr %44, ptr %81, align 8
  br label %82
82:
  %83 = load ptr, ptr %45, align 8
  %84 = icmp eq ptr %83, %3
  br i1 %84, label %85, label %86
85:
  store ptr %.240, ptr %34, align 8
  br label %95
86:
  %87 = getelementptr inbounds nuw %struct.Node, ptr %83, i32 0, i32 2
  %88 = load ptr, ptr %87, align 8
  %89 = icmp ne ptr %88, %44
  %90 = zext i1 %89 to i32
  %91 = getelementptr inbounds nuw %struct.Node, ptr %83, i32 0, i32 3
  %92 = load ptr, ptr %91, align 8
  %93 = icmp eq i32 %90, 0
  %.240. = select i1 %93, ptr %.240, ptr %88
  store ptr %.240., ptr %87, align 8
  %94 = select i1 %93, ptr %92, ptr %.240
  store ptr %94, ptr %91, align 8
  br label %95
95:
  %96 = icmp ne ptr %.240, null
  br i1 %96, label %97, label %99
97:
  %98 = getelementptr inbounds nuw %struct.Node, ptr %.240, i32 0, i32 1
  store ptr %83, ptr %98, align 8
  br label %99
99:
  %100 = load ptr, ptr %69, align 8
  %101 = load ptr, ptr %71, align 8
  %.241 = select i1 %73, ptr %44, ptr %100
  store ptr %.241, ptr %69, align 8
  %102 = select i1 %73, ptr %101, ptr %44
  store ptr %102, ptr %71, align 8
  %103 = icmp ne ptr %44, null
  br i1 %103, label %104, label %105
104:
  store ptr %.240, ptr %45, align 8
  br label %105
105:
  %.0234 = phi ptr [ %44, %.critedge238 ], [ %.0, %104 ], [ %.0, %99 ]
  store i32 1, ptr %.0234, align 8
  %106 = load ptr, ptr %47, align 8
  %107 = load ptr, ptr %53, align 8
  %108 = icmp eq i32 %50, 0
  %.242 = select i1 %108, ptr %106, ptr %107
  %109 = getelementptr inbounds nuw %struct.Node, ptr %.242, i32 0, i32 2
  %110 = load ptr, ptr %109, align 8
  %111 = getelementptr inbounds nuw %struct.Node, ptr %.242, i32 0, i32 3
  %112 = load ptr, ptr %111, align 8
  %113 = select i1 %49, ptr %110, ptr %112
  %114 = load ptr, ptr %47, align 8
  %115 = load ptr, ptr %53, align 8
  %116 = select i1 %108, ptr %113, ptr %114
  store ptr %116, ptr %47, align 8
  %117 = select i1 %108, ptr %115, ptr %113
  store ptr %117, ptr %53, align 8
  %118 = icmp ne ptr %113, null
  br i1 %118, label %119, label %121
119:
  %120 = getelementptr inbounds nuw %struct.Node, ptr %113, i32 0, i32 1
  store ptr %46, ptr %120, align 8
  br label %121
121:
  %122 = getelementptr inbounds nuw %struct.Node, ptr %46, i32 0, i32 1
  %123 = load ptr, ptr %122, align 8
  %124 = icmp eq ptr %123, %3
  br i1 %124, label %125, label %126
125:
  store ptr %.242, ptr %34, align 8
  br label %135
126:
  %127 = getelementptr inbounds nuw %struct.Node, ptr %123, i32 0, i32 2
  %128 = load ptr, ptr %127, align 8
  %129 = icmp ne ptr %128, %46
  %130 = zext i1 %129 to i32
  %131 = getelementptr inbounds nuw %struct.Node, ptr %123, i32 0, i32 3
  %132 = load ptr, ptr %131, align 8
  %133 = icmp eq i32 %130, 0
  %.242. = select i1 %133, ptr %.242, ptr %128
  store ptr %.242., ptr %127, align 8
  %134 = select i1 %133, ptr %132, ptr %.242
  store ptr %134, ptr %131, align 8
  br label %135
135:
  %136 = icmp ne ptr %.242, null
  br i1 %136, label %137, label %139
137:
  %138 = getelementptr inbounds nuw %struct.Node, ptr %.242, i32 0, i32 1
  store ptr %123, ptr %138, align 8
  br label %139
139:
  %140 = load ptr, ptr %109, align 8
  %141 = load ptr, ptr %111, align 8
  %.243 = select i1 %49, ptr %46, ptr %140
  store ptr %.243, ptr %109, align 8
  %142 = select i1 %49, ptr %141, ptr %46
  store ptr %142, ptr %111, align 8
  store ptr %.242, ptr %122, align 8
  br label %.critedge
.critedge:
  %143 = load ptr, ptr %34, align 8
  store i32 1, ptr %143, align 8
  ret void
}
define ptr @_ZSt28_Rb_tree_rebalance_for_erasePSt18_Rb_tree_node_baseRS_(ptr noundef %0, ptr noundef %1) {
  %3 = getelementptr inbounds nuw %struct.Node, ptr %1, i32 0, i32 2
  %4 = load ptr, ptr %3, align 8
  %5 = icmp eq ptr %4, %0
  br i1 %5, label %6, label %45
6:
  %7 = getelementptr inbounds nuw %struct.Node, ptr %0, i32 0, i32 2
  %8 = load ptr, ptr %7, align 8
  %9 = getelementptr inbounds nuw %struct.Node, ptr %0, i32 0, i32 3
  %10 = load ptr, ptr %9, align 8
  %11 = icmp ne ptr %10, null
  br i1 %11, label %12, label %24
12:
  %13 = load ptr, ptr %7, align 8
  %14 = load ptr, ptr %9, align 8
  br label %15
15:
  %.0532 = phi ptr [ %14, %12 ], [ %22, %21 ]
  %16 = getelementptr inbounds nuw %struct.Node, ptr %.0532, i32 0, i32 2
  %17 = load ptr, ptr %16, align 8
  %18 = getelementptr inbounds nuw %struct.Node, ptr %.0532, i32 0, i32 3
  %19 = load ptr, ptr %18, align 8
  %20 = icmp ne ptr %17, null
  br i1 %20, label %21, label %.critedge539
21:
  %22 = load ptr, ptr %16, align 8
  %23 = load ptr, ptr %18, align 8
  br label %15
24:
  %25 = getelementptr inbounds nuw %struct.Node, ptr %0, i32 0, i32 1
  %26 = load ptr, ptr %25, align 8
  br label %27
27:
  %.0537 = phi ptr [ %0, %24 ], [ %.0535, %42 ]
  %.0535 = phi ptr [ %26, %24 ], [ %44, %42 ]
  %28 = load i32, ptr %.0535, align 8
  %29 = icmp eq i32 %28, 0
  br i1 %29, label %30, label %.critedge
30:
  %31 = getelementptr inbounds nuw %struct.Node, ptr %.0535, i32 0, i32 1
  %32 = load ptr, ptr %31, align 8
  %33 = getelementptr inbounds nuw %struct.Node, ptr %32, i32 0, i32 1
  %34 = load ptr, ptr %33, align 8
  %35 = icmp eq ptr %34, %.0535
  %36 = zext i1 %35 to i32
  br i1 %35, label %.critedge539, label %.critedge
.critedge:
  %37 = getelementptr inbounds nuw %struct.Node, ptr %.0535, i32 0, i32 2
  %38 = load ptr, ptr %37, align 8
  %39 = getelementptr inbounds nuw %struct.Node, ptr %.0535, i32 0, i32 3
  %40 = load ptr, ptr %39, align 8
  %41 = icmp eq ptr %.0537, %40
  br i1 %41, label %42, label %.critedge539
42:
  %43 = getelementptr inbounds nuw %struct.Node, ptr %.0535, i32 0, i32 1
  %44 = load ptr, ptr %43, align 8
  br label %27
.critedge539:
  %.0536 = phi ptr [ %.0532, %15 ], [ %.0535, %30 ], [ %.0535, %.critedge ]
  store ptr %.0536, ptr %3, align 8
  br label %45
45:
  %46 = getelementptr inbounds nuw %struct.Node, ptr %1, i32 0, i32 3
  %47 = load ptr, ptr %46, align 8
  %48 = icmp eq ptr %47, %0
  br i1 %48, label %49, label %88
49:
  %50 = getelementptr inbounds nuw %struct.Node, ptr %0, i32 0, i32 2
  %51 = load ptr, ptr %50, align 8
  %52 = getelementptr inbounds nuw %struct.Node, ptr %0, i32 0, i32 3
  %53 = load ptr, ptr %52, align 8
  %54 = icmp ne ptr %51, null
  br i1 %54, label %55, label %67
55:
  %56 = load ptr, ptr %50, align 8
  %57 = load ptr, ptr %52, align 8
  br label %58
58:
  %.0530 = phi ptr [ %56, %55 ], [ %66, %64 ]
  %59 = getelementptr inbounds nuw %struct.Node, ptr %.0530, i32 0, i32 2
  %60 = load ptr, ptr %59, align 8
  %61 = getelementptr inbounds nuw %struct.Node, ptr %.0530, i32 0, i32 3
  %62 = load ptr, ptr %61, align 8
  %63 = icmp ne ptr %62, null
  br i1 %63, label %64, label %.critedge543
64:
  %65 = load ptr, ptr %59, align 8
  %66 = load ptr, ptr %61, align 8
  br label %58
67:
  %68 = getelementptr inbounds nuw %struct.Node, ptr %0, i32 0, i32 1
  %69 = load ptr, ptr %68, align 8
  br label %70
70:
  %.0533 = phi ptr [ %0, %67 ], [ %.0531, %85 ]
  %.0531 = phi ptr [ %69, %67 ], [ %87, %85 ]
  %71 = load i32, ptr %.0531, align 8
  %72 = icmp eq i32 %71, 0
  br i1 %72, label %73, label %.critedge541
73:
  %74 = getelementptr inbounds nuw %struct.Node, ptr %.0531, i32 0, i32 1
  %75 = load ptr, ptr %74, align 8
  %76 = getelementptr inbounds nuw %struct.Node, ptr %75, i32 0, i32 1
  %77 = load ptr, ptr %76, align 8
  %78 = icmp eq ptr %77, %.0531
  %79 = zext i1 %78 to i32
  br i1 %78, label %.critedge543, label %.critedge541
.critedge541:
  %80 = getelementptr inbounds nuw %struct.Node, ptr %.0531, i32 0, i32 2
  %81 = load ptr, ptr %80, align 8
  %82 = getelementptr inbounds nuw %struct.Node, ptr %.0531, i32 0, i32 3
  %83 = load ptr, ptr %82, align 8
  %84 = icmp eq ptr %.0533, %81
  br i1 %84, label %85, label %.critedge543
85:
  %86 = getelementptr inbounds nuw %struct.Node, ptr %.0531, i32 0, i32 1
  %87 = load ptr, ptr %86, align 8
  br label %70
.critedge543:
  %.0534 = phi ptr [ %.0530, %58 ], [ %.0531, %73 ], [ %.0531, %.critedge541 ]
  store ptr %.0534, ptr %46, align 8
  br label %88
88:
  %89 = getelementptr inbounds nuw %struct.Node, ptr %0, i32 0, i32 2
  %90 = load ptr, ptr %89, align 8
  %91 = icmp ne ptr %90, null
  br i1 %91, label %92, label %105
92:
  %93 = getelementptr inbounds nuw %struct.Node, ptr %0, i32 0, i32 3
  %94 = load ptr, ptr %93, align 8
  %95 = icmp ne ptr %94, null
  br i1 %95, label %96, label %105
96:
  %.0529 = phi ptr [ %103, %102 ], [ %94, %92 ]
  %97 = getelementptr inbounds nuw %struct.Node, ptr %.0529, i32 0, i32 2
  %98 = load ptr, ptr %97, align 8
  %99 = getelementptr inbounds nuw %struct.Node, ptr %.0529, i32 0, i32 3
  %100 = load ptr, ptr %99, align 8
  %101 = icmp ne ptr %98, null
  br i1 %101, label %102, label %105
102:
  %103 = load ptr, ptr %97, align 8
  %104 = load ptr, ptr %99, align 8
  br label %96
105:
  %106 = phi ptr [ %.0529, %96 ], [ %0, %92 ], [ %0, %88 ]
  %107 = getelementptr inbounds nuw %struct.Node, ptr %106, i32 0, i32 2
  %108 = load ptr, ptr %107, align 8
  %109 = icmp ne ptr %108, null
  %110 = xor i1 %109, true
  %111 = zext i1 %110 to i32
  %112 = getelementptr inbounds nuw %struct.Node, ptr %106, i32 0, i32 3
  %113 = load ptr, ptr %112, align 8
  %. = select i1 %109, ptr %108, ptr %113
  %114 = getelementptr inbounds nuw %struct.Node, ptr %106, i32 0, i32 1
  %115 = load ptr, ptr %114, align 8
  %116 = load i32, ptr %106, align 8
  %117 = icmp eq ptr %115, %1
  br i1 %117, label %118, label %120
118:
  %119 = getelementptr inbounds nuw %struct.Node, ptr %1, i32 0, i32 1
  store ptr %., ptr %119, align 8
  br label %129
120:
  %121 = getelementptr inbounds nuw %struct.Node, ptr %115, i32 0, i32 2
  %122 = load ptr, ptr %121, align 8
  %123 = icmp ne ptr %122, %106
  %124 = zext i1 %123 to i32
  %125 = getelementptr inbounds nuw %struct.Node, ptr %115, i32 0, i32 3
  %126 = load ptr, ptr %125, align 8
  %127 = icmp eq i32 %124, 0
  %.. = select i1 %127, ptr %., ptr %122
  store ptr %.., ptr %121, align 8
  %128 = select i1 %127, ptr %126, ptr %.
  store ptr %128, ptr %125, align 8
  br label %129
129:
  %130 = icmp ne ptr %., null
  br i1 %130, label %131, label %133
131:
  %132 = getelementptr inbounds nuw %struct.Node, ptr %., i32 0, i32 1
  store ptr %115, ptr %132, align 8
  br label %133
133:
  %134 = icmp ne ptr %106, %0
  br i1 %134, label %135, label %168
135:
  %136 = icmp eq ptr %115, %0
  %spec.select = select i1 %136, ptr %106, ptr %115
  %137 = load ptr, ptr %89, align 8
  %138 = load ptr, ptr %107, align 8
  %139 = load ptr, ptr %112, align 8
  store ptr %137, ptr %107, align 8
  store ptr %139, ptr %112, align 8
  %140 = icmp ne ptr %137, null
  br i1 %140, label %141, label %143
141:
  %142 = getelementptr inbounds nuw %struct.Node, ptr %137, i32 0, i32 1
  store ptr %106, ptr %142, align 8
  br label %143
143:
  %144 = getelementptr inbounds nuw %struct.Node, ptr %0, i32 0, i32 3
  %145 = load ptr, ptr %144, align 8
  %146 = load ptr, ptr %107, align 8
  %147 = load ptr, ptr %112, align 8
  store ptr %146, ptr %107, align 8
  store ptr %145, ptr %112, align 8
  %148 = icmp ne ptr %145, null
  br i1 %148, label %149, label %151
149:
  %150 = getelementptr inbounds nuw %struct.Node, ptr %145, i32 0, i32 1
  store ptr %106, ptr %150, align 8
  br label %151
151:
  %152 = getelementptr inbounds nuw %struct.Node, ptr %0, i32 0, i32 1
  %153 = load ptr, ptr %152, align 8
  %154 = icmp eq ptr %153, %1
  br i1 %154, label %155, label %157
155:
  %156 = getelementptr inbounds nuw %struct.Node, ptr %1, i32 0, i32 1
  store ptr %106, ptr %156, align 8
  br label %166
157:
  %158 = getelementptr inbounds nuw %struct.Node, ptr %153, i32 0, i32 2
  %159 = load ptr, ptr %158, align 8
  %160 = icmp ne ptr %159, %0
  %161 = zext i1 %160 to i32
  %162 = getelementptr inbounds nuw %struct.Node, ptr %153, i32 0, i32 3
  %163 = load ptr, ptr %162, align 8
  %164 = icmp eq i32 %161, 0
  %.544 = select i1 %164, ptr %106, ptr %159
  store ptr %.544, ptr %158, align 8
  %165 = select i1 %164, ptr %163, ptr %106
  store ptr %165, ptr %162, align 8
  br label %166
166:
  store ptr %153, ptr %114, align 8
  %167 = load i32, ptr %0, align 8
  store i32 %167, ptr %106, align 8
  br label %168
168:
  %.0525 = phi ptr [ %spec.select, %166 ], [ %115, %133 ]
  %169 = icmp eq i32 %116, 1
  br i1 %169, label %170, label %339
170:
  %.0526 = phi ptr [ %253, %.critedge557 ], [ %.0525, %168 ]
  %.0 = phi ptr [ %.0526, %.critedge557 ], [ %., %168 ]
  %171 = icmp ne ptr %.0526, %1
  br i1 %171, label %172, label %.critedge546
172:
  %173 = icmp ne ptr %.0, null
  br i1 %173, label %174, label %177
174:
  %175 = load i32, ptr %.0, align 8
  %176 = icmp eq i32 %175, 0
  br label %177
177:
  %178 = phi i1 [ false, %172 ], [ %176, %174 ]
  %179 = xor i1 %178, true
  br i1 %179, label %180, label %.critedge546
180:
  %181 = getelementptr inbounds nuw %struct.Node, ptr %.0526, i32 0, i32 2
  %182 = load ptr, ptr %181, align 8
  %183 = icmp ne ptr %182, %.0
  %184 = zext i1 %183 to i32
  %185 = xor i1 %183, true
  %186 = zext i1 %185 to i32
  %187 = getelementptr inbounds nuw %struct.Node, ptr %.0526, i32 0, i32 3
  %188 = load ptr, ptr %187, align 8
  %.547 = select i1 %183, ptr %182, ptr %188
  %189 = icmp ne ptr %.547, null
  br i1 %189, label %190, label %.critedge549
190:
  %191 = load i32, ptr %.547, align 8
  %192 = icmp eq i32 %191, 0
  br i1 %192, label %193, label %.critedge549
193:
  store i32 1, ptr %.547, align 8
  store i32 0, ptr %.0526, align 8
  %194 = load ptr, ptr %181, align 8
  %195 = load ptr, ptr %187, align 8
  %.550 = select i1 %183, ptr %194, ptr %195
  %196 = getelementptr inbounds nuw %struct.Node, ptr %.550, i32 0, i32 2
  %197 = load ptr, ptr %196, align 8
  %198 = getelementptr inbounds nuw %struct.Node, ptr %.550, i32 0, i32 3
  %199 = load ptr, ptr %198, align 8
  %200 = icmp eq i32 %184, 0
  %201 = select i1 %200, ptr %197, ptr %199
  %202 = load ptr, ptr %181, align 8
  %203 = load ptr, ptr %187, align 8
  %204 = select i1 %183, ptr %201, ptr %202
  store ptr %204, ptr %181, align 8
  %205 = select i1 %183, ptr %203, ptr %201
  store ptr %205, ptr %187, align 8
  %206 = icmp ne ptr %201, null
  br i1 %206, label %207, label %209
207:
  %208 = getelementptr inbounds nuw %struct.Node, ptr %201, i32 0, i32 1
  store ptr %.0526, ptr %208, align 8
  br label %209
209:
  %210 = getelementptr inbounds nuw %struct.Node, ptr %.0526, i32 0, i32 1
  %211 = load ptr, ptr %210, align 8
  %212 = icmp eq ptr %211, %1
  br i1 %212, label %213, label %215
213:
  %214 = getelementptr inbounds nuw %struct.Node, ptr %1, i32 0, i32 1
  store ptr %.550, ptr %214, align 8
  br label %224
215:
  %216 = getelementptr inbounds nuw %struct.Node, ptr %211, i32 0, i32 2
  %217 = load ptr, ptr %216, align 8
  %218 = icmp ne ptr %217, %.0526
  %219 = zext i1 %218 to i32
  %220 = getelementptr inbounds nuw %struct.Node, ptr %211, i32 0, i32 3
  %221 = load ptr, ptr %220, align 8
  %222 = icmp eq i32 %219, 0
  %.550. = select i1 %222, ptr %.550, ptr %217
  store ptr %.550., ptr %216, align 8
  %223 = select i1 %222, ptr %221, ptr %.550
  store ptr %223, ptr %220, align 8
  br label %224
224:
  %225 = icmp ne ptr %.550, null
  br i1 %225, label %226, label %228
226:
  %227 = getelementptr inbounds nuw %struct.Node, ptr %.550, i32 0, i32 1
  store ptr %211, ptr %227, align 8
  br label %228
228:
  %229 = load ptr, ptr %196, align 8
  %230 = load ptr, ptr %198, align 8
  %.0526. = select i1 %200, ptr %.0526, ptr %229
  store ptr %.0526., ptr %196, align 8
  %231 = select i1 %200, ptr %230, ptr %.0526
  store ptr %231, ptr %198, align 8
  %232 = icmp ne ptr %.0526, null
  br i1 %232, label %233, label %234
233:
  store ptr %.550, ptr %210, align 8
  br label %234
234:
  %235 = load ptr, ptr %181, align 8
  %236 = load ptr, ptr %187, align 8
  %.551 = select i1 %183, ptr %235, ptr %236
  br label %.critedge549
.critedge549:
  %.0527 = phi ptr [ %.551, %234 ], [ %.547, %190 ], [ %.547, %180 ]
  %237 = getelementptr inbounds nuw %struct.Node, ptr %.0527, i32 0, i32 2
  %238 = load ptr, ptr %237, align 8
  %239 = getelementptr inbounds nuw %struct.Node, ptr %.0527, i32 0, i32 3
  %240 = load ptr, ptr %239, align 8
  %.552 = select i1 %183, ptr %238, ptr %240
  %241 = icmp ne ptr %.552, null
  br i1 %241, label %242, label %.critedge554
242:
  %243 = load i32, ptr %.552, align 8
  %244 = icmp eq i32 %243, 0
  br i1 %244, label %292, label %.critedge554
.critedge554:
  %245 = load ptr, ptr %237, align 8
  %246 = load ptr, ptr %239, align 8
  %247 = icmp eq i32 %184, 0
  %.555 = select i1 %247, ptr %245, ptr %246
  store i32 0, ptr %.0527, align 8
  %248 = icmp ne ptr %.555, null
  br i1 %248, label %249, label %.critedge557
249:
  %250 = load i32, ptr %.555, align 8
  %251 = icmp eq i32 %250, 0
  br i1 %251, label %254, label %.critedge557
.critedge557:
  %252 = getelementptr inbounds nuw %struct.Node, ptr %.0526, i32 0, i32 1
  %253 = load ptr, ptr %252, align 8
  br label %170
254:
  %255 = load ptr, ptr %237, align 8
  %256 = load ptr, ptr %239, align 8
  %.558 = select i1 %247, ptr %255, ptr %256
  %257 = getelementptr inbounds nuw %struct.Node, ptr %.558, i32 0, i32 2
  %258 = load ptr, ptr %257, align 8
  %259 = getelementptr inbounds nuw %struct.Node, ptr %.558, i32 0, i32 3
  %260 = load ptr, ptr %259, align 8
  %261 = select i1 %183, ptr %258, ptr %260
  %262 = load ptr, ptr %237, align 8
  %263 = load ptr, ptr %239, align 8
  %264 = select i1 %247, ptr %261, ptr %262
  store ptr %264, ptr %237, align 8
  %265 = select i1 %247, ptr %263, ptr %261
  store ptr %265, ptr %239, align 8
  %266 = icmp ne ptr %261, null
  br i1 %266, label %267, label %269
267:
  %268 = getelementptr inbounds nuw %struct.Node, ptr %261, i32 0, i32 1
  store ptr %.0527, ptr %268, align 8
  br label %269
269:
  %270 = getelementptr inbounds nuw %struct.Node, ptr %.0527, i32 0, i32 1
  %271 = load ptr, ptr %270, align 8
  %272 = icmp eq ptr %271, %1
  br i1 %272, label %273, label %275
273:
  %274 = getelementptr inbounds nuw %struct.Node, ptr %1, i32 0, i32 1
  store ptr %.558, ptr %274, align 8
  br label %284
275:
  %276 = getelementptr inbounds nuw %struct.Node, ptr %271, i32 0, i32 2
  %277 = load ptr, ptr %276, align 8
  %278 = icmp ne ptr %277, %.0527
  %279 = zext i1 %278 to i32
  %280 = getelementptr inbounds nuw %struct.Node, ptr %271, i32 0, i32 3
  %281 = load ptr, ptr %280, align 8
  %282 = icmp eq i32 %279, 0
  %.558. = select i1 %282, ptr %.558, ptr %277
  store ptr %.558., ptr %276, align 8
  %283 = select i1 %282, ptr %281, ptr %.558
  store ptr %283, ptr %280, align 8
  br label %284
284:
  %285 = icmp ne ptr %.558, null
  br i1 %285, label %286, label %288
286:
  %287 = getelementptr inbounds nuw %struct.Node, ptr %.558, i32 0, i32 1
  store ptr %271, ptr %287, align 8
  br label %288
288:
  %289 = load ptr, ptr %257, align 8
  %290 = load ptr, ptr %259, align 8
  %.0527. = select i1 %183, ptr %.0527, ptr %289
  store ptr %.0527., ptr %257, align 8
  %291 = select i1 %183, ptr %290, ptr %.0527
  store ptr %291, ptr %259, align 8
  store ptr %.558, ptr %270, align 8
  br label %292
292:
  %.1528 = phi ptr [ %.0527, %242 ], [ %.555, %288 ]
  %293 = load i32, ptr %.0526, align 8
  store i32 %293, ptr %.1528, align 8
  %294 = getelementptr inbounds nuw %struct.Node, ptr %.1528, i32 0, i32 2
  %295 = load ptr, ptr %294, align 8
  %296 = getelementptr inbounds nuw %struct.Node, ptr %.1528, i32 0, i32 3
  %297 = load ptr, ptr %296, align 8
  %.559 = select i1 %183, ptr %295, ptr %297
  store i32 1, ptr %.559, align 8
  store i32 1, ptr %.0526, align 8
  %298 = load ptr, ptr %181, align 8
  %299 = load ptr, ptr %187, align 8
  %300 = select i1 %183, ptr %298, ptr %299
  %301 = getelementptr inbounds nuw %struct.Node, ptr %300, i32 0, i32 2
  %302 = load ptr, ptr %301, align 8
  %303 = getelementptr inbounds nuw %struct.Node, ptr %300, i32 0, i32 3
  %304 = load ptr, ptr %303, align 8
  %305 = icmp eq i32 %184, 0
  %306 = select i1 %305, ptr %302, ptr %304
  %307 = load ptr, ptr %181, align 8
  %308 = load ptr, ptr %187, align 8
  %309 = select i1 %183, ptr %306, ptr %307
  store ptr %309, ptr %181, align 8
  %310 = select i1 %183, ptr %308, ptr %306
  store ptr %310, ptr %187, align 8
  %311 = icmp ne ptr %306, null
  br i1 %311, label %312, label %314
312:
  %313 = getelementptr inbounds nuw %struct.Node, ptr %306, i32 0, i32 1
  store ptr %.0526, ptr %313, align 8
  br label %314
314:
  %315 = getelementptr inbounds nuw %struct.Node, ptr %.0526, i32 0, i32 1
  %316 = load ptr, ptr %315, align 8
  %317 = icmp eq ptr %316, %1
  br i1 %317, label %318, label %320
318:
  %319 = getelementptr inbounds nuw %struct.Node, ptr %1, i32 0, i32 1
  store ptr %300, ptr %319, align 8
  br label %329
320:
  %321 = getelementptr inbounds nuw %struct.Node, ptr %316, i32 0, i32 2
  %322 = load ptr, ptr %321, align 8
  %323 = icmp ne ptr %322, %.0526
  %324 = zext i1 %323 to i32
  %325 = getelementptr inbounds nuw %struct.Node, ptr %316, i32 0, i32 3
  %326 = load ptr, ptr %325, align 8
  %327 = icmp eq i32 %324, 0
  %.560 = select i1 %327, ptr %300, ptr %322
  store ptr %.560, ptr %321, align 8
  %328 = select i1 %327, ptr %326, ptr %300
  store ptr %328, ptr %325, align 8
  br label %329
329:
  %330 = icmp ne ptr %300, null
  br i1 %330, label %331, label %333
331:
  %332 = getelementptr inbounds nuw %struct.Node, ptr %300, i32 0, i32 1
  store ptr %316, ptr %332, align 8
  br label %333
333:
  %334 = load ptr, ptr %301, align 8
  %335 = load ptr, ptr %303, align 8
  %.0526.561 = select i1 %305, ptr %.0526, ptr %334
  store ptr %.0526.561, ptr %301, align 8
  %336 = select i1 %305, ptr %335, ptr %.0526
  store ptr %336, ptr %303, align 8
  store ptr %300, ptr %315, align 8
  br label %339
.critedge546:
  %337 = icmp ne ptr %.0, null
  br i1 %337, label %338, label %339
338:
  store i32 1, ptr %.0, align 8
  br label %339
339:
  ret ptr %0
}
define void @qsort(ptr noundef %0, i64 noundef %1, i64 noundef %2, ptr noundef %3) {
  %5 = icmp ult i64 %1, 2
  br i1 %5, label %52, label %6
6:
  %7 = mul i64 %1, %2
  %8 = call ptr @malloc(i64 noundef %7)
  %9 = icmp ne ptr %8, null
  br i1 %9, label %11, label %10
10:
  call void @abort()
  unreachable
11:
  %.0 = phi i64 [ %50, %49 ], [ 1, %6 ]
  %12 = icmp ult i64 %.0, %1
  br i1 %12, label %13, label %51
13:
  %.054 = phi i64 [ 0, %11 ], [ %.1, %24 ]
  %14 = icmp ult i64 %.054, %1
  br i1 %14, label %15, label %49
15:
  %16 = sub i64 %1, %.054
  %17 = icmp ult i64 %16, %.0
  %18 = add i64 %.054, %.0
  %19 = select i1 %17, i64 %1, i64 %18
  %20 = sub i64 %1, %19
  %21 = icmp ult i64 %20, %.0
  %22 = add i64 %19, %.0
  %23 = select i1 %21, i64 %1, i64 %22
  br label %24
24:
  %.056 = phi i64 [ %19, %15 ], [ %47, %37 ]
  %.055 = phi i64 [ %.054, %15 ], [ %43, %37 ]
  %.1 = phi i64 [ %.054, %15 ], [ %48, %37 ]
  %25 = icmp ult i64 %.1, %23
  br i1 %25, label %26, label %13
26:
  %27 = mul i64 %.055, %2
  %28 = getelementptr inbounds nuw i8, ptr %0, i64 %27
  %29 = mul i64 %.056, %2
  %30 = getelementptr inbounds nuw i8, ptr %0, i64 %29
  %31 = icmp eq i64 %.056, %23
  br i1 %31, label %37, label %32
32:
  %33 = icmp ult i64 %.055, %19
  br i1 %33, label %34, label %37
34:
  %35 = call i32 %3(ptr noundef %28, ptr noundef %30)
  %36 = icmp sle i32 %35, 0
  br label %37
37:
  %38 = phi i1 [ true, %26 ], [ false, %32 ], [ %36, %34 ]
  %39 = zext i1 %38 to i32
  %40 = mul i64 %.1, %2
  %41 = getelementptr inbounds nuw i8, ptr %8, i64 %40
  %. = select i1 %38, ptr %28, ptr %30
  call void @llvm.memcpy.p0.p0.i64(ptr align 1 %41, ptr align 1 %., i64 %2, i1 false)
  %42 = sext i32 %39 to i64
  %43 = add i64 %.055, %42
  %44 = xor i1 %38, true
  %45 = zext i1 %44 to i32
  %46 = sext i32 %45 to i64
  %47 = add i64 %.056, %46
  %48 = add i64 %.1, 1
  br label %24
49:
  call void @llvm.memcpy.p0.p0.i64(ptr align 1 %0, ptr align 1 %8, i64 %7, i1 false)
  %50 = mul i64 %.0, 2
  br label %11
51:
  call void @free(ptr noundef %8)
  br label %52
52:
  ret void
}
declare ptr @malloc(i64 noundef)
declare void @abort()
declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg)
declare void @free(ptr noundef)
define void @qsort_r(ptr noundef %0, i64 noundef %1, i64 noundef %2, ptr noundef %3, ptr noundef %4) {
  %6 = icmp ult i64 %1, 2
  br i1 %6, label %53, label %7
7:
  %8 = mul i64 %1, %2
  %9 = call ptr @malloc(i64 noundef %8)
  %10 = icmp ne ptr %9, null
  br i1 %10, label %12, label %11
11:
  call void @abort()
  unreachable
12:
  %.0 = phi i64 [ %51, %50 ], [ 1, %7 ]
  %13 = icmp ult i64 %.0, %1
  br i1 %13, label %14, label %52
14:
  %.055 = phi i64 [ 0, %12 ], [ %.1, %25 ]
  %15 = icmp ult i64 %.055, %1
  br i1 %15, label %16, label %50
16:
  %17 = sub i64 %1, %.055
  %18 = icmp ult i64 %17, %.0
  %19 = add i64 %.055, %.0
  %20 = select i1 %18, i64 %1, i64 %19
  %21 = sub i64 %1, %20
  %22 = icmp ult i64 %21, %.0
  %23 = add i64 %20, %.0
  %24 = select i1 %22, i64 %1, i64 %23
  br label %25
25:
  %.057 = phi i64 [ %20, %16 ], [ %48, %38 ]
  %.056 = phi i64 [ %.055, %16 ], [ %44, %38 ]
  %.1 = phi i64 [ %.055, %16 ], [ %49, %38 ]
  %26 = icmp ult i64 %.1, %24
  br i1 %26, label %27, label %14
27:
  %28 = mul i64 %.056, %2
  %29 = getelementptr inbounds nuw i8, ptr %0, i64 %28
  %30 = mul i64 %.057, %2
  %31 = getelementptr inbounds nuw i8, ptr %0, i64 %30
  %32 = icmp eq i64 %.057, %24
  br i1 %32, label %38, label %33
33:
  %34 = icmp ult i64 %.056, %20
  br i1 %34, label %35, label %38
35:
  %36 = call i32 %3(ptr noundef %29, ptr noundef %31, ptr noundef %4)
  %37 = icmp sle i32 %36, 0
  br label %38
38:
  %39 = phi i1 [ true, %27 ], [ false, %33 ], [ %37, %35 ]
  %40 = zext i1 %39 to i32
  %41 = mul i64 %.1, %2
  %42 = getelementptr inbounds nuw i8, ptr %9, i64 %41
  %. = select i1 %39, ptr %29, ptr %31
  call void @llvm.memcpy.p0.p0.i64(ptr align 1 %42, ptr align 1 %., i64 %2, i1 false)
  %43 = sext i32 %40 to i64
  %44 = add i64 %.056, %43
  %45 = xor i1 %39, true
  %46 = zext i1 %45 to i32
  %47 = sext i32 %46 to i64
  %48 = add i64 %.057, %47
  %49 = add i64 %.1, 1
  br label %25
50:
  call void @llvm.memcpy.p0.p0.i64(ptr align 1 %0, ptr align 1 %9, i64 %8, i1 false)
  %51 = mul i64 %.0, 2
  br label %12
52:
  call void @free(ptr noundef %9)
  br label %53
53:
  ret void
}
define ptr @bsearch(ptr noundef %0, ptr noundef %1, i64 noundef %2, i64 noundef %3, ptr noundef %4) {
  br label %6
6:
  %.018 = phi i64 [ %2, %5 ], [ %.119, %15 ]
  %.017 = phi i64 [ 0, %5 ], [ %.1, %15 ]
  %7 = icmp ult i64 %.017, %.018
  br i1 %7, label %8, label %18
8:
  %9 = add i64 %.017, %.018
  %10 = udiv i64 %9, 2
  %11 = mul i64 %10, %3
  %12 = getelementptr inbounds nuw i8, ptr %1, i64 %11
  %13 = call i32 %4(ptr noundef %0, ptr noundef %12)
  %14 = icmp eq i32 %13, 0
  br i1 %14, label %18, label %15
15:
  %16 = icmp slt i32 %13, 0
  %17 = add i64 %10, 1
  %.119 = select i1 %16, i64 %10, i64 %.018
  %.1 = select i1 %16, i64 %.017, i64 %17
  br label %6
18:
  %.0 = phi ptr [ %12, %8 ], [ null, %6 ]
  ret ptr %.0
}
define ptr @lfind(ptr noundef %0, ptr noundef %1, ptr noundef %2, i64 noundef %3, ptr noundef %4) {
  br label %6
6:
  %.0 = phi i64 [ 0, %5 ], [ %15, %14 ]
  %7 = load i64, ptr %2, align 8
  %8 = icmp ult i64 %.0, %7
  br i1 %8, label %9, label %16
9:
  %10 = mul i64 %.0, %3
  %11 = getelementptr inbounds nuw i8, ptr %1, i64 %10
  %12 = call i32 %4(ptr noundef %0, ptr noundef %11)
  %13 = icmp eq i32 %12, 0
  br i1 %13, label %16, label %14
14:
  %15 = add i64 %.0, 1
  br label %6
16:
  %.011 = phi ptr [ %11, %9 ], [ null, %6 ]
  ret ptr %.011
}
define ptr @mempcpy(ptr noundef %0, ptr noundef %1, i64 noundef %2) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 1 %0, ptr align 1 %1, i64 %2, i1 false)
  %4 = getelementptr inbounds nuw i8, ptr %0, i64 %2
  ret ptr %4
}
define ptr @__mempcpy_chk(ptr noundef %0, ptr noundef %1, i64 noundef %2, i64 noundef %3) {
  %5 = icmp ugt i64 %2, %3
  br i1 %5, label %6, label %7
6:
  call void @abort()
  unreachable
7:
  call void @llvm.memcpy.p0.p0.i64(ptr align 1 %0, ptr align 1 %1, i64 %2, i1 false)
  %8 = getelementptr inbounds nuw i8, ptr %0, i64 %2
  ret ptr %8
}
define void @bcopy(ptr noundef %0, ptr noundef %1, i64 noundef %2) {
  call void @llvm.memmove.p0.p0.i64(ptr align 1 %1, ptr align 1 %0, i64 %2, i1 false)
  ret void
}
declare void @llvm.memmove.p0.p0.i64(ptr writeonly captures(none), ptr readonly captures(none), i64, i1 immarg)
define void @bzero(ptr noundef %0, i64 noundef %1) {
  call void @llvm.memset.p0.i64(ptr align 1 %0, i8 0, i64 %1, i1 false)
  ret void
}
declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg)
define ptr @reallocarray(ptr noundef %0, i64 noundef %1, i64 noundef %2) {
  %4 = call { i64, i1 } @llvm.umul.with.overflow.i64(i64 %1, i64 %2)
  %5 = extractvalue { i64, i1 } %4, 1
  %6 = extractvalue { i64, i1 } %4, 0
  br i1 %5, label %9, label %7
7:
  %8 = call ptr @realloc(ptr noundef %0, i64 noundef %6)
  br label %9
9:
  %10 = phi ptr [ %8, %7 ], [ null, %3 ]
  ret ptr %10
}
declare { i64, i1 } @llvm.umul.with.overflow.i64(i64, i64)
declare ptr @realloc(ptr noundef, i64 noundef)
