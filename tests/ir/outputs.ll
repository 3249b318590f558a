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

; LLVM has made a maximum of the choice between an address and a small number.
define double @first_or_nothing(ptr %x) {
  %address = ptrtoint ptr %x to i64
  %chosen = call i64 @llvm.umax.i64(i64 %address, i64 1)
  %pointer = inttoptr i64 %chosen to ptr
  %value = load double, ptr %pointer
  ret double %value
}

; request: first_or_nothing reverse (dup) -> out
; call: [3] [1] 2
; leaves: [3] [3]
