// A matrix that is never stored, times a vector, over a triangle with a stride.
func.func @f(%x: memref<?xf64>, %y: memref<?xf64>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %n = memref.dim %x, %c0 : memref<?xf64>
  scf.for %i = %c0 to %n step %c1 {
    %xi = memref.load %x[%i] : memref<?xf64>
    %start = memref.load %y[%i] : memref<?xf64>
    %sum = scf.for %j = %i to %n step %c2 iter_args(%s = %start) -> f64 {
      %xj = memref.load %x[%j] : memref<?xf64>
      %p = arith.mulf %xi, %xj : f64
      %e = math.sin %p : f64
      %t = arith.mulf %e, %s : f64
      %next = arith.addf %t, %xj : f64
      scf.yield %next : f64
    }
    memref.store %sum, %y[%i] : memref<?xf64>
  }
  return
}
