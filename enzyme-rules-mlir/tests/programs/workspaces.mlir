// Floats in a buffer of bytes, and memrefs that are kept in memory.
func.func @f(%x: memref<?xf64>, %y: memref<?xf64>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c16 = arith.constant 16 : index
  %n = memref.dim %x, %c0 : memref<?xf64>
  %bytes = memref.alloc() : memref<64xi8>
  %work = memref.view %bytes[%c16][%n] : memref<64xi8> to memref<?xf64>
  memref.copy %y, %work : memref<?xf64> to memref<?xf64>
  %table = memref.alloca() : memref<2xmemref<?xf64>>
  memref.store %x, %table[%c0] : memref<2xmemref<?xf64>>
  memref.store %work, %table[%c1] : memref<2xmemref<?xf64>>
  scf.for %i = %c0 to %n step %c1 {
    %k = arith.remui %i, %c2 : index
    %m = memref.load %table[%k] : memref<2xmemref<?xf64>>
    %a = memref.load %m[%i] : memref<?xf64>
    %b = memref.load %work[%c1] : memref<?xf64>
    %p = arith.mulf %a, %b : f64
    memref.store %p, %m[%i] : memref<?xf64>
  }
  memref.copy %work, %y : memref<?xf64> to memref<?xf64>
  memref.dealloc %bytes : memref<64xi8>
  return
}
