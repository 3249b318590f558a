// Overlapping views of one array: what is read through one is overwritten through another.
func.func @f(%x: memref<?xf64>, %y: memref<?xf64>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %fixed = memref.cast %x : memref<?xf64> to memref<6xf64>
  %matrix = memref.expand_shape %fixed [[0, 1]] output_shape [2, 3] : memref<6xf64> into memref<2x3xf64>
  %turned = memref.transpose %matrix (i, j) -> (j, i) : memref<2x3xf64> to memref<3x2xf64, strided<[1, 3]>>
  %odd = memref.subview %x[1] [3] [2] : memref<?xf64> to memref<3xf64, strided<[2], offset: 1>>
  scf.for %i = %c0 to %c2 step %c1 {
    %row = memref.subview %matrix[%i, 0] [1, 3] [1, 1] : memref<2x3xf64> to memref<3xf64, strided<[1], offset: ?>>
    scf.for %j = %c0 to %c3 step %c1 {
      %a = memref.load %row[%j] : memref<3xf64, strided<[1], offset: ?>>
      %b = memref.load %turned[%j, %c0] : memref<3x2xf64, strided<[1, 3]>>
      %first = arith.cmpi eq, %i, %j : index
      %either = arith.select %first, %x, %y : memref<?xf64>
      %c = memref.load %either[%c3] : memref<?xf64>
      %r = math.fma %a, %b, %c : f64
      memref.store %r, %odd[%j] : memref<3xf64, strided<[2], offset: 1>>
    }
  }
  return
}
