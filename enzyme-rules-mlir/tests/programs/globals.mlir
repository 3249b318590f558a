// A table of constants, and a global through which active values pass between calls.
memref.global "private" constant @weights : memref<3xf64> = dense<[0.5, -1.5, 2.0]>
memref.global "private" @state : memref<f64> = dense<0.0>

func.func private @update(%v: f64, %i: index) attributes {no_inline} {
  %c3 = arith.constant 3 : index
  %weights = memref.get_global @weights : memref<3xf64>
  %state = memref.get_global @state : memref<f64>
  %k = arith.remui %i, %c3 : index
  %w = memref.load %weights[%k] : memref<3xf64>
  %old = memref.load %state[] : memref<f64>
  %new = math.fma %old, %v, %w : f64
  memref.store %new, %state[] : memref<f64>
  return
}

func.func @f(%x: memref<?xf64>, %y: memref<?xf64>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %x, %c0 : memref<?xf64>
  %state = memref.get_global @state : memref<f64>
  %start = memref.load %y[%c0] : memref<?xf64>
  memref.store %start, %state[] : memref<f64>
  scf.for %i = %c0 to %n step %c1 {
    %v = memref.load %x[%i] : memref<?xf64>
    func.call @update(%v, %i) : (f64, index) -> ()
    %r = memref.load %state[] : memref<f64>
    memref.store %r, %y[%i] : memref<?xf64>
  }
  return
}
