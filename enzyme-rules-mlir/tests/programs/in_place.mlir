// Sweeps of Gauss-Seidel: every element is read after its neighbour was overwritten. The tape has to grow.
func.func @f(%x: memref<?xf64>, %y: memref<?xf64>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %steps = arith.constant 12 : index
  %half = arith.constant 0.5 : f64
  %n = memref.dim %x, %c0 : memref<?xf64>
  scf.for %t = %c0 to %steps step %c1 {
    scf.for %i = %c1 to %n step %c1 {
      %h = arith.subi %i, %c1 : index
      %left = memref.load %x[%h] : memref<?xf64>
      %own = memref.load %x[%i] : memref<?xf64>
      %source = memref.load %y[%i] : memref<?xf64>
      %p = arith.mulf %left, %own : f64
      %q = math.tanh %p : f64
      %r = math.fma %half, %source, %q : f64
      memref.store %r, %x[%i] : memref<?xf64>
    }
  }
  return
}
