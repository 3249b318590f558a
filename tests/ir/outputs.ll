; The seed of an output that is overwritten is used up.
define void @square(ptr %x, ptr %y) {
  %value = load double, ptr %x
  %square = fmul double %value, %value
  store double %square, ptr %y
  ret void
}

; request: square reverse (dup, dup) -> const
; call: [3] [1] [0] [10]
; leaves: [3] [61] [9] [0]

; request: square forward (dup, dup) -> const
; call: [3] [1] [0] [10]
; leaves: [3] [1] [9] [6]

; request: square forward (const, dup) -> const
; call: [3] [0] [10]
; leaves: [3] [9] [0]
