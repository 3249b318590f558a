; Shapes around `invoke` on which LLVM's own passes fail.
declare ptr @malloc(i64)
declare void @free(ptr)
declare i32 @puts(ptr)
define i32 @personality() { ret i32 0 }

@nothing = constant [1 x i8] zeroinitializer

; A vector goes to the result of an invoke, and is taken apart.
define double @lanes(ptr %x) personality ptr @personality {
  %block = invoke ptr @malloc(i64 16) to label %made unwind label %failed
made:
  %both = load <2 x double>, ptr %x, align 8
  %squares = fmul <2 x double> %both, %both
  store <2 x double> %squares, ptr %block, align 8
  %again = load volatile <2 x double>, ptr %block, align 8
  %second = extractelement <2 x double> %again, i64 1
  call void @free(ptr %block)
  ret double %second
failed:
  %exception = landingpad { ptr, i32 } cleanup
  call i32 @puts(ptr @nothing)
  resume { ptr, i32 } %exception
}

; request: lanes reverse (dup) -> out
; call: [2, 3] [0, 0] 1
; leaves: [2, 3] [0, 6]

; An invoke is one of two ways into a cycle.
define double @two_entries(double %x) personality ptr @personality {
entry:
  %is_negative = fcmp olt double %x, 0.0
  br i1 %is_negative, label %triple, label %call
call:
  invoke i32 @puts(ptr @nothing) to label %square unwind label %failed
square:
  %before = phi double [ %x, %call ], [ %tripled, %triple ]
  %squared = fmul double %before, %before
  %is_large = fcmp ogt double %squared, 100.0
  br i1 %is_large, label %done, label %triple
triple:
  %small = phi double [ %x, %entry ], [ %squared, %square ]
  %tripled = fmul double %small, 3.0
  br label %square
done:
  ret double %squared
failed:
  %exception = landingpad { ptr, i32 } cleanup
  call i32 @puts(ptr @nothing)
  resume { ptr, i32 } %exception
}

; request: two_entries reverse (out) -> out
; call: 2 1
; returns: 288

; The result of an `invoke` is loaded from as a vector, and its edge leads straight into a loop.
; request: lanes_after_invoke forward (dup) -> dup
; call: [3, 5] [1, 0]
; returns: 5
; request: lanes_after_invoke reverse (dup) -> out
; call: [3, 5] [0, 0] 1
; leaves: [3, 5] [5, 3]
define double @lanes_after_invoke(ptr %x) personality ptr @personality {
entry:
  %block = invoke ptr @malloc(i64 16) to label %copy unwind label %failed
copy:
  %index = phi i64 [ 0, %entry ], [ %next, %copy ]
  %from = getelementptr double, ptr %x, i64 %index
  %to = getelementptr double, ptr %block, i64 %index
  %element = load volatile double, ptr %from
  store volatile double %element, ptr %to
  %next = add i64 %index, 1
  %more = fcmp olt double %element, 4.0
  br i1 %more, label %copy, label %done
done:
  %both = load <2 x double>, ptr %block, align 8
  %squares = fmul <2 x double> %both, %both
  %swapped = shufflevector <2 x double> %both, <2 x double> %squares, <2 x i32> <i32 1, i32 2>
  %products = fmul <2 x double> %both, %swapped
  %result = extractelement <2 x double> %products, i32 0
  call void @free(ptr %block)
  ret double %result
failed:
  %exception = landingpad { ptr, i32 } cleanup
  unreachable
}

; The same where a masked load is why vectors are taken apart.
define double @masked(ptr %x) personality ptr @personality {
  %block = invoke ptr @malloc(i64 16) to label %made unwind label %failed
made:
  %both = call <2 x double> @llvm.masked.load.v2f64.p0(ptr align 8 %x, <2 x i1> <i1 false, i1 true>, <2 x double> zeroinitializer)
  store <2 x double> %both, ptr %block, align 8
  %again = load volatile <2 x double>, ptr %block, align 8
  %second = extractelement <2 x double> %again, i64 1
  call void @free(ptr %block)
  ret double %second
failed:
  %exception = landingpad { ptr, i32 } cleanup
  call i32 @puts(ptr @nothing)
  resume { ptr, i32 } %exception
}

; request: masked reverse (dup) -> out
; call: [2, 3] [0, 0] 1
; leaves: [2, 3] [0, 1]
