// A recurrence in complex numbers that pass through memory. Not all of its steps are holomorphic.
func.func @f(%x: memref<?xf64>, %y: memref<?xf64>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %x, %c0 : memref<?xf64>
  %start = complex.constant [0.5, -0.25] : complex<f64>
  %cell = memref.alloca() : memref<complex<f64>>
  memref.store %start, %cell[] : memref<complex<f64>>
  scf.for %i = %c0 to %n step %c1 {
    %a = memref.load %x[%i] : memref<?xf64>
    %b = memref.load %y[%i] : memref<?xf64>
    %w = complex.create %a, %b : complex<f64>
    %z = memref.load %cell[] : memref<complex<f64>>
    %mirrored = complex.conj %z : complex<f64>
    %p = complex.mul %mirrored, %w : complex<f64>
    %e = complex.exp %p : complex<f64>
    %s = complex.add %e, %w : complex<f64>
    %next = complex.div %z, %s : complex<f64>
    memref.store %next, %cell[] : memref<complex<f64>>
    %size = complex.abs %next : complex<f64>
    %part = complex.im %s : complex<f64>
    memref.store %size, %x[%i] : memref<?xf64>
    memref.store %part, %y[%i] : memref<?xf64>
  }
  return
}
