; Made from bodies.c, which says how.
%struct.Link = type { ptr, ptr }
%struct.Node = type { i32, ptr, ptr, ptr }
%struct.Arena = type { %struct.Resource, ptr, i64, i64, ptr, ptr, i64, ptr }
%struct.Resource = type { ptr }
%struct.anon = type { [2 x ptr], ptr, ptr }
%struct.Footer = type { i64, ptr }
%struct.Entry = type { ptr, i64, i64 }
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
define void @_ZNSt3pmr25monotonic_buffer_resource13_M_new_bufferEmm(ptr noundef %0, i64 noundef %1, i64 noundef %2) {
  %4 = getelementptr inbounds nuw %struct.Arena, ptr %0, i32 0, i32 3
  %5 = load i64, ptr %4, align 8
  %6 = icmp ult i64 %1, %5
  %. = select i1 %6, i64 %5, i64 %1
  %7 = add i64 %., 16
  %8 = add i64 %7, 63
  %9 = and i64 %8, -64
  %10 = icmp ult i64 %9, %.
  %.025 = select i1 %10, i64 -64, i64 %9
  %11 = icmp ult i64 %2, 16
  %.0 = select i1 %11, i64 16, i64 %2
  %12 = getelementptr inbounds nuw %struct.Arena, ptr %0, i32 0, i32 4
  %13 = load ptr, ptr %12, align 8
  %14 = load ptr, ptr %13, align 8
  %15 = getelementptr inbounds nuw %struct.anon, ptr %14, i32 0, i32 1
  %16 = load ptr, ptr %15, align 8
  %17 = call ptr %16(ptr noundef %13, i64 noundef %.025, i64 noundef %.0)
  %18 = getelementptr inbounds nuw i8, ptr %17, i64 %.025
  %19 = getelementptr inbounds %struct.Footer, ptr %18, i64 -1
  %20 = sub i64 %.0, 1
  %21 = call i64 @llvm.ctpop.i64(i64 %20)
  %22 = trunc i64 %21 to i32
  %23 = sext i32 %22 to i64
  %24 = add i64 %.025, %23
  store i64 %24, ptr %19, align 8
  %25 = getelementptr inbounds nuw %struct.Arena, ptr %0, i32 0, i32 7
  %26 = load ptr, ptr %25, align 8
  %27 = getelementptr inbounds nuw %struct.Footer, ptr %19, i32 0, i32 1
  store ptr %26, ptr %27, align 8
  store ptr %19, ptr %25, align 8
  %28 = getelementptr inbounds nuw %struct.Arena, ptr %0, i32 0, i32 1
  store ptr %17, ptr %28, align 8
  %29 = sub i64 %.025, 16
  %30 = getelementptr inbounds nuw %struct.Arena, ptr %0, i32 0, i32 2
  store i64 %29, ptr %30, align 8
  %31 = load i64, ptr %4, align 8
  %32 = uitofp i64 %31 to float
  %33 = fmul float %32, 1.500000e+00
  %34 = fptoui float %33 to i64
  store i64 %34, ptr %4, align 8
  ret void
}
declare i64 @llvm.ctpop.i64(i64)
define void @_ZNSt3pmr25monotonic_buffer_resource18_M_release_buffersEv(ptr noundef %0) {
  br label %2
2:
  %3 = getelementptr inbounds nuw %struct.Arena, ptr %0, i32 0, i32 7
  %4 = load ptr, ptr %3, align 8
  %5 = icmp ne ptr %4, null
  br i1 %5, label %6, label %21
6:
  %7 = load i64, ptr %4, align 8
  %8 = and i64 %7, -64
  %9 = urem i64 %7, 64
  %10 = shl i64 1, %9
  %11 = getelementptr inbounds nuw %struct.Footer, ptr %4, i32 0, i32 1
  %12 = load ptr, ptr %11, align 8
  store ptr %12, ptr %3, align 8
  %13 = getelementptr inbounds nuw %struct.Arena, ptr %0, i32 0, i32 4
  %14 = load ptr, ptr %13, align 8
  %15 = load ptr, ptr %14, align 8
  %16 = getelementptr inbounds nuw %struct.anon, ptr %15, i32 0, i32 2
  %17 = load ptr, ptr %16, align 8
  %18 = getelementptr inbounds %struct.Footer, ptr %4, i64 1
  %19 = sub i64 0, %8
  %20 = getelementptr inbounds i8, ptr %18, i64 %19
  call void %17(ptr noundef %14, ptr noundef %20, i64 noundef %8, i64 noundef %10)
  br label %2
21:
  ret void
}
define void @_ZNSt3pmr25monotonic_buffer_resourceD1Ev(ptr noundef %0) {
  br label %2
2:
  %3 = getelementptr inbounds nuw %struct.Arena, ptr %0, i32 0, i32 7
  %4 = load ptr, ptr %3, align 8
  %5 = icmp ne ptr %4, null
  br i1 %5, label %6, label %21
6:
  %7 = load i64, ptr %4, align 8
  %8 = and i64 %7, -64
  %9 = urem i64 %7, 64
  %10 = shl i64 1, %9
  %11 = getelementptr inbounds nuw %struct.Footer, ptr %4, i32 0, i32 1
  %12 = load ptr, ptr %11, align 8
  store ptr %12, ptr %3, align 8
  %13 = getelementptr inbounds nuw %struct.Arena, ptr %0, i32 0, i32 4
  %14 = load ptr, ptr %13, align 8
  %15 = load ptr, ptr %14, align 8
  %16 = getelementptr inbounds nuw %struct.anon, ptr %15, i32 0, i32 2
  %17 = load ptr, ptr %16, align 8
  %18 = getelementptr inbounds %struct.Footer, ptr %4, i64 1
  %19 = sub i64 0, %8
  %20 = getelementptr inbounds i8, ptr %18, i64 %19
  call void %17(ptr noundef %14, ptr noundef %20, i64 noundef %8, i64 noundef %10)
  br label %2
21:
  ret void
}
define void @_ZNSt3pmr25monotonic_buffer_resourceD2Ev(ptr noundef %0) {
  br label %2
2:
  %3 = getelementptr inbounds nuw %struct.Arena, ptr %0, i32 0, i32 7
  %4 = load ptr, ptr %3, align 8
  %5 = icmp ne ptr %4, null
  br i1 %5, label %6, label %21
6:
  %7 = load i64, ptr %4, align 8
  %8 = and i64 %7, -64
  %9 = urem i64 %7, 64
  %10 = shl i64 1, %9
  %11 = getelementptr inbounds nuw %struct.Footer, ptr %4, i32 0, i32 1
  %12 = load ptr, ptr %11, align 8
  store ptr %12, ptr %3, align 8
  %13 = getelementptr inbounds nuw %struct.Arena, ptr %0, i32 0, i32 4
  %14 = load ptr, ptr %13, align 8
  %15 = load ptr, ptr %14, align 8
  %16 = getelementptr inbounds nuw %struct.anon, ptr %15, i32 0, i32 2
  %17 = load ptr, ptr %16, align 8
  %18 = getelementptr inbounds %struct.Footer, ptr %4, i64 1
  %19 = sub i64 0, %8
  %20 = getelementptr inbounds i8, ptr %18, i64 %19
  call void %17(ptr noundef %14, ptr noundef %20, i64 noundef %8, i64 noundef %10)
  br label %2
21:
  ret void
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
define ptr @tfind(ptr noundef %0, ptr noundef %1, ptr noundef %2) {
  %4 = icmp ne ptr %1, null
  br i1 %4, label %5, label %7
5:
  %6 = load ptr, ptr %1, align 8
  br label %7
7:
  %8 = phi ptr [ %6, %5 ], [ null, %3 ]
  br label %9
9:
  %.013 = phi ptr [ %8, %7 ], [ %24, %15 ]
  %.0 = phi i32 [ undef, %7 ], [ %13, %15 ]
  %10 = icmp ne ptr %.013, null
  br i1 %10, label %11, label %.critedge
11:
  %12 = load ptr, ptr %.013, align 8
  %13 = call i32 %2(ptr noundef %0, ptr noundef %12)
  %14 = icmp ne i32 %13, 0
  br i1 %14, label %15, label %.critedge
15:
  %16 = icmp sgt i32 %13, 0
  %17 = zext i1 %16 to i32
  %18 = getelementptr inbounds nuw %struct.Entry, ptr %.013, i32 0, i32 1
  %19 = load i64, ptr %18, align 8
  %20 = and i64 %19, -2
  %21 = getelementptr inbounds nuw %struct.Entry, ptr %.013, i32 0, i32 2
  %22 = load i64, ptr %21, align 8
  %23 = icmp eq i32 %17, 0
  %. = select i1 %23, i64 %20, i64 %22
  %24 = inttoptr i64 %. to ptr
  br label %9
.critedge:
  ret ptr %.013
}
define ptr @tsearch(ptr noundef %0, ptr noundef %1, ptr noundef %2) {
  %4 = icmp ne ptr %1, null
  br i1 %4, label %5, label %232
5:
  %6 = load ptr, ptr %1, align 8
  %7 = icmp ne ptr %6, null
  br i1 %7, label %8, label %12
8:
  %9 = getelementptr inbounds nuw %struct.Entry, ptr %6, i32 0, i32 1
  %10 = load i64, ptr %9, align 8
  %11 = and i64 %10, -2
  store i64 %11, ptr %9, align 8
  br label %12
12:
  br label %13
13:
  %.0273 = phi ptr [ null, %12 ], [ %.1271, %224 ]
  %.0272 = phi i32 [ 0, %12 ], [ %226, %224 ]
  %.0270 = phi ptr [ null, %12 ], [ %.1268, %224 ]
  %.0267 = phi ptr [ null, %12 ], [ %.1, %224 ]
  %.0266 = phi ptr [ %6, %12 ], [ %231, %224 ]
  %14 = icmp ne ptr %.0266, null
  %15 = xor i1 %14, true
  %16 = zext i1 %15 to i32
  br i1 %15, label %17, label %40
17:
  %18 = call ptr @malloc(i64 noundef 24)
  %19 = icmp ne ptr %18, null
  br i1 %19, label %20, label %232
20:
  store ptr %0, ptr %18, align 8
  %21 = getelementptr inbounds nuw %struct.Entry, ptr %18, i32 0, i32 1
  store i64 1, ptr %21, align 8
  %22 = getelementptr inbounds nuw %struct.Entry, ptr %18, i32 0, i32 2
  store i64 0, ptr %22, align 8
  %23 = icmp ne ptr %.0267, null
  br i1 %23, label %24, label %39
24:
  %25 = getelementptr inbounds nuw %struct.Entry, ptr %.0267, i32 0, i32 1
  %26 = load i64, ptr %25, align 8
  %27 = getelementptr inbounds nuw %struct.Entry, ptr %.0267, i32 0, i32 2
  %28 = load i64, ptr %27, align 8
  %29 = and i64 %26, 1
  %30 = icmp ne i64 %29, 0
  %31 = select i1 %30, i32 1, i32 0
  %32 = sext i32 %31 to i64
  %33 = icmp eq i32 %.0272, 0
  %34 = ptrtoint ptr %18 to i64
  %35 = or i64 %34, %32
  %36 = select i1 %33, i64 %35, i64 %26
  store i64 %36, ptr %25, align 8
  %37 = ptrtoint ptr %18 to i64
  %38 = select i1 %33, i64 %28, i64 %37
  store i64 %38, ptr %27, align 8
  br label %44
39:
  store ptr %18, ptr %1, align 8
  br label %44
40:
  %41 = load ptr, ptr %.0266, align 8
  %42 = call i32 %2(ptr noundef %0, ptr noundef %41)
  %43 = icmp eq i32 %42, 0
  br i1 %43, label %232, label %44
44:
  %.0269 = phi i32 [ 0, %24 ], [ 0, %39 ], [ %42, %40 ]
  %.1 = phi ptr [ %18, %24 ], [ %18, %39 ], [ %.0266, %40 ]
  %45 = getelementptr inbounds nuw %struct.Entry, ptr %.1, i32 0, i32 1
  %46 = load i64, ptr %45, align 8
  %47 = and i64 %46, -2
  %48 = getelementptr inbounds nuw %struct.Entry, ptr %.1, i32 0, i32 2
  %49 = load i64, ptr %48, align 8
  %50 = inttoptr i64 %47 to ptr
  %51 = icmp ne ptr %50, null
  br i1 %51, label %52, label %.critedge
52:
  %53 = getelementptr inbounds nuw %struct.Entry, ptr %50, i32 0, i32 1
  %54 = load i64, ptr %53, align 8
  %55 = and i64 %54, 1
  %56 = icmp ne i64 %55, 0
  %57 = zext i1 %56 to i32
  br i1 %56, label %58, label %.critedge
58:
  %59 = load i64, ptr %45, align 8
  %60 = and i64 %59, -2
  %61 = load i64, ptr %48, align 8
  %62 = inttoptr i64 %61 to ptr
  %63 = icmp ne ptr %62, null
  br i1 %63, label %64, label %69
64:
  %65 = getelementptr inbounds nuw %struct.Entry, ptr %62, i32 0, i32 1
  %66 = load i64, ptr %65, align 8
  %67 = and i64 %66, 1
  %68 = icmp ne i64 %67, 0
  br label %69
69:
  %70 = phi i1 [ false, %58 ], [ %68, %64 ]
  %71 = zext i1 %70 to i32
  br label %.critedge
.critedge:
  %72 = phi i1 [ false, %52 ], [ %70, %69 ], [ false, %44 ]
  %73 = zext i1 %72 to i32
  br i1 %72, label %74, label %90
74:
  %75 = load i64, ptr %45, align 8
  %76 = and i64 %75, -2
  %77 = or i64 %76, 1
  store i64 %77, ptr %45, align 8
  %78 = load i64, ptr %48, align 8
  %79 = inttoptr i64 %76 to ptr
  %80 = getelementptr inbounds nuw %struct.Entry, ptr %79, i32 0, i32 1
  %81 = load i64, ptr %80, align 8
  %82 = and i64 %81, -2
  store i64 %82, ptr %80, align 8
  %83 = load i64, ptr %45, align 8
  %84 = and i64 %83, -2
  %85 = load i64, ptr %48, align 8
  %86 = inttoptr i64 %85 to ptr
  %87 = getelementptr inbounds nuw %struct.Entry, ptr %86, i32 0, i32 1
  %88 = load i64, ptr %87, align 8
  %89 = and i64 %88, -2
  store i64 %89, ptr %87, align 8
  br label %90
90:
  %brmerge = or i1 %15, %72
  %91 = icmp ne ptr %.0267, null
  %or.cond278 = and i1 %brmerge, %91
  br i1 %or.cond278, label %92, label %.critedge275
92:
  %93 = getelementptr inbounds nuw %struct.Entry, ptr %.0267, i32 0, i32 1
  %94 = load i64, ptr %93, align 8
  %95 = and i64 %94, 1
  %96 = icmp ne i64 %95, 0
  %97 = zext i1 %96 to i32
  %98 = icmp ne ptr %.0270, null
  %or.cond = select i1 %96, i1 %98, i1 false
  br i1 %or.cond, label %99, label %.critedge275
99:
  %100 = getelementptr inbounds nuw %struct.Entry, ptr %.0270, i32 0, i32 1
  %101 = load i64, ptr %100, align 8
  %102 = and i64 %101, -2
  %103 = getelementptr inbounds nuw %struct.Entry, ptr %.0270, i32 0, i32 2
  %104 = load i64, ptr %103, align 8
  %105 = inttoptr i64 %102 to ptr
  %106 = icmp ne ptr %105, %.0267
  %107 = zext i1 %106 to i32
  %108 = icmp ne i32 %.0272, %107
  %109 = zext i1 %108 to i32
  br i1 %108, label %110, label %163
110:
  %111 = xor i1 %106, true
  %112 = zext i1 %111 to i32
  %113 = getelementptr inbounds nuw %struct.Entry, ptr %.0267, i32 0, i32 1
  %114 = load i64, ptr %113, align 8
  %115 = and i64 %114, -2
  %116 = getelementptr inbounds nuw %struct.Entry, ptr %.0267, i32 0, i32 2
  %117 = load i64, ptr %116, align 8
  %. = select i1 %106, i64 %115, i64 %117
  %118 = inttoptr i64 %. to ptr
  %119 = getelementptr inbounds nuw %struct.Entry, ptr %118, i32 0, i32 1
  %120 = load i64, ptr %119, align 8
  %121 = and i64 %120, -2
  %122 = getelementptr inbounds nuw %struct.Entry, ptr %118, i32 0, i32 2
  %123 = load i64, ptr %122, align 8
  %124 = icmp eq i32 %107, 0
  %125 = select i1 %124, i64 %121, i64 %123
  %126 = inttoptr i64 %125 to ptr
  %127 = load i64, ptr %113, align 8
  %128 = load i64, ptr %116, align 8
  %129 = and i64 %127, 1
  %130 = icmp ne i64 %129, 0
  %131 = select i1 %130, i32 1, i32 0
  %132 = sext i32 %131 to i64
  %133 = or i64 %125, %132
  %134 = select i1 %106, i64 %133, i64 %127
  store i64 %134, ptr %113, align 8
  %135 = select i1 %106, i64 %128, i64 %125
  store i64 %135, ptr %116, align 8
  %136 = load i64, ptr %119, align 8
  %137 = load i64, ptr %122, align 8
  %138 = and i64 %136, 1
  %139 = icmp ne i64 %138, 0
  %140 = select i1 %139, i32 1, i32 0
  %141 = sext i32 %140 to i64
  %142 = ptrtoint ptr %.0267 to i64
  %143 = or i64 %142, %141
  %144 = select i1 %124, i64 %143, i64 %136
  store i64 %144, ptr %119, align 8
  %145 = ptrtoint ptr %.0267 to i64
  %146 = select i1 %124, i64 %137, i64 %145
  store i64 %146, ptr %122, align 8
  %147 = load i64, ptr %100, align 8
  %148 = and i64 %147, -2
  %149 = load i64, ptr %103, align 8
  %150 = inttoptr i64 %148 to ptr
  %151 = icmp ne ptr %150, %.0267
  %152 = zext i1 %151 to i32
  %153 = load i64, ptr %100, align 8
  %154 = load i64, ptr %103, align 8
  %155 = and i64 %153, 1
  %156 = icmp ne i64 %155, 0
  %157 = select i1 %156, i32 1, i32 0
  %158 = sext i32 %157 to i64
  %159 = icmp eq i32 %152, 0
  %160 = or i64 %., %158
  %161 = select i1 %159, i64 %160, i64 %153
  store i64 %161, ptr %100, align 8
  %162 = select i1 %159, i64 %154, i64 %.
  store i64 %162, ptr %103, align 8
  br label %163
163:
  %164 = load i64, ptr %100, align 8
  %165 = and i64 %164, -2
  %166 = or i64 %165, 1
  store i64 %166, ptr %100, align 8
  %167 = xor i1 %106, true
  %168 = zext i1 %167 to i32
  %169 = load i64, ptr %103, align 8
  %170 = icmp eq i32 %107, 0
  %.276 = select i1 %170, i64 %165, i64 %169
  %171 = inttoptr i64 %.276 to ptr
  %172 = getelementptr inbounds nuw %struct.Entry, ptr %171, i32 0, i32 1
  %173 = load i64, ptr %172, align 8
  %174 = and i64 %173, -2
  %175 = getelementptr inbounds nuw %struct.Entry, ptr %171, i32 0, i32 2
  %176 = load i64, ptr %175, align 8
  %177 = select i1 %106, i64 %174, i64 %176
  %178 = inttoptr i64 %177 to ptr
  %179 = load i64, ptr %100, align 8
  %180 = load i64, ptr %103, align 8
  %181 = and i64 %179, 1
  %182 = icmp ne i64 %181, 0
  %183 = select i1 %182, i32 1, i32 0
  %184 = sext i32 %183 to i64
  %185 = or i64 %177, %184
  %186 = select i1 %170, i64 %185, i64 %179
  store i64 %186, ptr %100, align 8
  %187 = select i1 %170, i64 %180, i64 %177
  store i64 %187, ptr %103, align 8
  %188 = load i64, ptr %172, align 8
  %189 = load i64, ptr %175, align 8
  %190 = and i64 %188, 1
  %191 = icmp ne i64 %190, 0
  %192 = select i1 %191, i32 1, i32 0
  %193 = sext i32 %192 to i64
  %194 = ptrtoint ptr %.0270 to i64
  %195 = or i64 %194, %193
  %196 = select i1 %106, i64 %195, i64 %188
  store i64 %196, ptr %172, align 8
  %197 = ptrtoint ptr %.0270 to i64
  %198 = select i1 %106, i64 %189, i64 %197
  store i64 %198, ptr %175, align 8
  %199 = icmp ne ptr %.0273, null
  br i1 %199, label %200, label %219
200:
  %201 = getelementptr inbounds nuw %struct.Entry, ptr %.0273, i32 0, i32 1
  %202 = load i64, ptr %201, align 8
  %203 = and i64 %202, -2
  %204 = getelementptr inbounds nuw %struct.Entry, ptr %.0273, i32 0, i32 2
  %205 = load i64, ptr %204, align 8
  %206 = inttoptr i64 %203 to ptr
  %207 = icmp ne ptr %206, %.0270
  %208 = zext i1 %207 to i32
  %209 = load i64, ptr %201, align 8
  %210 = load i64, ptr %204, align 8
  %211 = and i64 %209, 1
  %212 = icmp ne i64 %211, 0
  %213 = select i1 %212, i32 1, i32 0
  %214 = sext i32 %213 to i64
  %215 = icmp eq i32 %208, 0
  %216 = or i64 %.276, %214
  %217 = select i1 %215, i64 %216, i64 %209
  store i64 %217, ptr %201, align 8
  %218 = select i1 %215, i64 %210, i64 %.276
  store i64 %218, ptr %204, align 8
  br label %220
219:
  store ptr %171, ptr %1, align 8
  br label %220
220:
  %221 = load i64, ptr %172, align 8
  %222 = and i64 %221, -2
  store i64 %222, ptr %172, align 8
  %..0273 = select i1 %108, ptr null, ptr %.0273
  %223 = select i1 %108, ptr %.0273, ptr %.0267
  br label %.critedge275
.critedge275:
  %.1271 = phi ptr [ %..0273, %220 ], [ %.0270, %90 ], [ %.0270, %92 ]
  %.1268 = phi ptr [ %223, %220 ], [ %.0267, %90 ], [ %.0267, %92 ]
  br i1 %15, label %232, label %224
224:
  %225 = icmp sgt i32 %.0269, 0
  %226 = zext i1 %225 to i32
  %227 = load i64, ptr %45, align 8
  %228 = and i64 %227, -2
  %229 = load i64, ptr %48, align 8
  %230 = icmp eq i32 %226, 0
  %.277 = select i1 %230, i64 %228, i64 %229
  %231 = inttoptr i64 %.277 to ptr
  br label %13
232:
  %.0 = phi ptr [ %.0266, %40 ], [ null, %3 ], [ null, %17 ], [ %.1, %.critedge275 ]
  ret ptr %.0
}
define ptr @tdelete(ptr noundef %0, ptr noundef %1, ptr noundef %2) {
  %4 = alloca [128 x ptr], align 16
  %5 = icmp ne ptr %1, null
  br i1 %5, label %6, label %8
6:
  %7 = load ptr, ptr %1, align 8
  br label %8
8:
  %9 = phi ptr [ %7, %6 ], [ null, %3 ]
  store ptr null, ptr %4, align 16
  br label %10
10:
  %.0427 = phi i32 [ undef, %8 ], [ %14, %16 ]
  %.0422 = phi i64 [ 0, %8 ], [ %17, %16 ]
  %.0421 = phi ptr [ %9, %8 ], [ %28, %16 ]
  %11 = icmp ne ptr %.0421, null
  br i1 %11, label %12, label %.critedge429
12:
  %13 = load ptr, ptr %.0421, align 8
  %14 = call i32 %2(ptr noundef %0, ptr noundef %13)
  %15 = icmp ne i32 %14, 0
  br i1 %15, label %16, label %.critedge
16:
  %17 = add i64 %.0422, 1
  %18 = getelementptr inbounds nuw [128 x ptr], ptr %4, i64 0, i64 %17
  store ptr %.0421, ptr %18, align 8
  %19 = icmp sgt i32 %14, 0
  %20 = zext i1 %19 to i32
  %21 = getelementptr inbounds nuw %struct.Entry, ptr %.0421, i32 0, i32 1
  %22 = load i64, ptr %21, align 8
  %23 = and i64 %22, -2
  %24 = getelementptr inbounds nuw %struct.Entry, ptr %.0421, i32 0, i32 2
  %25 = load i64, ptr %24, align 8
  %26 = icmp eq i32 %20, 0
  %27 = select i1 %26, i64 %23, i64 %25
  %28 = inttoptr i64 %27 to ptr
  br label %10
.critedge:
  br i1 %11, label %29, label %.critedge429
29:
  %30 = icmp ne i64 %.0422, 0
  br i1 %30, label %31, label %34
31:
  %32 = getelementptr inbounds nuw [128 x ptr], ptr %4, i64 0, i64 %.0422
  %33 = load ptr, ptr %32, align 8
  br label %34
34:
  %35 = phi ptr [ %33, %31 ], [ %.0421, %29 ]
  %36 = getelementptr inbounds nuw %struct.Entry, ptr %.0421, i32 0, i32 1
  %37 = load i64, ptr %36, align 8
  %38 = and i64 %37, -2
  %39 = getelementptr inbounds nuw %struct.Entry, ptr %.0421, i32 0, i32 2
  %40 = load i64, ptr %39, align 8
  %41 = inttoptr i64 %38 to ptr
  %42 = icmp ne ptr %41, null
  br i1 %42, label %43, label %68
43:
  %44 = load i64, ptr %36, align 8
  %45 = and i64 %44, -2
  %46 = load i64, ptr %39, align 8
  %47 = inttoptr i64 %46 to ptr
  %48 = icmp ne ptr %47, null
  br i1 %48, label %49, label %68
49:
  %.1426 = phi ptr [ %65, %58 ], [ %.0421, %43 ]
  %.0424 = phi i32 [ 0, %58 ], [ 1, %43 ]
  %.2 = phi i64 [ %59, %58 ], [ %.0422, %43 ]
  %50 = getelementptr inbounds nuw %struct.Entry, ptr %.1426, i32 0, i32 1
  %51 = load i64, ptr %50, align 8
  %52 = and i64 %51, -2
  %53 = getelementptr inbounds nuw %struct.Entry, ptr %.1426, i32 0, i32 2
  %54 = load i64, ptr %53, align 8
  %55 = icmp eq i32 %.0424, 0
  %. = select i1 %55, i64 %52, i64 %54
  %56 = inttoptr i64 %. to ptr
  %57 = icmp ne ptr %56, null
  br i1 %57, label %58, label %66
58:
  %59 = add i64 %.2, 1
  %60 = getelementptr inbounds nuw [128 x ptr], ptr %4, i64 0, i64 %59
  store ptr %.1426, ptr %60, align 8
  %61 = load i64, ptr %50, align 8
  %62 = and i64 %61, -2
  %63 = load i64, ptr %53, align 8
  %64 = select i1 %55, i64 %62, i64 %63
  %65 = inttoptr i64 %64 to ptr
  br label %49
66:
  %67 = load ptr, ptr %.1426, align 8
  store ptr %67, ptr %.0421, align 8
  br label %68
68:
  %.0425 = phi ptr [ %.1426, %66 ], [ %.0421, %43 ], [ %.0421, %34 ]
  %.1423 = phi i64 [ %.2, %66 ], [ %.0422, %43 ], [ %.0422, %34 ]
  %69 = getelementptr inbounds nuw %struct.Entry, ptr %.0425, i32 0, i32 1
  %70 = load i64, ptr %69, align 8
  %71 = and i64 %70, -2
  %72 = getelementptr inbounds nuw %struct.Entry, ptr %.0425, i32 0, i32 2
  %73 = load i64, ptr %72, align 8
  %74 = inttoptr i64 %71 to ptr
  %75 = icmp ne ptr %74, null
  %76 = xor i1 %75, true
  %77 = zext i1 %76 to i32
  %78 = load i64, ptr %69, align 8
  %79 = and i64 %78, -2
  %80 = load i64, ptr %72, align 8
  %81 = select i1 %75, i64 %79, i64 %80
  %82 = inttoptr i64 %81 to ptr
  %83 = getelementptr inbounds nuw [128 x ptr], ptr %4, i64 0, i64 %.1423
  %84 = load ptr, ptr %83, align 8
  %85 = icmp ne ptr %84, null
  br i1 %85, label %86, label %105
86:
  %87 = getelementptr inbounds nuw %struct.Entry, ptr %84, i32 0, i32 1
  %88 = load i64, ptr %87, align 8
  %89 = and i64 %88, -2
  %90 = getelementptr inbounds nuw %struct.Entry, ptr %84, i32 0, i32 2
  %91 = load i64, ptr %90, align 8
  %92 = inttoptr i64 %89 to ptr
  %93 = icmp ne ptr %92, %.0425
  %94 = zext i1 %93 to i32
  %95 = load i64, ptr %87, align 8
  %96 = load i64, ptr %90, align 8
  %97 = and i64 %95, 1
  %98 = icmp ne i64 %97, 0
  %99 = select i1 %98, i32 1, i32 0
  %100 = sext i32 %99 to i64
  %101 = icmp eq i32 %94, 0
  %102 = or i64 %81, %100
  %103 = select i1 %101, i64 %102, i64 %95
  store i64 %103, ptr %87, align 8
  %104 = select i1 %101, i64 %96, i64 %81
  store i64 %104, ptr %90, align 8
  br label %106
105:
  store ptr %82, ptr %1, align 8
  br label %106
106:
  %107 = load i64, ptr %69, align 8
  %108 = and i64 %107, 1
  %109 = icmp ne i64 %108, 0
  %110 = zext i1 %109 to i32
  %111 = xor i1 %109, true
  %112 = zext i1 %111 to i32
  call void @free(ptr noundef %.0425)
  br i1 %111, label %113, label %.critedge429
113:
  %.3 = phi i64 [ %385, %.critedge439 ], [ %.1423, %106 ]
  %.1 = phi ptr [ %128, %.critedge439 ], [ %82, %106 ]
  %114 = icmp ne i64 %.3, 0
  br i1 %114, label %115, label %.critedge431
115:
  %116 = icmp ne ptr %.1, null
  br i1 %116, label %117, label %122
117:
  %118 = getelementptr inbounds nuw %struct.Entry, ptr %.1, i32 0, i32 1
  %119 = load i64, ptr %118, align 8
  %120 = and i64 %119, 1
  %121 = icmp ne i64 %120, 0
  br label %122
122:
  %123 = phi i1 [ false, %115 ], [ %121, %117 ]
  %124 = zext i1 %123 to i32
  %125 = xor i1 %123, true
  br i1 %125, label %126, label %.critedge431
126:
  %127 = getelementptr inbounds nuw [128 x ptr], ptr %4, i64 0, i64 %.3
  %128 = load ptr, ptr %127, align 8
  %129 = sub i64 %.3, 1
  %130 = getelementptr inbounds nuw [128 x ptr], ptr %4, i64 0, i64 %129
  %131 = load ptr, ptr %130, align 8
  %132 = getelementptr inbounds nuw %struct.Entry, ptr %128, i32 0, i32 1
  %133 = load i64, ptr %132, align 8
  %134 = and i64 %133, -2
  %135 = getelementptr inbounds nuw %struct.Entry, ptr %128, i32 0, i32 2
  %136 = load i64, ptr %135, align 8
  %137 = inttoptr i64 %134 to ptr
  %138 = icmp ne ptr %137, %.1
  %139 = zext i1 %138 to i32
  %140 = xor i1 %138, true
  %141 = zext i1 %140 to i32
  %142 = load i64, ptr %132, align 8
  %143 = and i64 %142, -2
  %144 = load i64, ptr %135, align 8
  %145 = select i1 %138, i64 %143, i64 %144
  %146 = inttoptr i64 %145 to ptr
  %147 = icmp ne ptr %146, null
  br i1 %147, label %148, label %.critedge433
148:
  %149 = getelementptr inbounds nuw %struct.Entry, ptr %146, i32 0, i32 1
  %150 = load i64, ptr %149, align 8
  %151 = and i64 %150, 1
  %152 = icmp ne i64 %151, 0
  %153 = zext i1 %152 to i32
  br i1 %152, label %154, label %.critedge433
154:
  %155 = load i64, ptr %132, align 8
  %156 = and i64 %155, -2
  %157 = load i64, ptr %135, align 8
  %.434 = select i1 %138, i64 %156, i64 %157
  %158 = inttoptr i64 %.434 to ptr
  %159 = getelementptr inbounds nuw %struct.Entry, ptr %158, i32 0, i32 1
  %160 = load i64, ptr %159, align 8
  %161 = and i64 %160, -2
  %162 = getelementptr inbounds nuw %struct.Entry, ptr %158, i32 0, i32 2
  %163 = load i64, ptr %162, align 8
  %164 = icmp eq i32 %139, 0
  %165 = select i1 %164, i64 %161, i64 %163
  %166 = inttoptr i64 %165 to ptr
  %167 = load i64, ptr %132, align 8
  %168 = load i64, ptr %135, align 8
  %169 = and i64 %167, 1
  %170 = icmp ne i64 %169, 0
  %171 = select i1 %170, i32 1, i32 0
  %172 = sext i32 %171 to i64
  %173 = or i64 %165, %172
  %174 = select i1 %138, i64 %173, i64 %167
  store i64 %174, ptr %132, align 8
  %175 = select i1 %138, i64 %168, i64 %165
  store i64 %175, ptr %135, align 8
  %176 = load i64, ptr %159, align 8
  %177 = load i64, ptr %162, align 8
  %178 = and i64 %176, 1
  %179 = icmp ne i64 %178, 0
  %180 = select i1 %179, i32 1, i32 0
  %181 = sext i32 %180 to i64
  %182 = ptrtoint ptr %128 to i64
  %183 = or i64 %182, %181
  %184 = select i1 %164, i64 %183, i64 %176
  store i64 %184, ptr %159, align 8
  %185 = ptrtoint ptr %128 to i64
  %186 = select i1 %164, i64 %177, i64 %185
  store i64 %186, ptr %162, align 8
  %187 = icmp ne ptr %131, null
  br i1 %187, label %188, label %207
188:
  %189 = getelementptr inbounds nuw %struct.Entry, ptr %131, i32 0, i32 1
  %190 = load i64, ptr %189, align 8
  %191 = and i64 %190, -2
  %192 = getelementptr inbounds nuw %struct.Entry, ptr %131, i32 0, i32 2
  %193 = load i64, ptr %192, align 8
  %194 = inttoptr i64 %191 to ptr
  %195 = icmp ne ptr %194, %128
  %196 = zext i1 %195 to i32
  %197 = load i64, ptr %189, align 8
  %198 = load i64, ptr %192, align 8
  %199 = and i64 %197, 1
  %200 = icmp ne i64 %199, 0
  %201 = select i1 %200, i32 1, i32 0
  %202 = sext i32 %201 to i64
  %203 = icmp eq i32 %196, 0
  %204 = or i64 %.434, %202
  %205 = select i1 %203, i64 %204, i64 %197
  store i64 %205, ptr %189, align 8
  %206 = select i1 %203, i64 %198, i64 %.434
  store i64 %206, ptr %192, align 8
  br label %208
207:
  store ptr %158, ptr %1, align 8
  br label %208
208:
  %209 = load i64, ptr %159, align 8
  %210 = and i64 %209, -2
  store i64 %210, ptr %159, align 8
  %211 = load i64, ptr %132, align 8
  %212 = and i64 %211, -2
  %213 = or i64 %212, 1
  store i64 %213, ptr %132, align 8
  br label %.critedge433
.critedge433:
  %.0420 = phi ptr [ %158, %208 ], [ %131, %148 ], [ %131, %126 ]
  %214 = load i64, ptr %132, align 8
  %215 = and i64 %214, -2
  %216 = load i64, ptr %135, align 8
  %.435 = select i1 %138, i64 %215, i64 %216
  %217 = inttoptr i64 %.435 to ptr
  %218 = getelementptr inbounds nuw %struct.Entry, ptr %217, i32 0, i32 1
  %219 = load i64, ptr %218, align 8
  %220 = and i64 %219, -2
  %221 = getelementptr inbounds nuw %struct.Entry, ptr %217, i32 0, i32 2
  %222 = load i64, ptr %221, align 8
  %223 = inttoptr i64 %220 to ptr
  %224 = icmp ne ptr %223, null
  br i1 %224, label %225, label %.critedge437
225:
  %226 = getelementptr inbounds nuw %struct.Entry, ptr %223, i32 0, i32 1
  %227 = load i64, ptr %226, align 8
  %228 = and i64 %227, 1
  %229 = icmp ne i64 %228, 0
  %230 = zext i1 %229 to i32
  br i1 %229, label %242, label %.critedge437
.critedge437:
  %231 = load i64, ptr %218, align 8
  %232 = and i64 %231, -2
  %233 = load i64, ptr %221, align 8
  %234 = inttoptr i64 %233 to ptr
  %235 = icmp ne ptr %234, null
  br i1 %235, label %236, label %.critedge439
236:
  %237 = getelementptr inbounds nuw %struct.Entry, ptr %234, i32 0, i32 1
  %238 = load i64, ptr %237, align 8
  %239 = and i64 %238, 1
  %240 = icmp ne i64 %239, 0
  %241 = zext i1 %240 to i32
  br i1 %240, label %242, label %.critedge439
242:
  %243 = load i64, ptr %218, align 8
  %244 = and i64 %243, -2
  %245 = load i64, ptr %221, align 8
  %.440 = select i1 %138, i64 %244, i64 %245
  %246 = inttoptr i64 %.440 to ptr
  %247 = icmp ne ptr %246, null
  br i1 %247, label %248, label %.critedge442
248:
  %249 = getelementptr inbounds nuw %struct.Entry, ptr %246, i32 0, i32 1
  %250 = load i64, ptr %249, align 8
  %251 = and i64 %250, 1
  %252 = icmp ne i64 %251, 0
  %253 = zext i1 %252 to i32
  br i1 %252, label %303, label %.critedge442
.critedge442:
  %254 = load i64, ptr %218, align 8
  %255 = and i64 %254, -2
  %256 = load i64, ptr %221, align 8
  %257 = icmp eq i32 %139, 0
  %.443 = select i1 %257, i64 %255, i64 %256
  %258 = inttoptr i64 %.443 to ptr
  %259 = getelementptr inbounds nuw %struct.Entry, ptr %258, i32 0, i32 1
  %260 = load i64, ptr %259, align 8
  %261 = and i64 %260, -2
  %262 = getelementptr inbounds nuw %struct.Entry, ptr %258, i32 0, i32 2
  %263 = load i64, ptr %262, align 8
  %264 = select i1 %138, i64 %261, i64 %263
  %265 = inttoptr i64 %264 to ptr
  %266 = load i64, ptr %218, align 8
  %267 = load i64, ptr %221, align 8
  %268 = and i64 %266, 1
  %269 = icmp ne i64 %268, 0
  %270 = select i1 %269, i32 1, i32 0
  %271 = sext i32 %270 to i64
  %272 = or i64 %264, %271
  %273 = select i1 %257, i64 %272, i64 %266
  store i64 %273, ptr %218, align 8
  %274 = select i1 %257, i64 %267, i64 %264
  store i64 %274, ptr %221, align 8
  %275 = load i64, ptr %259, align 8
  %276 = load i64, ptr %262, align 8
  %277 = and i64 %275, 1
  %278 = icmp ne i64 %277, 0
  %279 = select i1 %278, i32 1, i32 0
  %280 = sext i32 %279 to i64
  %281 = or i64 %.435, %280
  %282 = select i1 %138, i64 %281, i64 %275
  store i64 %282, ptr %259, align 8
  %283 = select i1 %138, i64 %276, i64 %.435
  store i64 %283, ptr %262, align 8
  %284 = icmp ne ptr %128, null
  br i1 %284, label %285, label %302
285:
  %286 = load i64, ptr %132, align 8
  %287 = and i64 %286, -2
  %288 = load i64, ptr %135, align 8
  %289 = inttoptr i64 %287 to ptr
  %290 = icmp ne ptr %289, %217
  %291 = zext i1 %290 to i32
  %292 = load i64, ptr %132, align 8
  %293 = load i64, ptr %135, align 8
  %294 = and i64 %292, 1
  %295 = icmp ne i64 %294, 0
  %296 = select i1 %295, i32 1, i32 0
  %297 = sext i32 %296 to i64
  %298 = icmp eq i32 %291, 0
  %299 = or i64 %.443, %297
  %300 = select i1 %298, i64 %299, i64 %292
  store i64 %300, ptr %132, align 8
  %301 = select i1 %298, i64 %293, i64 %.443
  store i64 %301, ptr %135, align 8
  br label %303
302:
  store ptr %258, ptr %1, align 8
  br label %303
303:
  %.0 = phi ptr [ %217, %248 ], [ %258, %302 ], [ %258, %285 ]
  %304 = load i64, ptr %132, align 8
  %305 = and i64 %304, -2
  %306 = load i64, ptr %135, align 8
  %.444 = select i1 %138, i64 %305, i64 %306
  %307 = inttoptr i64 %.444 to ptr
  %308 = getelementptr inbounds nuw %struct.Entry, ptr %307, i32 0, i32 1
  %309 = load i64, ptr %308, align 8
  %310 = and i64 %309, -2
  %311 = getelementptr inbounds nuw %struct.Entry, ptr %307, i32 0, i32 2
  %312 = load i64, ptr %311, align 8
  %313 = icmp eq i32 %139, 0
  %314 = select i1 %313, i64 %310, i64 %312
  %315 = inttoptr i64 %314 to ptr
  %316 = load i64, ptr %132, align 8
  %317 = load i64, ptr %135, align 8
  %318 = and i64 %316, 1
  %319 = icmp ne i64 %318, 0
  %320 = select i1 %319, i32 1, i32 0
  %321 = sext i32 %320 to i64
  %322 = or i64 %314, %321
  %323 = select i1 %138, i64 %322, i64 %316
  store i64 %323, ptr %132, align 8
  %324 = select i1 %138, i64 %317, i64 %314
  store i64 %324, ptr %135, align 8
  %325 = load i64, ptr %308, align 8
  %326 = load i64, ptr %311, align 8
  %327 = and i64 %325, 1
  %328 = icmp ne i64 %327, 0
  %329 = select i1 %328, i32 1, i32 0
  %330 = sext i32 %329 to i64
  %331 = ptrtoint ptr %128 to i64
  %332 = or i64 %331, %330
  %333 = select i1 %313, i64 %332, i64 %325
  store i64 %333, ptr %308, align 8
  %334 = ptrtoint ptr %128 to i64
  %335 = select i1 %313, i64 %326, i64 %334
  store i64 %335, ptr %311, align 8
  %336 = icmp ne ptr %.0420, null
  br i1 %336, label %337, label %356
337:
  %338 = getelementptr inbounds nuw %struct.Entry, ptr %.0420, i32 0, i32 1
  %339 = load i64, ptr %338, align 8
  %340 = and i64 %339, -2
  %341 = getelementptr inbounds nuw %struct.Entry, ptr %.0420, i32 0, i32 2
  %342 = load i64, ptr %341, align 8
  %343 = inttoptr i64 %340 to ptr
  %344 = icmp ne ptr %343, %128
  %345 = zext i1 %344 to i32
  %346 = load i64, ptr %338, align 8
  %347 = load i64, ptr %341, align 8
  %348 = and i64 %346, 1
  %349 = icmp ne i64 %348, 0
  %350 = select i1 %349, i32 1, i32 0
  %351 = sext i32 %350 to i64
  %352 = icmp eq i32 %345, 0
  %353 = or i64 %.444, %351
  %354 = select i1 %352, i64 %353, i64 %346
  store i64 %354, ptr %338, align 8
  %355 = select i1 %352, i64 %347, i64 %.444
  store i64 %355, ptr %341, align 8
  br label %357
356:
  store ptr %307, ptr %1, align 8
  br label %357
357:
  %358 = icmp ne ptr %128, null
  br i1 %358, label %359, label %363
359:
  %360 = load i64, ptr %132, align 8
  %361 = and i64 %360, 1
  %362 = icmp ne i64 %361, 0
  br label %363
363:
  %364 = phi i1 [ false, %357 ], [ %362, %359 ]
  %365 = zext i1 %364 to i32
  %366 = load i64, ptr %308, align 8
  %367 = and i64 %366, -2
  %368 = select i1 %364, i32 1, i32 0
  %369 = sext i32 %368 to i64
  %370 = or i64 %367, %369
  store i64 %370, ptr %308, align 8
  %371 = load i64, ptr %132, align 8
  %372 = and i64 %371, -2
  store i64 %372, ptr %132, align 8
  %373 = getelementptr inbounds nuw %struct.Entry, ptr %.0, i32 0, i32 1
  %374 = load i64, ptr %373, align 8
  %375 = and i64 %374, -2
  %376 = getelementptr inbounds nuw %struct.Entry, ptr %.0, i32 0, i32 2
  %377 = load i64, ptr %376, align 8
  %.445 = select i1 %138, i64 %375, i64 %377
  %378 = inttoptr i64 %.445 to ptr
  %379 = getelementptr inbounds nuw %struct.Entry, ptr %378, i32 0, i32 1
  %380 = load i64, ptr %379, align 8
  %381 = and i64 %380, -2
  store i64 %381, ptr %379, align 8
  br label %.critedge429
.critedge439:
  %382 = load i64, ptr %218, align 8
  %383 = and i64 %382, -2
  %384 = or i64 %383, 1
  store i64 %384, ptr %218, align 8
  %385 = add i64 %.3, -1
  br label %113
.critedge431:
  %386 = icmp ne ptr %.1, null
  br i1 %386, label %387, label %.critedge429
387:
  %388 = getelementptr inbounds nuw %struct.Entry, ptr %.1, i32 0, i32 1
  %389 = load i64, ptr %388, align 8
  %390 = and i64 %389, -2
  store i64 %390, ptr %388, align 8
  br label %.critedge429
.critedge429:
  %.0419 = phi ptr [ %35, %363 ], [ %35, %106 ], [ null, %.critedge ], [ %35, %.critedge431 ], [ %35, %387 ], [ null, %10 ]
  ret ptr %.0419
}
define void @twalk(ptr noundef %0, ptr noundef %1) {
  %3 = alloca [128 x ptr], align 16
  %4 = alloca [128 x i32], align 16
  %5 = icmp ne ptr %1, null
  br i1 %5, label %6, label %56
6:
  %7 = icmp ne ptr %0, null
  %8 = select i1 %7, i32 0, i32 -1
  store ptr %0, ptr %3, align 16
  store i32 0, ptr %4, align 16
  br label %9
9:
  %.040 = phi i32 [ %8, %6 ], [ %.1, %55 ]
  %10 = icmp sge i32 %.040, 0
  br i1 %10, label %11, label %56
11:
  %12 = sext i32 %.040 to i64
  %13 = getelementptr inbounds [128 x ptr], ptr %3, i64 0, i64 %12
  %14 = load ptr, ptr %13, align 8
  %15 = getelementptr inbounds [128 x i32], ptr %4, i64 0, i64 %12
  %16 = load i32, ptr %15, align 4
  %17 = add nsw i32 %16, 1
  store i32 %17, ptr %15, align 4
  %18 = icmp eq i32 %16, 0
  br i1 %18, label %19, label %33
19:
  %20 = getelementptr inbounds nuw %struct.Entry, ptr %14, i32 0, i32 1
  %21 = load i64, ptr %20, align 8
  %22 = and i64 %21, -2
  %23 = getelementptr inbounds nuw %struct.Entry, ptr %14, i32 0, i32 2
  %24 = load i64, ptr %23, align 8
  %25 = inttoptr i64 %22 to ptr
  %26 = icmp ne ptr %25, null
  br i1 %26, label %33, label %27
27:
  %28 = load i64, ptr %20, align 8
  %29 = and i64 %28, -2
  %30 = load i64, ptr %23, align 8
  %31 = inttoptr i64 %30 to ptr
  %32 = icmp ne ptr %31, null
  %spec.select = select i1 %32, i32 %16, i32 3
  br label %33
33:
  %.0 = phi i32 [ %16, %19 ], [ %spec.select, %27 ], [ %16, %11 ]
  call void %1(ptr noundef %14, i32 noundef %.0, i32 noundef %.040)
  %34 = icmp sge i32 %.0, 2
  br i1 %34, label %35, label %37
35:
  %36 = add nsw i32 %.040, -1
  br label %55
37:
  %38 = getelementptr inbounds nuw %struct.Entry, ptr %14, i32 0, i32 1
  %39 = load i64, ptr %38, align 8
  %40 = and i64 %39, -2
  %41 = getelementptr inbounds nuw %struct.Entry, ptr %14, i32 0, i32 2
  %42 = load i64, ptr %41, align 8
  %43 = icmp eq i32 %.0, 0
  %. = select i1 %43, i64 %40, i64 %42
  %44 = inttoptr i64 %. to ptr
  %45 = icmp ne ptr %44, null
  br i1 %45, label %46, label %55
46:
  %47 = load i64, ptr %38, align 8
  %48 = and i64 %47, -2
  %49 = load i64, ptr %41, align 8
  %.41 = select i1 %43, i64 %48, i64 %49
  %50 = inttoptr i64 %.41 to ptr
  %51 = add nsw i32 %.040, 1
  %52 = sext i32 %51 to i64
  %53 = getelementptr inbounds [128 x ptr], ptr %3, i64 0, i64 %52
  store ptr %50, ptr %53, align 8
  %54 = getelementptr inbounds [128 x i32], ptr %4, i64 0, i64 %52
  store i32 0, ptr %54, align 4
  br label %55
55:
  %.1 = phi i32 [ %36, %35 ], [ %51, %46 ], [ %.040, %37 ]
  br label %9
56:
  ret void
}
define void @twalk_r(ptr noundef %0, ptr noundef %1, ptr noundef %2) {
  %4 = alloca [128 x ptr], align 16
  %5 = alloca [128 x i32], align 16
  %6 = icmp ne ptr %1, null
  br i1 %6, label %7, label %57
7:
  %8 = icmp ne ptr %0, null
  %9 = select i1 %8, i32 0, i32 -1
  store ptr %0, ptr %4, align 16
  store i32 0, ptr %5, align 16
  br label %10
10:
  %.040 = phi i32 [ %9, %7 ], [ %.1, %56 ]
  %11 = icmp sge i32 %.040, 0
  br i1 %11, label %12, label %57
12:
  %13 = sext i32 %.040 to i64
  %14 = getelementptr inbounds [128 x ptr], ptr %4, i64 0, i64 %13
  %15 = load ptr, ptr %14, align 8
  %16 = getelementptr inbounds [128 x i32], ptr %5, i64 0, i64 %13
  %17 = load i32, ptr %16, align 4
  %18 = add nsw i32 %17, 1
  store i32 %18, ptr %16, align 4
  %19 = icmp eq i32 %17, 0
  br i1 %19, label %20, label %34
20:
  %21 = getelementptr inbounds nuw %struct.Entry, ptr %15, i32 0, i32 1
  %22 = load i64, ptr %21, align 8
  %23 = and i64 %22, -2
  %24 = getelementptr inbounds nuw %struct.Entry, ptr %15, i32 0, i32 2
  %25 = load i64, ptr %24, align 8
  %26 = inttoptr i64 %23 to ptr
  %27 = icmp ne ptr %26, null
  br i1 %27, label %34, label %28
28:
  %29 = load i64, ptr %21, align 8
  %30 = and i64 %29, -2
  %31 = load i64, ptr %24, align 8
  %32 = inttoptr i64 %31 to ptr
  %33 = icmp ne ptr %32, null
  %spec.select = select i1 %33, i32 %17, i32 3
  br label %34
34:
  %.0 = phi i32 [ %17, %20 ], [ %spec.select, %28 ], [ %17, %12 ]
  call void %1(ptr noundef %15, i32 noundef %.0, ptr noundef %2)
  %35 = icmp sge i32 %.0, 2
  br i1 %35, label %36, label %38
36:
  %37 = add nsw i32 %.040, -1
  br label %56
38:
  %39 = getelementptr inbounds nuw %struct.Entry, ptr %15, i32 0, i32 1
  %40 = load i64, ptr %39, align 8
  %41 = and i64 %40, -2
  %42 = getelementptr inbounds nuw %struct.Entry, ptr %15, i32 0, i32 2
  %43 = load i64, ptr %42, align 8
  %44 = icmp eq i32 %.0, 0
  %. = select i1 %44, i64 %41, i64 %43
  %45 = inttoptr i64 %. to ptr
  %46 = icmp ne ptr %45, null
  br i1 %46, label %47, label %56
47:
  %48 = load i64, ptr %39, align 8
  %49 = and i64 %48, -2
  %50 = load i64, ptr %42, align 8
  %.41 = select i1 %44, i64 %49, i64 %50
  %51 = inttoptr i64 %.41 to ptr
  %52 = add nsw i32 %.040, 1
  %53 = sext i32 %52 to i64
  %54 = getelementptr inbounds [128 x ptr], ptr %4, i64 0, i64 %53
  store ptr %51, ptr %54, align 8
  %55 = getelementptr inbounds [128 x i32], ptr %5, i64 0, i64 %53
  store i32 0, ptr %55, align 4
  br label %56
56:
  %.1 = phi i32 [ %37, %36 ], [ %52, %47 ], [ %.040, %38 ]
  br label %10
57:
  ret void
}
define void @tdestroy(ptr noundef %0, ptr noundef %1) {
  %3 = alloca [128 x ptr], align 16
  %4 = alloca [128 x i32], align 16
  %5 = icmp ne ptr %0, null
  %6 = select i1 %5, i32 0, i32 -1
  store ptr %0, ptr %3, align 16
  store i32 0, ptr %4, align 16
  br label %7
7:
  %.039 = phi i32 [ %6, %2 ], [ %.1, %53 ]
  %8 = icmp sge i32 %.039, 0
  br i1 %8, label %9, label %54
9:
  %10 = sext i32 %.039 to i64
  %11 = getelementptr inbounds [128 x ptr], ptr %3, i64 0, i64 %10
  %12 = load ptr, ptr %11, align 8
  %13 = getelementptr inbounds [128 x i32], ptr %4, i64 0, i64 %10
  %14 = load i32, ptr %13, align 4
  %15 = add nsw i32 %14, 1
  store i32 %15, ptr %13, align 4
  %16 = icmp eq i32 %14, 0
  br i1 %16, label %17, label %31
17:
  %18 = getelementptr inbounds nuw %struct.Entry, ptr %12, i32 0, i32 1
  %19 = load i64, ptr %18, align 8
  %20 = and i64 %19, -2
  %21 = getelementptr inbounds nuw %struct.Entry, ptr %12, i32 0, i32 2
  %22 = load i64, ptr %21, align 8
  %23 = inttoptr i64 %20 to ptr
  %24 = icmp ne ptr %23, null
  br i1 %24, label %31, label %25
25:
  %26 = load i64, ptr %18, align 8
  %27 = and i64 %26, -2
  %28 = load i64, ptr %21, align 8
  %29 = inttoptr i64 %28 to ptr
  %30 = icmp ne ptr %29, null
  %spec.select = select i1 %30, i32 %14, i32 3
  br label %31
31:
  %.0 = phi i32 [ %14, %17 ], [ %spec.select, %25 ], [ %14, %9 ]
  %32 = icmp sge i32 %.0, 2
  br i1 %32, label %33, label %.critedge
33:
  %34 = load ptr, ptr %12, align 8
  call void %1(ptr noundef %34)
  call void @free(ptr noundef %12)
  %35 = add nsw i32 %.039, -1
  br label %53
.critedge:
  %36 = getelementptr inbounds nuw %struct.Entry, ptr %12, i32 0, i32 1
  %37 = load i64, ptr %36, align 8
  %38 = and i64 %37, -2
  %39 = getelementptr inbounds nuw %struct.Entry, ptr %12, i32 0, i32 2
  %40 = load i64, ptr %39, align 8
  %41 = icmp eq i32 %.0, 0
  %. = select i1 %41, i64 %38, i64 %40
  %42 = inttoptr i64 %. to ptr
  %43 = icmp ne ptr %42, null
  br i1 %43, label %44, label %53
44:
  %45 = load i64, ptr %36, align 8
  %46 = and i64 %45, -2
  %47 = load i64, ptr %39, align 8
  %.40 = select i1 %41, i64 %46, i64 %47
  %48 = inttoptr i64 %.40 to ptr
  %49 = add nsw i32 %.039, 1
  %50 = sext i32 %49 to i64
  %51 = getelementptr inbounds [128 x ptr], ptr %3, i64 0, i64 %50
  store ptr %48, ptr %51, align 8
  %52 = getelementptr inbounds [128 x i32], ptr %4, i64 0, i64 %50
  store i32 0, ptr %52, align 4
  br label %53
53:
  %.1 = phi i32 [ %35, %33 ], [ %49, %44 ], [ %.039, %.critedge ]
  br label %7
54:
  ret void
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
