; The derivative's parameters and results, for each kind of activity.
define double @f(ptr %x, i64 %index, double %scale) {
  %at = getelementptr double, ptr %x, i64 %index
  %value = load double, ptr %at
  %square = fmul double %value, %value
  %result = fmul double %square, %scale
  ret double %result
}

; request: f reverse (dup, const, out) -> out
; call: [1, 3] [7, 7] 1 0.5 2
; returns: 18
; leaves: [1, 3] [7, 13]

; request: f reverse (const, const, out) -> out, primal
; call: [1, 3] 1 0.5 1
; returns: 4.5 9

; request: f reverse (dup, const, out) -> out, width 2
; call: [3] [0] [0] 0 0.5 1 10
; returns: 9 90
; leaves: [3] [3] [30]

; request: f forward (dup, const, dup) -> dup, primal
; call: [3] [1] 0 0.5 10
; returns: 4.5 93

; request: f forward (const, const, dup) -> dup, width 3
; call: [3] 0 0.5 1 2 3
; returns: 9 18 27
