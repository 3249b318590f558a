; The library call's typed errors.
declare double @opaque(double)

define double @f(double %x, double %y, i1 %flag) {
  %hidden = call double @opaque(double %x)
  %result = fmul double %hidden, %y
  ret double %result
}

define void @copy(ptr %to, ptr %from) {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 64, i1 false)
  ret void
}

; request: f reverse (out, out, const) -> out
; error: NoDerivative opaque
; request: f forward (dup, dup, const) -> dup
; error: NoDerivative opaque

; request: f reverse (const, out) -> out
; error: InvalidRequest `f`
; request: f reverse (const, out, out) -> out
; error: InvalidRequest `f`
; request: f forward (const, out, const) -> dup
; error: InvalidRequest `f`
; request: f forward (const, dup, const) -> dup, width 0
; error: InvalidRequest
; request: f forward (const, dup, const) -> dup, width 257
; error: InvalidRequest

; request: copy reverse (dup, dup) -> const
; error: UnknownType `copy`

; An address is scaled.
define double @scaled(ptr %x, i64 %factor) {
  %address = ptrtoint ptr %x to i64
  %product = mul i64 %address, %factor
  %pointer = inttoptr i64 %product to ptr
  %value = load double, ptr %pointer
  ret double %value
}

; request: scaled reverse (dup, const) -> out
; error: NoDerivative put together from the bits of an address

; Nothing shows whose byte this is.
define void @one_byte(ptr %x) {
  %byte = load i8, ptr %x
  %next = getelementptr i8, ptr %x, i64 8
  store i8 %byte, ptr %next
  ret void
}

; request: one_byte forward (dup) -> const
; error: UnknownType nothing shows what type it holds

; An unknown instruction that is no call, in a function with a union and a call into Rust's library.
declare void @_RNvCs1_4core7unknown()

define double @exchanged(ptr %x, ptr %place) {
  call void @_RNvCs1_4core7unknown()
  %value = load volatile double, ptr %x
  %pointer = load volatile ptr, ptr %x
  %constant = cmpxchg ptr %place, ptr null, ptr %place seq_cst seq_cst
  %other = load double, ptr %pointer
  %both = cmpxchg ptr %x, ptr null, ptr %place seq_cst seq_cst
  %sum = fadd double %value, %other
  ret double %sum
}

; request: exchanged reverse (dup, const) -> out
; error: NoDerivative cmpxchg
