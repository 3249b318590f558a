; Forward mode over the output of reverse mode, through a loop with a tape.
define double @power(double %x, i64 %n) {
entry:
  br label %turn
turn:
  %i = phi i64 [ 0, %entry ], [ %next, %turn ]
  %y = phi double [ 1.0, %entry ], [ %product, %turn ]
  %product = fmul double %y, %x
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %turn
exit:
  ret double %product
}

; request: power reverse (out, const) -> out, differentiable
; name: slope
; call: 2 5 1
; returns: 80

; request: slope forward (dup, const, const) -> dup, primal
; call: 2 1 5 1
; returns: 80 160
