// Memory that is allocated and freed inside a loop, with a size that varies, and copies of it.
func.func @f(%x: memref<?xf64>, %y: memref<?xf64>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1.0 : f64
  %n = memref.dim %x, %c0 : memref<?xf64>
  %ones = memref.alloc(%n) : memref<?xf64>
  scf.for %i = %c0 to %n step %c1 {
    memref.store %one, %ones[%i] : memref<?xf64>
  }
  scf.for %i = %c1 to %n step %c1 {
    %heap = memref.alloc(%i) : memref<?xf64>
    %front = memref.subview %x[0] [%i] [1] : memref<?xf64> to memref<?xf64, strided<[1]>>
    %start = memref.cast %front : memref<?xf64, strided<[1]>> to memref<?xf64>
    memref.copy %start, %heap : memref<?xf64> to memref<?xf64>
    %product = memref.alloca() : memref<f64>
    %yi = memref.load %y[%i] : memref<?xf64>
    memref.store %yi, %product[] : memref<f64>
    scf.for %j = %c0 to %i step %c1 {
      %p = memref.load %product[] : memref<f64>
      %v = memref.load %heap[%j] : memref<?xf64>
      %q = arith.mulf %p, %v : f64
      memref.store %q, %product[] : memref<f64>
    }
    %r = memref.load %product[] : memref<f64>
    memref.store %r, %y[%i] : memref<?xf64>
    memref.dealloc %heap : memref<?xf64>
  }
  memref.copy %y, %x : memref<?xf64> to memref<?xf64>
  memref.copy %ones, %y : memref<?xf64> to memref<?xf64>
  memref.dealloc %ones : memref<?xf64>
  return
}
