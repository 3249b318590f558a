// Two functions that call each other, twice over, and write memory on the way.
func.func private @fold(%x: memref<?xf64>, %low: index, %high: index) -> f64 {
  %c1 = arith.constant 1 : index
  %length = arith.subi %high, %low : index
  %single = arith.cmpi eq, %length, %c1 : index
  %r = scf.if %single -> f64 {
    %v = memref.load %x[%low] : memref<?xf64>
    scf.yield %v : f64
  } else {
    %v = func.call @halves(%x, %low, %high) : (memref<?xf64>, index, index) -> f64
    memref.store %v, %x[%low] : memref<?xf64>
    scf.yield %v : f64
  }
  return %r : f64
}

func.func private @halves(%x: memref<?xf64>, %low: index, %high: index) -> f64 {
  %c2 = arith.constant 2 : index
  %sum = arith.addi %low, %high : index
  %middle = arith.divui %sum, %c2 : index
  %a = call @fold(%x, %low, %middle) : (memref<?xf64>, index, index) -> f64
  %b = call @fold(%x, %middle, %high) : (memref<?xf64>, index, index) -> f64
  %c = math.cos %b : f64
  %r = math.fma %a, %c, %b : f64
  return %r : f64
}

func.func @f(%x: memref<?xf64>, %y: memref<?xf64>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %x, %c0 : memref<?xf64>
  %r = call @fold(%x, %c0, %n) : (memref<?xf64>, index, index) -> f64
  memref.store %r, %y[%c1] : memref<?xf64>
  return
}
