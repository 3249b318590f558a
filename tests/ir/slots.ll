; Loads and stores of stack slots, which a private copy leaves out where it can.

; request: stored_twice reverse (out) -> out, primal
; call: 3 1
; returns: 27 27
define double @stored_twice(double %x) {
entry:
  %slot = alloca double
  store double %x, ptr %slot
  %first = load double, ptr %slot
  %square = fmul double %first, %first
  store double %square, ptr %slot
  br label %middle
last:
  %cube = fmul double %passed, %first
  ret double %cube
middle:
  %entering = load double, ptr %slot
  store double %entering, ptr %slot
  %passed = load double, ptr %slot
  store double 0.0, ptr %slot
  br label %last
}

; request: marked reverse (out) -> out, primal
; call: 3 1
; returns: 27 9
define double @marked(double %x) {
  %slot = alloca double
  store double %x, ptr %slot
  %cut_by_load = load double, ptr %slot, !enzyme_inactive !0
  store double %x, ptr %slot, !enzyme_inactive !0
  %cut_by_store = load double, ptr %slot
  %square = fmul double %cut_by_load, %cut_by_store
  %cube = fmul double %square, %x
  ret double %cube
}

; Where nothing leads, a load may give its own result.
; request: circular reverse (out) -> out
; call: 3 1
; returns: 6
define double @circular(double %x) {
entry:
  %slot = alloca double
  %square = fmul double %x, %x
  ret double %square
one:
  store double %from_other, ptr %slot
  %from_one = load double, ptr %slot
  br label %other
other:
  store double %from_one, ptr %slot
  %from_other = load double, ptr %slot
  ret double %from_other
}

!0 = !{}
