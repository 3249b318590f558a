// Two buffers that a loop swaps, one of them the function's own. The counter is an i32 that starts below zero.
func.func @f(%x: memref<?xf64>, %y: memref<?xf64>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %low = arith.constant -3 : i32
  %step = arith.constant 2 : i32
  %n = memref.dim %x, %c0 : memref<?xf64>
  %high = arith.index_cast %n : index to i32
  %spare = memref.alloc(%n) : memref<?xf64>
  %end:2 = scf.for %t = %low to %high step %step iter_args(%old = %x, %new = %spare)
      -> (memref<?xf64>, memref<?xf64>) : i32 {
    %time = arith.sitofp %t : i32 to f64
    scf.for %i = %c0 to %n step %c1 {
      %after = arith.addi %i, %c1 : index
      %j = arith.remui %after, %n : index
      %a = memref.load %old[%i] : memref<?xf64>
      %b = memref.load %old[%j] : memref<?xf64>
      %p = math.fma %a, %b, %time : f64
      %s = math.sin %p : f64
      memref.store %s, %new[%i] : memref<?xf64>
    }
    scf.yield %new, %old : memref<?xf64>, memref<?xf64>
  }
  memref.copy %end#0, %y : memref<?xf64> to memref<?xf64>
  memref.dealloc %spare : memref<?xf64>
  return
}
