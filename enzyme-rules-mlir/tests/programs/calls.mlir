// Callees that are inlined, that are not, that return memory, and that only the C library has.
func.func private @hypot(f64, f64) -> f64

func.func private @both(%a: f64, %b: f64) -> (f64, f64) {
  %p = arith.mulf %a, %b : f64
  %h = call @hypot(%a, %b) : (f64, f64) -> f64
  return %p, %h : f64, f64
}

// Not the Bessel function.
func.func private @y0(%m: memref<?xf64>, %i: index, %by: f64) -> f64 {
  %cell = memref.alloca() : memref<f64>
  %old = memref.load %m[%i] : memref<?xf64>
  %r:2 = call @both(%old, %by) : (f64, f64) -> (f64, f64)
  memref.store %r#0, %cell[] : memref<f64>
  memref.store %r#1, %m[%i] : memref<?xf64>
  %again = memref.load %cell[] : memref<f64>
  %s = math.cos %again : f64
  return %s : f64
}

func.func private @squares(%m: memref<?xf64>) -> memref<?xf64> attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %m, %c0 : memref<?xf64>
  %new = memref.alloc(%n) : memref<?xf64>
  scf.for %i = %c0 to %n step %c1 {
    %v = memref.load %m[%i] : memref<?xf64>
    %p = arith.mulf %v, %v : f64
    memref.store %p, %new[%i] : memref<?xf64>
  }
  return %new : memref<?xf64>
}

func.func @f(%x: memref<?xf64>, %y: memref<?xf64>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %two = arith.constant 2.0 : f64
  %n = memref.dim %x, %c0 : memref<?xf64>
  %q = call @squares(%x) : (memref<?xf64>) -> memref<?xf64>
  scf.for %i = %c0 to %n step %c1 {
    %a = func.call @y0(%q, %i, %two) : (memref<?xf64>, index, f64) -> f64
    %b = func.call @y0(%y, %i, %a) : (memref<?xf64>, index, f64) -> f64
    %c = memref.load %q[%i] : memref<?xf64>
    %r:2 = func.call @both(%b, %c) : (f64, f64) -> (f64, f64)
    memref.store %r#0, %x[%i] : memref<?xf64>
  }
  memref.dealloc %q : memref<?xf64>
  return
}
