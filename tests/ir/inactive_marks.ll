; Each factor but the first is marked as inactive, in a way of its own.

@memo = global double 0.0, !enzyme_inactive !0

define double @copy(double %x) { ret double %x }
define double @by_attribute(double %x) "enzyme_inactive" { ret double %x }
define double @by_metadata(double %x) !enzyme_inactive !0 { ret double %x }

define double @f(double %x) {
  %a = call double @by_attribute(double %x)
  %b = call double @by_metadata(double %x)
  %c = call double @copy(double %x) "enzyme_inactive"
  %d = call double @copy(double %x), !enzyme_inactive !0
  %e = fadd double %x, %x, !enzyme_inactive !0
  store volatile double %x, ptr @memo
  %g = load volatile double, ptr @memo
  %1 = fmul double %x, %a
  %2 = fmul double %1, %b
  %3 = fmul double %2, %c
  %4 = fmul double %3, %d
  %5 = fmul double %4, %e
  %6 = fmul double %5, %g
  ret double %6
}

!0 = !{}

; request: f reverse (out) -> out, primal
; call: 2 1
; returns: 256 128

; request: f forward (dup) -> dup
; call: 2 1
; returns: 128
