// What upstream passes turn into loops first: affine, linalg on memrefs, parallel loops and realloc.
func.func @f(%x: memref<?xf64>, %y: memref<?xf64>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c6 = arith.constant 6 : index
  %zero = arith.constant 0.0 : f64
  %small = memref.alloc() : memref<3xf64>
  affine.for %i = 0 to 3 {
    %v = affine.load %x[2 * %i + 1] : memref<?xf64>
    %s = math.sin %v : f64
    affine.store %s, %small[%i] : memref<3xf64>
  }
  %large = memref.realloc %small(%c6) : memref<3xf64> to memref<?xf64>
  scf.forall (%i) = (3) to (6) step (1) {
    %v = memref.load %y[%i] : memref<?xf64>
    memref.store %v, %large[%i] : memref<?xf64>
  }
  %sum = memref.alloca() : memref<f64>
  linalg.fill ins(%zero : f64) outs(%sum : memref<f64>)
  linalg.dot ins(%large, %x : memref<?xf64>, memref<?xf64>) outs(%sum : memref<f64>)
  %r = memref.load %sum[] : memref<f64>
  scf.parallel (%i) = (%c0) to (%c6) step (%c1) {
    %v = memref.load %y[%i] : memref<?xf64>
    %p = arith.mulf %v, %r : f64
    memref.store %p, %y[%i] : memref<?xf64>
  }
  memref.dealloc %large : memref<?xf64>
  return
}
