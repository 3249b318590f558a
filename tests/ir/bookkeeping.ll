; Integers in a record of the caller's, which the function updates without using them as numbers.
define double @stepped(ptr %record) {
  %state = getelementptr i8, ptr %record, i64 8
  %old = load i64, ptr %state, align 8
  %shifted = shl i64 %old, 13
  %stirred = xor i64 %old, %shifted
  store i64 %stirred, ptr %state, align 8

  %flags = getelementptr i8, ptr %record, i64 16
  %set = load i64, ptr %flags, align 8
  %cleared = and i64 %set, -5
  store i64 %cleared, ptr %flags, align 8

  %best = getelementptr i8, ptr %record, i64 24
  %last = getelementptr i8, ptr %record, i64 32
  %index = load i64, ptr %best, align 8, !noundef !{}
  store i64 %index, ptr %last, align 8

  %x = load double, ptr %record, align 8
  %square = fmul double %x, %x
  ret double %square
}

; request: stepped reverse (dup) -> out
; call: [3, 0, 0, 0, 0] [0, 0, 0, 0, 0] 1
; leaves: [3, 0, 0, 0, 0] [6, 0, 0, 0, 0]

; This may negate a float.
define void @flipped(ptr %record) {
  %old = load i64, ptr %record, align 8
  %new = xor i64 %old, -9223372036854775808
  store i64 %new, ptr %record, align 8
  ret void
}

; request: flipped reverse (dup) -> const
; error: UnknownType nothing shows what type it holds
