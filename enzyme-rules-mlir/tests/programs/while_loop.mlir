// A loop that runs as long as the data say, with work in both regions. For some elements its body never runs.
func.func @f(%x: memref<?xf64>, %y: memref<?xf64>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %limit = arith.constant 0.45 : f64
  %shrink = arith.constant 0.6 : f64
  %n = memref.dim %x, %c0 : memref<?xf64>
  scf.for %i = %c0 to %n step %c1 {
    %a = memref.load %x[%i] : memref<?xf64>
    %b = memref.load %y[%i] : memref<?xf64>
    %end:2 = scf.while (%v = %a, %sum = %b) : (f64, f64) -> (f64, f64) {
      %size = math.absf %v : f64
      %more = arith.cmpf ogt, %size, %limit : f64
      %product = arith.mulf %sum, %a : f64
      scf.condition(%more) %product, %v : f64, f64
    } do {
    ^bb0(%sum: f64, %v: f64):
      %s = math.sin %v : f64
      %next = arith.mulf %s, %shrink : f64
      %added = arith.addf %sum, %next : f64
      scf.yield %next, %added : f64, f64
    }
    %r = memref.alloca_scope -> f64 {
      %cell = memref.alloca() : memref<2xf64>
      memref.store %end#0, %cell[%c1] : memref<2xf64>
      %again = memref.load %cell[%c1] : memref<2xf64>
      %p = arith.mulf %again, %end#1 : f64
      memref.alloca_scope.return %p : f64
    }
    memref.store %r, %y[%i] : memref<?xf64>
  }
  return
}
