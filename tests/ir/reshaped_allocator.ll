; Link-time optimisation has dropped a parameter from one function of Rust's allocator.
declare ptr @malloc(i64)
declare ptr @realloc(ptr, i64)
declare void @free(ptr)

define internal fastcc ptr @_RNvCs1_7___rustc12___rust_alloc(i64 %bytes, i64 %alignment) {
  %block = call ptr @malloc(i64 %bytes)
  ret ptr %block
}

define internal fastcc ptr @_RNvCs1_7___rustc14___rust_realloc(ptr %old, i64 %had, i64 %alignment, i64 %bytes) {
  %block = call ptr @realloc(ptr %old, i64 %bytes)
  ret ptr %block
}

define internal fastcc void @_RNvCs1_7___rustc14___rust_dealloc(ptr %block, i64 %alignment) {
  call void @free(ptr %block)
  ret void
}

define double @grown(double %x) {
  %old = call fastcc ptr @_RNvCs1_7___rustc12___rust_alloc(i64 8, i64 8)
  store volatile double %x, ptr %old
  %new = call fastcc ptr @_RNvCs1_7___rustc14___rust_realloc(ptr %old, i64 8, i64 8, i64 16)
  %value = load volatile double, ptr %new
  call fastcc void @_RNvCs1_7___rustc14___rust_dealloc(ptr %new, i64 8)
  %square = fmul double %value, %value
  ret double %square
}

; request: grown reverse (out) -> out
; call: 3 1
; returns: 6
